"""Draw augmented examples in which only the voice tells the class.

Children are scarce and come from few corpora, so a model would learn those corpora's
microphones. Raised copies of women stand in for children elsewhere, the classes are balanced
within each kind of corpus, and rooms, noise and microphones are random.
"""

from collections import defaultdict
from collections.abc import Sequence, Set
from copy import copy
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from tqdm import tqdm

from ..audio import SAMPLE_RATE_HZ, Samples
from ..classify.verdict import CHILD, CLASSES, FEMALE, MALE
from ..speech.utterances import find_utterances
from . import acoustics
from .manifest import Corpus, LabelledClip, ManifestError, corpora_with_children

NOT_SPEECH = 3
"""The fourth class, after those of `CLASSES`."""
MUSIC_KINDS = ("music", "song")
SIMULATED_ROOMS = 400
PITCH_SHIFTED_SHARE = 0.4
PITCH_SHIFTS = (0.85, 1.5)
"""How far pitch alone may move, as when somebody mutters or calls out."""
SING_SONG = 0.25
"""At most this much again, up and down with the syllables, as in speech to a small child."""


class Recipe(NamedTuple):
    """One kind of example. A voice at each speed counts as a speaker of its own."""

    label: str
    """Empty for the speakers of single words."""
    beside_children: bool
    """Whether the speakers come from a corpus that has children."""
    speeds: tuple[float, ...]
    heard_as: int | None
    """The class to learn, or None to learn only the voice, and that it is speech."""
    share: float


RAISED = (1.15, 1.21, 1.28, 1.35)
RECIPES = (
    Recipe("male", True, (0.93, 1, 1, 1.07), MALE, 7),
    Recipe("female", True, (0.94, 1, 1), FEMALE, 17),
    Recipe("child", True, (1, 1, 1.06), CHILD, 13),
    Recipe("female", True, RAISED, CHILD, 3),
    Recipe("male", False, (0.93, 1, 1, 1.07), MALE, 16),
    Recipe("female", False, (0.94, 1, 1), FEMALE, 17),
    Recipe("female", False, RAISED, CHILD, 18),
    Recipe("child", True, (0.82, 0.88, 0.94, 1.12), None, 6),
    Recipe("female", True, (0.88, 1.07), None, 3),
    Recipe("", False, (0.9, 1, 1, 1.1, 1.22), None, 12),
)
MIXTURE_RECIPES = (
    *(recipe for recipe in RECIPES if recipe.heard_as in (MALE, FEMALE)),
    Recipe("child", True, (1, 1, 1.06), CHILD, 20),
    Recipe("female", False, RAISED, CHILD, 10),
)
"""A mixture has few components to spend, so more of its children are real."""


class Example(NamedTuple):
    """Audio with its share of each of the four classes, and its speaker's number or -1."""

    samples: Samples
    target: np.ndarray
    speaker: int


@dataclass(frozen=True)
class _Pool:
    recipe: Recipe
    speakers: list[str]
    weights: np.ndarray


class Examples:
    """A corpus held in memory, from which examples are drawn."""

    def __init__(self, corpus: Corpus, recipes: Sequence[Recipe] = RECIPES) -> None:
        self._recipes = recipes
        words = corpus.words if any(not recipe.label for recipe in recipes) else []
        self._speech = speech = [clip for clip in corpus.speech if clip.scored] + words
        self._voices: dict[str, list[Samples]] = defaultdict(list)
        for clip in tqdm(speech, "Reading speech", unit="clip", disable=None):
            self._voices[clip.speaker].append(_without_silence(clip.read()))
        self._pools = _pools(speech, recipes)
        voices = {
            (speaker, speed)
            for pool in self._pools
            for speaker in pool.speakers
            for speed in pool.recipe.speeds
        }
        self._numbers = {voice: number for number, voice in enumerate(sorted(voices))}
        self.speaker_count = len(self._numbers)

        rng = np.random.default_rng(0)
        noise = [(clip.label in MUSIC_KINDS, clip.read()) for clip in corpus.noise]
        self._hums = [acoustics.hum(5 * SAMPLE_RATE_HZ, rng) for _ in range(100)]
        self._noises = [samples for _, samples in noise] or self._hums
        self._events = [_without_silence(samples) for samples in self._noises]
        self._music = [samples for is_music, samples in noise if is_music] or self._events
        self._simulated = [
            acoustics.simulated_room(
                rng, reverberation_seconds=rng.uniform(0.2, 0.9), direct_db=rng.uniform(-10, 8)
            )
            for _ in range(SIMULATED_ROOMS)
        ]
        self._measured = [clip.read() for clip in corpus.rooms] or self._simulated

    def without(self, speakers: Set[str]) -> "Examples":
        """Return a view that never draws these speakers."""
        others = copy(self)
        kept = [clip for clip in self._speech if clip.speaker not in speakers]
        others._pools = _pools(kept, self._recipes)
        return others

    def one_voice(
        self,
        length: int,
        rng: Generator,
        heard_as: int | None = None,
        *,
        vary_pitch: bool = False,
        beside_children: bool | None = None,
    ) -> Example:
        """Return one dry voice, of the given class, and of the given kind of corpus if there is."""
        pools = [pool for pool in self._pools if heard_as in (None, pool.recipe.heard_as)]
        pools = [pool for pool in pools if pool.recipe.beside_children == beside_children] or pools
        shares = np.array([pool.recipe.share for pool in pools])
        pool = pools[rng.choice(len(pools), p=shares / shares.sum())]
        speaker = pool.speakers[rng.choice(len(pool.speakers), p=pool.weights)]
        speed = pool.recipe.speeds[rng.integers(len(pool.recipe.speeds))]
        shifted = vary_pitch and rng.random() < PITCH_SHIFTED_SHARE
        pitch = _pitch_factors(length, rng) if shifted else np.ones(1)
        needed = int(length * speed * pitch.mean()) + 8
        clips = [_pick(self._voices[speaker], rng)]
        while sum(map(len, clips)) < needed:
            clips.append(_pick(self._voices[speaker], rng))
        dry = acoustics.excerpt(np.concatenate(clips), needed, rng)
        if shifted:
            dry = acoustics.shift_formants(acoustics.vary_speed(dry, speed * pitch), 1 / pitch)
        else:
            dry = acoustics.change_speed(dry, speed)
        samples = dry[:length] / np.float32(20 * acoustics.rms(dry))
        return Example(samples, _target(pool.recipe.heard_as), self._numbers[speaker, speed])

    def no_voice(self, length: int, rng: Generator) -> Example:
        """Return a household sound, music or a machine."""
        sounds = (self._events, self._music, self._hums)[rng.choice(3, p=[0.6, 0.33, 0.07])]
        speed = rng.uniform(0.7, 1.4)
        sound = acoustics.excerpt(_pick(sounds, rng), int(length * speed) + 8, rng)
        samples = acoustics.change_speed(sound, speed)[:length]
        return Example(samples, _target(NOT_SPEECH), -1)

    def in_a_home(self, samples: Samples, rng: Generator) -> Samples:
        """Return dry sound as some microphone in some room might hear it."""
        if rng.random() < 0.6:
            rooms = self._measured if rng.random() < 0.45 else self._simulated
            samples = acoustics.reverberate(samples, _pick(rooms, rng))
        if rng.random() < 0.85:
            noise = _pick(self._noises if rng.random() < 0.8 else self._hums, rng)
            snr_db = rng.triangular(2, 12, 45)
            samples = acoustics.add_noise(samples, noise, snr_db=snr_db, rng=rng)
        return acoustics.random_microphone(samples, rng)


def _pitch_factors(length: int, rng: Generator) -> np.ndarray:
    """Return what multiplies the pitch at each sample."""
    bends = rng.uniform(-1, 1, 2 + 3 * length // SAMPLE_RATE_HZ) * rng.uniform(0, SING_SONG)
    contour = np.interp(np.linspace(0, len(bends) - 1, length), range(len(bends)), bends)
    return np.asarray(np.exp(rng.uniform(*np.log(PITCH_SHIFTS)) + contour))


def _pools(speech: list[LabelledClip], recipes: Sequence[Recipe]) -> list[_Pool]:
    """Find each recipe's speakers, weighted by the square root of their clip count."""
    with_children = corpora_with_children(speech)
    pools = []
    for recipe in recipes:
        speakers, counts = np.unique(
            [
                clip.speaker
                for clip in speech
                if clip.label == recipe.label
                and (clip.corpus in with_children) == recipe.beside_children
            ],
            return_counts=True,
        )
        if len(speakers):
            pools.append(_Pool(recipe, speakers.tolist(), np.sqrt(counts) / np.sqrt(counts).sum()))
    if missing := set(CLASSES) - {pool.recipe.label for pool in pools}:
        raise ManifestError(f"the train split has no {' or '.join(sorted(missing))} speaker")
    return pools


def _without_silence(samples: Samples) -> Samples:
    """Return what the detector would pass on, or else all of a steady sound."""
    return np.concatenate([found.samples for found in find_utterances([samples])] or [samples])


def _pick(choices: list[Samples], rng: Generator) -> Samples:
    return choices[rng.integers(len(choices))]


def _target(heard_as: int | None) -> np.ndarray:
    return np.array([index == heard_as for index in range(NOT_SPEECH + 1)], np.float32)
