"""Find a child's word in a command that is mostly an adult's."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ..classify.calibration import FULL_SECONDS, Calibration
from ..classify.evidence import Evidence, Part, Word
from ..classify.timeline import Indices, Stretches, Timeline, all_runs
from ..classify.verdict import CHILD, MALE
from .changes import Anchor, change_cues, log_odds_of, traits_of

MIN_WORD_SECONDS, MIN_REST_SECONDS = 0.2, 0.4
MAX_WORD_PIECES = 4
QUIET_DB = (-12.0, -4.0)
"""Between these levels, against the rest of the command, a word passes into the background."""
SUSPECT_LOG_ODDS, MAX_SUSPECTS = -3.5, 2
"""The words that the speaker model listens to alone. It could not tip the scale for the others."""
CHILD_MATCH_WEIGHT, HEARD_WORD_BAR = 2.0, 2.5
LEAST_FIT_LOG_ODDS = -4.0
"""A cough fits the speaker as badly as a child does, so a misfit counts only so far. These three
were chosen on dev speakers, to doubt about one in thirty of adults' own commands."""
MIN_MIXED_SECONDS, OWN_LOG_ODDS = 1.0, 2.0
"""A part must be this long to show two voices at once, and this much nearer a child than the
speaker's own samples are."""


class Candidates(NamedTuple):
    """Short stretches of a command, each compared with all the rest of it."""

    places: Indices
    """For each, which utterance it is in, and its first and last edge."""
    cues: np.ndarray


def word_cues(
    timelines: Sequence[Timeline], calibration: Calibration, anchors: Sequence[Anchor]
) -> Candidates:
    """Return what says that a stretch is another speaker's than the rest, and a child's."""
    wholes = [line.between(np.array([0]), np.array([line.pieces])) for line in timelines]
    total, terms = sum(whole.totals for whole in wholes), wholes[0].terms
    places, words, rests, pauses_db = [], [], [], []
    for index, (timeline, whole) in enumerate(zip(timelines, wholes, strict=True)):
        first, last = all_runs(timeline.pieces)
        short = last - first <= MAX_WORD_PIECES
        first, last = first[short], last[short]
        before = timeline.between(np.zeros_like(first), first)
        after = timeline.between(last, np.full_like(last, timeline.pieces))
        places.append(np.column_stack([np.full_like(first, index), first, last]))
        words.append(timeline.between(first, last).totals)
        rests.append(np.asarray(before.totals + after.totals + (total - whole.totals), np.float32))
        pauses_db.append(np.minimum(timeline.pauses_db[first], timeline.pauses_db[last]))
    word, rest = (Stretches(np.concatenate(totals), terms) for totals in (words, rests))
    kept = (word.seconds >= MIN_WORD_SECONDS) & (rest.seconds >= MIN_REST_SECONDS)
    both = Stretches(np.concatenate([word.totals[kept], rest.totals[kept]]), terms)
    traits = traits_of(both, calibration, anchors)
    one, other = np.arange(len(both.totals)).reshape(2, len(both.totals) // 2)
    level_db = 20 * np.log10(both.amplitude[one] / both.amplitude[other])
    cues = [
        log_odds_of(traits.child[one]),
        traits.class_log_odds[one],
        traits.class_log_odds[other],
        traits.speech[one],
        np.interp(level_db, QUIET_DB, [-1, 0]),
        change_cues(traits, one, other, np.concatenate(pauses_db)[kept]),
    ]
    return Candidates(np.concatenate(places)[kept], np.column_stack(cues))


def suspect_words(
    timeline: Timeline, calibration: Calibration, anchors: Sequence[Anchor]
) -> list[tuple[int, int]]:
    """Return the first and last edges of the words that are worth a speaker model's time."""
    if not calibration.word_weights:
        return []
    places, cues = word_cues([timeline], calibration, anchors)
    log_odds = cues @ calibration.word_weights
    suspects: list[tuple[int, int]] = []
    for row in np.argsort(-log_odds)[: np.count_nonzero(log_odds > SUSPECT_LOG_ODDS)]:
        _, first, last = places[row].tolist()
        if not any(first < end and start < last for start, end in suspects):
            suspects.append((first, last))
    return suspects[:MAX_SUSPECTS]


def heard_word_log_odds(
    word: Word,
    calibration: Calibration,
    anchors: Sequence[Anchor],
    speakers: np.ndarray,
    log_odds: np.ndarray,
) -> float:
    """Return what the speaker model adds to the log odds that a word is a child's.

    For each member, `speakers` has the chance that the command is theirs, and `log_odds` how
    well the word fits them.
    """
    child = np.logaddexp.reduce([0, *log_odds[[anchor.is_child for anchor in anchors]]])
    speaker = speakers @ np.maximum(log_odds, LEAST_FIT_LOG_ODDS)
    noise = max(0, calibration.speech_sure - word.part.speech_score)
    return float(CHILD_MATCH_WEIGHT * child - speaker - noise - HEARD_WORD_BAR)


def child_over_man_chance(
    parts: Sequence[Part], calibration: Calibration, speaker: Anchor | None
) -> float:
    """Return the chance that a child speaks at once with a man, so that no stretch is theirs.

    It is weighed against the man alone: neither his print nor a doubt about women lessens it.
    """
    logits = [
        calibration.first.logits(dict(part.scores), part.seconds)
        for part in parts
        if part.seconds >= MIN_MIXED_SECONDS
    ]
    is_man, usual = False, 0.0
    if speaker:
        man, _, child = np.log(speaker.sound + 1e-9)
        is_man, usual = speaker.sound.argmax() == MALE, max(0.0, child - man + OWN_LOG_ODDS)
    found = (each[CHILD] - each[MALE] for each in logits if is_man or each.argmax() == MALE)
    odds = np.exp(max(found, default=-np.inf) - usual)
    return float(odds / (odds + 1))


def child_word_chance(
    evidence: Sequence[Evidence],
    calibration: Calibration,
    anchors: Sequence[Anchor],
    weigh: Callable[[Word], float],
) -> float:
    """Return the chance that the most doubtful word is a child's.

    `weigh` gives the log odds that the speaker model adds to a word that it has heard.
    """
    timed = [(each.timeline, each.words) for each in evidence if each.timeline]
    if not timed or not calibration.word_weights:
        return 0.0
    places, cues = word_cues([timeline for timeline, _ in timed], calibration, anchors)
    log_odds = cues @ calibration.word_weights
    utterance, first, last = places.T
    unheard, heard = np.ones(len(places), bool), []
    for index, (_, words) in enumerate(timed):
        for word in words:
            near = (utterance == index) & (first < word.last) & (word.first < last)
            heard.append(log_odds[near].max(initial=-np.inf) + weigh(word))
            unheard &= ~near
    most = max([log_odds[unheard].max(initial=-np.inf), *heard])
    # Long talk offers more odd syllables, but a child no more reason to chime in.
    seconds = sum(part.seconds for each in evidence for part in each.parts)
    odds = np.exp(most) / max(1, seconds / FULL_SECONDS)
    return float(odds / (odds + 1))
