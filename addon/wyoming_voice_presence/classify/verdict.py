"""What the add-on says about a stretch of sound."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any


class SpeakerClass(StrEnum):
    """Who a sound is from."""

    MALE = "male"
    FEMALE = "female"
    CHILD = "child"
    UNCERTAIN = "uncertain"
    NO_SPEECH = "no_speech"


class AgeGroup(StrEnum):
    """Whether a speaker is an adult."""

    ADULT = "adult"
    CHILD = "child"
    UNCERTAIN = "uncertain"


CLASSES = (SpeakerClass.MALE, SpeakerClass.FEMALE, SpeakerClass.CHILD)
"""The classes that a speaker can have, in the order of every per-class array."""

MALE, FEMALE, CHILD = range(len(CLASSES))


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """The result for one utterance, command or file."""

    speaker_class: SpeakerClass
    age_group: AgeGroup | None
    probabilities: Mapping[str, float]
    member: str | None = None
    member_id: str | None = None
    pitch_hz: float | None = None
    speech_seconds: float = 0.0

    @property
    def confidence(self) -> float:
        """Return the largest probability."""
        return max(self.probabilities.values())

    def to_dict(self) -> dict[str, Any]:
        """Return the fields as the protocol and `--json` give them."""
        return {
            "speaker_class": self.speaker_class.value,
            "age_group": self.age_group and self.age_group.value,
            "probabilities": dict(self.probabilities),
            "confidence": self.confidence,
            "member": self.member,
            "member_id": self.member_id,
            "pitch_hz": self.pitch_hz,
            "speech_seconds": self.speech_seconds,
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "Verdict":
        """Rebuild a verdict from the result of `to_dict`."""
        return cls(
            speaker_class=SpeakerClass(data["speaker_class"]),
            age_group=data["age_group"] and AgeGroup(data["age_group"]),
            probabilities=data["probabilities"],
            member=data["member"],
            member_id=data.get("member_id"),
            pitch_hz=data["pitch_hz"],
            speech_seconds=data["speech_seconds"],
        )

    def __str__(self) -> str:
        if self.speaker_class is SpeakerClass.NO_SPEECH:
            return "no speech"
        who = f"{self.member!r}, {self.speaker_class}" if self.member else self.speaker_class
        odds = ", ".join(f"{name} {share:.0%}" for name, share in self.probabilities.items())
        pitch = f", {self.pitch_hz:.0f} Hz" if self.pitch_hz else ""
        return f"{who} ({odds}), age group {self.age_group}{pitch}, {self.speech_seconds:.1f} s"


NO_SPEECH = Verdict(
    speaker_class=SpeakerClass.NO_SPEECH,
    age_group=None,
    probabilities=dict.fromkeys(map(str, CLASSES), 0.0),
)
