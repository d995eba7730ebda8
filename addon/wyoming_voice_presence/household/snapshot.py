"""The household at one moment."""

import secrets
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from ..classify.engines import Engine
from ..classify.verdict import CHILD
from ..voices.recognition import Profile, Voices
from ..voices.samples import Sample, merge_samples
from .history import Index
from .members import LabelKind, Member
from .problems import FolderProblem
from .screening import Screen, Skip, fits_badly, length_fault

ENOUGH_SPEECH_SECONDS = 10.0
"""Below this, a member is reported to need more samples."""


VOICE_WEIGHT = 5
"""A labelled voice stands for many utterances, so it weighs as much as this many clips."""


@dataclass(frozen=True)
class LabelledVoice:
    """A recurring voice, and what a user said that it is."""

    id: str
    kind: LabelKind
    member_id: str | None
    sample: Sample


class Snapshot:
    """Members with what the engine made of their clips and voices. It never changes."""

    def __init__(
        self,
        engine: Engine,
        index: Index | None = None,
        samples: Mapping[str, Sample] | None = None,
        learned: Mapping[str, Sequence[Sample]] | None = None,
        problems: Sequence[FolderProblem] = (),
    ) -> None:
        self.revision = secrets.token_hex(8)
        self.engine = engine
        self.index = index = index or Index()
        self.roster = index.roster
        self.samples = samples or {}
        """By clip id. A damaged clip has none."""
        self._learned = learned or {}
        self.problems = tuple(problems)
        owners = {voice.id: member.id for member in self.roster for voice in member.voices}
        self.labelled_voices = [
            LabelledVoice(label.id, label.kind, owners.get(label.id), sample)
            for label in self.roster.labels.values()
            if (sample := label.prints.sample(engine))
        ]
        """Those that this engine can use."""
        self.voices = Voices(
            engine, [self._profile(member) for member in self.roster if self.anchors(member)]
        )
        undo, redo = index.next_undo, index.next_redo
        self._listing = {
            "members": [self.describe(member) for member in self.roster],
            "undo": undo and undo.text,
            "undo_change": undo and undo.as_dict(),
            "redo_change": redo and redo.as_dict(),
            "problems": [str(problem) for problem in problems],
            "problem_codes": [asdict(problem) for problem in problems],
        }

    def samples_of(self, member: Member) -> list[Sample]:
        """Return a member's samples that are undamaged, and speech to this engine."""
        samples = (self.samples.get(clip.id) for clip in member.clips)
        return [sample for sample in samples if sample is not None and sample.speech_seconds]

    def anchors(self, member: Member) -> list[Sample]:
        """Return all that a user has said is the member's voice: clips and labelled voices."""
        voices = (voice.prints.sample(self.engine) for voice in member.voices)
        return self.samples_of(member) + [
            replace(voice, speech_seconds=voice.speech_seconds / VOICE_WEIGHT)
            for voice in voices
            if voice
            for _ in range(VOICE_WEIGHT)
        ]

    def learned(self, member: Member) -> list[Sample]:
        """Return the prints that were learned from sure matches with the member."""
        return [*self._learned.get(member.id, ())]

    def with_problem(self, problem: FolderProblem) -> "Snapshot":
        """Return the same household, with this as its one problem."""
        return Snapshot(self.engine, self.index, self.samples, self._learned, [problem])

    def _profile(self, member: Member) -> Profile:
        unlabelled = {clip.id for clip in member.clips if clip.origin != "correction"}
        corrections = self.samples_of(member.without_clips(unlabelled))
        samples = self.anchors(member) + self.learned(member)
        return Profile(member.name, member.speaker_class, samples, corrections, id=member.id)

    def screen(
        self,
        member: Member,
        samples: Sequence[Sample],
        *,
        force: bool = False,
        ignoring: Collection[str] = (),
    ) -> list[Skip | None]:
        """Return why each sample should not join a member, judged without the `ignoring` clips."""
        if force:
            return [length_fault(sample) for sample in samples]
        others = self.roster.without({member.id}).without_clips(ignoring)
        screen = Screen(
            self.engine,
            member,
            self.anchors(member),
            {other: spoken for other in others if (spoken := self.anchors(other))},
        )
        return screen.judge(samples)

    def sounds_like(self, member: Member) -> str | None:
        """Return the name of another member who is easily confused with this one."""
        samples = self.anchors(member)
        return self.voices.sounds_like(samples, other_than=member.name) if samples else None

    def sounds_like_child(self, member: Member) -> bool:
        """Return whether a member counts as an adult although they sound more like a child."""
        samples = self.anchors(member) if member.is_adult else []
        return bool(samples and merge_samples(samples).probabilities[CHILD] > 0.5)

    def as_dict(self) -> dict[str, Any]:
        """Return the listing that the protocol, the page and `members list --json` give."""
        return dict(self._listing)

    def describe(self, member: Member) -> dict[str, Any]:
        """Return one member of that listing."""
        seconds = {
            clip_id: self.samples[clip_id].speech_seconds
            for clip_id in sorted(member.clip_ids & self.samples.keys())
        }
        anchors = self.anchors(member)
        speech_seconds = sum(sample.speech_seconds for sample in anchors)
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
                    "fits_badly": fits_badly(self.engine, self.samples.get(clip.id), anchors),
                }
                for clip in member.clips
            ],
            "voices": [voice.id for voice in member.voices],
            "has_voice": bool(anchors),
            "learned": len(self.learned(member)),
            "speech_seconds": round(speech_seconds, 2),
            "needs_samples": speech_seconds < ENOUGH_SPEECH_SECONDS,
            "full": member.is_full,
            "sounds_like": self.sounds_like(member),
            "sounds_like_child": self.sounds_like_child(member),
        }
