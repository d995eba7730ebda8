"""What an engine measures, before anything is decided."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from ..speech.frames import Floats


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
    speaker_print: Floats = field(default_factory=lambda: np.empty(0, np.float32))
    """The speaker model's unit vector, or empty where that has not been run."""


@dataclass(frozen=True, eq=False)
class Evidence:
    """The measurements of one utterance."""

    parts: Sequence[Part]
    pitch_hz: Floats
    """One value a frame, NaN where unvoiced."""


def pool(parts: Sequence[Part]) -> Part:
    """Join parts into one, each weighted by its length."""
    if len(parts) == 1:
        return parts[0]
    seconds = np.array([part.seconds for part in parts], np.float32)
    weights = seconds / seconds.sum()
    speaker_prints = [p.seconds * p.speaker_print for p in parts if len(p.speaker_print)]
    return Part(
        seconds=float(seconds.sum()),
        speech_score=max(part.speech_score for part in parts),
        scores={
            name: weights @ np.stack([part.scores[name] for part in parts])
            for name in parts[0].scores
        },
        pitch_counts=np.sum([part.pitch_counts for part in parts], axis=0),
        voice_print=unit(weights @ np.stack([part.voice_print for part in parts])),
        speaker_print=unit(np.sum(speaker_prints or [[]], axis=0, dtype=np.float32)),
    )


def unit(vector: Floats) -> Floats:
    """Return a vector scaled to length one."""
    return vector / np.float32(np.linalg.norm(vector) + 1e-12)
