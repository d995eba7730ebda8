"""Fit the odds of a change of speaker, and of a child's word, on mixes of held-out speakers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from tqdm import trange

from ..classify.calibration import Calibration
from ..classify.engines import Engine
from ..classify.timeline import Timeline
from ..classify.verdict import AgeGroup
from ..speech.frames import FRAME_SECONDS
from ..speech.utterances import Utterance, find_utterances
from ..voices.changes import neighbour_cues
from ..voices.child_words import word_cues
from ..voices.recognition import Voices
from .cast import FAMILY, Cast
from .conversations import Line, Scene, loudest, overheard, trimmed
from .logistic import fit_log_odds

CLIPS_A_CONVERSATION, COMMANDS_A_CLIP = 3, 4
"""The number of mixes grows with the clips that there are."""
TURNS = 12
PURE_SHARE, LEAST_SECONDS = 0.85, 0.15
"""A stretch is learned from if one speaker has this much of it."""
MISSED_CHANGE_COST = 1.3
"""A needless cut is mended when both sides get one name. A missed one is not."""
WORD_SECONDS, WORD_GAIN_DB = (0.4, 1.1), (-8.0, 0.0)
WORD_OVERLAP = 0.45
"""A stretch is the word if they share this much of the time that either takes."""
DOUBTED_SHARE = 0.025
"""This share of adults' own commands may become `uncertain`, to catch children's words."""
SHRINKAGE = 2e-6


class _Command(NamedTuple):
    cues: np.ndarray
    is_word: np.ndarray
    is_adult_alone: bool
    """Whether it has no child in it, and would be `adult` if no word were doubted."""


def with_turn_weights(engine: Engine, cast: Cast) -> Calibration:
    """Add both sets of weights. With too few speakers for a family, an utterance is one turn."""
    if not cast.can_fill(FAMILY):
        return engine.calibration
    rng, clips = np.random.default_rng(0), sum(map(len, cast.heard.values()))
    changes = _change_weights(engine, cast, rng, count=clips // CLIPS_A_CONVERSATION + len(FAMILY))
    words = _word_weights(engine, cast, rng, count=clips * COMMANDS_A_CLIP)
    return replace(
        engine.calibration,
        change_weights=changes.round(4).tolist(),
        word_weights=words.round(4).tolist(),
    )


def _homes(engine: Engine, cast: Cast, members: Sequence[str]) -> list[Voices]:
    """Return a home in which nobody has enrolled, and one in which everybody has."""
    return [Voices(engine), Voices(engine, [cast.profile(engine, name) for name in members])]


def _spoken_seconds(scene: Scene, utterance: Utterance, timeline: Timeline) -> np.ndarray:
    """Return how long each speaker has spoken by each edge, of shape (edges, speakers)."""
    edges = utterance.start_seconds + timeline.edges * FRAME_SECONDS
    speakers = list(dict.fromkeys(turn.speaker for turn in scene.turns))
    seconds = np.zeros((len(edges), len(speakers)))
    for turn in scene.turns:
        seconds[:, speakers.index(turn.speaker)] += np.clip(
            edges - turn.start_seconds, 0, turn.seconds
        )
    return seconds


def _change_weights(engine: Engine, cast: Cast, rng: Generator, *, count: int) -> np.ndarray:
    cues, changed, weights = [], [], []
    for index in trange(count, desc="Fitting turns", disable=None, leave=False):
        members = cast.household(FAMILY, rng)
        # One scene in five is one person's long talk.
        speakers = rng.choice(members, 2 if index % 5 else 1, replace=False).tolist()
        scene, homes = cast.conversation(speakers, rng, turns=TURNS), _homes(engine, cast, members)
        for utterance in overheard(scene.samples):
            timeline = engine.analyse(utterance).timeline
            assert timeline
            spoken = _spoken_seconds(scene, utterance, timeline)
            for voices in homes:
                found = neighbour_cues(timeline, engine.calibration, voices.anchors)
                sides = np.diff(spoken[found.triples], axis=1)
                most = sides.max(axis=2)
                pure = ((most > PURE_SHARE * sides.sum(axis=2)) & (most > LEAST_SECONDS)).all(
                    axis=1
                )
                cues.append(found.cues[pure])
                changed.append(np.ptp(sides.argmax(axis=2), axis=1)[pure] > 0)
                # Long runs are many, yet most choices are about short ones.
                weights.append(np.diff(found.triples).prod(axis=1)[pure] ** -0.5)
    answers = np.concatenate(changed)
    costs = np.concatenate(weights) * np.where(answers, MISSED_CHANGE_COST, 1)
    return fit_log_odds(np.concatenate(cues), answers, costs, shrinkage=SHRINKAGE)


def _word_weights(engine: Engine, cast: Cast, rng: Generator, *, count: int) -> np.ndarray:
    """Fit, then move the bias so that `DOUBTED_SHARE` of adults' commands pass the usual bar."""
    commands = [
        command
        for index in trange(count, desc="Fitting words", disable=None, leave=False)
        for command in _commands(engine, cast, rng, with_child=index % 2 == 0)
    ]
    cues = np.concatenate([command.cues for command in commands])
    answers = np.concatenate([command.is_word for command in commands])
    weights = fit_log_odds(cues, answers, np.ones(len(cues)), shrinkage=SHRINKAGE)
    if worst := [(each.cues @ weights).max() for each in commands if each.is_adult_alone]:
        bar = np.log(1 / engine.bars.adult_part - 1)
        weights[-1] += bar - np.quantile(worst, 1 - DOUBTED_SHARE)
    return weights


def _commands(
    engine: Engine, cast: Cast, rng: Generator, *, with_child: bool
) -> Iterator[_Command]:
    """Yield one command as each kind of home hears it."""
    members = cast.household(FAMILY, rng)
    adult, child = members[rng.integers(2)], members[-1]
    lines = [Line(adult, trimmed(next(cast.clips(adult, rng))))]
    if with_child:
        word = loudest(next(cast.clips(child, rng)), seconds=rng.uniform(*WORD_SECONDS))
        lines.insert(rng.integers(2), Line(child, word, rng.uniform(*WORD_GAIN_DB)))
    scene = cast.scene(lines, rng, overlaps=False)
    pieces = list(find_utterances([scene.samples]))
    evidence = [engine.analyse(piece) for piece in pieces]
    if not engine.speech_parts(evidence):
        return
    timelines = [each.timeline for each in evidence if each.timeline]
    for voices in _homes(engine, cast, members):
        places, cues = word_cues(timelines, engine.calibration, voices.anchors)
        if not len(places):
            continue
        start, end = np.array(
            [
                pieces[i].start_seconds + timelines[i].edges[edges] * FRAME_SECONDS
                for i, *edges in places
            ]
        ).T
        shared = np.zeros(len(places))
        for turn in (turn for turn in scene.turns if turn.speaker == child):
            shared = turn.overlap(start, end)
            shared /= end - start + turn.seconds - shared
        kept = (shared > WORD_OVERLAP) | (not with_child)
        is_adult = engine.decide(evidence, voices.judge).age_group is AgeGroup.ADULT
        yield _Command(cues[kept], shared[kept] > 0, is_adult and not with_child)
