"""Continuous audio: gated, placed in one room, and dropped when there is no time for it."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from ..audio import SAMPLE_RATE_HZ, Samples
from ..protocol import limits
from ..protocol.messages import Kind, Room
from ..speech.utterances import Segmenter, Utterance
from ..voices.conversation import Conversation
from .arbiter import MAX_LAG_SECONDS, Trace
from .parts import Hearing
from .reporter import Occasion
from .source import Source
from .streams import OnVerdict

_LIVE_LEAD_SECONDS = 1.5
"""Audio that is further ahead of the clock than this cannot be happening now."""


class Pace:
    """Tells a microphone from a file that is piped in faster than it would play."""

    def __init__(self) -> None:
        self._lead_seconds = 0.0

    def add(self, audio_seconds: float, waited_seconds: float) -> None:
        """Account for a block, and the time spent waiting for it."""
        # Waiting counts double while the audio is ahead, so a burst at the start soon passes.
        # Otherwise it counts 2% over, for a fast sound card. Audio that is behind may catch up.
        rate = 2.0 if self._lead_seconds > 0 else 1.02
        lead = self._lead_seconds + audio_seconds - rate * waited_seconds
        self._lead_seconds = min(max(lead, -limits.BACKLOG_SECONDS), limits.BACKLOG_SECONDS)

    @property
    def live(self) -> bool:
        """Return whether the audio arrives about as it happens."""
        return self._lead_seconds < _LIVE_LEAD_SECONDS


@dataclass(frozen=True)
class _Waiting:
    utterance: Utterance
    trace: Trace
    stream_start: float
    live: bool
    latest_end_time: float

    @property
    def end_time(self) -> float:
        """Return when the utterance ended. The rest of a burst can show that this was earlier."""
        end_seconds = self.utterance.start_seconds + self.utterance.seconds
        by_trace = self.trace.origin + end_seconds
        return min(self.latest_end_time, by_trace) if self.live else self.latest_end_time


class OverheardStream:
    """The audio of one source, for as long as it is connected."""

    def __init__(
        self,
        hearing: Hearing,
        source: Source,
        *,
        on_verdict: OnVerdict | None = None,
        is_wanted: Callable[[Room], bool] | None = None,
    ) -> None:
        self._hearing = hearing
        self.source = source
        self._on_verdict = on_verdict
        self._is_wanted = is_wanted or hearing.rooms.is_open
        self._pace = Pace()
        self._own_conversation = Conversation()
        """For a file that is piped in, which is no part of what is being said in the home."""
        self._fed_at = time.monotonic()
        self._seconds = 0.0
        self._waiting: deque[_Waiting] = deque()
        self._worker: asyncio.Task[None] | None = None
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._segmenter = Segmenter()
        self._trace = Trace(None)

    @property
    def _live(self) -> bool:
        return self.source.kind != "pushed" or self._pace.live

    def _room(self) -> Room:
        """Return the source's room, and hold on to its id, which outlives renaming."""
        room = self._hearing.rooms.require(self.source.room)
        self.source.room = room.id
        return room

    async def feed(self, samples: Samples) -> None:
        """Take the next audio."""
        source, now, seconds = self.source, time.monotonic(), len(samples) / SAMPLE_RATE_HZ
        self._pace.add(seconds, now - self._fed_at)
        self._seconds += seconds
        source.waiting_since = None
        source.is_microphone = self._live and self._seconds > _LIVE_LEAD_SECONDS
        if self._is_wanted(room := self._room()):
            source.note_audio(samples)
            self._trace.room_id = room.id
            self._hearing.arbiter.add(self._trace, samples, now=now)
            await self._enqueue(self._segmenter.feed(samples))
            source.level_db = float(self._segmenter.level_db)
            source.speaking = bool(self._segmenter.speaking)
        else:
            source.set_state("closed")
            if self._trace.seconds:
                self._trace.closed_at = now
                self._start_afresh()
        self._fed_at = source.waiting_since = time.monotonic()

    async def finish(self) -> None:
        """Report what is left."""
        self.source.waiting_since = None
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
            start, trace, live = utterance.start_seconds, self._trace, self._live
            end_time = trace.origin + start + utterance.seconds if live else time.monotonic()
            stream_start = self._seconds - trace.seconds + start
            self._waiting.append(_Waiting(utterance, trace, stream_start, live, end_time))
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
        hearing = self._hearing
        await asyncio.sleep(item.end_time + MAX_LAG_SECONDS - time.monotonic())
        start, end = item.end_time - item.utterance.seconds, item.end_time
        room = hearing.rooms.find(self.source.room)
        # Claim even the satellite's reply, so that the rooms it leaks into lose it.
        won = await hearing.scheduler.in_turn(hearing.arbiter.claim(item.trace, start, end))
        return won and not hearing.replies.overlap(room, start, end)

    async def _report(self, item: _Waiting) -> None:
        hearing, utterance = self._hearing, item.utterance
        if not hearing.rooms.find(self.source.room).listening:
            return
        if item.live:
            conversation, at = hearing.conversation, item.end_time - utterance.seconds
        else:
            conversation, at = self._own_conversation, item.stream_start
        for turn in await hearing.turns(utterance, conversation, at=at):
            room = hearing.rooms.find(self.source.room)
            if not room.listening:
                return
            offset = turn.start_seconds - utterance.start_seconds
            ended_at = item.end_time - (utterance.seconds - offset - turn.seconds)
            occasion = Occasion(
                room=room,
                origin=self.source,
                kind=Kind.OVERHEARD,
                start=item.stream_start + offset,
                seconds=turn.seconds,
                age_seconds=time.monotonic() - ended_at,
                overlapped=turn.overlapped,
            )
            verdict = hearing.reporter.report(turn.verdict, [turn.evidence], turn.samples, occasion)
            if self._on_verdict:
                self._on_verdict(verdict)
