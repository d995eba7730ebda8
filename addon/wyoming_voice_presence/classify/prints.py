"""Voice prints, and the numbers that say what their cosines mean."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..speech.frames import Floats

HALF_SECONDS = 1.5
"""In a print of this much speech, the voice and the words have equal shares. On dev speakers that
gives the rise of the cosine with length, from 0.5 to 3 s, for both kinds of print."""


def no_print() -> Floats:
    """Return what stands for a print that was not taken."""
    return np.empty(0, np.float32)


def unit(vectors: Floats) -> Floats:
    """Return vectors along the last axis, scaled to length one."""
    scaled: Floats = vectors / (np.sqrt(np.vecdot(vectors, vectors))[..., None] + np.float32(1e-12))
    return scaled


def reliability(seconds: np.ndarray | float) -> np.ndarray:
    """Return the cosine to expect between a print of this much speech and one of endless speech."""
    return np.asarray(np.sqrt(seconds / (seconds + HALF_SECONDS)))


@dataclass(frozen=True)
class Scale:
    """Turns a cosine into the log odds of one voice against a similar other."""

    middle: float
    """The cosine at which the odds are even, for prints of endless speech."""
    slope: float

    def log_odds(self, cosines: np.ndarray, reliabilities: np.ndarray) -> np.ndarray:
        """Compare two Gaussians of one width, whose means shrink with the prints' reliability."""
        return np.asarray(self.slope * reliabilities * (cosines - self.middle * reliabilities))


@dataclass(frozen=True, kw_only=True)
class Scales:
    """All that depends on how an engine's prints are spread. It is chosen on dev speakers.

    "Both" is the built-in cosine mixed with a speaker model's, whose own offset is taken out.
    """

    just_heard: Scale
    """The built-in print, against a voice of the last few minutes."""
    just_heard_both: Scale
    enrolled_both: Scale
    """Both prints, against a member."""
    speaker_model_share: float
    child_excess: float
    """How much more alike two children are to a speaker model than two adults are."""
    likeness: tuple[float, float]
    """The built-in cosines of plainly another voice and of surely the same, for endless speech."""
    likeness_both: tuple[float, float]

    def mix(
        self, built_in: Any, speaker_model: Any, *, unlike_cosine: float, excess: Any
    ) -> np.ndarray:
        """Return the cosine of both. `excess` is the share of `child_excess` to take off."""
        own = (speaker_model - unlike_cosine) / (1 - unlike_cosine)
        share = self.speaker_model_share
        return np.asarray(share * own + (1 - share) * built_in - self.child_excess * excess)

    @classmethod
    def from_dict(cls, data: dict[str, object]) -> "Scales":
        """Read the result of `dataclasses.asdict`."""
        fields: dict[str, Any] = {
            name: Scale(**value) if isinstance(value, dict) else value
            for name, value in data.items()
        }
        return cls(**fields)
