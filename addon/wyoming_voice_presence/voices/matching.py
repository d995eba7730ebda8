"""Weigh each member against a guest of each class, by Bayes' rule."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..classify.calibration import CLEAR_PROBABILITY, FULL_SECONDS, softmax
from ..classify.engines import Engine
from ..classify.evidence import Part
from ..classify.pitch_votes import pitch_density
from ..classify.prints import reliability
from ..classify.verdict import CHILD, MALE, SpeakerClass
from .samples import Sample

GUEST_SHARE = 0.5
"""The prior chance of a guest of one class, where that of each member is one."""
CHILD_MARGIN = 150.0
"""An adult member is ruled out by a clear child, whose odds of being one are this many times those
of the member's own samples. So 99% rules out a woman whose samples are under 40% child."""
UNLIKE_SLACK = 0.2
"""One home's man and woman share a microphone and a language, which adds up to this much."""


@dataclass(frozen=True)
class Profile:
    """A member, as far as listening goes."""

    name: str
    speaker_class: SpeakerClass
    samples: Sequence[Sample]
    corrections: Sequence[Sample] = ()
    """The samples that a user labelled. Each also matches alone, so it overrides a wrong match."""
    id: str | None = None


def match_cues(cosines: np.ndarray, pitch_overlaps: np.ndarray, seconds: float) -> np.ndarray:
    """Return what says whether speech is each of some voices, in the order of `match_weights`."""
    ones = np.ones_like(cosines)
    length = np.log(min(seconds, FULL_SECONDS))
    return np.stack([cosines, pitch_overlaps, length * ones, ones], axis=-1)


class Matcher:
    """The members who have a voice, as arrays. It needs an engine that gives names."""

    def __init__(self, engine: Engine, members: Sequence[tuple[Profile, Sample]]) -> None:
        self._scales = engine.scales
        self._match_weights = np.array(engine.calibration.match_weights)
        groups = [
            [voice, *(each for each in profile.corrections if each.speech_seconds)]
            for profile, voice in members
        ]
        rows = [sample for group in groups for sample in group]
        self._starts = np.cumsum([0, *map(len, groups[:-1])])
        self._voice_prints = np.array([sample.voice_print for sample in rows])
        self._speaker_prints = np.array([sample.speaker_print for sample in rows])
        self._is_printed = self._speaker_prints.any(axis=1)
        self._pitch_roots = np.sqrt(pitch_density(np.array([s.pitch_counts for s in rows])))
        self._reliabilities = reliability(np.array([sample.speech_seconds for sample in rows]))
        self._childlike = np.array([sample.probabilities[CHILD] for sample in rows])
        self._sounds = np.array([voice.probabilities for _, voice in members])
        own_odds = CHILD_MARGIN * self._sounds[:, CHILD]
        limits = np.maximum(own_odds / (own_odds + 1 - self._sounds[:, CHILD]), CLEAR_PROBABILITY)
        is_child = [profile.speaker_class == SpeakerClass.CHILD for profile, _ in members]
        self._child_limits = np.where(is_child, np.inf, limits)
        self.unlike_cosine = unlike_cosine(engine, [voice for _, voice in members])

    def fits(self, sound: np.ndarray) -> np.ndarray:
        """Return how well the class of a sound fits the way that each member sounds."""
        return np.where(sound[CHILD] < self._child_limits, self._sounds @ sound, 0)

    def log_odds(self, part: Part) -> np.ndarray:
        """Return how much better each member's prints fit than a similar stranger's."""
        cosines = self._voice_prints @ part.voice_print
        overlaps = self._pitch_roots @ np.sqrt(pitch_density(part.pitch_counts))
        found = match_cues(cosines, overlaps, part.seconds) @ self._match_weights
        if part.speaker_seconds and self._is_printed.any():
            trust = self._reliabilities * reliability(part.speaker_seconds)
            both = self._scales.mix(
                cosines * reliability(part.speaker_seconds) / reliability(part.seconds),
                self._speaker_prints @ part.speaker_print,
                unlike_cosine=self.unlike_cosine,
                excess=self._childlike * trust,
            )
            # A voice that was labelled under another speaker model has only its built-in print.
            found = np.where(
                self._is_printed, self._scales.enrolled_both.log_odds(both, trust), found
            )
        return np.maximum.reduceat(found, self._starts)

    def chances(self, part: Part, sound: np.ndarray, *, guest_share: float) -> np.ndarray:
        """Return the chance of a guest of each class, and then of each member."""
        members = np.log(self.fits(sound) + 1e-30) + self.log_odds(part)
        return softmax(np.concatenate([np.log(guest_share * sound + 1e-12), members]))


def unlike_cosine(engine: Engine, voices: Sequence[Sample]) -> float:
    """Return the speaker model's cosine for voices that have nothing in common.

    Some models put all voices close together. The known voices show that, and so may a home in
    which even a man and a high voice are alike.
    """
    if not engine.speaker_model:
        return 0.0
    printed = [voice for voice in voices if voice.speaker_print.any()]
    men = [voice for voice in printed if voice.probabilities[MALE] > CLEAR_PROBABILITY]
    others = [voice for voice in printed if voice.probabilities[MALE] < 1 - CLEAR_PROBABILITY]
    cosines = (float(man.speaker_print @ other.speaker_print) for man in men for other in others)
    least = min(cosines, default=0.0)
    return max(engine.speaker_model.unlike_cosine, (least - UNLIKE_SLACK) / (1 - UNLIKE_SLACK))
