"""What goes into the rules of presence, and what comes out."""

from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, field
from enum import StrEnum

NEVER, FOREVER = -1e12, 1e12
"""Times before and after all others. They are finite so that JSON can hold them."""

ADULT_CLASSES = ("male", "female")
NO_PERSON = ("media", "assistant")
"""The kinds of voice that count for nothing."""


@dataclass(frozen=True, kw_only=True)
class RoomSettings:
    """The times that a user can set for each room. None leaves one to the rules."""

    motion_hold_seconds: float | None = None
    """A room stays occupied this long after motion ends."""
    speech_hold_seconds: float | None = None
    """A room stays occupied this long after accepted speech."""
    stranger_window_seconds: float | None = None
    """An overheard stranger is accepted this long after motion, a command or a member's speech."""
    media_child_window_seconds: float = 120
    """Over a programme, a child's name is believed this long after motion."""
    child_vacancy_seconds: float | None = None
    """A child stays present this long after the room clears."""
    child_company_seconds: float | None = None
    """A child who was last heard with an adult stays present this long."""
    adult_hold_seconds: float = 600
    """An adult stays present this long after being heard."""
    still_limit_seconds: float = 4 * 3600
    """Somebody who is shut in, or placed by a sensor or a user, stays for at most this long."""
    sensor_grace_seconds: float = 120
    """An unavailable sensor keeps its last state this long."""

    def seconds(self, name: str, automatic_seconds: float | None = None) -> float:
        """Return the time that the user has set, or else what the rules chose, or the default."""
        choices = (getattr(self, name), automatic_seconds, DEFAULT_TIMES[name])
        return next(seconds for seconds in choices if seconds is not None)


AUTOMATIC_TIMES = (
    "motion_hold_seconds",
    "speech_hold_seconds",
    "stranger_window_seconds",
    "child_vacancy_seconds",
    "child_company_seconds",
)
"""The times that the rules adapt by themselves, unless the user has set them."""

DEFAULT_TIMES: dict[str, float] = asdict(
    RoomSettings(
        motion_hold_seconds=120,
        speech_hold_seconds=300,
        stranger_window_seconds=1800,
        child_vacancy_seconds=300,
        child_company_seconds=600,
    )
)
"""Every time that a user can set, with the value that a new room starts from."""


class Media(StrEnum):
    """What a room's players play."""

    SILENT = "silent"
    MUSIC = "music"
    PROGRAMME = "programme"
    """Television, or anything else in which people may talk."""


@dataclass(frozen=True, kw_only=True)
class Readings:
    """The states of all of a room's equipment. None stands for unavailable."""

    motion: Mapping[str, bool | None] = field(default_factory=dict)
    presence_sensors: frozenset[str] = frozenset()
    """Those of `motion` that also see somebody who sits still."""
    doors: Mapping[str, bool | None] = field(default_factory=dict)
    """Whether each door is open."""
    media: Media = Media.SILENT
    speaking_satellites: frozenset[str] = frozenset()


@dataclass(frozen=True, kw_only=True)
class Resident:
    """What the house knows of a member, apart from what it hears."""

    is_child: bool
    has_voice: bool = True
    is_away: bool = False
    room_id: str | None = None
    """Where their area sensor has them: a room, any other text for elsewhere, None if unknown."""


@dataclass(frozen=True, kw_only=True)
class Speech:
    """A verdict, and how its utterance was heard."""

    speaker_class: str
    age_group: str | None
    probabilities: Mapping[str, float]
    member: str | None = None
    """The member's id."""
    seconds: float = 0.0
    """The length of the utterance, with its pauses."""
    age_seconds: float = 0.0
    """How long ago the utterance ended."""
    utterance_id: str | None = None
    voice: str | None = None
    """The id of the recurring voice that said it."""
    voice_kind: str | None = None
    """What the household has said that this voice is: a guest, or one of `NO_PERSON`."""
    is_command: bool = False

    def span(self, now: float) -> tuple[float, float]:
        """Return when the utterance began and ended, if its verdict arrives now."""
        ended_at = now - self.age_seconds
        return ended_at - self.seconds, ended_at


@dataclass(frozen=True, kw_only=True)
class Relabelling:
    """A user's word on who said some utterances, and all else that one voice has said."""

    utterance_ids: Collection[str] = ()
    voice: str | None = None
    voice_kind: str | None = None
    member: str | None = None
    speaker_class: str | None = None
    """The member's class, or else what the voice sounds like, if that is known."""

    def concerns(self, utterance_id: str | None, voice: str | None) -> bool:
        """Return whether it is about an utterance."""
        return utterance_id in self.utterance_ids or (voice is not None and voice == self.voice)


class Outcome(StrEnum):
    """What a room made of an utterance."""

    ACCEPTED = "accepted"
    IGNORED = "ignored"
    OWN_VOICE = "own_voice"
    """Heard while the room's satellite spoke, or known as the assistant's voice."""


@dataclass(frozen=True, kw_only=True)
class RoomState:
    """What a room's entities show."""

    occupied: bool = False
    child_present: bool = False
    adult_present: bool = False
    only_children_heard: bool = False
    members: frozenset[str] = frozenset()


class Cause(StrEnum):
    """What holds a sensor on."""

    MOTION = "motion"
    SPEECH = "speech"
    SHUT_DOOR = "shut_door"
    AREA_SENSOR = "area_sensor"
    PLACED = "placed"


@dataclass(frozen=True, kw_only=True)
class Reason:
    """Why a sensor is on."""

    cause: Cause
    members: frozenset[str]
    sensors: frozenset[str]
    """The motion sensors that are on."""
    last_heard_at: float | None
    clears_at: float | None
    """When it goes off if nothing more happens. None while a motion sensor keeps it on."""
