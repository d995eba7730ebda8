"""Mix a source's channels, after Kim and Yoon, since a plain mix can cancel or swamp speech."""

import numpy as np

from . import SAMPLE_RATE_HZ, Samples

FRAME = SAMPLE_RATE_HZ // 10
MEMORY_FRAMES = 40
"""A channel's noise is its quietest frame of the last four seconds."""
SOUND_RATIO = 4.0
"""Power this many times the noise is a sound, as it is to the voice activity detector."""
SWITCH_RATIO = 1.6
"""Another channel takes the lead when it is 2 dB clearer, so that equals do not take turns."""
ECHO_SHARE = 0.02
"""A sound 17 dB below the leading channel's is its echo, and a plain mix would mask it too."""
MIN_NOISE_SHARE = 1e-5
"""Noise counts as at most 50 dB below the loudest channel, or faint crosstalk would be clearest."""
INVERTED_CORRELATION = -0.5
_SILENCE_POWER = 2e-10
"""About the rounding noise of 16-bit audio."""
_FADE_OUT = np.linspace(1, 0, SAMPLE_RATE_HZ // 100, dtype=np.float32)


class ChannelMixer:
    """Follows, frame by frame, the channel whose sound stands highest above its own noise.

    A channel with a sound of its own, such as a second speaker, counts as it would in a plain mix.
    Any other is added as far as it carries the same waveform and little noise (maximal-ratio
    combining). So one of opposite polarity is turned over, and a dead or noisy one is left out.
    The result does not depend on chunk size.
    """

    def __init__(self, channels: int) -> None:
        self._pending = np.empty((channels, 0), np.float32)
        self._powers = np.full((MEMORY_FRAMES, channels), np.inf)
        self._frames = 0
        self._lead = 0
        self._heard_sound = False
        self._weights = np.full(channels, 1 / channels, np.float32)

    def feed(self, block: Samples, *, last: bool = False) -> Samples:
        """Mix the frames that a block of shape (channels, samples) completes, or all if `last`."""
        if len(block) == 1:
            return np.ascontiguousarray(block[0])
        samples = np.concatenate([self._pending, block], axis=1)
        used = samples.shape[1] if last else samples.shape[1] // FRAME * FRAME
        self._pending = samples[:, used:]
        mixed = np.empty(used, np.float32)
        for start in range(0, used, FRAME):
            frame = np.ascontiguousarray(samples[:, start : start + FRAME])
            mixed[start : start + FRAME] = self._mix(frame)
        return mixed

    def _mix(self, frame: Samples) -> Samples:
        before, first = self._weights, not self._frames
        if frame.shape[1] == FRAME:
            self._weights = self._weigh(_covariance(frame))
        mixed: Samples = self._weights @ frame
        if not first and before is not self._weights:
            head = frame[:, : len(_FADE_OUT)]
            mixed[: len(_FADE_OUT)] += _FADE_OUT * ((before - self._weights) @ head)
        return mixed

    def _weigh(self, covariance: np.ndarray) -> Samples:
        """Return each channel's share of a mix that is as loud as the leading channel."""
        power = covariance.diagonal() + _SILENCE_POWER
        self._powers[self._frames % MEMORY_FRAMES] = power
        self._frames += 1
        noise = np.maximum(self._powers.min(axis=0), MIN_NOISE_SHARE * power.max())
        clarity = power / noise
        if clarity.max() > SOUND_RATIO:
            self._heard_sound = True
        elif self._heard_sound:
            return self._weights
        # Until something has stood out, what seems to be noise may be a command's first word.
        merit = clarity if self._heard_sound else power
        if merit.max() > SWITCH_RATIO * merit[self._lead]:
            self._lead = int(merit.argmax())
        lead = self._lead
        gains = covariance[lead] / power[lead]
        gains[lead] = 1
        unshared = power - gains**2 * power[lead]
        least = SOUND_RATIO * (noise + gains**2 * noise[lead]) if self._heard_sound else 0
        own = unshared > np.maximum(least, ECHO_SHARE * power[lead])
        inverted = gains * np.sqrt(power[lead] / power) < INVERTED_CORRELATION
        weights = np.where(own, np.where(inverted, -1, 1), gains * noise[lead] / noise)
        shares: Samples = (weights / max(1, weights @ gains)).astype(np.float32)
        return shares


def _covariance(frame: Samples) -> np.ndarray:
    """Return the channels' covariance, with rumble and hum played down by a pre-emphasis."""
    emphasised = frame[:, 1:] - np.float32(0.9) * frame[:, :-1]
    centred = emphasised - emphasised.mean(axis=1, keepdims=True)
    return np.asarray(centred @ centred.T / centred.shape[1], np.float64)
