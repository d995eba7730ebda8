"""What the add-on tells the integration."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, Final, Self

ADULT: Final = "adult"
CHILD: Final = "child"
UNCERTAIN: Final = "uncertain"
CLASSES: Final = ("male", "female", CHILD)
SPEAKER_CLASSES: Final = (*CLASSES, UNCERTAIN)


@dataclass(frozen=True, kw_only=True)
class Message:
    """A JSON object from the add-on."""

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """Take the fields that this release knows."""
        return cls(**{field.name: data[field.name] for field in fields(cls) if field.name in data})


@dataclass(frozen=True, kw_only=True)
class Member(Message):
    """An enrolled member of the household."""

    id: str
    name: str
    speaker_class: str


@dataclass(frozen=True, kw_only=True)
class SourceHealth(Message):
    """How a room's source is doing."""

    room: str
    id: str
    name: str
    kind: str
    state: str
    error: str | None = None
    dropped_seconds: float = 0


@dataclass(frozen=True, kw_only=True)
class Verdict(Message):
    """Who spoke one utterance or command."""

    speaker_class: str
    age_group: str | None
    probabilities: Mapping[str, float]
    confidence: float
    member: str | None = None
    pitch_hz: float | None = None
    speech_seconds: float = 0
    utterance_id: str | None = None

    @property
    def is_speech(self) -> bool:
        """Return whether the sound was a voice."""
        return self.speaker_class in SPEAKER_CLASSES

    def spoken_by(self, member: str, speaker_class: str) -> Self:
        """Return the verdict as a user corrected it."""
        return replace(
            self,
            member=member,
            speaker_class=speaker_class,
            age_group=CHILD if speaker_class == CHILD else ADULT,
        )


def is_speaker(speaker: str, speaker_class: str, age_group: str | None) -> bool:
    """Return whether a verdict fits a choice of `adult` or a speaker class."""
    return age_group == ADULT if speaker == ADULT else speaker_class == speaker
