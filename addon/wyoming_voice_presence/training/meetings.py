"""Score continuous listening on recordings in which it is known who speaks when."""

from collections import defaultdict
from pathlib import Path

import numpy as np

from ..audio import Samples
from ..audio.decode import read_audio
from ..classify.engines import Engine
from ..classify.verdict import CLASSES, AgeGroup, SpeakerClass
from ..speech.frames import FRAME_SECONDS, HOP
from ..voices.conversation import Conversation, Turn
from ..voices.recognition import Voices
from .conversations import overheard
from .manifest import read_table
from .scoring import likeliest, percent

MAIN_SHARE = 0.8
"""A verdict has a right class if one class does this much of its talking."""


def score(engine: Engine, table: Path) -> dict[str, float | None]:
    """Return percentages for a table of `path`, `start`, `end` and `label`."""
    turns = defaultdict(list)
    for _, row in read_table(table):
        span = slice(*(round(float(row[edge]) / FRAME_SECONDS) for edge in ("start", "end")))
        turns[row["path"]].append((CLASSES.index(SpeakerClass(row["label"])), span))
    covered, real, right, adult, child = [], [], [], [], []
    for path, spans in turns.items():
        samples = read_audio(table.parent / path)
        talking = np.zeros((len(CLASSES), len(samples) // HOP), bool)
        for index, span in spans:
            talking[index, span] = True
        found = np.zeros(talking.shape[1], bool)
        for turn in _turns(Voices(engine), samples):
            verdict = turn.verdict
            if verdict.speaker_class is SpeakerClass.NO_SPEECH:
                continue
            start = round(turn.start_seconds / FRAME_SECONDS)
            span = slice(start, start + len(turn.samples) // HOP)
            found[span] = True
            frames = talking[:, span].sum(axis=1)
            real.append(bool(frames.any()))
            adult.append(verdict.age_group is AgeGroup.ADULT)
            child.append(verdict.age_group is AgeGroup.CHILD)
            if frames.max() > MAIN_SHARE * frames.sum():
                right.append(likeliest(verdict) == CLASSES[frames.argmax()])
        covered += found[talking.any(axis=0)].tolist()
    return {
        "Talk that lies within a verdict": percent(covered),
        "Verdicts that hold talk": percent(real),
        "Right class, where one class does most of the talking": percent(right),
        "Verdicts called adult": percent(adult),
        "Verdicts called child": percent(child),
    }


def _turns(voices: Voices, samples: Samples) -> list[Turn]:
    conversation = Conversation()
    heard = (conversation.hear(voices, each, at=each.start_seconds) for each in overheard(samples))
    return [turn for turns in heard for turn in turns]
