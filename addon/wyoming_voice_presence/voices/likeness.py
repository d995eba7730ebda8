"""Compare enrolled samples, on a scale that does not depend on the models in use."""

from collections.abc import Sequence

from ..classify.engines import Engine
from .samples import Sample, merge_samples, pitch_overlap

OTHER_VOICE, SAME_VOICE = 0.0, 1.0
"""A likeness below the first is plainly somebody else, and above the second surely not."""


def likeness(engine: Engine, sample: Sample, others: Sequence[Sample]) -> float:
    """Return how like the others' voice a sample is. All must hold speech."""
    voice = merge_samples(others)
    if not engine.gives_names:
        # Pitch can show another voice, but never the same one.
        return pitch_overlap(sample.pitch_counts, voice.pitch_counts) - 0.25
    return (float(sample.voice_print @ voice.voice_print) - 0.3) / 0.35
