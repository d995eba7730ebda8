"""Accepts connections, so that no crowd of them can lock out a client with the token."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from ..errors import VoicePresenceError
from ..protocol import limits
from ..protocol.errors import Refused, reason
from ..protocol.framing import Link
from ..protocol.messages import Role
from .connection import Connection
from .services import Services


class _Clients:
    """Counts connections by token. A new stranger displaces the one that has waited longest."""

    def __init__(self, services: Services) -> None:
        self.tasks: set[asyncio.Task[None]] = set()
        self._services = services
        self._strangers: dict[Link, None] = {}
        self._roles: dict[Link, Role] = {}

    def accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        if len(self._strangers) >= limits.STRANGERS:
            oldest = next(iter(self._strangers))
            oldest.push(Refused("busy", "Too many connections have not sent hello").event())
            self._drop(oldest)
        link = Link(reader, writer)
        self._strangers[link] = None
        connection = Connection(self._services, link, lambda role: self._admit(link, role))
        task = asyncio.create_task(connection.run())
        self.tasks.add(task)
        task.add_done_callback(self.tasks.discard)
        task.add_done_callback(lambda _: self._drop(link))

    def _admit(self, link: Link, role: Role) -> None:
        if list(self._roles.values()).count(role) >= limits.CONNECTIONS_PER_TOKEN:
            most = limits.CONNECTIONS_PER_TOKEN
            raise Refused("busy", f"This token already has {most} connections")
        self._strangers.pop(link, None)
        self._roles[link] = role

    def _drop(self, link: Link) -> None:
        self._strangers.pop(link, None)
        self._roles.pop(link, None)
        link.abort()


@asynccontextmanager
async def listen(services: Services, host: str, port: int) -> AsyncIterator[int]:
    """Serve Wyoming clients, and give the port that was bound."""
    clients = _Clients(services)
    try:
        server = await asyncio.start_server(clients.accept, host, port)
    except OSError as error:
        raise VoicePresenceError(f"Cannot listen on {host}:{port}: {reason(error)}") from error
    try:
        yield server.sockets[0].getsockname()[1]
    finally:
        server.close()
        for task in clients.tasks:
            task.cancel()
        await asyncio.gather(*clients.tasks, return_exceptions=True)
