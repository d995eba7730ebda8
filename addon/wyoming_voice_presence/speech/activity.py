"""Streaming voice activity detection against a running noise estimate.

After Vlaj and Zgank (2023), section 3.2. Their noise buffer takes only frames near its own
mean, so it sticks at digital silence and never learns a louder noise. Here the estimate is
the quietest recent tenth of a second, per band, and the threshold is a plain ratio to it.
The detector is generous on purpose: the engines reject what is not speech.
"""

from typing import NamedTuple

import numpy as np

from ..audio import SAMPLE_RATE_HZ, Samples
from .frames import HOP, Floats, Mask, decibels, power_spectra, windows

WINDOW = 256
BAND_EDGES_HZ = (125, 500, 1000, 2000, 4000)
BLOCK_FRAMES = 10
NOISE_BLOCKS = 30
"""The noise estimate looks back this far, so a fan is learned in three seconds."""
WARM_UP_BLOCKS = 10
"""The first estimate looks ahead this far, since a command often starts with speech."""
WORD_SECONDS = 0.8
"""A shorter stream may be one word with no quiet to estimate the noise from, so it is given a block
of silence on either side. On dev, that did words of a whole second more harm than good."""
THRESHOLD_RATIO = 4.0
SILENCE_POWER = 2e-11
"""Per band, about the rounding noise of 16-bit audio. No noise estimate is lower."""

_BLOCK = BLOCK_FRAMES * HOP
_OVERHANG = WINDOW - HOP


def _band_weights() -> Floats:
    """Return the matrix that sums a power spectrum into each band's mean square."""
    band = np.digitize(np.fft.rfftfreq(WINDOW, 1 / SAMPLE_RATE_HZ), BAND_EDGES_HZ)
    hann_power = 3 / 8
    inside = band[:, None] == np.arange(1, len(BAND_EDGES_HZ))
    return np.asarray(inside * 2 / WINDOW / hann_power, np.float32)


_BANDS = _band_weights()


class Activity(NamedTuple):
    """Consecutive frames: their samples, and one value a frame of the rest."""

    samples: Samples
    level_db: Floats
    noise_db: Floats
    active: Mask


class ActivityDetector:
    """Marks frames that stand out from the noise. The result does not depend on chunk size."""

    def __init__(self) -> None:
        self._pending: list[Samples] = []
        self._pending_length = 0
        self._recent: Floats | None = None

    def feed(self, samples: Samples) -> Activity | None:
        """Return the frames that these samples complete, if any."""
        self._pending.append(samples)
        self._pending_length += len(samples)
        blocks_needed = WARM_UP_BLOCKS if self._recent is None else 1
        if self._pending_length < blocks_needed * _BLOCK + _OVERHANG:
            return None
        return self._detect(np.concatenate(self._pending))

    def finish(self) -> Activity | None:
        """Return the last frames of the stream."""
        if self._pending_length < HOP:
            return None
        samples = np.concatenate(self._pending)
        if self._recent is None and len(samples) < WORD_SECONDS * SAMPLE_RATE_HZ:
            samples = np.pad(samples, _BLOCK, "mean")
        frames = len(samples) // HOP
        samples = samples[: frames * HOP]
        mirrored = np.resize(samples[::-1], -len(samples) % _BLOCK + _OVERHANG)
        filled = np.concatenate([samples, mirrored])
        _, level_db, noise_db, active = self._detect(filled)
        self._pending, self._pending_length = [], 0
        return Activity(samples, level_db[:frames], noise_db[:frames], active[:frames])

    def _detect(self, samples: Samples) -> Activity:
        used = (len(samples) - _OVERHANG) // _BLOCK * _BLOCK
        self._pending, self._pending_length = [samples[used:]], len(samples) - used
        power = power_spectra(windows(samples[: used + _OVERHANG], length=WINDOW)) @ _BANDS
        blocks = power.reshape(-1, BLOCK_FRAMES, power.shape[1])
        noise = self._estimate_noise(blocks.sum(axis=1) / BLOCK_FRAMES)
        active = (blocks / noise[:, None]).sum(axis=2) > THRESHOLD_RATIO * power.shape[1]
        noise_db = decibels(noise.sum(axis=1)).repeat(BLOCK_FRAMES)
        return Activity(samples[:used], decibels(power.sum(axis=1)), noise_db, active.ravel())

    def _estimate_noise(self, block_power: Floats) -> Floats:
        """Return each block's noise, of shape (blocks, bands)."""
        if self._recent is None:
            self._recent = np.tile(block_power[:WARM_UP_BLOCKS].min(axis=0), (NOISE_BLOCKS - 1, 1))
        history = np.concatenate([self._recent, block_power])
        self._recent = history[1 - NOISE_BLOCKS :]
        bands = history.shape[1]
        spans = windows(history.ravel(), length=NOISE_BLOCKS * bands, hop=bands)
        quietest: Floats = spans.reshape(-1, NOISE_BLOCKS, bands).min(axis=1)
        return np.maximum(quietest, np.float32(SILENCE_POWER))
