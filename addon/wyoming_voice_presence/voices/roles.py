"""Whether a high voice is a woman's or a child's, given the home's other voices.

A voice's errors repeat, so its own sound leaves a doubt that no amount of speech removes. Its
*childlikeness* is the log odds of child against woman, averaged over what it has said. That is
taken to be Gaussian for each class, with a part that a home's voices share through their
language, rooms and microphones.
"""

from collections.abc import Sequence
from itertools import product
from math import prod
from typing import NamedTuple

import numpy as np

from ..classify.verdict import CHILD, FEMALE, SpeakerClass
from .family import Family

CHILD_MEAN, WOMAN_MEAN = 3.5, -1.0
"""Dev children average 3.8, and dev women -2.8. Those six are easy: the model card's share of
women who are called a child across a room puts women two higher."""
SPEAKER_VARIANCE, HOME_VARIANCE, UTTERANCE_VARIANCE = 1.8, 0.8, 3.6
"""On dev, speakers of a class spread by 1.6, and one speaker's utterances by 1.9."""
MOST_CHILDLIKE = 8.0

VOICELESS, VOICED, GUEST = 1.0, 0.1, 0.05
"""How likely an unnamed voice is to be a member with no voice yet, a missed member, or a guest."""
VISITING_CHILD = 0.005
"""The same for a child in a home that is known to have none."""
LONE_VOICE_LOG_ODDS = 3.0
"""While a woman and a child both lack a voice and only one is heard, waiting for the other is
better than guessing. This much of the evidence for a child is set aside."""
SAME_SPEAKER_CHANCE = 0.25
"""That one utterance is of a known voice although its print is unlike it. It shrinks with more."""


class HighVoice(NamedTuple):
    """A voice's childlikeness, and how many utterances that is the mean of."""

    childlikeness: float
    utterances: float


def childlikeness(sound: np.ndarray) -> float:
    """Return the log odds of child against woman in the chances of each class."""
    log_odds = np.log((sound[CHILD] + 1e-9) / (sound[FEMALE] + 1e-9))
    return float(np.clip(log_odds, -MOST_CHILDLIKE, MOST_CHILDLIKE))


def child_chance(family: Family, voice: HighVoice, others: Sequence[HighVoice]) -> float:
    """Return the chance that a voice is a child's. The `others` are unnamed and unlike it."""
    alone = _child_log_odds(family, [voice])
    if alone > 0 and all(_voiceless(family, each) for each in ("female", "child")):
        alone = max(0.0, alone - LONE_VOICE_LOG_ODDS)
    together = _child_log_odds(family, [voice, *others]) if others else alone
    doubt = SAME_SPEAKER_CHANCE ** max(1.0, voice.utterances)
    return float(np.dot([doubt, 1 - doubt], 1 / (1 + np.exp(-np.array([alone, together])))))


def _child_log_odds(family: Family, voices: Sequence[HighVoice]) -> float:
    """Sum over every way to make the voices women and children, for the first voice."""
    observed, utterances = np.array(voices).T
    variances = SPEAKER_VARIANCE + UTTERANCE_VARIANCE / utterances
    precision = np.linalg.inv(np.diag(variances) + HOME_VARIANCE)
    are_children = np.array(list(product((False, True), repeat=len(voices))))
    errors = observed - np.where(are_children, CHILD_MEAN, WOMAN_MEAN)
    priors = [
        _ways(family, SpeakerClass.CHILD, count)
        * _ways(family, SpeakerClass.FEMALE, len(voices) - count)
        for count in range(len(voices) + 1)
    ]
    logs = np.log(priors)[are_children.sum(axis=1)] - np.vecdot(errors @ precision, errors) / 2
    first = are_children[:, 0]
    return float(np.logaddexp.reduce(logs[first]) - np.logaddexp.reduce(logs[~first]))


def _ways(family: Family, speaker_class: SpeakerClass, count: int) -> float:
    """Return the weight of so many different voices of a class. Each member owns one at most."""
    members = sum(resident.speaker_class is speaker_class for resident in family.residents)
    voiceless = _voiceless(family, speaker_class)
    is_visitor = family.is_known and speaker_class is SpeakerClass.CHILD and not members
    rest = VISITING_CHILD if is_visitor else GUEST
    # In a home that has only enrolled some, the others' absence from the list says nothing.
    rest += VOICED * (members - voiceless) if family.is_known else 0.0
    return prod(VOICELESS * max(0, voiceless - taken) + rest for taken in range(count))


def _voiceless(family: Family, speaker_class: str) -> int:
    return sum(each.speaker_class == speaker_class for each in family.voiceless)
