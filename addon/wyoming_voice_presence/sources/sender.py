"""Pushes a microphone or a file into a room: what `voice-presence send` does."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import aclosing, suppress
from dataclasses import dataclass, field, replace

from ..audio import SAMPLE_RATE_HZ, Samples
from ..audio.pcm import to_pcm16
from ..errors import VoicePresenceError
from ..protocol.client import Client, ConnectionLostError
from ..protocol.errors import Refused
from ..protocol.messages import Kind, StartAudio, Started, VerdictReport
from .threaded import ThreadedBlocks

_LOGGER = logging.getLogger(__name__)

_RETRY_SECONDS = 2.0
_PATIENCE_SECONDS = {Kind.OVERHEARD: 30.0, Kind.RECORDING: 300.0}
_PASSING_REFUSALS = ("busy", "timeout", "internal")


@dataclass(kw_only=True)
class Sender:
    """Streams audio into a room and hands back each verdict."""

    uri: str
    token: str = field(repr=False)
    room: str
    name: str
    kind: Kind
    on_verdict: Callable[[VerdictReport], None]
    _room_id: str | None = None
    """Once known, this is asked for in place of the name, which may pass to another room."""
    _position_seconds: float = 0.0
    _problem: str | None = None

    async def send(self, audio: Iterable[Samples]) -> None:
        """Return after the last verdict. Live audio reconnects, and loses what it missed."""
        async with aclosing(ThreadedBlocks(audio)) as blocks:
            while True:
                try:
                    return await self._connect_and_send(blocks)
                except ConnectionLostError as error:
                    if self.kind is Kind.OVERHEARD:
                        await self._discard_for_a_while(blocks)
                    if self.kind is Kind.RECORDING or blocks.ended:
                        raise
                    if self._problem != str(error):
                        self._problem = str(error)
                        _LOGGER.warning("%s; trying again", error)

    async def _discard_for_a_while(self, blocks: ThreadedBlocks) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(_RETRY_SECONDS):
                async for block in blocks:
                    self._position_seconds += len(block) / SAMPLE_RATE_HZ

    async def _connect_and_send(self, blocks: ThreadedBlocks) -> None:
        patience_seconds = _PATIENCE_SECONDS[self.kind]
        try:
            async with Client.connect(
                self.uri, self.token, patience_seconds=patience_seconds
            ) as client:
                await self._stream(client, blocks)
        except Refused as refusal:
            passing = refusal.code in _PASSING_REFUSALS
            if refusal.code == "unknown_room" and self._room_id:
                # The room was deleted. If it has been added again, its name will find it.
                self._room_id, passing = None, True
            text = f"The add-on refused: {refusal}"
            raise (ConnectionLostError if passing else VoicePresenceError)(text) from refusal

    async def _stream(self, client: Client, blocks: ThreadedBlocks) -> None:
        start = StartAudio(
            rate=SAMPLE_RATE_HZ,
            width=2,
            channels=1,
            kind=self.kind,
            room=self._room_id or self.room,
            source=self.name,
            acknowledge=True,
        )
        origin_seconds = self._position_seconds
        async for event in client.stream(start, self._chunks(blocks)):
            if event.type == Started.TYPE:
                self._room_id = Started.from_event(event).room
                if self._problem:
                    self._problem = None
                    _LOGGER.warning("Connected to %s", self.uri)
            elif event.type == VerdictReport.TYPE:
                verdict = VerdictReport.from_event(event)
                self.on_verdict(replace(verdict, start=round(origin_seconds + verdict.start, 2)))

    async def _chunks(self, blocks: ThreadedBlocks) -> AsyncIterator[bytes]:
        async for block in blocks:
            self._position_seconds += len(block) / SAMPLE_RATE_HZ
            for first in range(0, len(block), SAMPLE_RATE_HZ):
                yield to_pcm16(block[first : first + SAMPLE_RATE_HZ])
