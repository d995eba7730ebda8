"""Fit the weights that turn cues into log odds."""

import numpy as np
from sklearn.linear_model import LogisticRegression


def fit_log_odds(
    cues: np.ndarray, answers: np.ndarray, weights: np.ndarray, *, shrinkage: float
) -> np.ndarray:
    """Minimise the weighted mean log loss, plus `shrinkage` times the squared weights."""
    model = LogisticRegression(fit_intercept=False, solver="newton-cholesky")
    model.fit(cues, answers, weights / weights.sum() / (2 * shrinkage))
    return np.asarray(model.coef_[0])
