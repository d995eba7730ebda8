"""Choose the audio that prints are taken of."""

from dataclasses import replace

import numpy as np

from ..audio import SAMPLE_RATE_HZ, Samples
from ..classify.analysis import speech_frames
from ..speech.frames import FRAME_SECONDS, HOP
from ..speech.utterances import Utterance

MARGIN_FRAMES = 6
"""Kept on each side of speech, for weak consonants."""
REVERBERATION_SECONDS, NOISE_DB = 0.5, -15.0
"""A usual living room, at the distance where its echoes are as loud as the direct sound."""


def excerpt(utterance: Utterance, frames: range) -> Utterance:
    """Return some frames of an utterance as an utterance of their own."""
    start, end = frames.start, frames.stop
    return replace(
        utterance,
        samples=utterance.samples[start * HOP : end * HOP].copy(),
        start_seconds=utterance.start_seconds + start * FRAME_SECONDS,
        envelope_db=utterance.envelope_db[start:end],
        active=utterance.active[start:end],
    )


def spoken_samples(utterance: Utterance) -> Samples:
    """Return the audio without its pauses, which would only cost time."""
    speech = speech_frames(utterance)
    near = np.convolve(speech, np.ones(2 * MARGIN_FRAMES + 1))[MARGIN_FRAMES:-MARGIN_FRAMES] > 0
    return utterance.samples[: len(speech) * HOP].reshape(-1, HOP)[near].ravel()


def across_a_room(samples: Samples) -> Samples:
    """Return speech as a distant microphone might hear it, always in the same way.

    People enrol up close and are then heard from afar, so a profile holds both.
    """
    rng = np.random.default_rng(len(samples))
    seconds = np.arange(round(REVERBERATION_SECONDS * SAMPLE_RATE_HZ)) / SAMPLE_RATE_HZ
    response = rng.standard_normal(len(seconds)) * 10 ** (-3 * seconds / REVERBERATION_SECONDS)
    response /= np.linalg.norm(response)
    response[0] += 1
    size = 1 << (len(samples) + len(response)).bit_length()
    spectrum = np.fft.rfft(samples, size) * np.fft.rfft(response, size)
    heard = np.fft.irfft(spectrum)[: len(samples)]
    pink = np.fft.rfft(rng.standard_normal(size)) / np.sqrt(np.arange(size // 2 + 1) + size / 160)
    noise = np.fft.irfft(pink)[: len(samples)]
    return np.asarray(heard + noise * heard.std() / noise.std() * 10 ** (NOISE_DB / 20), np.float32)
