"""The control connection, which reconnects by itself."""

import asyncio
from collections.abc import Callable, Mapping
from typing import Any, Final

from wyoming.event import Event

from ..const import LOGGER
from .client import CANNOT_CONNECT, Addon, AddonError, Connection

PING_SECONDS: Final = 10
MISSED_PINGS: Final = 3
FIRST_RETRY_SECONDS: Final = 0.5
LONGEST_RETRY_SECONDS: Final = 10


class Link:
    """Keeps the add-on told of the rooms, and passes on what it pushes."""

    def __init__(
        self, addon: Addon, on_status: Callable[[], None], on_push: Callable[[Event], None]
    ) -> None:
        self.addon = addon
        self.connected = False
        self.error: AddonError | None = None
        self.welcome: Mapping[str, Any] = {}
        self._on_status = on_status
        self._on_push = on_push
        self._rooms: list[dict[str, Any]] = []
        self._rooms_changed = asyncio.Event()
        self._unanswered_pings = 0

    def configure(self, rooms: list[dict[str, Any]]) -> None:
        """Send the rooms if they have changed, now or on connecting."""
        if rooms != self._rooms:
            self._rooms = rooms
            self._rooms_changed.set()

    async def run(self) -> None:
        """Stay connected until cancelled."""
        retry_seconds: float = FIRST_RETRY_SECONDS
        while True:
            try:
                async with self.addon.connect() as connection, asyncio.TaskGroup() as tasks:
                    self._unanswered_pings = 0
                    self._rooms_changed.set()
                    tasks.create_task(self._send_rooms(connection))
                    tasks.create_task(self._ping(connection))
                    tasks.create_task(self._watch_pings())
                    await self._receive(connection)
            except* Exception as errors:
                if self.connected:
                    retry_seconds = FIRST_RETRY_SECONDS
                error = errors.exceptions[0]
                if not isinstance(error, AddonError):
                    LOGGER.exception("Unexpected error on the connection to the add-on")
                    error = AddonError(CANNOT_CONNECT, type(error).__name__)
                self._went_down(error)
            await asyncio.sleep(retry_seconds)
            retry_seconds = min(2 * retry_seconds, LONGEST_RETRY_SECONDS)

    async def _send_rooms(self, connection: Connection) -> None:
        while True:
            await self._rooms_changed.wait()
            self._rooms_changed.clear()
            await connection.send("configure", {"rooms": self._rooms})

    async def _ping(self, connection: Connection) -> None:
        while True:
            await asyncio.sleep(PING_SECONDS)
            await connection.send("ping")

    async def _watch_pings(self) -> None:
        # Apart from _ping, which blocks when the add-on stops reading.
        while self._unanswered_pings <= MISSED_PINGS:
            await asyncio.sleep(PING_SECONDS)
            self._unanswered_pings += 1
        raise AddonError(CANNOT_CONNECT, "The add-on stopped answering")

    async def _receive(self, connection: Connection) -> None:
        while True:
            event = await connection.receive()
            self._unanswered_pings = 0
            if not self.connected:
                # Only an answer shows that the add-on has taken the rooms.
                self._came_up(connection)
            try:
                self._on_push(event)
            except Exception:
                LOGGER.exception("Could not handle the add-on's %r message", event.type)

    def _came_up(self, connection: Connection) -> None:
        if self.error:
            LOGGER.info("The add-on at %s is back", self.addon)
        self.connected, self.error, self.welcome = True, None, connection.welcome
        self._on_status()

    def _went_down(self, error: AddonError) -> None:
        if self.error and self.error.code == error.code:
            return
        LOGGER.warning("The add-on at %s is unavailable: %s", self.addon, error)
        self.connected, self.error = False, error
        self._on_status()
