"""The conditions in which clips are heard, for calibrating and for scoring."""

import zlib
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from tqdm import tqdm

from ..audio import SAMPLE_RATE_HZ, Samples
from ..classify.evidence import Evidence
from ..speech.frames import HOP, windows
from ..speech.utterances import Utterance, find_utterances
from . import acoustics
from .manifest import LabelledClip

CONDITIONS = ("close", "room", "short", "far", "telephone")
SIMULATED_ROOMS = 20


class AnalysedClip(NamedTuple):
    """A clip with what an engine measured of it in one condition."""

    clip: LabelledClip
    evidence: list[Evidence]


class Conditions:
    """Degrades clips, always in the same way for the same clip.

    Without measured rooms or recorded noise, simulated ones stand in.
    """

    def __init__(self, *, rooms: Sequence[LabelledClip], noise: Sequence[LabelledClip]) -> None:
        self._room_clips, self._noise_clips = rooms, noise

    def apply(self, condition: str, clip: LabelledClip, samples: Samples) -> Samples:
        """Return a clip's samples as heard in one of `CONDITIONS`."""
        rng = np.random.default_rng(zlib.crc32(f"{condition} {clip.path.name}".encode()))
        match condition:
            case "close":
                return samples
            case "short":
                return _one_second(samples, rng)
            case "telephone":
                return acoustics.telephone(samples)
            case "room":
                response = self.rooms[rng.integers(len(self.rooms))]
            case "far":
                response = acoustics.simulated_room(
                    rng, reverberation_seconds=rng.uniform(0.5, 0.9), direct_db=rng.uniform(-8, 0)
                )
            case _:
                raise ValueError(condition)
        noise = self.noises[rng.integers(len(self.noises))]
        heard = acoustics.reverberate(samples, response)
        return acoustics.add_noise(heard, noise, snr_db=rng.uniform(10, 20), rng=rng)

    def hear(
        self,
        analyse: Callable[[Utterance], Evidence],
        clips: Sequence[LabelledClip],
        conditions: Iterable[str],
        title: str = "Listening",
    ) -> dict[str, list[AnalysedClip]]:
        """Pass each clip through the whole pipeline in each condition."""
        heard: dict[str, list[AnalysedClip]] = {condition: [] for condition in conditions}
        for clip in tqdm(clips, title, unit="clip", disable=None, leave=False):
            samples = clip.read()
            for condition, results in heard.items():
                utterances = find_utterances([self.apply(condition, clip, samples)])
                results.append(AnalysedClip(clip, [analyse(utterance) for utterance in utterances]))
        return heard

    @cached_property
    def rooms(self) -> list[Samples]:
        """Return the responses of the room condition."""
        rng = np.random.default_rng(0)
        return [clip.read() for clip in self._room_clips] or [
            acoustics.simulated_room(rng, reverberation_seconds=0.4, direct_db=3)
            for _ in range(SIMULATED_ROOMS)
        ]

    @cached_property
    def noises(self) -> list[Samples]:
        """Return the noises."""
        recorded = [clip.read() for clip in self._noise_clips]
        return recorded or [acoustics.hum(5 * SAMPLE_RATE_HZ, np.random.default_rng(0))]


def _one_second(samples: Samples, rng: Generator) -> Samples:
    """Cut a random second from those that hold nearly as much speech as any."""
    if len(samples) <= SAMPLE_RATE_HZ:
        return samples
    power = windows(samples, length=HOP).var(axis=1)
    spoken = np.convolve(power > power.max() / 300, np.ones(SAMPLE_RATE_HZ // HOP), "valid")
    start = rng.choice(np.flatnonzero(spoken >= 0.8 * spoken.max())) * HOP
    return samples[start : start + SAMPLE_RATE_HZ]
