"""Simulated rooms, made of the corpus's real speech, noise and room responses."""

from argparse import Namespace
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import TypeVar

import numpy as np
from scipy.signal import butter, sosfilt
from scipy.stats import binomtest

from wyoming_voice_presence.audio import SAMPLE_RATE_HZ, Samples
from wyoming_voice_presence.classify.engines import load_engine
from wyoming_voice_presence.classify.verdict import CLASSES
from wyoming_voice_presence.training.acoustics import reverberate
from wyoming_voice_presence.training.manifest import LabelledClip, read_corpus

from ..common import STEADY_NOISES, parser

SPEECH_RMS = 0.03

T = TypeVar("T")
_read = cache(LabelledClip.read)


def arguments(description: str | None, *, trials: int) -> Namespace:
    """Parse the options that every study of a simulated room takes."""
    options = parser(description)
    options.add_argument("--trials", type=int, default=trials)
    options.add_argument("--seed", type=int, default=0)
    return options.parse_args()


def count(seconds: float) -> int:
    """Return a length in samples."""
    return round(seconds * SAMPLE_RATE_HZ)


def at_level(samples: Samples, level_db: float = 0.0) -> Samples:
    """Scale sound to a level relative to speech at its nearest microphone."""
    gain = SPEECH_RMS * 10 ** (level_db / 20) / (samples.std() + 1e-9)
    return np.asarray(samples * gain, np.float32)


def low_pass(samples: Samples, cutoff_hz: float, order: int = 2) -> Samples:
    """Muffle sound."""
    sections = butter(order, cutoff_hz, fs=SAMPLE_RATE_HZ, output="sos")
    return np.asarray(sosfilt(sections, samples), np.float32)


def blocks(samples: Samples, seconds: float) -> list[Samples]:
    """Cut audio along its last axis, as a stream delivers it."""
    return np.split(samples, range(count(seconds), samples.shape[-1], count(seconds)), axis=-1)


def share(outcomes: list[bool]) -> str:
    """Format a rate with its 95% Wilson interval."""
    test = binomtest(int(sum(outcomes)), len(outcomes))
    low, high = test.proportion_ci(method="wilson")
    return f"{test.statistic:6.1%} ({low:.1%} to {high:.1%}, n={len(outcomes)})"


class Scenes:
    """Draws from one split. Room responses have no dev split, so dev uses train's."""

    def __init__(self, args: Namespace) -> None:
        corpus = read_corpus([args.corpus])
        part = corpus.split(args.split)
        self.rng = np.random.default_rng(args.seed)
        self.noises = part.noise
        self.responses = corpus.split("test" if args.split == "test" else "train").rooms
        self._speech = [clip for clip in part.speech if clip.scored]

    def pick(self, choices: Sequence[T]) -> T:
        """Return one of the choices."""
        return choices[int(self.rng.integers(len(choices)))]

    def sound(self, clips: Sequence[LabelledClip]) -> Samples:
        """Return the sound of one of the clips."""
        return _read(self.pick(clips))

    def speech(self, label: str) -> Samples:
        """Return a clip of a class."""
        return self.sound([clip for clip in self._speech if clip.label == label])

    def response(self) -> Samples:
        """Return a measured room response."""
        return self.sound(self.responses)

    def steady_noise(self, length: int, level_db: float) -> Samples:
        """Return an appliance or the like, looped from a random point."""
        noise = self.sound([clip for clip in self.noises if clip.label in STEADY_NOISES])
        noise = noise[count(0.25) : -count(0.25)]  # Many clips fade in and out.
        looped = np.resize(np.roll(noise, self.rng.integers(len(noise))), length)
        return at_level(looped, level_db)

    def in_a_room(self, speech: Samples, *, before_seconds: float, length: int) -> Samples:
        """Return speech as a microphone in the same room hears it, without noise."""
        heard = at_level(reverberate(np.pad(speech, (0, count(0.3))), self.response()))
        return np.pad(heard, (count(before_seconds), length))[:length]


def compare(
    args: Namespace,
    scene: Callable[[Scenes, Samples], Samples],
    ways: Mapping[str, Callable[[Samples], Samples]],
) -> None:
    """Print each way's mean recall on the same scenes, and its paired difference from the first."""
    scenes, engine = Scenes(args), load_engine(args.engine)
    right: dict[str, list[bool]] = {name: [] for name in ways}
    for label in CLASSES * (args.trials // len(CLASSES)):
        sound = scene(scenes, scenes.speech(label))
        for name, way in ways.items():
            verdict = engine.decide(engine.analyse_recording([way(sound)]))
            right[name].append(0 < verdict.confidence == verdict.probabilities[label])
    first = np.array(next(iter(right.values())), float)
    for name, outcomes in right.items():
        gains = 100 * (np.array(outcomes) - first)
        margin = 1.96 * gains.std() / np.sqrt(len(gains))
        print(f"  {name:14}{share(outcomes)}  {gains.mean():+.1f} ± {margin:.1f} points")
