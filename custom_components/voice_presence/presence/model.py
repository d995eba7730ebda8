"""What goes into the rules of presence, and what comes out."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from enum import StrEnum


@dataclass(frozen=True, kw_only=True)
class RoomSettings:
    """The times that a user can change for each room."""

    motion_hold_seconds: float = 120
    """A room stays occupied this long after motion ends."""
    speech_hold_seconds: float = 300
    """A room stays occupied this long after accepted speech."""
    stranger_window_seconds: float = 1800
    """An overheard stranger is accepted this long after motion."""
    media_child_window_seconds: float = 120
    """While media plays, an overheard child counts this long after motion."""
    child_vacancy_seconds: float = 300
    """A child stays present this long after the room clears."""
    adult_hold_seconds: float = 600
    """An adult stays present this long after being heard."""
    sensor_grace_seconds: float = 120
    """An unavailable motion sensor keeps its last state this long."""


DEFAULT_TIMES: dict[str, float] = asdict(RoomSettings())
"""Every time that a user can set, with the value that a new room starts from."""

AUTOMATIC_TIMES = ("motion_hold_seconds", "speech_hold_seconds", "stranger_window_seconds")
"""The times that the rules adapt by themselves, unless the user has set them."""


@dataclass(frozen=True, kw_only=True)
class Speech:
    """A verdict, and how its utterance was heard."""

    speaker_class: str
    age_group: str | None
    probabilities: Mapping[str, float]
    member: str | None = None
    """The member's id."""
    speech_seconds: float = 0.0
    """The length of the speech, without its pauses."""
    seconds: float = 0.0
    """The length of the utterance, with its pauses."""
    age_seconds: float = 0.0
    """How long ago the utterance ended."""
    utterance_id: str | None = None
    is_command: bool = False

    def span(self, now: float) -> tuple[float, float]:
        """Return when the utterance began and ended, if its verdict arrives now."""
        ended_at = now - self.age_seconds
        return ended_at - max(self.seconds, self.speech_seconds), ended_at


class Outcome(StrEnum):
    """What a room made of an utterance."""

    ACCEPTED = "accepted"
    CHILD_ONLY = "child_only"
    """A stranger over media: evidence of a child counts, and nothing else."""
    IGNORED = "ignored"
    OWN_VOICE = "own_voice"
    """Overheard while the room's satellite spoke."""


@dataclass(frozen=True, kw_only=True)
class RoomState:
    """What a room's entities show."""

    occupied: bool = False
    child_present: bool = False
    adult_present: bool = False
    members: frozenset[str] = frozenset()

    @property
    def only_children_heard(self) -> bool:
        """Return whether a child is present and no adult."""
        return self.child_present and not self.adult_present
