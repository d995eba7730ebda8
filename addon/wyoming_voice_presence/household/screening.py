"""Say which samples of a batch are not fit to enrol."""

from collections.abc import Sequence

import numpy as np

from ..voices.recognition import Sample, merge_samples, pitch_overlap

MIN_SPEECH_SECONDS = 0.7
OTHER_PRINT_COSINE = 0.3
OTHER_PITCH_OVERLAP = 0.25
"""Without a voice print, only a pitch far from the others' shows another voice."""


def screen(samples: Sequence[Sample]) -> list[str | None]:
    """Return for each sample None, or `no_speech`, `too_short` or `other_voice`."""
    reasons: list[str | None] = [_length_fault(sample) for sample in samples]
    usable = {index: samples[index] for index, reason in enumerate(reasons) if reason is None}
    # It takes two that agree to outvote a third, so the worst fit goes first.
    while len(usable) > 2:
        fits = {
            index: _fit(sample, merge_samples([s for i, s in usable.items() if i != index]))
            for index, sample in usable.items()
        }
        worst = min(fits, key=fits.__getitem__)
        if fits[worst] >= 0:
            break
        reasons[worst] = "other_voice"
        del usable[worst]
    return reasons


def _length_fault(sample: Sample) -> str | None:
    if not sample.speech_seconds:
        return "no_speech"
    return "too_short" if sample.speech_seconds < MIN_SPEECH_SECONDS else None


def _fit(sample: Sample, others: Sample) -> float:
    """Return a measure that is negative for plainly another voice."""
    if len(sample.voice_print):
        return float(np.dot(sample.voice_print, others.voice_print)) - OTHER_PRINT_COSINE
    return pitch_overlap(sample.pitch_counts, others.pitch_counts) - OTHER_PITCH_OVERLAP
