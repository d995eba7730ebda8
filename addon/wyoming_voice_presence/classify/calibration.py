"""The two steps, with the few fitted numbers that make their result a probability."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np

from .evidence import Part
from .pitch_votes import PitchClasses, majority
from .prints import Scales
from .verdict import CHILD, CLASSES, FEMALE

CLEAR_PROBABILITY = 0.97
"""Below this the first step is a close call. The paper's margin of four frames is 2% of a
two-second command, so its second step would almost never run."""
FULL_SECONDS = 4.0
"""More speech than this makes nobody easier to tell."""


@dataclass(frozen=True, kw_only=True)
class Step:
    """Class logits as a weighted sum of named terms."""

    weights: dict[str, float]
    bias: list[float]
    length_power: float = 0.0
    """Short speech says less: the terms are scaled by its share of `FULL_SECONDS` to this power."""

    def logits(self, terms: dict[str, np.ndarray], seconds: np.ndarray | float) -> np.ndarray:
        """Combine terms of shape (..., classes), for lengths of shape (...)."""
        scale = np.minimum(np.asarray(seconds) / FULL_SECONDS, 1)[..., None] ** self.length_power
        total = sum(weight * terms[name] for name, weight in self.weights.items())
        return np.asarray(scale * total + self.bias)


@dataclass(frozen=True, kw_only=True)
class Doubt:
    """Tempers the odds of child against woman, which are too sure for a stranger's voice."""

    slope: float = 1.0
    centre: float = 0.0
    """The log odds by sound at which the two are equally likely."""

    def tempered(self, chances: np.ndarray) -> np.ndarray:
        """Share out anew what chances of shape (..., classes) give to the two together."""
        woman, child = chances[..., FEMALE] + 1e-30, chances[..., CHILD] + 1e-30
        log_odds = self.slope * (np.log(child / woman) - self.centre)
        result = chances.copy()
        result[..., CHILD] = (woman + child) / (1 + np.exp(-log_odds))
        result[..., FEMALE] = (woman + child) / (1 + np.exp(log_odds))
        return result


@dataclass(frozen=True, kw_only=True)
class Calibration:
    """All that an engine has fitted on speakers whom its mixtures and network have not heard."""

    speech_bar: float
    speech_sure: float
    """Sound that scores between the bar and this may be a noise that only resembles speech."""
    first: Step
    second: Step | None
    pitch_density: list[list[float]]
    doubt: Doubt = Doubt()
    match_weights: list[float] = field(default_factory=list)
    """What turns `match_cues` into the log odds of one speaker against a similar other."""
    change_weights: list[float] = field(default_factory=list)
    """What turns `change_cues` into the log odds that the speaker changes."""
    word_weights: list[float] = field(default_factory=list)
    """What turns `word_cues` into the log odds that a word of a command is a child's."""
    scales: Scales | None = None

    @classmethod
    def load(cls, path: Path) -> "Calibration":
        """Read the result of `save`."""
        data = json.loads(path.read_bytes())
        steps = {name: data[name] and Step(**data[name]) for name in ("first", "second")}
        scales = data.get("scales") and Scales.from_dict(data["scales"])
        return cls(**data | steps | {"scales": scales, "doubt": Doubt(**data.get("doubt", {}))})

    def save(self, path: Path) -> None:
        """Write a JSON file, one field a line."""
        lines = (f" {json.dumps(key)}: {json.dumps(value)}" for key, value in asdict(self).items())
        path.write_text("{\n" + ",\n".join(lines) + "\n}\n")

    def probabilities(self, part: Part, pitch_classes: PitchClasses) -> np.ndarray:
        """Return the chance of each class, if all were equally common."""
        logits = self.first.logits(dict(part.scores), part.seconds)
        if self.second and is_close_call(logits, part):
            terms = second_step_terms(logits, part, pitch_classes)
            logits = self.second.logits(terms, part.seconds)
        return softmax(logits)

    def hedge(self, probabilities: np.ndarray, part: Part) -> np.ndarray:
        """Even out the chances of doubtful speech, so that a creak is not surely a child."""
        trust = np.interp(part.speech_score, [self.speech_bar, self.speech_sure], [0.25, 1])
        return np.asarray(trust * probabilities + (1 - trust) / len(CLASSES))


def is_close_call(first_logits: np.ndarray, part: Part) -> bool:
    """Return whether the second step is needed, and has any pitch to go on."""
    return bool(softmax(first_logits).max() < CLEAR_PROBABILITY and part.pitch_counts.any())


def second_step_terms(
    first_logits: np.ndarray, part: Part, pitch_classes: PitchClasses
) -> dict[str, np.ndarray]:
    """Return the three votes, each with its strength, and their majority."""
    counts = pitch_classes.counts(part.pitch_counts)
    sums = pitch_classes.sums(part.pitch_counts)
    winner = majority(*(int(votes.argmax()) for votes in (first_logits, counts, sums)))
    return {
        "first_step": first_logits,
        "pitch_counts": log_shares(counts),
        "pitch_sums": log_shares(sums),
        "majority": np.eye(len(CLASSES))[winner],
    }


def log_shares(votes: np.ndarray) -> np.ndarray:
    """Return the log of each class's share, floored so that no one vote is a veto."""
    return np.asarray(np.log(votes / (votes.sum(axis=-1, keepdims=True) + 1e-9) + 0.02), np.float32)


def softmax(logits: np.ndarray) -> np.ndarray:
    """Return probabilities along the last axis."""
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))
