"""The messages about recurring voices. docs/reference/protocol.md describes each."""

from dataclasses import dataclass
from typing import Literal

from ..classify.verdict import SpeakerClass
from ..voices.family import VoiceKind
from .records import Message, Record


@dataclass(frozen=True, kw_only=True)
class VoiceReport(Record):
    """What lets a user tell who a voice is, without hearing it."""

    id: str
    kind: VoiceKind | None
    member_id: str | None
    ask: bool
    suggestion: str | None
    suggestion_id: str | None
    speaker_class: SpeakerClass
    pitch_hz: float | None
    turns: int
    rooms: list[str]
    hours: list[int]
    last_heard: float | None
    last_room: str | None


@dataclass(frozen=True, kw_only=True)
class Recognition(Record):
    """How many of the latest turns that seem to be a member's got their name."""

    member_id: str
    named: int
    missed: int
    fading: bool


@dataclass(frozen=True, kw_only=True)
class VoiceList(Message):
    """The frequent voices and the answered ones, pushed whenever they change."""

    TYPE = "voices"
    voices: list[VoiceReport]
    recognition: list[Recognition]


@dataclass(frozen=True, kw_only=True)
class ListVoices(Message):
    """Asks for the voices."""

    TYPE = "list-voices"


@dataclass(frozen=True, kw_only=True)
class AnswerVoice(Message):
    """Says who or what a voice is, or takes that back."""

    TYPE = "answer-voice"
    voice: str
    answer: Literal["member", "guest", "media", "assistant", "later", "unknown"]
    member: str | None = None
    speaker_class: str | None = None
    person: str | None = None
    force: bool = False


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
