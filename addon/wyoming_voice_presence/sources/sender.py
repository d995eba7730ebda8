"""The client behind `voice-presence send`."""

import asyncio
import logging
import socket
from collections.abc import Callable, Iterable
from contextlib import aclosing, suppress
from dataclasses import dataclass, field
from typing import Any

from wyoming.audio import AudioChunk, AudioStop
from wyoming.event import Event
from wyoming.ping import Ping

from ..audio import SAMPLE_RATE_HZ, Samples
from ..audio.pcm import to_pcm16
from ..errors import VoicePresenceError
from ..protocol import limits
from ..protocol.framing import Link, reason
from ..protocol.messages import PROTOCOL, Kind, Refused, host_and_port
from .threaded import ThreadedBlocks

_LOGGER = logging.getLogger(__name__)

_FORMAT = {"rate": SAMPLE_RATE_HZ, "width": 2, "channels": 1}
_PING_SECONDS = 5.0
_RETRY_SECONDS = 2.0
_PATIENCE_SECONDS = {Kind.OVERHEARD: 30.0, Kind.RECORDING: 300.0}


class ConnectionLostError(VoicePresenceError):
    """A failure that may pass by itself."""


@dataclass(kw_only=True)
class Sender:
    """Streams audio into a room and hands back each verdict."""

    uri: str
    token: str = field(repr=False)
    room: str
    kind: Kind
    on_verdict: Callable[[dict[str, Any]], None]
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
        try:
            link = await Link.connect(*host_and_port(self.uri))
        except OSError as error:
            raise ConnectionLostError(f"Cannot reach {self.uri}: {reason(error)}") from error
        try:
            link.push(Event("hello", {"token": self.token, "protocol": PROTOCOL}))
            if (await self._receive(link, limits.HELLO_SECONDS)).type != "welcome":
                raise VoicePresenceError(f"{self.uri} is not a Voice Presence add-on")
            if self._problem:
                self._problem = None
                _LOGGER.warning("Connected to %s", self.uri)
            async with asyncio.TaskGroup() as tasks:
                origin = self._position_seconds
                helpers = (
                    tasks.create_task(self._stream(link, blocks)),
                    tasks.create_task(self._ping(link)),
                )
                await self._receive_verdicts(link, origin)
                for helper in helpers:
                    helper.cancel()
        except ExceptionGroup as group:
            raise group.exceptions[0] from None
        finally:
            link.abort()

    async def _stream(self, link: Link, blocks: ThreadedBlocks) -> None:
        start = {"kind": self.kind, "room": self.room, "source": socket.gethostname()}
        link.push(Event("audio-start", _FORMAT | start))
        with suppress(ConnectionError):  # The receiver finds out why.
            async for block in blocks:
                self._position_seconds += len(block) / SAMPLE_RATE_HZ
                for first in range(0, len(block), SAMPLE_RATE_HZ):
                    pcm = to_pcm16(block[first : first + SAMPLE_RATE_HZ])
                    await link.send(AudioChunk(**_FORMAT, audio=pcm).event())
            await link.send(AudioStop().event())

    async def _ping(self, link: Link) -> None:
        while True:
            await asyncio.sleep(_PING_SECONDS)
            link.push(Ping().event())

    async def _receive_verdicts(self, link: Link, origin_seconds: float) -> None:
        while (event := await self._receive(link, _PATIENCE_SECONDS[self.kind])).type != "done":
            if event.type == "verdict":
                start = round(origin_seconds + event.data["start"], 2)
                self.on_verdict({**event.data, "start": start})

    async def _receive(self, link: Link, seconds: float) -> Event:
        try:
            event = await link.read(seconds)
        except (OSError, Refused) as error:
            why = reason(error) if isinstance(error, OSError) else error
            raise ConnectionLostError(f"Lost {self.uri}: {why}") from error
        if event is None:
            raise ConnectionLostError(f"{self.uri} closed the connection")
        if event.type == "error":
            passing = event.data.get("code") in ("busy", "timeout", "internal")
            text = f"The add-on refused: {event.data.get('text')}"
            raise (ConnectionLostError if passing else VoicePresenceError)(text)
        return event
