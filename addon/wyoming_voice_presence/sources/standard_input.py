"""Reads standard input: a recording in any usual format, or else raw audio."""

import io
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import av

from ..audio import AudioError, Samples
from ..audio.decode import LIVE_BLOCK_SECONDS, read_blocks
from ..audio.pcm import PcmDecoder
from ..protocol.messages import AudioFormat

_HEAD_BYTES = 8192
_SIGNATURE = re.compile(
    rb"RIFF|RF64|riff|FORM|OggS|fLaC|ID3|caff|wvpk|\.snd|#!AMR|FLV|0&\xb2u|\x1aE\xdf\xa3|....ftyp",
    re.DOTALL,
)
# These have no signature. Given all its formats, FFmpeg finds one in 2% of raw audio.
_UNSIGNED_FORMATS = "mp3,aac,loas,ac3,eac3,mpegts"


class _Input(io.FileIO):
    """Its first read waits for enough to tell the format."""

    _started = False

    def readinto(self, buffer: Any, /) -> int:
        view, count = memoryview(buffer), 0
        least = 1 if self._started else min(_HEAD_BYTES, len(view))
        self._started = True
        while count < least and (read := super().readinto(view[count:])):
            count += read
        return count


class _Pipe(io.BufferedReader):
    def read(self, size: int | None = -1, /) -> bytes:
        """Return what has arrived, rather than wait for all that FFmpeg asks for."""
        return self.read1(size or -1)


def read_standard_input(raw: AudioFormat) -> Iterator[Samples]:
    """Yield the audio as it arrives. `raw` is its format if it is no recording."""
    # Not sys.stdin: Python aborts on exit if another thread is still reading that.
    with _Pipe(_Input(sys.stdin.fileno(), closefd=False)) as pipe:
        if not (head := pipe.peek()):
            raise AudioError("holds no audio")
        if _is_recording(head[:_HEAD_BYTES]):
            yield from read_blocks(pipe, block_seconds=LIVE_BLOCK_SECONDS)
            return
        decoder = PcmDecoder(rate_hz=raw.rate, width=raw.width, channels=raw.channels)
        while pcm := pipe.read1():
            yield decoder.feed(pcm)
        yield decoder.finish()


def _is_recording(head: bytes) -> bool:
    if _SIGNATURE.match(head):
        return True
    options = {"format_whitelist": _UNSIGNED_FORMATS}
    with suppress(av.FFmpegError), av.open(io.BytesIO(head), "r", options=options):
        return True
    return False
