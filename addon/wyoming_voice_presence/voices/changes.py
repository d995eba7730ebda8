"""Find where the speaker changes, with the built-in measurements alone."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from ..classify.calibration import Calibration, softmax
from ..classify.pitch_votes import BIN_HZ, BINS_HZ
from ..classify.prints import reliability
from ..classify.timeline import Indices, Stretches, Timeline, all_runs, run_index
from ..classify.verdict import CHILD, CLASSES, MALE, SpeakerClass
from ..speech.frames import Floats

MIN_TURN_SECONDS = 0.3
"""About one syllable."""
DEEP_PAUSE_DB = 25.0
SURE_LOG_ODDS = 6.0
"""A class is no surer past this, so one extreme stretch cannot outweigh every other cue."""
STEADY_PITCH_FRAMES = 15
"""With this many voiced frames, a mean pitch is half trusted."""
LONG_SECONDS, LONG_LOG_ODDS = (0.5, 1.1), (0.0, 7.0)
"""Added as both sides grow long enough to be named alone. Names then tell like voices apart
better than these cues can, and a needless cut is mended."""
AGE_LOG_ODDS = 2.0
"""Added to the odds of a cut between an adult and a child, since missing that one costs most."""
LEAST_AGREEMENT = 0.01
_OCTAVES = np.log2(BINS_HZ + BIN_HZ / 2)


class Anchor(NamedTuple):
    """A voice that may be speaking: a member's, or one that was just heard."""

    voice_print: Floats
    seconds: float
    sound: np.ndarray
    """The chance of each class, as the engine hears the voice."""
    is_child: bool


class Traits(NamedTuple):
    """What tells the speakers of many stretches apart, each along the first axis."""

    voice_print: Floats
    reliability: np.ndarray
    class_log_odds: np.ndarray
    """For a man, and for a child."""
    speech: np.ndarray
    octave: np.ndarray
    pitch_trust: np.ndarray
    chances: np.ndarray
    """For an unknown voice of each class, and then for each anchor."""
    child: np.ndarray
    """The sum of the children's chances."""


def traits_of(stretches: Stretches, calibration: Calibration, anchors: Sequence[Anchor]) -> Traits:
    """Describe stretches, and say how well each fits the anchors."""
    sound = softmax(calibration.first.logits(stretches.scores, stretches.seconds))
    reliabilities = reliability(stretches.seconds)
    chances = sound
    if anchors and calibration.scales:
        prints, seconds, sounds, _ = map(np.array, zip(*anchors, strict=True))
        log_odds = calibration.scales.just_heard.log_odds(
            stretches.voice_print @ prints.T, np.outer(reliabilities, reliability(seconds))
        )
        odds = np.hstack([sound, (sound @ sounds.T) * np.exp(log_odds)])
        chances = odds / odds.sum(axis=1, keepdims=True)
    children = [name is SpeakerClass.CHILD for name in CLASSES] + [a.is_child for a in anchors]
    voiced = stretches.pitch_counts.sum(axis=1)
    return Traits(
        voice_print=stretches.voice_print,
        reliability=reliabilities,
        class_log_odds=log_odds_of(sound[:, [MALE, CHILD]]),
        speech=np.clip(stretches.speech_score / calibration.speech_sure, 0, 1),
        octave=stretches.pitch_counts @ _OCTAVES / np.maximum(voiced, 1),
        pitch_trust=voiced / (voiced + STEADY_PITCH_FRAMES),
        chances=chances,
        child=chances @ children[: chances.shape[1]],
    )


def log_odds_of(chances: np.ndarray) -> np.ndarray:
    """Return chances as log odds, within `SURE_LOG_ODDS` of even."""
    least = np.exp(-SURE_LOG_ODDS)
    return np.asarray(np.log((chances + least) / (1 - chances + least)))


def change_cues(traits: Traits, one: Indices, other: Indices, pauses_db: Floats) -> np.ndarray:
    """Return what says that pairs of stretches have two speakers, of shape (pairs, cues)."""
    trust = traits.reliability[one] * traits.reliability[other]
    cosines = np.vecdot(traits.voice_print[one], traits.voice_print[other])
    shared = traits.chances[one] * traits.chances[other]
    octaves = np.minimum(np.abs(traits.octave[one] - traits.octave[other]), 1)
    return np.column_stack(
        [
            np.clip(pauses_db / DEEP_PAUSE_DB, 0, 1),
            trust * cosines,
            trust * trust,
            trust,
            np.log(np.sqrt(shared).sum(axis=1) + LEAST_AGREEMENT),
            shared[:, len(CLASSES) :].sum(axis=1),
            octaves * traits.pitch_trust[one] * traits.pitch_trust[other],
            np.ones(len(one)),
        ]
    )


class Neighbours(NamedTuple):
    """Every two runs of pieces that meet."""

    triples: Indices
    """The first edge, the edge at which they meet, and the last edge."""
    cues: np.ndarray
    shorter_seconds: np.ndarray
    age_gap: np.ndarray
    """How much likelier one of the two is a child's."""


def neighbour_cues(
    timeline: Timeline, calibration: Calibration, anchors: Sequence[Anchor]
) -> Neighbours:
    """Return the cues for a change at each edge, between runs of every length."""
    runs = timeline.between(*all_runs(timeline.pieces))
    triples = _triples(timeline.pieces + 1)
    first, middle, last = triples.T
    traits = traits_of(runs, calibration, anchors)
    before, after = run_index(first, middle), run_index(middle, last)
    return Neighbours(
        triples,
        change_cues(traits, before, after, timeline.pauses_db[middle]),
        np.minimum(runs.seconds[before], runs.seconds[after]),
        np.abs(traits.child[before] - traits.child[after]),
    )


@cache
def _triples(edges: int) -> Indices:
    return np.array(list(combinations(range(edges), 3)), np.intp).reshape(-1, 3)


def find_changes(
    timeline: Timeline, calibration: Calibration, anchors: Sequence[Anchor], *, has_members: bool
) -> list[int]:
    """Return the edges at which turns start, and then the last edge.

    The likeliest neighbours are joined again and again, since longer stretches compare better.
    """
    count = len(timeline.edges)
    if not calibration.change_weights:
        return [0, count - 1]
    triples, cues, shorter, age_gap = neighbour_cues(timeline, calibration, anchors)
    found = cues @ calibration.change_weights + AGE_LOG_ODDS * age_gap
    found += has_members * np.interp(shorter, LONG_SECONDS, LONG_LOG_ODDS)
    log_odds = np.full((count, count, count), -np.inf)
    # What is too short for a turn joins the likelier of its neighbours, but only in the end.
    log_odds[*triples.T] = np.where(shorter < MIN_TURN_SECONDS, -np.logaddexp(0, -found), found)
    edges = list(range(count))
    while len(edges) > 2:
        at_edges = log_odds[edges[:-2], edges[1:-1], edges[2:]]
        if at_edges.min() <= 0:
            del edges[int(at_edges.argmin()) + 1]
        elif (settled := _settled(edges, log_odds)) == edges or (
            log_odds[settled[:-2], settled[1:-1], settled[2:]].min() > 0
        ):
            return settled
        else:
            edges = settled
    return edges


def _settled(edges: list[int], log_odds: np.ndarray) -> list[int]:
    """Move each change to the best place between its neighbours."""
    moved = edges[:1]
    for _, after in pairwise(edges[1:]):
        moved.append(int(log_odds[moved[-1], :, after].argmax()))
    return [*moved, edges[-1]]
