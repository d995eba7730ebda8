"""The messages of docs/reference/protocol.md, as dataclasses that convert to and from events."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, ClassVar, Final, Literal, Self

from wyoming.event import Event

PROTOCOL: Final = 1

ADULT: Final = "adult"
CHILD: Final = "child"
UNCERTAIN: Final = "uncertain"
CLASSES: Final = ("male", "female", CHILD)
SPEAKER_CLASSES: Final = (*CLASSES, UNCERTAIN)

MESSAGES: Final[dict[str, type[Message]]] = {}
"""Every message class, by the type of its event."""


@dataclass(frozen=True, kw_only=True)
class Record:
    """A JSON object on the wire."""

    NESTED: ClassVar[Mapping[str, type[Record]]] = {}
    """The fields that hold a record, or a list of records."""

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """Take the fields that this release knows."""
        known = {f.name: data[f.name] for f in fields(cls) if f.name in data}
        for name, record in cls.NESTED.items():
            if isinstance(value := known.get(name), list):
                known[name] = [record.from_dict(item) for item in value]
            elif value is not None:
                known[name] = record.from_dict(value)
        return cls(**known)

    def to_dict(self) -> dict[str, Any]:
        """Return the JSON object, without the optional fields that are None."""
        data: dict[str, Any] = {}
        for f in fields(self):
            value = getattr(self, f.name)
            if isinstance(value, Record):
                data[f.name] = value.to_dict()
            elif f.name in self.NESTED and value is not None:
                data[f.name] = [item.to_dict() for item in value]
            elif value is not None or f.default is not None:
                data[f.name] = value
        return data


@dataclass(frozen=True, kw_only=True)
class Message(Record):
    """A record that is the whole of an event. A field named `payload` is the event's payload."""

    TYPE: ClassVar[str]

    def __init_subclass__(cls) -> None:
        if "TYPE" in vars(cls):
            MESSAGES[cls.TYPE] = cls

    @classmethod
    def from_event(cls, event: Event) -> Self:
        """Read an event of this type."""
        return cls.from_dict({**event.data, "payload": event.payload or b""})

    def event(self) -> Event:
        """Return the event."""
        data = self.to_dict()
        return Event(self.TYPE, data, data.pop("payload", None))


def read_message(event: Event) -> Message | None:
    """Return an event's message, or None for a type that this release does not know."""
    return MESSAGES[event.type].from_event(event) if event.type in MESSAGES else None


@dataclass(frozen=True, kw_only=True)
class Hello(Message):
    """Opens every connection."""

    TYPE = "hello"
    token: str = field(repr=False)
    protocol: int = PROTOCOL


@dataclass(frozen=True, kw_only=True)
class SpeakerModelStatus(Record):
    """Whether the add-on's speaker model is `on`, `off` or has `failed` its check."""

    state: str
    error: str | None = None


@dataclass(frozen=True, kw_only=True)
class Welcome(Message):
    """Accepts the token."""

    TYPE = "welcome"
    NESTED: ClassVar = {"speaker_model": SpeakerModelStatus}
    protocol: int = PROTOCOL
    version: str
    engine: str
    role: str
    speaker_model: SpeakerModelStatus | None = None


@dataclass(frozen=True, kw_only=True)
class Error(Message):
    """A refusal or a fault, after which the add-on closes the connection."""

    TYPE = "error"
    code: str = "failed"
    text: str = ""
    values: Mapping[str, Any] | None = None


@dataclass(frozen=True, kw_only=True)
class Ping(Message):
    """Asks for a `Pong` with the same text, once all earlier messages are applied."""

    TYPE = "ping"
    text: str | None = None


@dataclass(frozen=True, kw_only=True)
class Pong(Message):
    """Answers a `Ping`."""

    TYPE = "pong"
    text: str | None = None


@dataclass(frozen=True, kw_only=True)
class ConfiguredSource(Record):
    """A microphone or camera for the add-on to pull. Its address may hold a password."""

    id: str
    name: str
    uri: str = field(repr=False)
    options: Mapping[str, Any] | None = None


@dataclass(frozen=True, kw_only=True)
class ConfiguredRoom(Record):
    """A room, and whether it may be heard now."""

    NESTED: ClassVar = {"sources": ConfiguredSource}
    id: str
    name: str
    aliases: Sequence[str]
    listening: bool
    gate_open: bool
    satellite_speaking: bool
    media_playing: bool = False
    sources: Sequence[ConfiguredSource]


@dataclass(frozen=True, kw_only=True)
class Configure(Message):
    """Replaces the add-on's rooms, and subscribes the connection to its pushes."""

    TYPE = "configure"
    NESTED: ClassVar = {"rooms": ConfiguredRoom}
    rooms: Sequence[ConfiguredRoom]
    listening: bool = True
    household_known: bool = False


@dataclass(frozen=True, kw_only=True)
class SourceHealth(Record):
    """How a room's source is doing."""

    room: str
    id: str
    name: str
    kind: str
    state: str
    error: str | None = None
    dropped_seconds: float = 0
    muted: bool | None = None
    send_only: bool | None = None


@dataclass(frozen=True, kw_only=True)
class Sources(Message):
    """The health of all sources."""

    TYPE = "sources"
    NESTED: ClassVar = {"sources": SourceHealth}
    sources: Sequence[SourceHealth]


@dataclass(frozen=True, kw_only=True)
class Member(Record):
    """An enrolled member of the household."""

    id: str
    name: str
    speaker_class: str
    person: str | None = None
    has_voice: bool = True


@dataclass(frozen=True, kw_only=True)
class Members(Message):
    """The household, and sentences about its damaged files."""

    TYPE = "members"
    NESTED: ClassVar = {"members": Member}
    members: Sequence[Member]
    problems: Sequence[str] = ()


@dataclass(frozen=True, kw_only=True)
class AudioFormat(Message):
    """The fields that Wyoming's audio events share."""

    rate: int = 16000
    width: int = 2
    channels: int = 1


@dataclass(frozen=True, kw_only=True)
class AudioStart(AudioFormat):
    """Begins a stream."""

    TYPE = "audio-start"
    kind: Literal["command", "overheard"]
    room: str | None
    source: str | None
    transient: bool | None = None


@dataclass(frozen=True, kw_only=True)
class AudioChunk(AudioFormat):
    """A piece of a stream."""

    TYPE = "audio-chunk"
    payload: bytes = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class AudioStop(Message):
    """Ends a stream."""

    TYPE = "audio-stop"


@dataclass(frozen=True, kw_only=True)
class Done(Message):
    """Follows a stream's last verdict."""

    TYPE = "done"


@dataclass(frozen=True, kw_only=True)
class Corrected(Message):
    """A user has said who really spoke some utterances, or whose a voice is."""

    TYPE = "corrected"
    utterance_id: str | None = None
    utterance_ids: Sequence[str] = ()
    voice: str | None = None
    voice_kind: str | None = None
    member: str | None = None
    member_id: str | None = None
    speaker_class: str | None = None


@dataclass(frozen=True, kw_only=True)
class Verdict(Message):
    """Who spoke one turn or command."""

    TYPE = "verdict"
    speaker_class: str
    age_group: str | None
    probabilities: Mapping[str, float]
    confidence: float
    member: str | None = None
    member_id: str | None = None
    voice: str | None = None
    voice_kind: str | None = None
    pitch_hz: float | None = None
    speech_seconds: float = 0
    utterance_id: str | None = None
    room: str | None = None
    start: float | None = None
    seconds: float | None = None
    age_seconds: float = 0

    @property
    def is_speech(self) -> bool:
        """Return whether the sound was a voice."""
        return self.speaker_class in SPEAKER_CLASSES


def is_speaker(speaker: str, speaker_class: str, age_group: str | None) -> bool:
    """Return whether a verdict fits a choice of `adult` or a speaker class."""
    return age_group == ADULT if speaker == ADULT else speaker_class == speaker
