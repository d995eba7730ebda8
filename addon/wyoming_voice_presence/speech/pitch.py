"""Pitch by normalised autocorrelation (Boersma, 1993), and the two-step paper's apparent pitch."""

import numpy as np

from ..audio import SAMPLE_RATE_HZ, Samples
from .frames import FRAME_SECONDS, HOP, Floats, centred_windows, hann, power_spectra

MIN_PITCH_HZ, MAX_PITCH_HZ = 65.0, 600.0
VOICING_THRESHOLD = 0.5
OCTAVE_COST = 0.06
"""A periodic sound matches at every multiple of its period. This favours the shortest."""
QUIET_RATIO = 3e-3
"""Frames this far below the loudest in power are unvoiced."""

PEAK_SHARE = 0.75
MAX_APPARENT_PITCH_HZ = 40.0

# The first few harmonics carry the pitch, so a quarter of the sample rate will do.
_RATE_HZ = 4_000
_HOP = round(FRAME_SECONDS * _RATE_HZ)
_WINDOW = 4 * _HOP
_SIZE = 256
_OCTAVES = np.linspace(np.log2(MIN_PITCH_HZ), np.log2(MAX_PITCH_HZ), 160, dtype=np.float32)


def _autocorrelation_matrices() -> tuple[Floats, Floats]:
    """Return what turns a power spectrum into its energy, and its correlation at each pitch."""
    frequency_hz = np.fft.rfftfreq(_SIZE, 1 / _RATE_HZ)
    cosines = np.cos(2 * np.pi * frequency_hz[:, None] / 2.0**_OCTAVES)
    window_power = np.abs(np.fft.rfft(hann(_WINDOW), _SIZE)) ** 2
    window_power[0] /= 2
    window_correlation = window_power @ cosines / window_power.sum()
    # Rumble is left out, and high harmonics are played down against a strong first formant.
    weight = np.interp(frequency_hz, [50, 100, 400, 1000, 1800], [0, 1, 1, 0.3, 0])
    correlation = weight[:, None] * cosines / window_correlation
    return weight.astype(np.float32), correlation.astype(np.float32)


def _decimation_matrix(reach: int = 16) -> Floats:
    """Return the low-pass filter that turns one frame, with margins, into `_HOP` samples.

    It takes a quarter of the time of a general resampler, which is set up for each utterance.
    """
    step = SAMPLE_RATE_HZ // _RATE_HZ
    offsets = np.arange(-reach, HOP + reach)[:, None] - (np.arange(_HOP) + 0.5) * step + 0.5
    taper = np.cos(np.pi / 2 * np.clip(offsets / reach, -1, 1)).round(6) ** 2
    return np.asarray(np.sinc(offsets / step) * taper / step, np.float32)


_DECIMATION = _decimation_matrix()
_ENERGY, _CORRELATION = _autocorrelation_matrices()


def track_pitch(samples: Samples, *, quiet_ratio: float = QUIET_RATIO) -> Floats:
    """Return one pitch in Hz per frame of an utterance, NaN where it is unvoiced."""
    narrow = (centred_windows(samples, length=len(_DECIMATION)) @ _DECIMATION).ravel()
    frames = centred_windows(narrow, length=_WINDOW, hop=_HOP)
    power = power_spectra(frames, size=_SIZE)
    energy = power @ _ENERGY
    loud = np.flatnonzero(energy > quiet_ratio * energy.max())
    pitch_hz = np.full(len(frames), np.nan, np.float32)
    pitch_hz[loud] = _best_candidates(power[loud] @ _CORRELATION / energy[loud, None])
    return _without_strays(pitch_hz)


def _best_candidates(correlation: Floats) -> Floats:
    """Pick a peak in each row of shape (frames, candidate pitches)."""
    inner, octaves = correlation[:, 1:-1], _OCTAVES[1:-1]
    is_peak = (inner > correlation[:, :-2]) & (inner >= correlation[:, 2:])
    candidate = is_peak & (inner > VOICING_THRESHOLD)
    best = (candidate * (np.minimum(inner, 1) + OCTAVE_COST * octaves)).argmax(axis=1)
    return np.where(candidate.any(axis=1), 2 ** octaves[best], np.float32(np.nan))


def _without_strays(pitch_hz: Floats) -> Floats:
    """Keep the frames that lie in a run of three at much the same pitch."""
    steady = np.abs(np.diff(pitch_hz)) < 0.15 * pitch_hz[1:]
    middle = steady[:-1] & steady[1:]
    kept = np.zeros(len(pitch_hz), bool)
    for offset in range(3):
        kept[offset : offset + len(middle)] |= middle
    return np.where(kept, pitch_hz, np.float32(np.nan))


def apparent_pitch_hz(frames: Floats) -> Floats:
    """Return a stand-in pitch below 40 Hz for unvoiced frames of shape (frames, samples).

    Equation 7 of Vlaj and Zgank: the mean position of the frame's peaks, scaled. It varies
    from frame to frame, which a mixture needs, and says nothing of the speaker.
    """
    peaks = (frames >= PEAK_SHARE * frames.max(axis=1, keepdims=True)) | (
        frames <= PEAK_SHARE * frames.min(axis=1, keepdims=True)
    )
    length = frames.shape[1]
    total, count = np.vander(np.arange(length), 2).T.astype(np.float32) @ peaks.astype(np.float32).T
    mean_position = total / np.maximum(count, 1)
    pitch_hz: Floats = MAX_APPARENT_PITCH_HZ * mean_position / length
    return pitch_hz
