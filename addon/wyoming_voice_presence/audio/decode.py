"""Read audio files and streams of any format."""

from collections.abc import Iterator
from contextlib import ExitStack, suppress
from itertools import groupby
from pathlib import Path
from typing import Any, BinaryIO

import av
import numpy as np
from av.container import InputContainer
from av.stream import Disposition

from . import SAMPLE_RATE_HZ, AudioError, Samples
from .pcm import MonoResampler, to_floats

FILE_BLOCK_SECONDS = 4.0
LIVE_BLOCK_SECONDS = 0.1
_SAMPLE_TYPES = {"u8": "u1", "s16": "i2", "s32": "i4", "s64": "i8", "flt": "f4", "dbl": "f8"}

_OPTIONS = {
    # A playlist posing as a recording must not make FFmpeg open other files or addresses.
    "protocol_whitelist": "none",
    # Or it searches a WAV file's samples for another codec, which takes longer than decoding them.
    "max_probe_packets": "1",
}
_OPEN: dict[str, Any] = {"options": _OPTIONS}
if int(av.__version__.partition(".")[0]) < 19:  # As on Python 3.11: tags must else be UTF-8.
    _OPEN["metadata_errors"] = "ignore"


def read_blocks(
    source: Path | BinaryIO, block_seconds: float = FILE_BLOCK_SECONDS
) -> Iterator[Samples]:
    """Yield a recording a few seconds at a time. Its format is read from its content."""
    try:
        with ExitStack() as stack:
            file = stack.enter_context(source.open("rb")) if isinstance(source, Path) else source
            container = stack.enter_context(av.open(file, "r", **_OPEN))
            yield from decode_blocks(container, block_seconds)
    except av.FFmpegError as error:
        raise AudioError(f"not readable as audio ({error.strerror})") from error
    except OSError as error:
        raise AudioError(error.strerror or str(error)) from error


def read_audio(source: Path | BinaryIO, *, max_seconds: float | None = None) -> Samples:
    """Return a whole recording. One longer than `max_seconds` is refused."""
    blocks, length = [], 0
    for block in read_blocks(source):
        blocks.append(block)
        length += len(block)
        if max_seconds is not None and length > max_seconds * SAMPLE_RATE_HZ:
            raise AudioError(f"longer than the limit of {max_seconds:g} s")
    return np.concatenate(blocks)


def decode_blocks(
    container: InputContainer, block_seconds: float = LIVE_BLOCK_SECONDS
) -> Iterator[Samples]:
    """Yield the default audio track of an open container, or else its first."""
    if not container.streams.audio:
        raise AudioError("has no audio track")
    empty = True
    for (rate_hz, channels, _), frames in groupby(_frames(container), _format_of):
        empty = False
        resampler = MonoResampler(rate_hz=rate_hz, channels=channels)
        # Not av.AudioResampler: its filter graph doubles the time, and is freed late.
        waiting = av.AudioFifo()
        for frame in frames:
            frame.pts = None
            waiting.write(frame)
            if waiting.samples >= block_seconds * rate_hz:
                yield resampler.feed(_interleaved_floats(waiting.read()))
        yield resampler.feed(_interleaved_floats(waiting.read()), last=True)
    if empty:
        raise AudioError("holds no audio")


def _frames(container: InputContainer) -> Iterator[av.AudioFrame]:
    """Decode as players do: a damaged packet is a gap, not the end."""
    track = max(container.streams.audio, key=lambda track: Disposition.default in track.disposition)
    for packet in container.demux(track):
        with suppress(av.InvalidDataError):
            yield from packet.decode()


def _format_of(frame: av.AudioFrame) -> tuple[int, int, str]:
    return frame.sample_rate, frame.layout.nb_channels, frame.format.name


def _interleaved_floats(frame: av.AudioFrame | None) -> Samples:
    if frame is None:
        return np.empty(0, np.float32)
    planes = frame.layout.nb_channels if frame.format.is_planar else 1
    count = frame.samples * frame.layout.nb_channels // planes
    sample_type = _SAMPLE_TYPES[frame.format.packed.name]
    columns = [np.frombuffer(plane, sample_type, count) for plane in frame.planes[:planes]]
    return to_floats(np.column_stack(columns).ravel())
