"""Connections to the add-on. The messages are described in docs/reference/protocol.md."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any, Final, Self

from homeassistant.const import CONF_HOST, CONF_PORT, CONF_TOKEN
from wyoming.event import Event, async_read_event, async_write_event

PROTOCOL: Final = 1
GREETING_SECONDS: Final = 10

CANNOT_CONNECT: Final = "cannot_connect"
INCOMPATIBLE: Final = "incompatible"
UNAUTHORIZED: Final = "unauthorized"


class AddonError(Exception):
    """The add-on could not be reached, or refused something."""

    def __init__(self, code: str, text: str) -> None:
        super().__init__(text)
        self.code = code


class Connection:
    """One connection, on which every failure is an AddonError."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._writer = writer
        self.welcome: Mapping[str, Any] = {}

    async def send(
        self, kind: str, data: Mapping[str, Any] | None = None, payload: bytes | None = None
    ) -> None:
        """Send one message."""
        try:
            await async_write_event(Event(kind, dict(data or {}), payload), self._writer)
        except (OSError, RuntimeError) as error:
            raise AddonError(CANNOT_CONNECT, "The connection was lost") from error

    async def receive(self) -> Event:
        """Wait for the next message."""
        try:
            event = await async_read_event(self._reader)
        except (OSError, EOFError) as error:
            raise AddonError(CANNOT_CONNECT, "The connection was lost") from error
        except (AttributeError, KeyError, TypeError) as error:
            raise AddonError(CANNOT_CONNECT, "The answer is not a Wyoming message") from error
        if event is None:
            raise AddonError(CANNOT_CONNECT, "The connection was closed")
        if event.type == "error":
            raise AddonError(event.data.get("code", "failed"), event.data.get("text", ""))
        return event

    async def greet(self, token: str) -> None:
        """Present the token, and check that the add-on fits this integration."""
        await self.send("hello", {"token": token, "protocol": PROTOCOL})
        event = await self.receive()
        if event.type != "welcome":
            raise AddonError(CANNOT_CONNECT, "This is not the Voice Presence add-on")
        if event.data.get("role") != "main":
            raise AddonError(UNAUTHORIZED, "This token can only send audio")
        self.welcome = event.data

    def close(self) -> None:
        """Close at once, even if the add-on has stopped reading."""
        self._writer.transport.abort()


@dataclass(frozen=True)
class Addon:
    """Where the add-on is."""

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
    async def connect(self) -> AsyncIterator[Connection]:
        """Open a connection and greet the add-on."""
        connection = None
        try:
            try:
                async with asyncio.timeout(GREETING_SECONDS):
                    connection = Connection(*await asyncio.open_connection(self.host, self.port))
                    await connection.greet(self.token)
            except (OSError, ValueError) as error:
                raise AddonError(CANNOT_CONNECT, str(error) or "No answer") from error
            yield connection
        finally:
            if connection:
                connection.close()
