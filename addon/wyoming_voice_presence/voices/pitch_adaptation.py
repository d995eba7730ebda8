"""Adapt the second step to a household's pitch (Vlaj and Zgank, 2023, section 3.1)."""

from collections.abc import Sequence

import numpy as np

from ..classify.pitch_votes import PitchClasses
from ..classify.verdict import CLASSES, SpeakerClass
from ..speech.frames import Floats

HOUSEHOLD_SHARE = 0.65
"""The rest of each class's curve stays as shipped, for guests."""


def adapt_pitch(
    defaults: PitchClasses, members: Sequence[tuple[SpeakerClass, Floats]]
) -> PitchClasses:
    """Blend members' pitch densities into their classes. Count areas and sums both follow."""
    density = defaults.density.copy()
    for row, speaker_class in zip(density, CLASSES, strict=True):
        own = [curve for member_class, curve in members if member_class == speaker_class]
        if own := [curve for curve in own if curve.any()]:
            row += HOUSEHOLD_SHARE * (np.mean(own, axis=0) - row)
    return PitchClasses(density)
