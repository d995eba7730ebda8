"""The control connection, which reconnects by itself."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Final

from ..const import LOGGER
from .client import CANNOT_CONNECT, AddonClient, AddonConnection, AddonError
from .messages import Configure, Message, Ping, Pong, Welcome

PING_SECONDS: Final = 10
MISSED_PINGS: Final = 3
FIRST_RETRY_SECONDS: Final = 0.5
LONGEST_RETRY_SECONDS: Final = 10
ACKNOWLEDGEMENT_SECONDS: Final = 3


class AddonLink:
    """Keeps the add-on told of the rooms, and passes on what it pushes."""

    def __init__(
        self, client: AddonClient, on_status: Callable[[], None], on_push: Callable[[Message], None]
    ) -> None:
        self.client = client
        self.connected = False
        self.error: AddonError | None = None
        self.welcome: Welcome | None = None
        self.own_host: str | None = None
        self._on_status = on_status
        self._on_push = on_push
        self._configuration = Configure(rooms=[])
        self._revision = 0
        self._changed = asyncio.Event()
        self._acknowledged = asyncio.Event()
        self._unanswered_pings = 0

    def configure(self, configuration: Configure) -> None:
        """Send the rooms if they have changed, now or on connecting."""
        if configuration != self._configuration:
            self._configuration = configuration
            self._revision += 1
            self._acknowledged.clear()
            self._changed.set()

    @property
    def is_acknowledged(self) -> bool:
        """Return whether the add-on has applied and stored the latest rooms."""
        return self._acknowledged.is_set()

    async def wait_for_acknowledgement(self) -> None:
        """Give an add-on that is connected a moment to acknowledge the latest rooms."""
        if self.connected:
            with suppress(TimeoutError):
                async with asyncio.timeout(ACKNOWLEDGEMENT_SECONDS):
                    await self._acknowledged.wait()

    async def run(self) -> None:
        """Stay connected until cancelled."""
        retry_seconds: float = FIRST_RETRY_SECONDS
        while True:
            try:
                async with self.client.connect() as connection, asyncio.TaskGroup() as tasks:
                    self._unanswered_pings = 0
                    self.own_host = connection.own_host
                    self._on_status()
                    self._changed.set()
                    tasks.create_task(self._send_configurations(connection))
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

    async def _send_configurations(self, connection: AddonConnection) -> None:
        while True:
            await self._changed.wait()
            self._changed.clear()
            # The add-on answers in order, so the pong says that it has dealt with the rooms.
            for message in (self._configuration, Ping(text=str(self._revision))):
                await connection.send(message)

    async def _ping(self, connection: AddonConnection) -> None:
        while True:
            await asyncio.sleep(PING_SECONDS)
            await connection.send(Ping())

    async def _watch_pings(self) -> None:
        # Apart from _ping, which blocks when the add-on stops reading.
        while self._unanswered_pings <= MISSED_PINGS:
            await asyncio.sleep(PING_SECONDS)
            self._unanswered_pings += 1
        raise AddonError(CANNOT_CONNECT, "The add-on stopped answering")

    async def _receive(self, connection: AddonConnection) -> None:
        while True:
            message = await connection.receive()
            self._unanswered_pings = 0
            if message == Pong(text=str(self._revision)):
                self._acknowledged.set()
            if isinstance(message, Pong) and not self.connected:
                # By now the add-on has taken the rooms, and has told of its members and sources.
                self._came_up(connection)
            if message is None:
                continue
            try:
                self._on_push(message)
            except Exception:
                LOGGER.exception("Could not handle the add-on's %r message", message.TYPE)

    def _came_up(self, connection: AddonConnection) -> None:
        if self.error:
            LOGGER.info("The add-on at %s is back", self.client)
        self.connected, self.error, self.welcome = True, None, connection.welcome
        self._on_status()

    def _went_down(self, error: AddonError) -> None:
        self._acknowledged.clear()
        if self.error and self.error.code == error.code:
            return
        LOGGER.warning("The add-on at %s is unavailable: %s", self.client, error)
        self.connected, self.error = False, error
        self._on_status()
