"""Mix single speakers' clips into conversations and shared commands."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from ..audio import SAMPLE_RATE_HZ, Samples
from ..speech.frames import HOP, windows
from ..speech.utterances import Segmenter, Utterance
from . import acoustics

TURN_SECONDS = (0.6, 4.0)
GAP_SECONDS = (0.1, 0.5)
OVERLAP_SHARE, OVERLAP_SECONDS = 0.15, (0.1, 0.5)
LEVEL_SPREAD_DB = 3.0
SNR_DB = (10.0, 20.0)
MARGIN_SECONDS = 1.0
SPOKEN_POWER_SHARE = 0.01
"""Frames within 20 dB of a clip's loudest mark where its speech starts and ends."""


class Line(NamedTuple):
    """What one speaker says in one turn, with no silence around it."""

    speaker: str
    samples: Samples
    gain_db: float = 0.0
    at_once: bool = False
    """Whether it is spoken somewhere during the line before."""


class SpokenTurn(NamedTuple):
    """Who really speaks when in a mix."""

    speaker: str
    start_seconds: float
    seconds: float

    def overlap(self, start: Any, end: Any) -> np.ndarray:
        """Return how many of its seconds lie between two times, or arrays of them."""
        inside = np.minimum(end, self.start_seconds + self.seconds) - np.maximum(
            start, self.start_seconds
        )
        return np.asarray(np.maximum(inside, 0))


class Scene(NamedTuple):
    """A mix, and its turns in order."""

    samples: Samples
    turns: list[SpokenTurn]


def trimmed(samples: Samples) -> Samples:
    """Return a clip without the silence at its ends."""
    power = np.convolve(windows(samples, length=HOP).var(axis=1), np.ones(5), "same")
    spoken = np.flatnonzero(power > SPOKEN_POWER_SHARE * power.max())
    return samples[spoken[0] * HOP : (spoken[-1] + 1) * HOP]


def turn_from(samples: Samples, rng: Generator) -> Samples:
    """Return the start of a clip's speech, of a length that a turn may have."""
    return trimmed(trimmed(samples)[: round(rng.uniform(*TURN_SECONDS) * SAMPLE_RATE_HZ)])


def loudest(samples: Samples, *, seconds: float) -> Samples:
    """Return the loudest stretch of a clip, which stands in for one word."""
    frames = round(seconds * SAMPLE_RATE_HZ / HOP)
    power = np.convolve(windows(samples, length=HOP).var(axis=1), np.ones(frames), "valid")
    return samples[power.argmax() * HOP :][: frames * HOP]


def mix(
    lines: Sequence[Line],
    *,
    rooms: Sequence[Samples],
    noise: Samples,
    rng: Generator,
    overlaps: bool = True,
) -> Scene:
    """Place dry lines one after another, each speaker at a place of their own, over one noise."""
    turns: list[SpokenTurn] = []
    end = MARGIN_SECONDS
    for index, (speaker, samples, _, at_once) in enumerate(lines):
        seconds = len(samples) / SAMPLE_RATE_HZ
        cuts_in = overlaps and index and rng.random() < OVERLAP_SHARE
        start = end + (-rng.uniform(*OVERLAP_SECONDS) if cuts_in else rng.uniform(*GAP_SECONDS))
        if at_once:
            start = turns[-1].start_seconds + rng.uniform(0, max(0, turns[-1].seconds - seconds))
        turns.append(SpokenTurn(speaker, start, seconds))
        end = max(end, start + seconds)
    total = np.zeros(round((end + MARGIN_SECONDS) * SAMPLE_RATE_HZ), np.float32)
    for speaker in dict.fromkeys(line.speaker for line in lines):
        dry = np.zeros_like(total)
        for line, turn in zip(lines, turns, strict=True):
            if line.speaker == speaker:
                first = round(turn.start_seconds * SAMPLE_RATE_HZ)
                scale = 10 ** (line.gain_db / 20) / acoustics.rms(line.samples)
                dry[first : first + len(line.samples)] += scale * line.samples
        gain = 0.03 * 10 ** (rng.uniform(-LEVEL_SPREAD_DB, LEVEL_SPREAD_DB) / 20)
        total += gain * acoustics.reverberate(dry, rooms[int(rng.integers(len(rooms)))])
    return Scene(acoustics.add_noise(total, noise, snr_db=rng.uniform(*SNR_DB), rng=rng), turns)


def overheard(samples: Samples) -> list[Utterance]:
    """Return the utterances that a live microphone would give."""
    segmenter = Segmenter()
    return segmenter.feed(samples) + segmenter.finish()
