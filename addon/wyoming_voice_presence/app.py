"""Wires the add-on's parts together, and starts and stops them."""

import asyncio
import logging
import signal
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path

from . import __version__
from .classify.decision import Caution
from .classify.engines import DEFAULT_ENGINE, Engine, load_engine
from .classify.speaker_model import SpeakerModelError
from .hearing.arbiter import Arbiter
from .hearing.parts import Hearing
from .hearing.recent import Recent
from .hearing.reporter import Reporter
from .hearing.rooms import Rooms
from .hearing.scheduler import Scheduler
from .hearing.source_list import SourceList
from .hearing.spans import SoundSpans
from .hearing.subscribers import Subscribers
from .hearing.voice_watch import VoiceWatch
from .household.household import Household
from .protocol import limits
from .protocol.addresses import host_and_port
from .protocol.messages import SpeakerModelStatus
from .server.enrolment import RoomRecorder
from .server.household_watch import HouseholdWatch
from .server.listener import listen
from .server.services import Services
from .server.tokens import Tokens
from .sources.pulling import Puller
from .voices.conversation import Conversation

_LOGGER = logging.getLogger(__name__)

UPKEEP_SECONDS = 2.0

OnReady = Callable[[Tokens, int], Awaitable[None]]
"""Given the tokens and the Wyoming port, once both ports listen."""


@dataclass(frozen=True)
class Settings:
    """How to serve. Without `token`, the one in the data folder is used, or made."""

    uri: str
    data_dir: Path
    token: str | None = field(default=None, repr=False)
    engine: str = DEFAULT_ENGINE
    caution: Caution = Caution.NORMAL
    weights: Path | None = None
    speaker_model: Path | None = None
    learning: bool = True
    web_port: int | None = None
    ingress_address: str | None = None


def make_services(
    engine: Engine,
    data_dir: Path,
    token: str | None,
    *,
    learning: bool = True,
    model_error: str | None = None,
) -> Services:
    """Make every part from what the data folder holds. This blocks."""
    tokens = Tokens.load(data_dir, token)
    rooms, recent, subscribers = Rooms(data_dir), Recent(), Subscribers()
    household, media = Household(data_dir, engine), SoundSpans()
    voices = VoiceWatch(household, subscribers, learning=learning)
    hearing = Hearing(
        rooms=rooms,
        arbiter=Arbiter(),
        replies=SoundSpans(longest_seconds=limits.REPLY_SECONDS),
        media=media,
        scheduler=Scheduler(engine),
        household=household,
        conversation=Conversation(),
        voices=voices,
        reporter=Reporter(recent, subscribers, voices, media),
    )
    sources = SourceList(rooms, subscribers, data_dir)
    return Services(
        tokens=tokens,
        engine=engine,
        speaker_model=SpeakerModelStatus(
            state="failed" if model_error else "on" if engine.speaker_model else "off",
            error=model_error,
        ),
        hearing=hearing,
        sources=sources,
        recent=recent,
        subscribers=subscribers,
        watch=HouseholdWatch(hearing, subscribers, recent),
        recorder=RoomRecorder(hearing, sources),
    )


@asynccontextmanager
async def running(services: Services, host: str, port: int) -> AsyncIterator[int]:
    """Serve clients and pull sources, and give the port that was bound."""
    puller = Puller(services.hearing, services.sources, services.subscribers)
    voices = services.hearing.voices
    try:
        async with listen(services, host, port) as bound, asyncio.TaskGroup() as tasks:
            work = (
                _keep_up(services),
                services.watch.run(),
                puller.run(),
                voices.keep_pushing(),
                voices.keep_learning(),
            )
            chores = [tasks.create_task(each) for each in work]
            yield bound
            for chore in chores:
                chore.cancel()
    except ExceptionGroup as group:
        raise group.exceptions[0] from None
    finally:
        services.hearing.scheduler.close()
        await services.hearing.rooms.save()


async def _keep_up(services: Services) -> None:
    """Forget old audio, notice silent senders, and store what the disk refused, for ever."""
    while True:
        await asyncio.sleep(UPKEEP_SECONDS)
        services.recent.expire()
        services.hearing.arbiter.expire(now=time.monotonic())
        services.hearing.voices.discovery.book.expire(now=time.monotonic())
        await services.sources.keep_up()
        await services.hearing.rooms.save()


def _load(settings: Settings) -> Services:
    """Load the engine. A speaker model that fails its check is reported, and left out."""
    engine = load_engine(settings.engine, caution=settings.caution, weights=settings.weights)
    model_error = None
    try:
        engine = engine.with_speaker_model(settings.speaker_model)
    except SpeakerModelError as error:
        _LOGGER.error("Going on without the speaker model: %s", error)
        model_error = str(error)
    return make_services(
        engine,
        settings.data_dir,
        settings.token,
        learning=settings.learning,
        model_error=model_error,
    )


async def serve(settings: Settings, *, on_ready: OnReady | None = None) -> None:
    """Run until cancelled or signalled."""
    host, port = host_and_port(settings.uri)
    services = _load(settings)
    stop = asyncio.Event()
    loop = asyncio.get_running_loop()
    async with AsyncExitStack() as stack:
        for number in (signal.SIGTERM, signal.SIGINT):
            loop.add_signal_handler(number, stop.set)
            stack.callback(loop.remove_signal_handler, number)
        port = await stack.enter_async_context(running(services, host, port))
        if settings.web_port is not None:
            from .web import serve_page  # aiohttp is slow to import.

            page = serve_page(
                services,
                host=host,
                port=settings.web_port,
                wyoming_port=port,
                ingress_address=settings.ingress_address,
            )
            web_port = await stack.enter_async_context(page)
            _LOGGER.info("The page is at http://%s:%d/", host, web_port)
        if settings.token is None:
            _LOGGER.info("The token is in %s", settings.data_dir / "token")
        _LOGGER.info(
            "Ready on tcp://%s:%d: version %s, engine %s, speaker model %s",
            *(host, port, __version__, services.engine.name, services.speaker_model.state),
        )
        if on_ready:
            await on_ready(services.tokens, port)
        await stop.wait()
    _LOGGER.info("Stopped")
