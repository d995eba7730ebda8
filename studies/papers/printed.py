"""The two-step method of Vlaj and Zgank (2023) as printed, with none of the product's repairs.

Frames are 400 samples long, overlap by half, and are on the 16-bit integer scale.
"""

from collections import deque
from typing import NamedTuple

import numpy as np
from python_speech_features import mfcc

from wyoming_voice_presence.audio import SAMPLE_RATE_HZ, Samples
from wyoming_voice_presence.classify.pitch_votes import BINS_HZ, majority
from wyoming_voice_presence.speech.features import derivative
from wyoming_voice_presence.speech.frames import Floats, Mask, windows
from wyoming_voice_presence.speech.pitch import MAX_APPARENT_PITCH_HZ, PEAK_SHARE

FRAME, HOP = 400, 200
FULL_SCALE = 32768
NOISE_FRAMES = 10
MAX_CROSSINGS = 50
PEAK_CLEARANCE = 15
MIN_PERIOD, MAX_PERIOD = 25, 200
PERIOD_TOLERANCE = 0.1
COUNT_AREAS_HZ = (160, 230)
MARGIN_FRAMES = 4


class Frames(NamedTuple):
    """What the method measures in the frames that its detector passes."""

    pitch_hz: Floats
    """NaN where the peaks give no period."""
    plain: Floats
    """MFCC_E_D_A, of shape (frames, 39)."""
    with_pitch: Floats
    """MFCC_Pitch_E_D_A: the same, with a tenth of the pitch in the place of C12."""


def measure(samples: Samples) -> Frames:
    """Return the voiced frames of a recording. Sections 3.2 to 3.4."""
    frames = frames_of(samples)
    voiced = voice_activity(frames)
    positive, negative = pick_peaks(frames), pick_peaks(-frames)
    pitch_hz = np.where(voiced, SAMPLE_RATE_HZ / period(positive, negative), np.nan)
    filled_hz = np.where(np.isnan(pitch_hz), apparent_pitch_hz(positive, negative), pitch_hz)
    cepstra = mfcc(
        _scaled(samples),
        SAMPLE_RATE_HZ,
        winstep=HOP / SAMPLE_RATE_HZ,
        nfilt=23,
        lowfreq=64,
        ceplifter=0,
        winfunc=np.hamming,
    )[: len(frames), 1:]
    log_energy = np.log(np.square(frames).sum(axis=1) + 1)
    return Frames(
        pitch_hz[voiced].astype(np.float32),
        _with_derivatives(cepstra, log_energy)[voiced],
        _with_derivatives(cepstra[:, :-1], filled_hz / 10, log_energy)[voiced],
    )


def frames_of(samples: Samples) -> Floats:
    """Return every frame of a recording, at least one."""
    return windows(_scaled(samples), length=FRAME, hop=HOP)


def _scaled(samples: Samples) -> Samples:
    return np.pad(samples * FULL_SCALE, (0, max(0, FRAME - len(samples))))


def _with_derivatives(*columns: np.ndarray) -> Floats:
    static = np.column_stack(columns).astype(np.float32)
    slope = derivative(static)
    return np.hstack([static, slope, derivative(slope)])


def voice_activity(frames: Floats) -> Mask:
    """Return the frames that are loud and cross zero seldom. Equations 1, 4 and 5."""
    energy = np.square(frames).mean(axis=1)
    noise = noise_energy(energy)
    factor = np.where(noise <= 100, 100, np.maximum(100 - 0.1 * noise, 10))
    crossings = np.count_nonzero(np.diff(frames < 0, axis=1), axis=1)
    voiced: Mask = (energy > factor * noise) & (crossings < MAX_CROSSINGS)
    return voiced


def noise_energy(energy: Floats) -> Floats:
    """Return the mean of the cyclic noise buffer at each frame. Equations 2 and 3."""
    buffer = deque(energy[:NOISE_FRAMES].tolist(), NOISE_FRAMES)
    noise = [sum(buffer) / len(buffer)] * len(buffer)
    for value in energy[NOISE_FRAMES:].tolist():
        for divisor in (1, 2, 4):
            if value <= 2 * divisor * noise[-1]:
                buffer.append(value / divisor)
                break
        noise.append(sum(buffer) / NOISE_FRAMES)
    return np.array(noise, np.float32)


def pick_peaks(frames: Floats) -> Mask:
    """Mark the peaks above 75% of each frame's highest. Each clears 15 samples on both sides."""
    left = np.where(frames > PEAK_SHARE * frames.max(axis=1, keepdims=True), frames, 0)
    peaks = np.zeros(frames.shape, bool)
    around = np.arange(-PEAK_CLEARANCE, PEAK_CLEARANCE + 1)
    rows = np.arange(len(frames))
    while len(rows):
        highest = left[rows].argmax(axis=1)
        found = left[rows, highest] > 0
        rows, highest = rows[found], highest[found]
        peaks[rows, highest] = True
        left[rows[:, None], (highest[:, None] + around).clip(0, FRAME - 1)] = 0
    return peaks


def period(positive: Mask, negative: Mask) -> Floats:
    """Return each frame's period in samples, or NaN where its peaks break a rule of section 3.3.

    "Twice as many peaks in one half" is read as more than twice. Otherwise no frame with three
    peaks would pass, and 110 to 120 Hz could not be the paper's commonest pitch of men.
    """
    peaks = np.stack([positive, negative], axis=1)
    halves = peaks.reshape(len(peaks), 2, 2, -1).sum(axis=3)
    fewer, more = halves.min(axis=2), halves.max(axis=2)
    regular = ((fewer > 0) & (more <= 2 * fewer)).all(axis=1)

    series, position = np.nonzero(peaks.reshape(-1, FRAME))
    adjacent = np.diff(series) == 0
    frame, gap = series[1:][adjacent] // 2, np.diff(position)[adjacent]
    regular[frame[(gap < MIN_PERIOD) | (gap > MAX_PERIOD)]] = False
    longest = np.zeros(len(peaks), int)
    np.maximum.at(longest, frame, gap)
    used = gap >= (1 - PERIOD_TOLERANCE) * longest[frame]
    total, count = (np.bincount(frame, weights, len(peaks)) for weights in (gap * used, used))
    return np.where(regular, total / count.clip(1), np.nan).astype(np.float32)


def apparent_pitch_hz(positive: Mask, negative: Mask) -> Floats:
    """Return the stand-in for frames without a period, from their peaks' positions. Equation 7."""
    peaks = positive | negative
    mean_position = peaks @ np.arange(FRAME) / peaks.sum(axis=1).clip(1)
    return np.asarray(MAX_APPARENT_PITCH_HZ * mean_position / FRAME, np.float32)


def area_counts(pitch_counts: Floats) -> Floats:
    """Return N_C: the frames below 160 Hz, from there to 230 Hz, and above."""
    areas = np.split(pitch_counts, np.searchsorted(BINS_HZ, COUNT_AREAS_HZ))
    return np.array([area.sum() for area in areas])


def is_close_call(frame_counts: Floats) -> bool:
    """Return whether the first step's winner leads by fewer than four frames."""
    second, first = np.sort(frame_counts)[-2:]
    return bool(first - second < MARGIN_FRAMES)


def two_steps(frame_counts: Floats, counts: Floats, sums: Floats) -> int:
    """Return the class from N_P, N_C and N_Σ. Section 3.1."""
    winner = int(frame_counts.argmax())
    if is_close_call(frame_counts) and counts.any():
        return majority(winner, int(counts.argmax()), int(sums.argmax()))
    return winner
