"""The messages about voices that recur, and about how well members are recognised."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Final

from .messages import Message, Record

MEMBER: Final = "member"
ANSWERS: Final = (MEMBER, "guest", "media", "assistant", "later", "unknown")
NO_PERSON: Final = ("media", "assistant")
"""The kinds of voice that count for nothing."""


@dataclass(frozen=True, kw_only=True)
class VoiceSummary(Record):
    """What tells a user who a voice is, without any playback."""

    id: str
    ask: bool = False
    """Whether it is frequent, and nobody has said who it is."""
    suggestion_id: str | None = None
    speaker_class: str
    pitch_hz: float | None = None
    turns: int = 0
    rooms: Sequence[str] = ()
    hours: Sequence[int] = ()
    """How often it was heard in each hour of the day, in UTC."""
    last_heard: float | None = None
    last_room: str | None = None


@dataclass(frozen=True, kw_only=True)
class RecognitionSummary(Record):
    """Whether a member who used to be recognised no longer is."""

    member_id: str
    fading: bool = False


@dataclass(frozen=True, kw_only=True)
class VoiceList(Message):
    """The voices that the add-on knows."""

    TYPE = "voices"
    NESTED: ClassVar = {"voices": VoiceSummary, "recognition": RecognitionSummary}
    voices: Sequence[VoiceSummary] = ()
    recognition: Sequence[RecognitionSummary] = ()


@dataclass(frozen=True, kw_only=True)
class ListVoices(Message):
    """Asks for the voices."""

    TYPE = "list-voices"


@dataclass(frozen=True, kw_only=True)
class AnswerVoice(Message):
    """Says who a voice is."""

    TYPE = "answer-voice"
    voice: str
    answer: str
    member: str | None = None
    speaker_class: str | None = None
    person: str | None = None
    force: bool | None = None


@dataclass(frozen=True, kw_only=True)
class MergeVoices(Message):
    """Says that two voices are one speaker."""

    TYPE = "merge-voices"
    voice: str
    into: str


@dataclass(frozen=True, kw_only=True)
class ResetLearning(Message):
    """Drops what was learned of a member without being labelled."""

    TYPE = "reset-learning"
    member: str
