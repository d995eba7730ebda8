"""The second step of Vlaj and Zgank (2023), section 3.1: what pitch alone says."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..speech.frames import Floats
from .verdict import CHILD, FEMALE, MALE

BIN_HZ = 10
BINS_HZ = np.arange(60, 600, BIN_HZ, dtype=np.float32)
"""The lower edge of each pitch bin."""
_SMOOTHING = np.asarray(
    sum((2 - abs(k)) * np.eye(len(BINS_HZ), k=k) for k in (-1, 0, 1)), np.float32
)


def pitch_bins(pitch_hz: Floats) -> Floats:
    """Return a one in the bin of each voiced frame, of shape (frames, bins)."""
    voiced = np.flatnonzero(~np.isnan(pitch_hz))
    bins = BINS_HZ[1:].searchsorted(pitch_hz[voiced], "right")
    marks = np.zeros((len(pitch_hz), len(BINS_HZ)), np.float32)
    marks[voiced, bins] = 1
    return marks


def count_pitches(pitch_hz: Floats) -> Floats:
    """Return how many voiced frames fall in each bin."""
    counts: Floats = pitch_bins(pitch_hz).sum(axis=0)
    return counts


def pitch_density(pitch_counts: Floats) -> Floats:
    """Return counts, along the last axis, lightly smoothed and summing to one or to zero."""
    smooth = pitch_counts @ _SMOOTHING
    return np.asarray(smooth / np.maximum(smooth.sum(axis=-1, keepdims=True), 1e-9), np.float32)


@dataclass(frozen=True, eq=False)
class PitchClasses:
    """How pitch is spread in each class."""

    density: Floats
    """Of shape (classes, bins), each row summing to one."""

    bins_hz = BINS_HZ

    @cached_property
    def boundaries(self) -> tuple[int, int]:
        """Return the first bins of the female and child count areas.

        The paper reads 160 and 230 Hz off its curves. These are where ours cross.
        """
        below = np.cumsum(self.density, axis=1)
        # Each area keeps a bin, even in a home whose woman speaks higher than its children.
        female = int((below[MALE] - below[FEMALE])[:-2].argmax()) + 1
        child = int((below[FEMALE] - below[CHILD])[female:-1].argmax()) + 1 + female
        return female, child

    def counts(self, pitch_counts: Floats) -> Floats:
        """Return N_C: the voiced frames in each class's count area."""
        return np.add.reduceat(pitch_counts, (0, *self.boundaries))

    def sums(self, pitch_counts: Floats) -> Floats:
        """Return N_Σ: each class's normalised pitch value, summed over the voiced frames."""
        sums: Floats = self.density @ pitch_counts / self.density.max()
        return sums


def majority(first_step: int, count_winner: int, sum_winner: int) -> int:
    """Return the class with two votes of the three, or else the first step's."""
    return count_winner if count_winner == sum_winner else first_step
