"""Copies audio to the add-on without ever holding up its real listener."""

import asyncio
from collections.abc import Callable
from typing import Final

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant
from homeassistant.util import dt as dt_util

from ..addon.client import AddonClient, AddonConnection, AddonError
from ..addon.messages import AudioChunk, AudioStart, AudioStop, Done, Verdict
from ..const import DOMAIN, LOGGER

BATCH_SECONDS: Final = 0.1
BACKLOG_SECONDS: Final = 60
LATE_VERDICT_SECONDS: Final = 20
CHUNK_BYTES: Final = 32_000


class AudioCopy:
    """One stream to the add-on. No method waits or raises."""

    def __init__(
        self,
        hass: HomeAssistant,
        entry: ConfigEntry,
        start: AudioStart,
        on_verdict: Callable[[Verdict], None] | None = None,
    ) -> None:
        self._start = start
        self._bytes_per_second = start.rate * start.width * start.channels
        self._on_verdict = on_verdict
        self.began_at = self.ended_at = dt_util.utcnow().timestamp()
        self._backlog = bytearray()
        self._ready = asyncio.Event()
        self._give_up: asyncio.TimerHandle | None = None
        self.task = entry.async_create_background_task(
            hass, self._run(AddonClient.from_config(entry.data)), f"{DOMAIN} {start.kind} audio"
        )

    def feed(self, chunk: bytes) -> None:
        """Queue audio. If the add-on falls far behind, the whole stream is given up."""
        if self._give_up or self.task.done():
            return
        self._backlog += chunk
        backlog_seconds = len(self._backlog) / self._bytes_per_second
        if backlog_seconds > BACKLOG_SECONDS:
            self.task.cancel()
        elif backlog_seconds >= BATCH_SECONDS:
            self._ready.set()

    def finish(self) -> None:
        """End the stream, and allow some time for its last verdict."""
        if self._give_up or self.task.done():
            return
        self.ended_at = dt_util.utcnow().timestamp()
        self._give_up = self.task.get_loop().call_later(LATE_VERDICT_SECONDS, self.task.cancel)
        self._ready.set()

    async def _run(self, client: AddonClient) -> None:
        try:
            async with client.connect() as connection, asyncio.TaskGroup() as tasks:
                sending = tasks.create_task(self._send(connection))
                while not isinstance(message := await connection.receive(), Done):
                    if isinstance(message, Verdict) and self._on_verdict:
                        self._on_verdict(message)
                sending.cancel()
        except* AddonError as errors:
            LOGGER.debug("The add-on did not hear a stream: %s", errors.exceptions[0])
        finally:
            self._backlog.clear()
            if self._give_up:
                self._give_up.cancel()

    async def _send(self, connection: AddonConnection) -> None:
        start = self._start
        await connection.send(start)
        while self._backlog or not self._give_up:
            if not self._backlog:
                self._ready.clear()
                await self._ready.wait()
                continue
            chunk = bytes(self._backlog[:CHUNK_BYTES])
            del self._backlog[:CHUNK_BYTES]
            await connection.send(
                AudioChunk(
                    rate=start.rate, width=start.width, channels=start.channels, payload=chunk
                )
            )
        await connection.send(AudioStop())
