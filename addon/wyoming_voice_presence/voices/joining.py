"""Join the segments of an utterance that turned out to have one speaker."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..classify.evidence import Part, pool
from ..classify.verdict import CHILD, CLASSES
from .recognition import Voices

LIKELY_CHILD = 0.6
POSSIBLE_MEMBER = 0.05
"""Most cuts beside a doubtful segment are needless. So it joins a named neighbour, if that member
is its likeliest and has this chance."""


class Segment(NamedTuple):
    """A judged stretch of an utterance."""

    frames: range
    part: Part
    chances: np.ndarray
    voice: int | None
    """The number of the recent voice that probably spoke it."""
    is_turn: bool
    """False for a scrap that is too little to give a verdict on."""
    overlapped: bool = False
    """Whether two voices were found in it at once."""


def join_segments(voices: Voices, segments: Sequence[Segment]) -> list[Segment]:
    """Return the turns in order. An adult's turn never takes in what is probably a child's."""
    turns: list[Segment] = []
    between: list[Segment] = []
    for segment in sorted(segments, key=lambda each: each.frames.start):
        if not segment.is_turn:
            between.append(segment)
            continue
        if turns and _may_join(voices, turns[-1], segment, between):
            last = turns.pop()
            surer = max(last, segment, key=lambda s: (_is_named(voices, s), s.chances.max()))
            segment = surer._replace(
                frames=range(last.frames.start, segment.frames.stop),
                part=pool([last.part, segment.part]),
            )
        turns.append(segment)
        between = []
    scraps = [segment for segment in segments if not segment.is_turn]
    for scrap in sorted(scraps, key=lambda each: each.frames.start):
        _attach(voices, scrap, turns)
    return turns


def _attach(voices: Voices, scrap: Segment, turns: list[Segment]) -> None:
    """Lengthen a turn over a scrap that touches it and is of its class."""
    for index, turn in enumerate(turns):
        first, second = sorted((turn.frames, scrap.frames), key=lambda frames: frames.start)
        classes = {voices.opinion(each.chances).probabilities.argmax() for each in (turn, scrap)}
        if first.stop == second.start and len(classes) == 1:
            turns[index] = turn._replace(frames=range(first.start, second.stop))
            return


def _is_named(voices: Voices, segment: Segment) -> bool:
    return voices.opinion(segment.chances).member is not None


def _takes_in(voices: Voices, named: Segment, other: Segment) -> bool:
    own, theirs = named.chances[len(CLASSES) :], other.chances[len(CLASSES) :]
    return _is_named(voices, named) and bool(
        own.argmax() == theirs.argmax() and theirs.max() > POSSIBLE_MEMBER
    )


def _may_join(voices: Voices, first: Segment, second: Segment, between: list[Segment]) -> bool:
    likeliest = first.chances.argmax()
    # Without prints, one class is all that can be known of one speaker.
    is_one = likeliest == second.chances.argmax() and (
        likeliest >= len(CLASSES) or not voices.engine.gives_names
    )
    is_one = is_one or _takes_in(voices, first, second) or _takes_in(voices, second, first)
    if not is_one and (first.voice is None or first.voice != second.voice):
        return False
    child = [voices.opinion(s.chances).probabilities[CHILD] for s in (first, second, *between)]
    return bool(1 - min(child[:2]) < voices.engine.bars.adult or max(child) < LIKELY_CHILD)
