"""How likely it is that speech is by a voice that was heard before."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

import numpy as np

from ..classify.evidence import Part
from ..classify.prints import reliability
from ..classify.verdict import CHILD
from .recognition import Voices


class HeardVoice(Protocol):
    """Pooled speech of one speaker."""

    @property
    def part(self) -> Part:
        """Return its prints."""

    @property
    def sound(self) -> np.ndarray:
        """Return the chance of each class, by the sound alone."""


def link_log_odds(
    voices: Voices,
    part: Part,
    sound: np.ndarray,
    others: Sequence[HeardVoice],
    *,
    any_day: bool = False,
) -> np.ndarray:
    """Return the log odds that each of the others spoke a part, against somebody new.

    With `any_day`, they were not heard just now, and so the scales of enrolment apply.
    """
    if not others:
        return np.empty(0)
    scales, model = voices.engine.scales, voices.engine.speaker_model
    built_in, with_model = scales.just_heard, scales.just_heard_both
    if any_day:
        built_in = replace(built_in, middle=sum(scales.likeness) / 2)
        with_model = scales.enrolled_both
    sounds = np.array([other.sound for other in others])
    cosines = np.array([other.part.voice_print for other in others]) @ part.voice_print
    trust = reliability(np.array([o.part.seconds for o in others])) * reliability(part.seconds)
    log_odds = built_in.log_odds(cosines, trust)
    rows = [row for row, other in enumerate(others) if other.part.speaker_seconds]
    if model and part.speaker_seconds and rows:
        printed = [others[row].part for row in rows]
        own = reliability(np.array([each.speaker_seconds for each in printed]))
        own = own * reliability(part.speaker_seconds)
        both = scales.mix(
            cosines[rows] * own / trust[rows],
            np.array([each.speaker_print for each in printed]) @ part.speaker_print,
            unlike_cosine=voices.matcher.unlike_cosine if voices.matcher else model.unlike_cosine,
            excess=sounds[rows, CHILD] * own,
        )
        log_odds[rows] = with_model.log_odds(both, own)
    return np.asarray(log_odds + np.log(sounds @ sound + 1e-9))
