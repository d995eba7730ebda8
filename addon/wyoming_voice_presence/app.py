"""Starts and stops the whole add-on."""

import asyncio
import logging
import signal
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path

import numpy.ma  # noqa: F401  (or the first median imports it, and holds up the first verdict)

from . import __version__
from .classify.decision import Caution
from .classify.engines import DEFAULT_ENGINE, load_engine
from .protocol.messages import host_and_port
from .server.hub import Hub
from .server.listener import listen
from .sources.pulling import pull_sources

_LOGGER = logging.getLogger(__name__)


@dataclass(frozen=True)
class Settings:
    """How to serve. Without `token`, the one in the data folder is used, or made."""

    uri: str
    data_dir: Path
    token: str | None = field(default=None, repr=False)
    engine: str = DEFAULT_ENGINE
    caution: Caution = Caution.NORMAL
    weights: Path | None = None
    web_port: int | None = None
    web_host: str | None = None
    ingress_address: str | None = None


@asynccontextmanager
async def running(hub: Hub, host: str, port: int) -> AsyncIterator[None]:
    """Serve clients and pull sources for a hub."""
    try:
        async with listen(hub, host, port) as hub.port, asyncio.TaskGroup() as tasks:
            chores = [tasks.create_task(hub.keep_up()), tasks.create_task(pull_sources(hub))]
            yield
            for chore in chores:
                chore.cancel()
    except ExceptionGroup as group:
        raise group.exceptions[0] from None
    finally:
        hub.analyser.close()
        hub.rooms.save()


async def serve(
    settings: Settings, *, on_ready: Callable[[Hub], Awaitable[None]] | None = None
) -> None:
    """Run until cancelled or signalled. `on_ready` is awaited once both ports listen."""
    host, port = host_and_port(settings.uri)
    engine = load_engine(settings.engine, caution=settings.caution, weights=settings.weights)
    hub = Hub(engine, settings.data_dir, settings.token)
    stop = asyncio.Event()
    loop = asyncio.get_running_loop()
    async with AsyncExitStack() as stack:
        for number in (signal.SIGTERM, signal.SIGINT):
            loop.add_signal_handler(number, stop.set)
            stack.callback(loop.remove_signal_handler, number)
        await stack.enter_async_context(running(hub, host, port))
        if settings.web_port is not None:
            from .web import serve_page  # aiohttp is slow to import.

            web_host = settings.web_host or host
            page = serve_page(
                hub, host=web_host, port=settings.web_port, ingress_address=settings.ingress_address
            )
            web_port = await stack.enter_async_context(page)
            _LOGGER.info("The page is at http://%s:%d/", web_host, web_port)
        if settings.token is None:
            _LOGGER.info("The token is in %s", settings.data_dir / "token")
        _LOGGER.info(
            "Ready on tcp://%s:%d: version %s, engine %s",
            *(host, hub.port, __version__, hub.engine.name),
        )
        if on_ready:
            await on_ready(hub)
        await stop.wait()
    _LOGGER.info("Stopped")
