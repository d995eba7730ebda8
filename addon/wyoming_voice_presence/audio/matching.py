"""Tell whether two microphones hear the same speech, and which hears it better.

Everything here is blind to gain. No paper gives these constants: they are empirical, chosen with
studies/live/leaks.py on dev, which is also how to judge a change to one.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from . import SAMPLE_RATE_HZ, Samples

Spectra = NDArray[np.float32]
"""Power, shaped (frames, bins), or (bins,) for noise."""

HOP = 320
FRAMES_PER_SECOND = SAMPLE_RATE_HZ // HOP

# Bins of 25 Hz separate a voice's harmonics, which two speakers at once do not share.
_WINDOW = (np.hanning(2 * HOP) * np.sqrt(2 * HOP)).astype(np.float32)
# 100 to 3,300 Hz: walls and telephone-band cameras pass little else.
_KEPT_BINS = slice(4, 132)
# Levels are compared in bands of 200 Hz, each of which holds about one harmonic.
_BINS_PER_BAND = 8
# A mean over 175 Hz smooths harmonics away, and leaves the colour of the voice and the room.
_SMOOTHING_BINS = 7
_TENTH_FRAMES = FRAMES_PER_SECOND // 10
# Several times the rounding noise of 16-bit audio, so that digital silence has a level.
_QUIETEST_POWER = np.float32(1e-7)
# The noise is the power that a fifth of the time stays under, so talk may fill the rest.
_QUIET_PART = 5
_SOUND_RATIO = 4
# One bin of noise exceeds 6 times its mean in 0.25% of frames. Averaged over a tenth of a second,
# it as seldom exceeds 3 times.
_NOISE_MARGIN = 6
_AVERAGED_NOISE_MARGIN = 3
# Where nothing was said, a colour is this share of the noise, so that it can be divided by.
_EMPTY_COLOUR = np.float32(0.01)
# Power to this exponent is close to loudness, so that no one strong harmonic decides.
_LOUDNESS_EXPONENT = 0.4

# How much each cue adds to an advantage, which is counted in dB of sharper onsets.
_SNR_WEIGHT = 0.15
_TRAILING_DB = 19.0
_LINGERING_DB = 33.0
# A band's sharpness is that of its steepest few rises.
_ONSETS = 3
# 80 to 220 ms: after the direct sound, while a room still rings.
_ECHO_FRAMES = (4, 6, 8, 11)

# Walls and microphones colour sound, so a pattern has part of its colour divided out. Dividing out
# all of it would lift the bins that hold only noise as high as those with speech.
_WHITENING_EXPONENT = 0.4
# A slight compression, which keeps the peaks that pass through a wall in charge of the match.
_PATTERN_EXPONENT = 0.8
# Any two people's syllables look alike once smoothed over frequency, so most of that is removed.
_SMOOTH_SHARE = 0.7
# A window of the longer pattern counts as having at least this share of the loudest one's energy.
_MIN_ENERGY_SHARE = 0.1
# The shared part holds the middle 98% of two patterns' likeness, and 0.3 s on either side.
_SHARED_SPAN = np.array([0.01, 0.99])
_MARGIN_FRAMES = 15

BINS = _KEPT_BINS.stop - _KEPT_BINS.start


def spectra(samples: Samples) -> Spectra:
    """Return a frame for each pair of neighbouring hops."""
    hops = samples.reshape(-1, HOP)
    frames = np.concatenate((hops[:-1], hops[1:]), axis=1) * _WINDOW
    # With any norm but the default, NumPy transforms in single precision, twice as fast.
    kept = np.fft.rfft(frames, norm="ortho")[:, _KEPT_BINS]
    power: Spectra = np.abs(kept) ** 2 + _QUIETEST_POWER
    return power


def noise_of(history: Spectra) -> Spectra:
    """Return the power between utterances."""
    whole = len(history) // _TENTH_FRAMES * _TENTH_FRAMES
    tenths = history[:whole].reshape(-1, _TENTH_FRAMES, BINS).mean(axis=1)
    rank = len(tenths) // _QUIET_PART
    noise: Spectra = np.partition(tenths, rank, axis=0)[rank] if len(tenths) else history[0]
    return noise


def stands_out(sound: Spectra, noise: Spectra) -> bool:
    """Return whether a sound has more in it than the noise."""
    return bool((_bands(sound) / _bands(noise)).mean(axis=1).max() > _SOUND_RATIO)


def advantage_db(one: Spectra, noise: Spectra, other: Spectra, other_noise: Spectra) -> float:
    """Return how much better the first of two aligned recordings hears the same speech.

    The signal-to-noise ratio alone favours a quiet room next door. So this also counts how sharply
    syllables begin, and in which recording they linger, since a second room adds its own echo.
    """
    clearer_db = _clarity_db(one, noise) - _clarity_db(other, other_noise)
    # Give both one colour and one noise floor, so that only the rooms differ.
    gain = _colour(other, other_noise) / _colour(one, noise)
    floor = _NOISE_MARGIN * np.maximum(noise * gain, other_noise)
    ours, theirs = _harmonics(one * gain, floor), _harmonics(other, floor)
    trailing = sum(_echo(ours, theirs, lag) - _echo(theirs, ours, lag) for lag in _ECHO_FRAMES)
    lingering = _echo(theirs, theirs, _ECHO_FRAMES[0]) - _echo(ours, ours, _ECHO_FRAMES[0])
    return clearer_db + _TRAILING_DB * trailing + _LINGERING_DB * lingering


def _clarity_db(speech: Spectra, noise: Spectra) -> float:
    level_db, noise_db = 10 * np.log10(_bands(speech)), 10 * np.log10(_bands(noise))
    onsets_db = level_db[2:] - np.maximum(level_db[:-2], noise_db)
    snr_db = level_db.max(axis=0) - noise_db
    return float(np.sort(onsets_db, axis=0)[-_ONSETS:].mean() + _SNR_WEIGHT * snr_db.mean())


def _colour(speech: Spectra, noise: Spectra) -> Spectra:
    excess = np.maximum(speech - _NOISE_MARGIN * noise, 0).mean(axis=0)
    return _moving_mean(excess, _SMOOTHING_BINS, axis=0) + _EMPTY_COLOUR * noise


def _harmonics(speech: Spectra, floor: Spectra) -> Spectra:
    strength = np.maximum(speech - floor, 0) ** _LOUDNESS_EXPONENT
    strength -= _moving_mean(strength, _SMOOTHING_BINS, axis=1)
    unit: Spectra = strength / (strength.std() + np.float32(1e-20))
    return unit


def _echo(earlier: Spectra, later: Spectra, lag_frames: int) -> float:
    products = earlier[:-lag_frames] * later[lag_frames:]
    return float(products.mean()) if products.size else 0.0


def pattern(sound: Spectra, noise: Spectra) -> Spectra:
    """Keep what is particular to one utterance: its strong harmonics, as they come and go."""
    excess = np.maximum(
        _moving_mean(sound, _TENTH_FRAMES, axis=0) - _AVERAGED_NOISE_MARGIN * noise, 0
    )
    colour = _moving_mean(excess.mean(axis=0) + noise, _SMOOTHING_BINS, axis=0)
    strength = (excess / colour**_WHITENING_EXPONENT) ** _PATTERN_EXPONENT
    # What lasts a whole second is a hum, or the voice in general.
    strength -= _moving_mean(strength, FRAMES_PER_SECOND + 1, axis=0)
    strength -= _SMOOTH_SHARE * _moving_mean(strength, _SMOOTHING_BINS, axis=1)
    unit: Spectra = strength / (np.abs(strength).max() + np.float32(1e-20))
    return unit


def best_match(short: Spectra, long: Spectra) -> tuple[int, float]:
    """Return the frame of a longer pattern at which a short one fits best, and the correlation."""
    windows = sliding_window_view(long.ravel(), short.size)[::BINS]
    products = np.einsum("lt,t->l", windows, short.ravel())
    energies = np.convolve((long**2).sum(axis=1), np.ones(len(short)), "valid")
    # Where the longer one is all but silent, a chance likeness must not count.
    energies = np.maximum(energies, _MIN_ENERGY_SHARE * energies.max())
    correlations = products / np.sqrt(energies * np.vdot(short, short) + 1e-9)
    best = int(correlations.argmax())
    return best, float(correlations[best])


def shared_frames(one: Spectra, other: Spectra) -> slice:
    """Return the part of two aligned patterns that makes them alike, without the noise around."""
    likeness = np.cumsum(np.maximum((one * other).sum(axis=1), 0))
    first, last = np.searchsorted(likeness, likeness[-1] * _SHARED_SPAN)
    return slice(max(0, int(first) - _MARGIN_FRAMES), min(len(one), int(last) + _MARGIN_FRAMES))


def _bands(power: Spectra) -> Spectra:
    bands: Spectra = power.reshape(*power.shape[:-1], -1, _BINS_PER_BAND).sum(axis=-1)
    return bands


def _moving_mean(values: Spectra, length: int, *, axis: int) -> Spectra:
    along = np.moveaxis(values, axis, 0)
    indices = np.arange(-(length // 2) - 1, len(along) + length // 2).clip(0, len(along) - 1)
    sums = np.cumsum(along[indices], axis=0, dtype=np.float64)
    return np.moveaxis((sums[length:] - sums[:-length]) / length, 0, axis).astype(np.float32)
