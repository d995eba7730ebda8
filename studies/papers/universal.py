"""Universal modelling by clustering mixtures: row (e) of Vlaj and Zgank (2023).

The paper names three kinds of feature, and refers elsewhere for them and for the model. This is
one reading of those names. docs/development/studies.md states it.
"""

from collections.abc import Sequence

import numpy as np
from python_speech_features import get_filterbanks
from scipy.fft import dct
from scipy.special import logsumexp
from sklearn.mixture import GaussianMixture

from wyoming_voice_presence.audio import SAMPLE_RATE_HZ, Samples
from wyoming_voice_presence.classify.mixtures import Mixtures
from wyoming_voice_presence.speech.frames import Floats, power_spectra

from . import printed

COMPONENTS = 4
REPRESENTATIVES = 256
VARIANCE_FLOOR = 0.1
"""Of a feature's variance over all recordings. These three were chosen on dev."""
MIN_FRAMES = 10

_SIZE = 1024
_FREQUENCY_HZ = np.fft.rfftfreq(_SIZE, 1 / SAMPLE_RATE_HZ)
_MEL_FILTERS = get_filterbanks(23, _SIZE, SAMPLE_RATE_HZ, lowfreq=64).T
_FLATNESS_EDGES_HZ = (250, 500, 1000, 2000, 4000)
_PACKET_SAMPLES = 384
"""The most of a frame that can be halved six times."""
_FINEST_BAND_HZ = 125


def measure(samples: Samples) -> Floats:
    """Return 43 features for each frame that the paper's detector passes."""
    frames = printed.frames_of(samples)
    frames = frames[printed.voice_activity(frames)]
    power = power_spectra(frames, size=_SIZE) + 1e-3
    cepstra = dct(np.log(power @ _MEL_FILTERS), norm="ortho")[:, :13]
    bands = wavelet_packets(frames[:, :_PACKET_SAMPLES])
    columns = [cepstra, *_descriptors(frames, power), *map(_autocorrelation_area, bands)]
    return np.column_stack(columns).astype(np.float32)


def _descriptors(frames: Floats, power: Floats) -> list[np.ndarray]:
    """Return MPEG-7's waveform, centroid, spread, flatness, harmonic ratio and fundamental."""
    waveform = np.log1p(np.abs([frames.min(axis=1), frames.max(axis=1)]))
    octaves = np.log2(np.maximum(_FREQUENCY_HZ, 31.25) / 1000)
    shares = power / power.sum(axis=1, keepdims=True)
    centroid = shares @ octaves
    spread = np.sqrt(np.maximum(shares @ octaves**2 - centroid**2, 0))
    bands = np.split(power, np.searchsorted(_FREQUENCY_HZ, _FLATNESS_EDGES_HZ), axis=1)[1:-1]
    flatness = [np.log(band).mean(axis=1) - np.log(band.mean(axis=1)) for band in bands]
    # Without a window, longer lags overlap less, which favours a period over its multiples.
    correlation = _autocorrelation(frames)
    lags = correlation[:, printed.MIN_PERIOD : printed.MAX_PERIOD] / correlation[:, :1]
    fundamental = np.log(SAMPLE_RATE_HZ / (printed.MIN_PERIOD + lags.argmax(axis=1)))
    return [*waveform, centroid, spread, *flatness, lags.max(axis=1), fundamental]


def wavelet_packets(
    frames: Floats, low_hz: float = 0, high_hz: float = SAMPLE_RATE_HZ / 2
) -> list[Floats]:
    """Split frames with the Haar wavelet into 20 bands near the ear's critical ones, low first."""
    width_hz = high_hz - low_hz
    if width_hz <= max(_FINEST_BAND_HZ, low_hz / 4):
        return [frames]
    even, odd = frames[:, ::2], frames[:, 1::2]
    halves = [(even + odd) / 2**0.5, (even - odd) / 2**0.5]
    if low_hz / width_hz % 2:  # Halving the rate has mirrored every other band.
        halves.reverse()
    middle_hz = low_hz + width_hz / 2
    return wavelet_packets(halves[0], low_hz, middle_hz) + wavelet_packets(
        halves[1], middle_hz, high_hz
    )


def _autocorrelation(frames: Floats) -> np.ndarray:
    length = frames.shape[1]
    return np.fft.irfft(np.abs(np.fft.rfft(frames, 2 * length)) ** 2)[:, :length]


def _autocorrelation_area(band: Floats) -> np.ndarray:
    return np.asarray(np.log1p(np.abs(_autocorrelation(band)).mean(axis=1)))


class UniversalModels:
    """Represents each class by the mixtures of the recordings nearest its centre."""

    def __init__(self, classes: Sequence[Sequence[Floats]]) -> None:
        self._scale = np.concatenate([np.concatenate(own) for own in classes]).std(axis=0)
        self._mixtures = []
        for own in classes:
            recordings = [frames / self._scale for frames in own if len(frames) >= MIN_FRAMES]
            models = [
                GaussianMixture(
                    COMPONENTS, covariance_type="diag", reg_covar=VARIANCE_FLOOR, random_state=0
                ).fit(frames)
                for frames in recordings
            ]
            chosen = nearest_the_centre(divergences(_joined(models), recordings))[:REPRESENTATIVES]
            self._mixtures.append(_joined([models[index] for index in chosen]))

    def scores(self, features: Floats) -> np.ndarray:
        """Return each class's log-likelihood, with its mixtures weighted alike in every frame."""
        each = (mixtures.log_likelihoods(features / self._scale) for mixtures in self._mixtures)
        return np.array([logsumexp(own, axis=1, b=1 / own.shape[1]).sum() for own in each])


def divergences(mixtures: Mixtures, recordings: Sequence[Floats]) -> np.ndarray:
    """Return the symmetric Kullback-Leibler divergence of each pair of recordings' mixtures.

    It has no closed form, so a recording's own frames serve as the sample of its mixture.
    """
    means = np.array([mixtures.log_likelihoods(frames).mean(axis=0) for frames in recordings])
    one_way = means.diagonal()[:, None] - means
    return np.asarray(one_way + one_way.T)


def nearest_the_centre(distances: np.ndarray) -> np.ndarray:
    """Return all indices by their distance from the one that is nearest to all the others."""
    return np.argsort(distances[distances.sum(axis=1).argmin()])


def _joined(models: Sequence[GaussianMixture]) -> Mixtures:
    return Mixtures(
        weights=np.array([model.weights_ for model in models]),
        means=np.array([model.means_ for model in models]),
        variances=np.array([model.covariances_ for model in models]),
    )
