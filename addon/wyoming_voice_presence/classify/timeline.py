"""Measurements of every stretch of an utterance, so that it can be cut anywhere afterwards."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from ..speech.frames import Floats
from .pitch_votes import BINS_HZ
from .prints import unit
from .verdict import CLASSES

Indices = NDArray[np.intp]
_Edges = TypeVar("_Edges", int, Indices)

MIN_PIECE_FRAMES, MAX_PIECE_FRAMES = 28, 72
"""A piece is about a word: a shorter one has no usable print, and a longer one may hide a turn."""
CUT_FRAMES = 9
"""The level is smoothed over this, so that the closure of a consonant is no place to cut."""
PAUSE_FRAMES, PAUSE_REACH_FRAMES = 15, 60
"""A short gap between speakers, and how far to each side of it the sound is compared."""


@dataclass(frozen=True, eq=False)
class Stretches:
    """The measurements of many stretches of sound at once, along the first axis.

    Each row holds totals over time, so adding rows joins stretches.
    """

    totals: Floats
    terms: tuple[str, ...]

    @classmethod
    def of(
        cls,
        *,
        seconds: Floats,
        amplitude: Floats,
        speech_score: Floats,
        scores: dict[str, Floats],
        pitch_counts: Floats,
        voice_print: Floats,
    ) -> "Stretches":
        """Pack measurements."""
        means = np.column_stack([amplitude, speech_score, *scores.values(), voice_print])
        totals = np.column_stack([seconds, pitch_counts, means * seconds[:, None]])
        return cls(totals.astype(np.float32, copy=False), tuple(scores))

    def __getitem__(self, rows: Indices | slice) -> "Stretches":
        return Stretches(self.totals[rows], self.terms)

    @property
    def seconds(self) -> Floats:
        """Return the length of the speech in each."""
        return self.totals[:, 0]

    @property
    def pitch_counts(self) -> Floats:
        """Return the voiced frames in each pitch bin."""
        return self.totals[:, 1 : 1 + len(BINS_HZ)]

    @property
    def amplitude(self) -> Floats:
        """Return the mean amplitude of the speech."""
        return self._means[:, 0]

    @property
    def speech_score(self) -> Floats:
        """Return how much each is like speech."""
        return self._means[:, 1]

    @property
    def scores(self) -> dict[str, np.ndarray]:
        """Return the first step's evidence by name."""
        size, rest = len(CLASSES), self._means[:, 2:]
        return {name: rest[:, i * size : (i + 1) * size] for i, name in enumerate(self.terms)}

    @cached_property
    def voice_print(self) -> Floats:
        """Return the unit voice prints."""
        return unit(self._means[:, 2 + len(self.terms) * len(CLASSES) :])

    @cached_property
    def _means(self) -> Floats:
        means: Floats = self.totals[:, 1 + len(BINS_HZ) :] / np.maximum(self.seconds[:, None], 1e-6)
        return means


@dataclass(frozen=True, eq=False)
class Timeline:
    """An utterance cut into pieces at its quietest points."""

    edges: Indices
    """The frame at which each piece starts, and then the end."""
    pauses_db: Floats
    """How far the level dips at each edge."""
    runs: Sequence[tuple[int, Stretches]]
    """For each part, its number of pieces and every run of them, in the order of `all_runs`."""

    @property
    def pieces(self) -> int:
        """Return the number of pieces."""
        return len(self.edges) - 1

    def between(self, first: Indices, last: Indices) -> Stretches:
        """Return the stretches from each first edge to each last edge."""
        terms, width = self.runs[0][1].terms, self.runs[0][1].totals.shape[1]
        totals, offset = np.zeros((len(first), width), np.float32), 0
        for count, stretches in self.runs:
            low, high = np.maximum(first - offset, 0), np.minimum(last - offset, count)
            inside = low < high
            totals[inside] += stretches.totals[run_index(low[inside], high[inside])]
            offset += count
        return Stretches(totals, terms)


@cache
def all_runs(pieces: int) -> tuple[Indices, Indices]:
    """Return the first and last edges of every run of pieces. Callers share the arrays."""
    last, first = np.nonzero(np.tri(pieces + 1, k=-1))
    return first, last


def run_index(first: _Edges, last: _Edges) -> _Edges:
    """Return where runs stand in the result of `all_runs`."""
    return last * (last - 1) // 2 + first


def cut_pieces(level_db: Floats) -> list[int]:
    """Return the frames at which pieces start, halving at the quietest point again and again."""
    smooth_db = np.convolve(level_db, np.ones(CUT_FRAMES, np.float32), "same")

    def starts(start: int, end: int) -> list[int]:
        if end - start <= MAX_PIECE_FRAMES:
            return [start]
        earliest = start + MIN_PIECE_FRAMES
        cut = earliest + int(smooth_db[earliest : end - MIN_PIECE_FRAMES + 1].argmin())
        return starts(start, cut) + starts(cut, end)

    return starts(0, len(level_db))


def pause_depths_db(level_db: Floats, edges: Sequence[int]) -> Floats:
    """Return how far the level at each edge lies below the quieter of the sounds around it."""
    depths = np.zeros(len(edges), np.float32)
    for index, edge in enumerate(edges[1:-1], 1):
        before = level_db[max(0, edge - PAUSE_REACH_FRAMES) : edge].max()
        after = level_db[edge : edge + PAUSE_REACH_FRAMES].max()
        dip = level_db[edge - PAUSE_FRAMES // 2 :][:PAUSE_FRAMES].sum() / PAUSE_FRAMES
        depths[index] = min(before, after) - dip
    depths[[0, -1]] = np.inf
    return depths
