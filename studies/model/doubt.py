"""Fit the doubt between woman and child, and score each half of `test` with the other half's.

The dev split's six women are too few and too easy. The last line goes into `fused.json`.
"""

import copy
import json
from argparse import ArgumentParser
from collections.abc import Sequence, Set
from dataclasses import asdict, replace
from itertools import product
from pathlib import Path

import numpy as np

from studies.common import add_corpus
from wyoming_voice_presence.classify.calibration import Doubt
from wyoming_voice_presence.classify.engines import Engine, load_engine
from wyoming_voice_presence.classify.evidence import pool
from wyoming_voice_presence.classify.verdict import CHILD, CLASSES, SpeakerClass
from wyoming_voice_presence.cli.evaluate import format_table
from wyoming_voice_presence.training.conditions import CONDITIONS, AnalysedClip
from wyoming_voice_presence.training.evaluation import (
    Evaluation,
    Judged,
    Table,
    age_rows,
    recall_row,
)
from wyoming_voice_presence.training.manifest import read_corpus
from wyoming_voice_presence.voices.recognition import Voices

SLOPES, CENTRES = np.arange(0.2, 1.01, 0.02).round(2), np.arange(-1, 3, 0.05).round(2)
MOST_SMALL_CHILDREN_ADULT = 0.015
"""The aim is 2%, and other speakers must meet it too."""


def fit_doubt(engine: Engine, heard: Sequence[AnalysedClip]) -> Doubt:
    """Return the least log loss, classes equal, that calls few children under ten adult."""
    found = [(clip, parts) for clip, evidence in heard if (parts := engine.speech_parts(evidence))]
    sounds = np.array([engine.sound(pool(parts)) for _, parts in found])
    labels = np.array([CLASSES.index(SpeakerClass(clip.label)) for clip, _ in found])
    is_small = np.array([(clip.age or 10) < 10 for clip, _ in found])

    def cost(doubt: Doubt) -> tuple[float, float]:
        chances = doubt.tempered(sounds)
        adult = np.mean(1 - chances[is_small, CHILD] >= engine.bars.adult)
        losses = -np.log(chances[np.arange(len(labels)), labels]) / np.bincount(labels)[labels]
        return max(adult, MOST_SMALL_CHILDREN_ADULT), losses.sum()

    grid = product(SLOPES.tolist(), CENTRES.tolist())
    return min((Doubt(slope=slope, centre=centre) for slope, centre in grid), key=cost)


def main() -> None:
    """Print the cross-fitted tables, and then the numbers of both halves together."""
    options = ArgumentParser(description=__doc__)
    add_corpus(options)
    options.add_argument("--weights", type=Path, metavar="DIR")
    args = options.parse_args()
    engine = load_engine(weights=args.weights)
    evaluation = Evaluation(engine, read_corpus([args.corpus]), split="test", folder=args.corpus)
    room = evaluation.heard("room")
    # Dealt in order of class and age, so that the halves are alike.
    dealt = sorted({(clip.label, clip.age or 0, clip.speaker) for clip, _ in room})
    halves = [{speaker for *_, speaker in dealt[half::2]} for half in range(2)]

    def fitted_without(speakers: Set[str]) -> Voices:
        other = copy.copy(engine)
        doubt = fit_doubt(engine, [each for each in room if each.clip.speaker not in speakers])
        other.calibration = replace(engine.calibration, doubt=doubt)
        print(f"One half gives {doubt}")
        return Voices(other)

    voices = {name: each for half in halves for each in [fitted_without(half)] for name in half}
    judged: dict[str, Judged] = {
        name: [(clip, voices[clip.speaker].decide(found)) for clip, found in evaluation.heard(name)]
        for name in CONDITIONS
    }
    rows = {name: recall_row(each) for name, each in judged.items()}
    print(format_table(Table("Recall in percent, cross-fitted", rows)))
    print(format_table(Table("Age group in the room, cross-fitted", age_rows(judged["room"]))))
    print(f' "doubt": {json.dumps(asdict(fit_doubt(engine, room)))},')


if __name__ == "__main__":
    main()
