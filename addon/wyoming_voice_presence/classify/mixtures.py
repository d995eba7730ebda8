"""Gaussian mixtures with diagonal covariances: the first step of Vlaj and Zgank (2023)."""

from pathlib import Path

import numpy as np

from ..speech.frames import Floats
from .verdict import CLASSES


class Mixtures:
    """One mixture for each class, then one for all other sound.

    `weights` has shape (mixtures, components), and the rest (mixtures, components, features).
    """

    def __init__(self, *, weights: Floats, means: Floats, variances: Floats) -> None:
        self._weights, self._means, self._variances = weights, means, variances
        # Each log density is linear in the features and their squares: one matrix product.
        slopes = np.concatenate([means / variances, -0.5 / variances], axis=2)
        spread = (np.log(2 * np.pi * variances) + means**2 / variances).sum(axis=2)
        self._slopes = slopes.reshape(weights.size, -1).astype(np.float32)
        self._offsets = (np.log(weights) - spread / 2).reshape(-1, 1).astype(np.float32)

    @classmethod
    def load(cls, path: Path) -> "Mixtures":
        """Read the result of `save`."""
        with np.load(path) as arrays:
            return cls(**arrays)

    def save(self, path: Path) -> None:
        """Write an `.npz` file."""
        np.savez(path, weights=self._weights, means=self._means, variances=self._variances)

    def log_likelihoods(self, features: Floats) -> Floats:
        """Score features of shape (frames, features), giving (frames, mixtures)."""
        densities = self._slopes @ np.hstack([features, features**2]).T + self._offsets
        densities = densities.reshape(*self._weights.shape, len(features))
        best = densities.max(axis=1)
        # Without the floor, exp is many times slower on results too small for a float.
        rest = np.exp(np.maximum(densities - best[:, None], -30)).sum(axis=1)
        likelihoods: Floats = (best + np.log(rest)).T
        return likelihoods


def frame_votes(log_likelihoods: Floats) -> Floats:
    """Return a one for the class that wins each frame, of shape (frames, classes)."""
    winners = log_likelihoods[:, : len(CLASSES)].argmax(axis=1)
    votes: Floats = np.eye(len(CLASSES), dtype=np.float32)[winners]
    return votes


def frame_counts(log_likelihoods: Floats) -> Floats:
    """Return N_P: how many frames each class wins."""
    counts: Floats = frame_votes(log_likelihoods).sum(axis=0)
    return counts
