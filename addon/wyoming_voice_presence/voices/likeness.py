"""Compare enrolled samples, on a scale that does not depend on the models in use."""

from collections.abc import Sequence

from ..classify.engines import Engine
from ..classify.prints import reliability
from ..classify.verdict import CHILD
from .samples import Sample, merge_samples, pitch_overlap

OTHER_VOICE, SAME_VOICE = 0.0, 1.0
"""A likeness below the first is plainly somebody else, and above the second surely not."""
MOST_LIKENESS = 1.4
"""Past this, clips are alike by their words or their sitting, which says no more of the voice."""
OTHER_PITCH_OVERLAP = 0.25
"""Without a voice print, only a pitch far from the others' shows another voice."""


def likeness(engine: Engine, sample: Sample, others: Sequence[Sample]) -> float:
    """Return how like the others' voice a sample is. All must hold speech."""
    voice = merge_samples(others)
    if not engine.gives_names:
        return pitch_overlap(sample.pitch_counts, voice.pitch_counts) - OTHER_PITCH_OVERLAP
    scales = engine.scales
    trust = float(reliability(sample.speech_seconds) * reliability(voice.speech_seconds))
    cosine, (other, same) = sample.voice_print @ voice.voice_print, scales.likeness
    if engine.speaker_model and sample.speaker_print.any() and voice.speaker_print.any():
        other, same = scales.likeness_both
        cosine = scales.mix(
            cosine,
            sample.speaker_print @ voice.speaker_print,
            unlike_cosine=engine.speaker_model.unlike_cosine,
            excess=voice.probabilities[CHILD] * trust,
        )
    return min((float(cosine) / trust - other) / (same - other), MOST_LIKENESS)
