"""What rooms, noise and microphones do to a voice."""

import numpy as np
import soxr
from numpy.random import Generator
from scipy import fft, signal

from ..audio import SAMPLE_RATE_HZ, Samples
from ..speech.frames import hann, windows

OVERSAMPLING = 3
"""Enough that reading between samples along straight lines keeps the highs."""


def rms(samples: Samples) -> float:
    """Return the root mean square, never quite zero."""
    return float(np.sqrt(np.square(samples).mean())) + 1e-9


def change_speed(samples: Samples, factor: float) -> Samples:
    """Play faster, which raises pitch and formants together as a smaller body does."""
    if factor == 1:
        return samples
    changed: Samples = soxr.resample(samples, SAMPLE_RATE_HZ * factor, SAMPLE_RATE_HZ, "MQ")
    return changed


def vary_speed(samples: Samples, factors: np.ndarray) -> Samples:
    """Play at a speed of its own for each sample of the result."""
    fine = change_speed(samples, 1 / OVERSAMPLING)
    places = OVERSAMPLING * np.cumsum(factors)
    return np.asarray(np.interp(places, np.arange(len(fine)), fine), np.float32)


def shift_formants(samples: Samples, factors: np.ndarray | float) -> Samples:
    """Stretch the spectral envelope along frequency, and leave the pitch as it is.

    There is one factor for all, or one for each sample.
    """
    size, hop = 512, 256
    window = np.sqrt(hann(size))
    spectra = fft.rfft(windows(np.pad(samples, (hop, size)), length=size, hop=hop) * window)
    bins = np.arange(spectra.shape[1], dtype=np.float32)
    power = np.square(np.abs(spectra))
    # Wide enough, at about 140 Hz, to bridge a child's harmonics.
    weights = np.exp(-np.minimum(np.square(bins[:, None] - bins) / 40, 40))
    envelope = power @ (weights / weights.sum(axis=0)) + 1e-6 * power.mean() + 1e-20
    at_frames = np.take(factors, np.arange(len(power)) * hop, mode="clip")
    sources = np.minimum(bins / at_frames[:, None], bins[-1]).round().astype(int)
    gain = np.sqrt(np.take_along_axis(envelope, sources, axis=1) / envelope).clip(max=10)
    frames = fft.irfft(spectra * gain) * window
    return np.asarray((frames[1:, :hop] + frames[:-1, hop:]).ravel()[: len(samples)], np.float32)


def excerpt(samples: Samples, length: int, rng: Generator) -> Samples:
    """Return `length` samples from a random place, looping a clip that is too short."""
    if len(samples) < length:
        return np.resize(np.roll(samples, rng.integers(len(samples))), length)
    start = rng.integers(len(samples) - length + 1)
    return samples[start : start + length]


def reverberate(samples: Samples, response: Samples) -> Samples:
    """Pass through a room response, keeping the timing, length and level."""
    direct = int(np.abs(response).argmax())
    heard: Samples = signal.fftconvolve(samples, response)[direct : direct + len(samples)]
    return heard * (rms(samples) / rms(heard))


def add_noise(samples: Samples, noise: Samples, *, snr_db: float, rng: Generator) -> Samples:
    """Add an excerpt of a noise at this ratio of mean powers."""
    part = excerpt(noise, len(samples), rng)
    # An excerpt that misses the noise's event is not turned up to make up for it.
    gain = rms(samples) / max(rms(part), rms(noise) / 10) / 10 ** (snr_db / 20)
    noisy: Samples = samples + part * np.float32(gain)
    return noisy


def simulated_room(rng: Generator, *, reverberation_seconds: float, direct_db: float) -> Samples:
    """Return a statistical room response: a direct path, a few echoes and a diffuse tail.

    `direct_db` is the ratio of direct to reverberant energy. Highs die away faster than lows.
    """
    seconds = np.arange(int(reverberation_seconds * SAMPLE_RATE_HZ)) / SAMPLE_RATE_HZ
    noise = rng.standard_normal(len(seconds))
    noise[rng.integers(30, 600, 8)] *= 8
    lows = signal.sosfilt(signal.butter(1, 1500, fs=SAMPLE_RATE_HZ, output="sos"), noise)
    decay = 10 ** (-3 * seconds / reverberation_seconds)
    response = lows * decay + (noise - lows) * decay ** rng.uniform(1, 2)
    response[:30] = 0
    response *= 10 ** (-direct_db / 20) / np.linalg.norm(response)
    response[0] = 1
    return np.asarray(response, np.float32)


def hum(length: int, rng: Generator) -> Samples:
    """Return synthetic machine noise: a random spectral slope, sometimes with a buzz."""
    frequency_hz = fft.rfftfreq(length, 1 / SAMPLE_RATE_HZ)
    slope = (frequency_hz + 50) ** -rng.uniform(0, 1.2)
    noise = fft.irfft(fft.rfft(rng.standard_normal(length)) * slope, length)
    if rng.random() < 0.4:
        phase = 2 * np.pi * rng.uniform(50, 500) * np.arange(length) / SAMPLE_RATE_HZ
        for harmonic in range(1, rng.integers(2, 10)):
            noise += np.sin(harmonic * phase) * noise.std() * rng.uniform(0, 3) / harmonic
    return np.asarray(noise / noise.std() / 20, np.float32)


def random_microphone(samples: Samples, rng: Generator) -> Samples:
    """Colour the sound, and sometimes cut its lows and highs as cheap devices do."""
    size = fft.next_fast_len(len(samples), real=True)
    frequency_hz = np.linspace(1, SAMPLE_RATE_HZ / 2, 257)
    knots = np.log(np.geomspace(100, 8000, 8))
    gain = 10 ** (np.interp(np.log(frequency_hz), knots, rng.normal(0, 3.5, len(knots))) / 20)
    low_hz = rng.uniform(40, 300) if rng.random() < 0.4 else 20
    high_hz = rng.uniform(3400, 8000)
    if telephone_band := rng.random() < 0.1:
        low_hz, high_hz = rng.uniform(100, 350), rng.uniform(3300, 3800)
    gain /= np.sqrt(1 + (low_hz / frequency_hz) ** 6)
    if telephone_band or rng.random() < 0.35:
        gain /= np.sqrt(1 + (frequency_hz / high_hz) ** rng.uniform(16, 120))
    spectrum = fft.rfft(samples, size)
    spectrum *= np.interp(np.linspace(1, SAMPLE_RATE_HZ / 2, len(spectrum)), frequency_hz, gain)
    return np.asarray(fft.irfft(spectrum, size)[: len(samples)], np.float32)


def telephone(samples: Samples) -> Samples:
    """Pass through a telephone line: 300 to 3,400 Hz, at 8 kHz in 8-bit mu-law."""
    band = signal.butter(4, (300, 3400), "bandpass", fs=SAMPLE_RATE_HZ, output="sos")
    narrow = soxr.resample(signal.sosfilt(band, samples), SAMPLE_RATE_HZ, 8000)
    narrow *= 0.5 / (np.abs(narrow).max() + 1e-9)
    code = np.round(np.log1p(255 * np.abs(narrow)) / np.log(256) * 127)
    decoded = np.sign(narrow) * np.expm1(code / 127 * np.log(256)) / 255
    return np.asarray(soxr.resample(decoded, 8000, SAMPLE_RATE_HZ), np.float32)
