"""One client's conversation with the add-on."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable

from wyoming.event import Event
from wyoming.info import Info
from wyoming.ping import Pong

from .. import __version__
from ..protocol import limits
from ..protocol.errors import Refused, as_refusal
from ..protocol.framing import Link
from ..protocol.messages import PROTOCOL, Configure, Done, Hello, Kind, Role, StartAudio, Welcome
from ..protocol.requests import File
from .audio_input import AudioInput
from .request import Request
from .requests import HANDLERS
from .services import Services

_LOGGER = logging.getLogger(__name__)


class Connection:
    """Greets a client, then handles its messages until it hangs up or is refused."""

    def __init__(self, services: Services, link: Link, admit: Callable[[Role], None]) -> None:
        self._services = services
        self._link = link
        self._admit = admit
        self._role: Role | None = None
        self._audio: AudioInput | None = None
        self._files: list[tuple[str, bytes]] = []
        link.parser.max_bytes = limits.STRANGER_BYTES

    async def run(self) -> None:
        """Hold the whole conversation. A failure ends this connection and nothing else."""
        try:
            try:
                if await self._greet():
                    await self._converse()
            finally:
                self._unsubscribe()
                self._end_audio()
        except ConnectionError:
            pass
        except Exception as error:
            refusal = as_refusal(error)
            quiet = self._role is None and refusal.code == "timeout"
            level = logging.DEBUG if quiet or refusal.code == "not_listening" else logging.WARNING
            _LOGGER.log(level, "Refused %s: %s", self._link.peer, refusal)
            await self._link.close_with(refusal.event())

    async def _next(self, idle_seconds: float | None) -> Event | None:
        """Return the next message, having answered those that anybody may send."""
        while event := await self._link.read(idle_seconds):
            if event.type == "ping":
                if self._audio:  # The last chunk may have waited for what was behind it.
                    await self._audio.feed.feed({}, None)
                text = event.data.get("text")
                self._link.push(Pong(text if isinstance(text, str) else None).event())
            elif event.type == "describe":
                self._link.push(Info().event())
            else:
                break
        return event

    async def _greet(self) -> bool:
        try:
            async with asyncio.timeout(limits.HELLO_SECONDS):
                event = await self._next(None)
        except TimeoutError:
            raise Refused("timeout", f"No hello within {limits.HELLO_SECONDS:g} s") from None
        if event is None:
            return False
        if event.type != Hello.TYPE:
            raise Refused("unauthorized", "Send hello with the token first")
        hello = Hello.from_event(event)
        role = self._services.tokens.role(hello.token)
        if role is None:
            raise Refused("unauthorized", "The token is wrong")
        if hello.protocol != PROTOCOL:
            text = f"The add-on is version {__version__} and speaks only protocol {PROTOCOL}"
            raise Refused("incompatible", text, protocol=PROTOCOL, version=__version__)
        self._admit(role)
        self._role = role
        self._link.parser.max_bytes = limits.MESSAGE_BYTES
        self._keep_files([])
        welcome = Welcome(
            protocol=PROTOCOL,
            version=__version__,
            engine=self._services.engine.name,
            role=role,
            speaker_model=self._services.speaker_model,
        )
        self._link.push(welcome.event())
        return True

    async def _converse(self) -> None:
        event = await self._next(limits.IDLE_SECONDS)
        while event:
            if event.type in HANDLERS and self._audio is None:
                event = await self._serve_request(event)
            else:
                await self._handle(event)
                event = await self._next(limits.IDLE_SECONDS)

    async def _handle(self, event: Event) -> None:
        match event.type, self._audio:
            case "audio-chunk", AudioInput() as audio:
                await audio.feed.feed(event.data, event.payload, more=self._link.has_gathered)
            case "audio-stop", AudioInput() as audio:
                await audio.feed.finish()
                self._end_audio()
                self._link.push(Done().event())
            case StartAudio.TYPE, None:
                await self._start_audio(StartAudio.from_event(event))
            case Configure.TYPE, _:
                self._require_main("Configuring rooms")
                await self._configure(Configure.from_event(event))
            case File.TYPE, None:
                self._require_main("Uploading a file")
                name = File.from_event(event).name
                self._keep_files([*self._files, (name, event.payload or b"")])
            case _:
                raise Refused("bad_request", f"Did not expect the message {event.type[:40]!r}")

    def _require_main(self, action: str) -> None:
        if self._role != "main":
            raise Refused("forbidden", f"{action} needs the main token, not the send-only one")

    def _keep_files(self, files: list[tuple[str, bytes]]) -> None:
        space = limits.UPLOAD_BYTES - sum(len(content) for _, content in files)
        if space < 0 or len(files) > limits.UPLOAD_FILES:
            most = f"{limits.UPLOAD_FILES} files and {limits.UPLOAD_BYTES // limits.MIB} MiB"
            raise Refused("too_large", f"A request may carry {most}")
        self._files = files
        self._link.parser.max_file_bytes = space if self._role == "main" else 0

    async def _configure(self, configuration: Configure) -> None:
        """Take the rooms, and from now on push to this client. A later `pong` means stored."""
        services, rooms = self._services, self._services.hearing.rooms
        rooms.configure(configuration)
        hearing, now = services.hearing, time.monotonic()
        hearing.replies.update({room.id: room.satellite_speaking for room in rooms}, now=now)
        hearing.media.update({room.id: room.media_playing for room in rooms}, now=now)
        hearing.voices.household_known = configuration.household_known
        if self._link not in services.subscribers:
            services.sources.push()
            services.watch.push()
            services.subscribers.add(self._link)
        await rooms.save()

    def _unsubscribe(self) -> None:
        hearing, subscribers = self._services.hearing, self._services.subscribers
        if self._link in subscribers:
            subscribers.remove(self._link)
            if not subscribers:
                hearing.replies.end_all(now=time.monotonic())
            hearing.rooms.gates_changed.set()

    async def _start_audio(self, start: StartAudio) -> None:
        # Both pick up a member whom another process has just enrolled. A command cannot wait.
        if start.kind is Kind.COMMAND:
            self._require_main("A command")
            self._services.watch.refresh_due.set()
        elif start.kind is Kind.RECORDING:
            await self._services.watch.refresh()
        self._audio = AudioInput(self._services, self._link, start, send_only=self._role != "main")

    def _end_audio(self) -> None:
        if self._audio:
            self._audio.close()
        self._audio = None

    async def _serve_request(self, event: Event) -> Event | None:
        """Answer a request while watching for a hang-up, and return the message after it."""
        self._require_main("The household")
        request = Request(
            self._services, event.data, self._files, lambda step: self._link.push(step.event())
        )
        self._keep_files([])
        work = asyncio.ensure_future(HANDLERS[event.type](request))
        following = asyncio.create_task(self._next(None))
        try:
            await asyncio.wait((work, following), return_when=asyncio.FIRST_COMPLETED)
            if not work.done() and following.result() is None:
                return None
            result = (await work).event()
            await _in_time(self._link.send(result), "The result was not read")
            return await _in_time(following, "Nothing arrived")
        finally:
            work.cancel()
            following.cancel()
            await asyncio.gather(work, following, return_exceptions=True)


async def _in_time(awaitable: Awaitable[Event | None], failure: str) -> Event | None:
    try:
        return await asyncio.wait_for(awaitable, limits.IDLE_SECONDS)
    except TimeoutError:
        raise Refused("timeout", f"{failure} for {limits.IDLE_SECONDS:g} s") from None
