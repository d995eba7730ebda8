"""What an engine measures, before anything is decided."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from ..speech.frames import Floats
from .prints import no_print, unit
from .timeline import Stretches, Timeline


@dataclass(frozen=True, kw_only=True, eq=False)
class Part:
    """The measurements of a few seconds of sound."""

    seconds: float
    speech_score: float
    """Higher for speech than for other sounds."""
    scores: Mapping[str, Floats]
    """The first step's evidence by name, each with one value a class."""
    pitch_counts: Floats
    """Voiced frames in each of the pitch bins."""
    voice_print: Floats
    """A unit vector, or empty where the engine gives no names."""
    speaker_print: Floats = field(default_factory=no_print)
    """The speaker model's unit vector, or empty where that has not been run."""
    speaker_seconds: float = 0.0
    """How much of the speech the speaker model has heard."""

    @classmethod
    def of(cls, stretches: Stretches, row: int) -> "Part":
        """Return one of many stretches, sharing no memory with the rest."""
        one = stretches[np.array([row])]
        return cls(
            seconds=float(one.seconds[0]),
            speech_score=float(one.speech_score[0]),
            scores={name: scores[0] for name, scores in one.scores.items()},
            pitch_counts=one.pitch_counts[0],
            voice_print=one.voice_print[0],
        )


class Word(NamedTuple):
    """A doubtful stretch between two edges of a timeline, as the speaker model heard it."""

    first: int
    last: int
    part: Part


@dataclass(frozen=True, eq=False)
class Evidence:
    """The measurements of one utterance or turn."""

    parts: Sequence[Part]
    pitch_hz: Floats
    """One value a frame, NaN where unvoiced."""
    timeline: Timeline | None = None
    """A turn, being one person's, has none."""
    words: Sequence[Word] = ()


def faded(part: Part, *, most_seconds: float) -> Part:
    """Return a part whose prints and scores weigh no more in a pool than so much speech."""
    kept = min(1.0, most_seconds / part.seconds)
    return replace(part, seconds=kept * part.seconds, speaker_seconds=kept * part.speaker_seconds)


def pool(parts: Sequence[Part]) -> Part:
    """Join parts into one, each weighted by its length."""
    if len(parts) == 1:
        return parts[0]
    seconds = np.array([part.seconds for part in parts], np.float32)
    weights = seconds / seconds.sum()
    printed = [p.speaker_seconds * p.speaker_print for p in parts if p.speaker_seconds]
    return Part(
        seconds=float(seconds.sum()),
        speech_score=max(part.speech_score for part in parts),
        scores={
            name: weights @ np.array([part.scores[name] for part in parts])
            for name in parts[0].scores
        },
        pitch_counts=np.sum([part.pitch_counts for part in parts], axis=0),
        voice_print=unit(weights @ np.array([part.voice_print for part in parts])),
        speaker_print=unit(np.sum(printed, axis=0)) if printed else no_print(),
        speaker_seconds=sum(part.speaker_seconds for part in parts),
    )
