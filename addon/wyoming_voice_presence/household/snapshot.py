"""The household at one moment, and the report of an enrolment."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..classify.engines import Engine
from ..voices.recognition import Profile, Sample, Voices
from .formats import Index
from .members import Member

ENOUGH_SPEECH_SECONDS = 10.0
"""Below this, a member is reported to need more samples."""

SKIP_REASONS = {
    "no_speech": "no speech",
    "too_short": "too little speech",
    "other_voice": "another voice than the rest",
    "duplicate": "already enrolled",
}


class Snapshot:
    """Members with what the engine made of their clips. It never changes."""

    def __init__(
        self, engine: Engine, index: Index, samples: Mapping[str, Sample], problems: Sequence[str]
    ) -> None:
        self.revision = secrets.token_hex(8)
        self.index = index
        self.roster = index.roster
        self.samples = samples
        """By clip id. A damaged clip has none."""
        self.problems = tuple(problems)
        self.last_change = index.history[-1].change if index.history else None
        self.voices = Voices(
            engine,
            [
                Profile(member.name, member.speaker_class, usable, self._corrections_of(member))
                for member in self.roster
                if (usable := self.samples_of(member))
            ],
        )
        self._members = [self.describe(member) for member in self.roster]

    def samples_of(self, member: Member) -> list[Sample]:
        """Return a member's samples that are undamaged, and speech to this engine."""
        samples = (self.samples.get(clip.id) for clip in member.clips)
        return [sample for sample in samples if sample is not None and sample.speech_seconds]

    def _corrections_of(self, member: Member) -> list[Sample]:
        unlabelled = {clip.id for clip in member.clips if clip.origin != "correction"}
        return self.samples_of(member.without_clips(unlabelled))

    def sounds_like(self, member: Member) -> str | None:
        """Return the name of another member who is easily confused with this one."""
        samples = self.samples_of(member)
        return self.voices.sounds_like(samples, other_than=member.name) if samples else None

    def as_dict(self) -> dict[str, Any]:
        """Return the listing that the protocol, the page and `members list --json` give."""
        return {"members": self._members, "undo": self.last_change, "problems": [*self.problems]}

    def describe(self, member: Member) -> dict[str, Any]:
        """Return one member of that listing."""
        seconds = {
            clip_id: self.samples[clip_id].speech_seconds
            for clip_id in sorted(member.clip_ids & self.samples.keys())
        }
        return {
            "id": member.id,
            "name": member.name,
            "speaker_class": member.speaker_class.value,
            "person": member.person,
            "samples": [
                {
                    "id": clip.id,
                    "added": clip.added,
                    "origin": clip.origin,
                    "speech_seconds": round(seconds.get(clip.id, 0.0), 2),
                    "damaged": clip.id not in seconds,
                }
                for clip in member.clips
            ],
            "speech_seconds": round(sum(seconds.values()), 2),
            "needs_samples": sum(seconds.values()) < ENOUGH_SPEECH_SECONDS,
            "sounds_like": self.sounds_like(member),
        }


@dataclass(frozen=True, kw_only=True)
class Enrolment:
    """What became of a batch of recordings."""

    member: Member
    added: int
    displaced: int
    skipped: Sequence[tuple[str, str]]
    """Each recording's label, and a key of `SKIP_REASONS`."""
    sounds_like: str | None

    def as_dict(self) -> dict[str, Any]:
        """Return the fields as the protocol and `--json` give them."""
        return {
            "member": self.member.name,
            "member_id": self.member.id,
            "speaker_class": self.member.speaker_class.value,
            "added": self.added,
            "samples": len(self.member.clips),
            "displaced": self.displaced,
            "skipped": [{"label": label, "reason": reason} for label, reason in self.skipped],
            "sounds_like": self.sounds_like,
        }

    def __str__(self) -> str:
        member = self.member
        lines = [f"Skipped {label!r}: {SKIP_REASONS[reason]}." for label, reason in self.skipped]
        displaced = f", displacing the {self.displaced} oldest" if self.displaced else ""
        lines.append(
            f"Enrolled {member.name!r} ({member.speaker_class}): "
            f"added {self.added}{displaced}, and the samples now number {len(member.clips)}."
        )
        if self.sounds_like:
            lines.append(f"This voice sounds like {self.sounds_like!r}. More samples of both help.")
        return "\n".join(lines)
