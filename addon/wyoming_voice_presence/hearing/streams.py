"""Commands and recordings: audio with an end, of which nothing may be dropped."""

import asyncio
import time
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from ..audio import SAMPLE_RATE_HZ, Samples
from ..audio.pcm import PcmDecoder
from ..protocol import limits
from ..protocol.messages import AUDIO_FORMAT, Kind, Refused
from ..server.hub import Hub
from ..speech.utterances import COMMAND_SECONDS, Segmenter, Utterance
from .arbiter import Trace
from .head_start import HeadStart
from .rooms import Room

if TYPE_CHECKING:
    from ..classify.evidence import Evidence

OnVerdict = Callable[[dict[str, Any]], None]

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

    def __init__(self, stream: Stream, fields: Mapping[str, Any], *, block_seconds: float) -> None:
        self.stream = stream
        self._format = AUDIO_FORMAT(fields)
        rate, width, channels = (self._format[key] for key in ("rate", "width", "channels"))
        self._decoder = PcmDecoder(rate_hz=rate, width=width, channels=channels)
        self._least_bytes = int(rate * block_seconds) * width * channels
        self._most_bytes = _LONGEST_BLOCK_FRAMES * width * channels
        self._pcm = bytearray()

    async def feed(self, fields: Mapping[str, Any], pcm: bytes | None) -> None:
        """Take an `audio-chunk`."""
        if any(fields.get(key, value) != value for key, value in self._format.items()):
            raise Refused("bad_request", "The audio format changed in the middle of the stream")
        self._pcm += pcm or b""
        if len(self._pcm) >= self._least_bytes:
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


def timing(start: float, seconds: float, age_seconds: float = 0.0) -> dict[str, float]:
    """Return the fields that place a verdict in its stream."""
    return {"start": start, "seconds": seconds, "age_seconds": max(0.0, age_seconds)}


class CommandStream:
    """One command. Its pieces are analysed as they arrive, so little is left at the end."""

    def __init__(self, hub: Hub, room: str | None, source: str, on_verdict: OnVerdict) -> None:
        self._hub = hub
        self._room_name = room
        self._source = source
        self._on_verdict = on_verdict
        self._segmenter = Segmenter(max_seconds=COMMAND_SECONDS)
        self._head_start = HeadStart(hub.analyser)
        self._pieces: list[Utterance] = []
        self._analyses: list[asyncio.Future[Evidence]] = []
        self._audio = [np.zeros(0, np.float32)]
        found = self._listening_room()
        self._trace = Trace(found.id if found else None, command=True)
        hub.upkeep_due.set()  # Picks up a member whom another process has just enrolled.

    def _listening_room(self) -> Room | None:
        if self._room_name is None:
            return None
        room = self._hub.rooms.find(self._room_name)
        room.require_listening()
        return room

    async def feed(self, samples: Samples) -> None:
        """Take the next audio."""
        self._listening_room()
        self._hub.arbiter.add(self._trace, samples, now=time.monotonic())
        if self._trace.seconds > limits.COMMAND_AUDIO_SECONDS:
            raise Refused("too_large", f"A command is over {limits.COMMAND_AUDIO_SECONDS:g} s")
        self._audio.append(samples)
        self._analyse(self._segmenter.feed(samples))
        self._head_start.watch(self._segmenter, heard_seconds=self._trace.seconds)

    def _analyse(self, pieces: list[Utterance]) -> None:
        self._pieces += pieces
        self._analyses += map(self._head_start.analyse, pieces)

    async def finish(self) -> None:
        """Report one verdict for the whole command."""
        self._analyse(self._segmenter.finish())
        evidence = await asyncio.gather(*self._analyses)
        start = min((piece.start_seconds for piece in self._pieces), default=0.0)
        end = max((piece.start_seconds + piece.seconds for piece in self._pieces), default=0.0)
        first, last = (round(seconds * SAMPLE_RATE_HZ) for seconds in (start, end))
        verdict = self._hub.report(
            evidence,
            np.concatenate(self._audio)[first:last].copy(),
            room=self._listening_room(),
            source=self._source,
            kind=Kind.COMMAND,
            timing=timing(start, end - start, self._trace.seconds - end),
        )
        self._on_verdict(verdict)

    def close(self) -> None:
        """Drop the pieces that are still waiting."""
        self._trace.closed_at = time.monotonic()
        self._head_start.cancel()
        for analysis in self._analyses:
            analysis.cancel()


class RecordingStream:
    """A file. Reading waits for the analysis, which is what slows the sender down."""

    def __init__(self, hub: Hub, room: str, source: str, on_verdict: OnVerdict) -> None:
        hub.rooms.find(room).require_listening()
        self._hub = hub
        self._room_name = room
        self._source = source
        self._on_verdict = on_verdict
        self._segmenter = Segmenter()

    async def feed(self, samples: Samples) -> None:
        """Take the next audio."""
        self._hub.rooms.find(self._room_name).require_listening()
        await self._report(self._segmenter.feed(samples))

    async def finish(self) -> None:
        """Report the last utterance."""
        await self._report(self._segmenter.finish())

    async def _report(self, utterances: list[Utterance]) -> None:
        for utterance in utterances:
            evidence = await self._hub.analyser.analyse_in_turn(utterance)
            room = self._hub.rooms.find(self._room_name)
            room.require_listening()
            verdict = self._hub.report(
                [evidence],
                utterance.samples,
                room=room,
                source=self._source,
                kind=Kind.RECORDING,
                timing=timing(utterance.start_seconds, utterance.seconds),
            )
            self._on_verdict(verdict)

    def close(self) -> None:
        """Do nothing: a recording holds nothing that outlives it."""
