"""Turn examples into the network's batches."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from ..classify.network import steps_of
from ..speech.features import FREQUENCY_HZ, MEL_BANDS, log_mel, spectrogram
from ..speech.frames import HOP, Floats
from .examples import Examples
from .takes import Take, draw_take

FRAME_COUNTS = (32, 48, 72, 100, 140, 200, 200, 260, 260, 320, 400)
"""A batch has one of these lengths: from a tightly cut word to the longest part analysed."""
RIPPLE_DB = 4.0


class Batch(NamedTuple):
    """Takes of one length, each with three spans: all of it, and outside and inside its own."""

    log_mels: np.ndarray
    spans: np.ndarray
    targets: np.ndarray
    speakers: np.ndarray


class Batches:
    """One batch for each step. A step always gives the same batch, so training can resume."""

    def __init__(self, examples: Examples, *, size: int, steps: int) -> None:
        self._examples, self._size, self._steps = examples, size, steps

    def __len__(self) -> int:
        return self._steps

    def __getitem__(self, step: int) -> Batch:
        rng = np.random.default_rng(step)
        frames = int(rng.choice(FRAME_COUNTS))
        rows = []
        for _ in range(self._size):
            # A random tempo hides that raised voices talk faster, and that children read slowly.
            heard_frames = int(frames * rng.uniform(0.65, 1.3))
            samples, span, answers = self._draw(heard_frames * HOP, rng)
            heard = spectrogram(self._examples.in_a_home(samples, rng)) * _ripple(rng)
            taken = np.linspace(0, heard_frames - 1, frames).round().astype(int)
            inside = steps_of((span.start <= taken * HOP) & (taken * HOP < span.stop))
            spans = np.array([np.ones_like(inside), ~inside, inside], np.float32)
            _, targets, speakers = zip(*answers, strict=True)
            rows.append((_masked(log_mel(heard)[taken], rng), spans, targets, speakers))
        return Batch(*map(np.array, zip(*rows, strict=True)))

    def _draw(self, length: int, rng: Generator) -> Take:
        # In a noisy room the detector passes on more than the voice.
        margin = int(length * rng.uniform(0, 0.6)) if rng.random() < 0.15 else 0
        margin = min(margin, max(0, length - 40 * HOP))
        before = int(rng.integers(margin + 1))
        samples, span, answers = draw_take(self._examples, length - margin, rng)
        padded = np.pad(samples, (before, margin - before))
        return Take(padded, range(before + span.start, before + span.stop), answers)


def _ripple(rng: Generator) -> Floats:
    """Return a gain for each frequency that hides the fine colour of a speaker's own microphone."""
    gains_db = rng.normal(0, rng.uniform(0, RIPPLE_DB), rng.integers(4, 24))
    mels = np.log(700 + FREQUENCY_HZ)
    curve_db = np.interp(mels, np.linspace(mels[0], mels[-1], len(gains_db)), gains_db)
    return np.asarray(10 ** (curve_db / 10), np.float32)


def _masked(picture: Floats, rng: Generator) -> Floats:
    """Sometimes hide a few bands, so that no one of them is relied on."""
    if rng.random() < 0.3:
        low = rng.integers(MEL_BANDS)
        picture[:, low : low + rng.integers(2, 9)] = picture.mean()
    return picture
