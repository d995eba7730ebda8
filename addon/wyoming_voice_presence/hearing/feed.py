"""Feeds raw audio to a stream, in blocks of a good size."""

import asyncio
from collections.abc import Iterator, Mapping
from typing import Any, Protocol

from ..audio import Samples
from ..audio.pcm import PcmDecoder
from ..protocol.errors import Refused
from ..protocol.messages import AudioFormat

_LONGEST_BLOCK_FRAMES = 32_000


class Stream(Protocol):
    """Takes 16 kHz mono audio and reports verdicts."""

    async def feed(self, samples: Samples) -> None:
        """Take the next audio."""

    async def finish(self) -> None:
        """Report the last verdict."""

    def close(self) -> None:
        """Let go of everything, finished or not."""


class PcmFeed:
    """Regroups Wyoming chunks into blocks: tiny ones waste time, and huge ones stall the loop."""

    def __init__(self, stream: Stream, audio: AudioFormat, *, block_seconds: float) -> None:
        self.stream = stream
        self._format = {"rate": audio.rate, "width": audio.width, "channels": audio.channels}
        rate, width, channels = self._format.values()
        self._decoder = PcmDecoder(rate_hz=rate, width=width, channels=channels)
        self._least_bytes = int(rate * block_seconds) * width * channels
        self._most_bytes = _LONGEST_BLOCK_FRAMES * width * channels
        self._pcm = bytearray()

    async def feed(
        self, fields: Mapping[str, Any], pcm: bytes | None, *, more: bool = False
    ) -> None:
        """Take an `audio-chunk`. `more` says that others have already arrived behind it."""
        if any(fields.get(key, value) != value for key, value in self._format.items()):
            raise Refused("bad_request", "The audio format changed in the middle of the stream")
        self._pcm += pcm or b""
        if len(self._pcm) >= (self._most_bytes if more else self._least_bytes):
            await self._drain()

    async def finish(self) -> None:
        """Pass on the rest of the audio, and finish the stream."""
        await self._drain()
        if len(rest := self._decoder.finish()):
            await self.stream.feed(rest)
        await self.stream.finish()

    async def _drain(self) -> None:
        for index, block in enumerate(self._blocks()):
            if index:
                await asyncio.sleep(0)
            await self.stream.feed(block)

    def _blocks(self) -> Iterator[Samples]:
        pcm, self._pcm = bytes(self._pcm), bytearray()
        for start in range(0, len(pcm), self._most_bytes):
            yield self._decoder.feed(pcm[start : start + self._most_bytes])
