"""Say which samples are not fit to enrol, and whose voice they seem to be.

The bars are on the scale of `likeness`. They were chosen on dev speakers in measured rooms, with
`tests/addon/household/screening_rates.py`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from ..classify.engines import Engine
from ..classify.verdict import CLASSES
from ..voices.likeness import OTHER_VOICE, SAME_VOICE, likeness
from ..voices.samples import Sample, merge_samples
from .members import Member

MIN_SPEECH_SECONDS = 0.7
SAME_CLASS = 0.3
"""Two voices sound like different classes when the chance that they are the same one is lower."""
OWN_BAR = OTHER_VOICE - 0.15
"""A sample must be this like the member. The slack is for other rooms and days."""
OTHER_CLASS_BAR = 0.2
"""The same for a sample that sounds like another class than the member's samples do."""
RIVAL_BAR = 0.3
"""A sample must be this like another member to be called theirs."""
RIVAL_LEAD = 0.3
"""By this much it must also be more like them than like the member."""
NEWCOMER_LEAD = 0.1
"""A newcomer's samples must be this much more like each other than like another age's member."""

Reason = Literal["no_speech", "too_short", "other_voice", "duplicate", "member_full"]
_WORDING: Mapping[Reason, str] = {
    "no_speech": "no speech",
    "too_short": "too little speech",
    "other_voice": "somebody else's voice",
    "duplicate": "already enrolled",
    "member_full": "the member has no room for more samples",
}


@dataclass(frozen=True)
class Skip:
    """Why a sample is left out."""

    reason: Reason
    seemed: str | None = None
    """The name of the member whose voice it seemed to be."""

    def __str__(self) -> str:
        return f"it sounds like {self.seemed!r}" if self.seemed else _WORDING[self.reason]


def length_fault(sample: Sample) -> Skip | None:
    """Return why a sample has too little speech to learn from, if it has."""
    if not sample.speech_seconds:
        return Skip("no_speech")
    return Skip("too_short") if sample.speech_seconds < MIN_SPEECH_SECONDS else None


def fits_badly(engine: Engine, sample: Sample | None, anchors: Sequence[Sample]) -> bool:
    """Return whether one of a member's samples is unlike the rest, who must be several."""
    if sample is None or sample not in anchors or len(anchors) < 3:
        return False
    return likeness(engine, sample, _without(sample, anchors)) < OTHER_VOICE


@dataclass(frozen=True)
class Screen:
    """Compares new samples with a member's own, and with every other member's."""

    engine: Engine
    member: Member
    own: Sequence[Sample]
    others: Mapping[Member, Sequence[Sample]]

    def judge(self, samples: Sequence[Sample]) -> list[Skip | None]:
        """Return for each sample why it is skipped, or None."""
        usable = [sample for sample in samples if not length_fault(sample)]
        own = self.own or self._core(usable)
        skips = {sample: self._compare(sample, own) for sample in usable}
        # A newcomer's core is one voice, so what holds for most of it holds for all of it.
        against = [skip for sample in own if (skip := skips.get(sample))]
        if not self.own and 2 * len(against) > len(own):
            skips |= dict.fromkeys(own, against[0])
        return [length_fault(sample) or skips[sample] for sample in samples]

    def _core(self, batch: Sequence[Sample]) -> list[Sample]:
        """Return the samples that stand for a member who has none yet.

        Those that sound like the member's class count first, so that a parent who reads the
        sentences out does not outvote the child. Then two that agree outvote a third.
        """
        wanted = CLASSES.index(self.member.speaker_class)
        core = [each for each in batch if each.probabilities.argmax() == wanted] or [*batch]
        while len(core) > 2:
            fits = {each: likeness(self.engine, each, _without(each, core)) for each in core}
            worst = min(fits, key=fits.__getitem__)
            if fits[worst] >= OWN_BAR:
                break
            core.remove(worst)
        return core

    def _compare(self, sample: Sample, own: Sequence[Sample]) -> Skip | None:
        in_core, own = sample in own, _without(sample, own)
        fit = likeness(self.engine, sample, own) if own else None
        fits = {other: likeness(self.engine, sample, its) for other, its in self.others.items()}
        rival = max(fits, key=fits.__getitem__, default=None)
        if rival and fits[rival] > RIVAL_BAR and self._is_rivals(rival, fits[rival], fit):
            return Skip("other_voice", rival.name)
        if fit is None or in_core:
            return None
        same_class = sample.probabilities @ merge_samples(own).probabilities > SAME_CLASS
        return Skip("other_voice") if fit < (OWN_BAR if same_class else OTHER_CLASS_BAR) else None

    def _is_rivals(self, rival: Member, rival_fit: float, own_fit: float | None) -> bool:
        if not self.engine.gives_names:
            return False
        if self.own:
            return own_fit is not None and rival_fit > own_fit + RIVAL_LEAD
        # Twins may both be enrolled, but one voice must not be both a child and an adult.
        bar = SAME_VOICE if own_fit is None else own_fit - NEWCOMER_LEAD
        return rival.is_adult != self.member.is_adult and rival_fit > bar


def _without(sample: Sample, samples: Sequence[Sample]) -> list[Sample]:
    return [each for each in samples if each is not sample]
