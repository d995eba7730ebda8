"""Continuous audio: gated, placed in one room, and dropped when there is no time for it."""

import asyncio
import time
from collections import deque
from dataclasses import dataclass

from ..audio import SAMPLE_RATE_HZ, Samples
from ..protocol import limits
from ..protocol.messages import Kind
from ..server.hub import Hub
from ..speech.utterances import Segmenter, Utterance
from .arbiter import MAX_LAG_SECONDS, Trace
from .source import Source
from .streams import OnVerdict, timing


class Pace:
    """Tells a microphone from a file that is piped in faster than it would play."""

    def __init__(self) -> None:
        self._lead_seconds = 0.0

    def add(self, audio_seconds: float, waited_seconds: float) -> None:
        """Account for a block, and the time spent waiting for it."""
        # A lead is forgiven fast and a lag is remembered, so catching up after a stall is live.
        rate = 2.0 if self._lead_seconds > 0 else 1.02
        lead = self._lead_seconds + audio_seconds - rate * waited_seconds
        self._lead_seconds = min(max(lead, -limits.BACKLOG_SECONDS), limits.BACKLOG_SECONDS)

    @property
    def live(self) -> bool:
        """Return whether the audio arrives about as it happens."""
        return self._lead_seconds < 1.5


@dataclass(frozen=True)
class _Waiting:
    utterance: Utterance
    trace: Trace
    stream_start: float
    end_time: float
    live: bool


class OverheardStream:
    """The audio of one source, for as long as it is connected."""

    def __init__(self, hub: Hub, source: Source, on_verdict: OnVerdict | None = None) -> None:
        self._hub = hub
        self.source = source
        self._on_verdict = on_verdict
        self._pace = Pace()
        self._fed_at = time.monotonic()
        self._seconds = 0.0
        self._waiting: deque[_Waiting] = deque()
        self._worker: asyncio.Task[None] | None = None
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._segmenter = Segmenter()
        self._trace = Trace(None)

    async def feed(self, samples: Samples) -> None:
        """Take the next audio."""
        now, seconds = time.monotonic(), len(samples) / SAMPLE_RATE_HZ
        self._pace.add(seconds, now - self._fed_at)
        self._seconds += seconds
        room = self._hub.rooms.find(self.source.room)
        if self._hub.is_open(room):
            self.source.set_state("up")
            self._trace.room_id = room.id
            self._hub.arbiter.add(self._trace, samples, now=now)
            await self._enqueue(self._segmenter.feed(samples))
            self.source.level_db = float(self._segmenter.level_db)
            self.source.speaking = bool(self._segmenter.speaking)
        else:
            self.source.set_state("closed")
            if self._trace.seconds:
                self._trace.closed_at = now
                self._start_afresh()
        self._fed_at = time.monotonic()

    async def finish(self) -> None:
        """Report what is left."""
        await self._enqueue(self._segmenter.finish())
        if self._worker:
            await self._worker

    def close(self) -> None:
        """Drop what is left."""
        self._trace.closed_at = time.monotonic()
        if self._worker:
            self._worker.cancel()

    async def _enqueue(self, utterances: list[Utterance]) -> None:
        for utterance in utterances:
            start, trace, live = utterance.start_seconds, self._trace, self._pace.live
            end_time = trace.origin + start + utterance.seconds if live else time.monotonic()
            stream_start = self._seconds - trace.seconds + start
            self._waiting.append(_Waiting(utterance, trace, stream_start, end_time, live))
            while sum(item.utterance.seconds for item in self._waiting) > limits.BACKLOG_SECONDS:
                self.source.count_dropped(self._waiting.popleft().utterance.seconds)
            if self._worker is None or self._worker.done():
                if self._worker:
                    self._worker.result()  # A fault in the last one ends the stream.
                self._worker = asyncio.create_task(self._work())
            if not live:
                await self._worker

    async def _work(self) -> None:
        while self._waiting:
            item = self._waiting.popleft()
            if time.monotonic() - item.end_time > limits.BACKLOG_SECONDS:
                self.source.count_dropped(item.utterance.seconds)
            elif not item.live or await self._is_ours(item):
                await self._report(item)

    async def _is_ours(self, item: _Waiting) -> bool:
        start, end = item.end_time - item.utterance.seconds, item.end_time
        await asyncio.sleep(end + MAX_LAG_SECONDS - time.monotonic())
        room = self._hub.rooms.find(self.source.room)
        # Claim even the satellite's reply, so that the rooms it leaks into lose it.
        won = await self._hub.analyser.in_turn(self._hub.arbiter.claim(item.trace, start, end))
        return won and not self._hub.rooms.satellite_spoke(room, start, end)

    async def _report(self, item: _Waiting) -> None:
        hub, utterance = self._hub, item.utterance
        if not hub.rooms.find(self.source.room).listening:
            return
        evidence = await hub.analyser.analyse_in_turn(utterance)
        room = hub.rooms.find(self.source.room)
        if not room.listening:
            return
        verdict = hub.report(
            [evidence],
            utterance.samples,
            room=room,
            source=self.source.name,
            kind=Kind.OVERHEARD,
            timing=timing(item.stream_start, utterance.seconds, time.monotonic() - item.end_time),
        )
        if self._on_verdict:
            self._on_verdict(verdict)
