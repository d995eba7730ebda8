"""Connections to the add-on."""

import asyncio
import socket
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from typing import Any, Final, Self

from homeassistant.const import CONF_HOST, CONF_PORT, CONF_TOKEN
from wyoming.event import async_read_event, async_write_event

from ..const import LOGGER
from .messages import Error, Hello, Message, Welcome, read_message
from .requests import File, Progress, Result

GREETING_SECONDS: Final = 10

CANNOT_CONNECT: Final = "cannot_connect"
INCOMPATIBLE: Final = "incompatible"
UNAUTHORIZED: Final = "unauthorized"

type ProgressListener = Callable[[Progress], None]


class AddonError(Exception):
    """The add-on could not be reached, or refused something."""

    def __init__(self, code: str, text: str, values: Mapping[str, Any] | None = None) -> None:
        super().__init__(text)
        self.code = code
        self.values = values or {}


def _describe(error: Exception) -> str:
    """Say in plain words why no connection came about."""
    match error:
        case socket.gaierror() | UnicodeError():
            return "No machine has this name"
        case TimeoutError():
            return "No answer"
        case OSError():
            return "Nothing answers on this port"
        case _:
            return "This is not the Voice Presence add-on"


class AddonConnection:
    """One connection, on which every failure is an AddonError."""

    welcome: Welcome

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._writer = writer

    @property
    def own_host(self) -> str:
        """Return the address that Home Assistant has on its way to the add-on."""
        return str(self._writer.get_extra_info("sockname")[0])

    async def send(self, message: Message) -> None:
        """Send one message."""
        try:
            await async_write_event(message.event(), self._writer)
        except (OSError, RuntimeError) as error:
            raise AddonError(CANNOT_CONNECT, "The connection was lost") from error

    async def receive(self) -> Message | None:
        """Wait for the next message. None stands for one that this release cannot read."""
        try:
            event = await async_read_event(self._reader)
        except (OSError, EOFError) as error:
            raise AddonError(CANNOT_CONNECT, "The connection was lost") from error
        except (AttributeError, KeyError, TypeError) as error:
            raise AddonError(CANNOT_CONNECT, "The answer is not a Wyoming message") from error
        if event is None:
            raise AddonError(CANNOT_CONNECT, "The connection was closed")
        try:
            message = read_message(event)
        except TypeError as error:
            LOGGER.error("Could not handle the add-on's %r message: %s", event.type, error)
            return None
        if isinstance(message, Error):
            raise AddonError(message.code, message.text, message.values)
        return message

    async def greet(self, token: str) -> None:
        """Present the token, and check that the add-on fits this integration."""
        await self.send(Hello(token=token))
        welcome = await self.receive()
        if not isinstance(welcome, Welcome):
            raise AddonError(CANNOT_CONNECT, "This is not the Voice Presence add-on")
        if welcome.role != "main":
            raise AddonError(UNAUTHORIZED, "This token can only send audio")
        self.welcome = welcome

    async def hang_up_on(self, event: asyncio.Event) -> None:
        """Once the event is set, send nothing more, but stay able to receive."""
        await event.wait()
        with suppress(OSError):
            self._writer.write_eof()

    def close(self) -> None:
        """Close at once, even if the add-on has stopped reading."""
        self._writer.transport.abort()


@dataclass(frozen=True)
class AddonClient:
    """The add-on at one address."""

    host: str
    port: int
    token: str = field(repr=False)

    @classmethod
    def from_config(cls, config: Mapping[str, Any]) -> Self:
        """Read a config entry's data."""
        return cls(config[CONF_HOST], config[CONF_PORT], config[CONF_TOKEN])

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"

    @asynccontextmanager
    async def connect(self) -> AsyncIterator[AddonConnection]:
        """Open a connection and greet the add-on."""
        connection = None
        try:
            try:
                async with asyncio.timeout(GREETING_SECONDS):
                    streams = await asyncio.open_connection(self.host, self.port)
                    connection = AddonConnection(*streams)
                    await connection.greet(self.token)
            except (OSError, ValueError) as error:
                raise AddonError(CANNOT_CONNECT, _describe(error)) from error
            yield connection
        finally:
            if connection:
                connection.close()

    async def request(
        self,
        request: Message,
        files: Sequence[File] = (),
        on_progress: ProgressListener | None = None,
        hang_up: asyncio.Event | None = None,
    ) -> Result:
        """Make one request on a connection of its own.

        Setting `hang_up` asks the add-on to drop the request. If that comes too late, the result
        is still returned.
        """
        hang_up = hang_up or asyncio.Event()
        async with self.connect() as connection:
            hanging_up = asyncio.create_task(connection.hang_up_on(hang_up))
            try:
                for message in (*files, request):
                    await connection.send(message)
                while not isinstance(answer := await connection.receive(), Result):
                    if isinstance(answer, Progress) and on_progress and not hang_up.is_set():
                        on_progress(answer)
            finally:
                hanging_up.cancel()
            return answer
