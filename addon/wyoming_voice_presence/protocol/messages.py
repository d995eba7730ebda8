"""The messages of greeting, control and audio. docs/reference/protocol.md describes each."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Annotated, Any, Literal

import voluptuous as vol

from ..classify.verdict import AgeGroup, SpeakerClass
from ..voices.family import VoiceKind
from . import limits
from .records import Message, Record

PROTOCOL = 1

Name = Annotated[str, vol.Length(min=1, max=limits.NAME_CHARACTERS)]
Role = Literal["main", "send"]
SourceKind = Literal["wyoming", "rtsp", "pushed"]
SourceState = Literal["connecting", "up", "down", "closed"]


class Kind(StrEnum):
    """What an audio stream carries."""

    COMMAND = "command"
    OVERHEARD = "overheard"
    RECORDING = "recording"


@dataclass(frozen=True, kw_only=True)
class Hello(Message):
    """A client's first message. A wrong token or protocol has an error of its own."""

    TYPE = "hello"
    token: Any = field(default=None, repr=False)
    protocol: Any = None


@dataclass(frozen=True, kw_only=True)
class SpeakerModelStatus(Record):
    """Whether a speaker model helps to give names."""

    state: Literal["on", "off", "failed"] = "off"
    error: str | None = None


@dataclass(frozen=True, kw_only=True)
class Welcome(Message):
    """The answer to a `Hello` with a right token."""

    TYPE = "welcome"
    protocol: int
    version: str
    engine: str
    role: Role
    speaker_model: SpeakerModelStatus = field(default_factory=SpeakerModelStatus)


@dataclass(frozen=True, kw_only=True)
class CameraOptions(Record):
    """How to open one camera."""

    rtsp_transport: Literal["tcp", "udp", "udp_multicast", "http"] | None = None
    use_wallclock_as_timestamps: bool = False
    verify_ssl: bool = False


@dataclass(frozen=True, kw_only=True)
class ConfiguredSource(Record):
    """Where to pull a microphone or a camera from."""

    id: Name
    name: Name
    uri: str = field(repr=False)
    options: CameraOptions = field(default_factory=CameraOptions)


@dataclass(frozen=True, kw_only=True)
class Room(Record):
    """An area of the home, and whether it may be heard."""

    id: Name
    name: Name
    aliases: list[Name] = field(default_factory=list)
    listening: bool = True
    gate_open: bool = True
    satellite_speaking: bool = False
    media_playing: bool = False
    sources: Annotated[list[ConfiguredSource], vol.Length(max=limits.SOURCES_PER_ROOM)] = field(
        default_factory=list
    )


@dataclass(frozen=True, kw_only=True)
class Configure(Message):
    """Every room, and the home's Listening switch."""

    TYPE = "configure"
    rooms: Annotated[list[Room], vol.Length(max=limits.ROOMS)]
    listening: bool = True
    household_known: bool = False


@dataclass(frozen=True, kw_only=True)
class SourceReport(Record):
    """How one source is doing."""

    room: str
    id: str
    name: str
    kind: SourceKind
    state: SourceState
    error: str | None = None
    dropped_seconds: float = 0.0
    muted: bool = False
    send_only: bool = False


@dataclass(frozen=True, kw_only=True)
class Sources(Message):
    """How all sources are doing."""

    TYPE = "sources"
    sources: list[SourceReport]


@dataclass(frozen=True, kw_only=True)
class AudioFormat(Record):
    """The format of raw audio, as Wyoming's audio events give it."""

    rate: int
    width: int
    channels: int


@dataclass(frozen=True, kw_only=True)
class StartAudio(Message, AudioFormat):
    """Wyoming's `audio-start`, with what the audio is and where it is from."""

    TYPE = "audio-start"
    kind: Kind
    room: Name | None = None
    source: Name | None = None
    transient: bool = False
    acknowledge: bool = False


@dataclass(frozen=True, kw_only=True)
class Started(Message):
    """The room that a stream went to, for a sender that asked."""

    TYPE = "started"
    room: str | None


@dataclass(frozen=True, kw_only=True)
class VerdictReport(Message):
    """A verdict, with where and when it was heard."""

    TYPE = "verdict"
    speaker_class: SpeakerClass
    age_group: AgeGroup | None
    probabilities: dict[str, float]
    confidence: float
    member: str | None
    member_id: str | None = None
    voice: str | None = None
    voice_kind: VoiceKind | None = None
    pitch_hz: float | None
    speech_seconds: float
    utterance_id: str | None
    room: str | None
    source: str
    kind: Kind
    start: float
    seconds: float
    age_seconds: float


@dataclass(frozen=True, kw_only=True)
class Done(Message):
    """Follows the last verdict of a stream."""

    TYPE = "done"
