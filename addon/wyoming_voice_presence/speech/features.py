"""What the mixtures and the network see of an utterance. Neither depends on its level."""

import numpy as np

from ..audio import SAMPLE_RATE_HZ, Samples
from .frames import Floats, centred_windows, power_spectra
from .pitch import apparent_pitch_hz

WINDOW = 400
MEL_BANDS = 80
CEPSTRAL_BANDS = 23
CEPSTRA = 11
"""C1 to C11. The two-step paper puts pitch in the place of C12."""
DYNAMIC_RANGE_DECADES = 6.5

FREQUENCY_HZ = np.fft.rfftfreq(WINDOW, 1 / SAMPLE_RATE_HZ)


def _triangles(edges: np.ndarray, axis: np.ndarray) -> Floats:
    """Return overlapping triangular filters of shape (len(axis), len(edges) - 2)."""
    filters = [np.interp(axis, edges[i : i + 3], [0, 1, 0]) for i in range(len(edges) - 2)]
    return np.stack(filters, axis=1).astype(np.float32)


def _network_filters() -> Floats:
    """Return Whisper's filters: equal areas on Slaney's scale, linear up to 1 kHz."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(SAMPLE_RATE_HZ / 2000) / step, MEL_BANDS + 2)
    edges_hz = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp(step * (mels - 15)))
    heights = 2 / (edges_hz[2:] - edges_hz[:-2])
    filters: Floats = _triangles(edges_hz, FREQUENCY_HZ) * heights.astype(np.float32)
    return filters


def _cepstral_filters(low_hz: float = 100, high_hz: float = 7000) -> Floats:
    """Return triangles on the HTK mel scale, with their corners on whole bins."""
    edges_hz = np.geomspace(700 + low_hz, 700 + high_hz, CEPSTRAL_BANDS + 2) - 700
    edges = np.floor((WINDOW + 1) * edges_hz / SAMPLE_RATE_HZ)
    return _triangles(edges, np.arange(len(FREQUENCY_HZ)))


def _cosine_transform() -> Floats:
    angles = np.outer(np.arange(CEPSTRAL_BANDS) + 0.5, np.arange(1, CEPSTRA + 1))
    transform = np.sqrt(2 / CEPSTRAL_BANDS) * np.cos(np.pi * angles / CEPSTRAL_BANDS)
    return np.asarray(transform, np.float32)


_NETWORK_FILTERS = _network_filters()
_CEPSTRAL_FILTERS = _cepstral_filters()
_COSINES = _cosine_transform()


def spectrogram(samples: Samples) -> Floats:
    """Return the power of 25 ms windows, of shape (frames, 201)."""
    return power_spectra(centred_windows(samples, length=WINDOW))


def _relative(power: Floats) -> Floats:
    """Return power as a share of its peak, floored at the dynamic range."""
    share = power / (power.max() + np.float32(1e-30))
    floored: Floats = np.maximum(share, np.float32(10**-DYNAMIC_RANGE_DECADES))
    return floored


def log_mel(power: Floats) -> Floats:
    """Return the network's input, of shape (frames, 80), in the range that Whisper knows."""
    scaled: Floats = np.log10(_relative(power @ _NETWORK_FILTERS)) / 4 + 1.25
    return scaled


def cepstra(power: Floats) -> Floats:
    """Return mel-frequency cepstral coefficients C1 to C11, of shape (frames, 11)."""
    coefficients: Floats = np.log(_relative(power @ _CEPSTRAL_FILTERS)) @ _COSINES
    return coefficients


def derivative(features: Floats) -> Floats:
    """Return the regression slope of each column over five frames."""
    padded = np.concatenate([features[:1], features[:1], features, features[-1:], features[-1:]])
    slope: Floats = (padded[3:-1] - padded[1:-3] + 2 * (padded[4:] - padded[:-4])) / 10
    return slope


def mixture_features(samples: Samples, power: Floats, pitch_hz: Floats) -> Floats:
    """Return C1 to C11, pitch and log energy with both derivatives, of shape (frames, 39).

    Section 3.4 of Vlaj and Zgank, except that energy is relative to the loudest frame.
    """
    unvoiced = np.isnan(pitch_hz)
    filled_hz = pitch_hz.copy()
    filled_hz[unvoiced] = apparent_pitch_hz(centred_windows(samples, length=WINDOW)[unvoiced])
    static = np.column_stack([cepstra(power), filled_hz / 10, np.log(_relative(power.sum(axis=1)))])
    slope = derivative(static)
    return np.hstack([static, slope, derivative(slope)])
