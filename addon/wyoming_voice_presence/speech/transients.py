"""Turn down clicks, knocks and slams that are far louder than the voice beside them.

Pitch, features and the choice of speech frames are all relative to an utterance's peak, so that
gain does not matter. That peak must therefore be the voice's.
"""

import numpy as np

from ..audio import Samples
from .frames import HOP, Floats, Mask, centred_windows, decibels, windows
from .pitch import track_pitch

VOWEL_FRAMES = 5
VOWEL_FADE_DB = 1.0
"""Somewhere a vowel rises or holds its level. What was struck may ring, but only dies away."""
HEADROOM_DB = 12.0
"""Speech seldom peaks this far above its loudest vowel, even in a plosive."""
HARMLESS_DB = 18.0
"""A peak this near the median level hides nothing: pitch and speech are sought further down."""
REMAINDER_DB = -10.0
"""What is left of a transient, relative to the loudest vowel."""
_NEAR_FRAMES = 15


def without_transients(samples: Samples, active: Mask) -> tuple[Samples, Floats]:
    """Return an utterance with its transients turned down, and each frame's gain in dB.

    A sound with no vowel in it, such as applause, is left as it is.
    """
    frames = centred_windows(samples, length=2 * HOP)
    level_db = decibels(np.einsum("fs,fs->f", frames, frames))
    gain_db = np.zeros_like(level_db)
    peak = int(level_db.argmax())
    active_db = np.sort(level_db[active])
    if level_db[peak] < active_db[len(active_db) // 2] + HARMLESS_DB:
        return samples, gain_db
    # The peak is nearly always in a vowel, and then the rest needs no pitch.
    for start, end in ((max(0, peak - _NEAR_FRAMES), peak + _NEAR_FRAMES), (0, len(level_db))):
        sound = samples[start * HOP : end * HOP]
        vowel_db = _loudest_vowel_db(sound, level_db[start:end], active[start:end])
        if level_db[peak] <= vowel_db + HEADROOM_DB:
            return samples, gain_db
    if vowel_db == -np.inf:
        return samples, gain_db
    edges = np.flatnonzero(np.diff(level_db > vowel_db, prepend=False, append=False))
    for start, end in edges.reshape(-1, 2):
        if level_db[start:end].max() > vowel_db + HEADROOM_DB:
            gain_db[start:end] = vowel_db + REMAINDER_DB - level_db[start:end]
    middles = (np.arange(len(gain_db)) + 0.5) * HOP
    gain = 10 ** (np.interp(np.arange(len(samples)), middles, gain_db) / 20)
    offset = np.median(samples)
    return ((samples - offset) * gain + offset).astype(np.float32), gain_db


def _loudest_vowel_db(samples: Samples, level_db: Floats, active: Mask) -> float:
    voiced = active & ~np.isnan(track_pitch(samples, quiet_ratio=0))
    runs_db = windows(np.where(voiced, level_db, np.float32(np.nan)), length=VOWEL_FRAMES, hop=1)
    held_db = runs_db[runs_db[:, -1] > runs_db[:, 0] - VOWEL_FADE_DB].min(axis=1)
    return float(np.nanmax(held_db, initial=-np.inf))
