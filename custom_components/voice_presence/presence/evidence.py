"""How utterances add up to a child or an adult being present.

One clear utterance is enough. Doubtful ones add their log odds to a score that fades with time.
A voice's errors repeat, so an utterance gains only what it has above a margin.
"""

from dataclasses import dataclass
from math import log

from .model import Speech

CLEAR_CHILD_PROBABILITY = 0.85
"""The add-on allows for a voice's errors repeating, so a clear first utterance gets little more."""
CLEAR_BESIDE_LOOKALIKE_PROBABILITY = 0.97
"""The bar for a child where an unenrolled woman was just heard, and for an adult beside an
unenrolled child. The voice is then some three times likelier to be the one already there."""
BESIDE_WOMAN_SCORE = -0.1
HALF_LIFE_SECONDS = 600.0
PROBABILITY_FLOOR = 1e-3

ENOUGH = 1.0
"""The score at which somebody is present."""
LARGEST_GAIN = 0.6
"""Below `ENOUGH`, so that one doubtful utterance never suffices."""
LARGEST_LOSS = 0.5


@dataclass(frozen=True, kw_only=True)
class BuildUp:
    """How doubtful utterances are scored."""

    margin_log_odds: float
    """An utterance with these odds neither adds to the score nor takes from it."""
    enough_log_odds: float
    """What utterances must add up to, above their margins."""
    lowest_score: float
    """Contrary utterances push the score no lower."""

    def add(self, score: float, probability: float) -> float:
        """Return the score after an utterance that has this probability in its favour."""
        probability = min(max(probability, PROBABILITY_FLOOR), 1 - PROBABILITY_FLOOR)
        gain = (log(probability / (1 - probability)) - self.margin_log_odds) / self.enough_log_odds
        return max(score + min(max(gain, -LARGEST_LOSS), LARGEST_GAIN), self.lowest_score)


CHILD_BUILD_UP = BuildUp(margin_log_odds=0.5, enough_log_odds=2.5, lowest_score=-0.5)
ADULT_BUILD_UP = BuildUp(margin_log_odds=1.5, enough_log_odds=3.0, lowest_score=0.0)


def fade(score: float, seconds: float) -> float:
    """Return what is left of a score after some time."""
    return float(score * 0.5 ** (seconds / HALF_LIFE_SECONDS))


def add_child_evidence(score: float, speech: Speech) -> float:
    """Return a voice's child score after an utterance."""
    if speech.member is not None:
        return ENOUGH if speech.speaker_class == "child" else 0.0
    beside_woman = score < BESIDE_WOMAN_SCORE
    clear = CLEAR_BESIDE_LOOKALIKE_PROBABILITY if beside_woman else CLEAR_CHILD_PROBABILITY
    if speech.probabilities["child"] >= clear:
        return ENOUGH
    if speech.speaker_class == "male":
        # A woman explains a childlike utterance away. A man does not.
        return score
    return min(CHILD_BUILD_UP.add(score, speech.probabilities["child"]), ENOUGH)


def add_adult_evidence(score: float, speech: Speech, *, beside_child: bool) -> float:
    """Return a voice's adult score after an utterance."""
    probability = 1 - speech.probabilities["child"]
    is_clear = not beside_child or probability >= CLEAR_BESIDE_LOOKALIKE_PROBABILITY
    if speech.age_group == "adult" and is_clear:
        return ENOUGH
    if speech.speaker_class == "child":
        return 0.0
    return min(ADULT_BUILD_UP.add(score, probability), ENOUGH)
