"""Turn raw audio of any rate and channel count into the mono that the engines hear."""

import numpy as np
import soxr

from . import SAMPLE_RATE_HZ, AudioError, Samples
from .channels import ChannelMixer

MIN_RATE_HZ, MAX_RATE_HZ = 4_000, 384_000
MAX_CHANNELS = 32
MAX_WIDTH = 4
MAX_AMPLITUDE = 2.0**31
"""Some programs save floats on an integer scale. Nothing real is larger."""


class MonoResampler:
    """Resamples a stream and mixes its channels."""

    def __init__(self, *, rate_hz: int, channels: int) -> None:
        if not MIN_RATE_HZ <= rate_hz <= MAX_RATE_HZ:
            raise AudioError(
                f"a sample rate of {rate_hz} Hz is outside {MIN_RATE_HZ} to {MAX_RATE_HZ} Hz"
            )
        if not 1 <= channels <= MAX_CHANNELS:
            raise AudioError(f"{channels} channels is outside 1 to {MAX_CHANNELS}")
        self._channels = channels
        self._mixer = ChannelMixer(channels)
        self._stream = (
            None
            if rate_hz == SAMPLE_RATE_HZ
            else soxr.ResampleStream(rate_hz, SAMPLE_RATE_HZ, channels, quality="MQ")
        )

    def feed(self, interleaved: Samples, *, last: bool = False) -> Samples:
        """Convert the next samples. `last` also returns what was held back."""
        block = interleaved.reshape(-1, self._channels)
        if self._stream is not None:
            block = self._stream.resample_chunk(block, last=last)
        return self._mixer.feed(block.T, last=last)


class PcmDecoder:
    """Decodes little-endian PCM, however it is cut into chunks.

    As in WAV, one byte a sample is unsigned and wider samples are signed.
    """

    def __init__(self, *, rate_hz: int, width: int, channels: int) -> None:
        if not 1 <= width <= MAX_WIDTH:
            raise AudioError(f"a sample width of {width} bytes is outside 1 to {MAX_WIDTH}")
        self._resampler = MonoResampler(rate_hz=rate_hz, channels=channels)
        self._width = width
        self._stride = width * channels
        self._remainder = b""

    def feed(self, data: bytes) -> Samples:
        """Decode the next chunk."""
        data = self._remainder + data
        whole = len(data) - len(data) % self._stride
        self._remainder = data[whole:]
        return self._resampler.feed(to_floats(_integers(data[:whole], self._width)))

    def finish(self) -> Samples:
        """Return what was held back."""
        return self._resampler.feed(np.empty(0, np.float32), last=True)


def _integers(data: bytes, width: int) -> np.ndarray:
    if width == 3:
        low_byte_added = np.pad(np.frombuffer(data, np.uint8).reshape(-1, 3), ((0, 0), (1, 0)))
        return low_byte_added.view("<i4").ravel()
    return np.frombuffer(data, "u1" if width == 1 else f"<i{width}")


def to_floats(values: np.ndarray) -> Samples:
    """Put samples of any type at full scale 1. What is not a number becomes silence."""
    if values.dtype.kind == "f":
        return np.where(np.abs(values) <= MAX_AMPLITUDE, values, 0).astype(np.float32, copy=False)
    scaled = values.astype(np.float32) * np.float32(2.0 ** (1 - 8 * values.itemsize))
    return scaled - np.float32(1) if values.dtype.kind == "u" else scaled


def to_pcm16(samples: Samples) -> bytes:
    """Encode samples as 16-bit little-endian PCM."""
    return np.clip(np.rint(samples * 32768), -32768, 32767).astype("<i2").tobytes()
