"""One client's conversation with the add-on."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import Any

from wyoming.event import Event
from wyoming.info import Info
from wyoming.ping import Pong

from .. import __version__
from ..hearing.overheard import OverheardStream
from ..hearing.source import Source
from ..hearing.streams import CommandStream, PcmFeed, RecordingStream, Stream
from ..protocol import limits
from ..protocol.framing import Link
from ..protocol.messages import (
    AUDIO_START,
    CONFIGURE,
    FILE,
    PROTOCOL,
    Kind,
    Refused,
    Request,
    as_refusal,
)
from .hub import Hub
from .requests import HANDLERS
from .tokens import Role

_LOGGER = logging.getLogger(__name__)


class Connection:
    """Greets a client, then handles its messages until it hangs up or is refused."""

    def __init__(self, hub: Hub, link: Link, admit: Callable[[Role], None]) -> None:
        self._hub = hub
        self._link = link
        self._admit = admit
        self._role: Role | None = None
        self._feed: PcmFeed | None = None
        self._stream: Stream | None = None
        self._source: Source | None = None
        self._files: list[tuple[str, bytes]] = []
        link.parser.max_bytes = limits.STRANGER_BYTES

    async def run(self) -> None:
        """Hold the whole conversation. A failure ends this connection and nothing else."""
        try:
            try:
                if await self._greet():
                    await self._converse()
            finally:
                self._hub.unsubscribe(self._link)
                self._end_stream()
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
                hello = await self._next(None)
        except TimeoutError:
            raise Refused("timeout", f"No hello within {limits.HELLO_SECONDS:g} s") from None
        if hello is None:
            return False
        if hello.type != "hello":
            raise Refused("unauthorized", "Send hello with the token first")
        role = self._hub.tokens.role(hello.data.get("token"))
        if role is None:
            raise Refused("unauthorized", "The token is wrong")
        about: dict[str, Any] = {"protocol": PROTOCOL, "version": __version__}
        if hello.data.get("protocol") != PROTOCOL:
            text = f"The add-on is version {__version__} and speaks only protocol {PROTOCOL}"
            raise Refused("incompatible", text, **about)
        self._admit(role)
        self._role = role
        self._link.parser.max_bytes = limits.MESSAGE_BYTES
        self._keep_files([])
        self._link.push(Event("welcome", {**about, "engine": self._hub.engine.name, "role": role}))
        return True

    async def _converse(self) -> None:
        event = await self._next(limits.IDLE_SECONDS)
        while event:
            if event.type in HANDLERS and self._feed is None:
                event = await self._serve_request(event)
            else:
                await self._handle(event)
                event = await self._next(limits.IDLE_SECONDS)

    async def _handle(self, event: Event) -> None:
        match event.type, self._feed:
            case "audio-chunk", PcmFeed() as feed:
                await feed.feed(event.data, event.payload)
            case "audio-stop", PcmFeed() as feed:
                await feed.finish()
                self._end_stream()
                self._link.push(Event("done"))
            case "audio-start", None:
                await self._start_stream(AUDIO_START(event.data))
            case "configure", _:
                self._require_main("Configuring rooms")
                self._hub.configure(self._link, CONFIGURE(event.data)["rooms"])
            case "file", None:
                self._require_main("Uploading a file")
                self._keep_files([*self._files, (FILE(event.data)["name"], event.payload or b"")])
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

    async def _start_stream(self, fields: dict[str, Any]) -> None:
        hub, kind, room = self._hub, fields["kind"], fields["room"]
        name = fields["source"] or self._link.peer
        block_seconds = limits.BLOCK_SECONDS
        if kind is Kind.COMMAND:
            self._require_main("A command")
            self._stream = CommandStream(hub, room, name, self._send_verdict)
            block_seconds = limits.COMMAND_BLOCK_SECONDS
        elif room is None:
            raise Refused("bad_request", "Only a command may come without a room")
        elif kind is Kind.RECORDING:
            await hub.members_changed()
            self._stream = RecordingStream(hub, room, name, self._send_verdict)
        else:
            self._source = Source(
                room=room, id=name, name=name, kind="pushed", on_change=hub.sources_changed
            )
            hub.sources.append(self._source)
            self._source.set_state("connecting")
            self._link.doze_seconds = self._source.doze_seconds
            self._stream = OverheardStream(hub, self._source, self._send_verdict)
        self._feed = PcmFeed(self._stream, fields, block_seconds=block_seconds)

    def _send_verdict(self, verdict: dict[str, Any]) -> None:
        hidden = {} if self._role == "main" else {"member": None}
        self._link.push(Event("verdict", verdict | hidden))

    def _end_stream(self) -> None:
        if self._stream:
            self._stream.close()
        if self._source:
            self._hub.sources.remove(self._source)
            self._hub.sources_changed()
        self._stream = self._feed = self._source = None
        self._link.doze_seconds = None

    async def _serve_request(self, event: Event) -> Event | None:
        """Answer a request while watching for a hang-up, and return the message after it."""
        self._require_main("The household")
        request = Request(self._hub, event.data, self._files, self._send_progress)
        self._keep_files([])
        work = asyncio.ensure_future(HANDLERS[event.type](request))
        following = asyncio.create_task(self._next(None))
        try:
            await asyncio.wait((work, following), return_when=asyncio.FIRST_COMPLETED)
            if not work.done() and following.result() is None:
                return None
            reply = await work
            result = Event("result", reply.data, reply.payload)
            await _in_time(self._link.send(result), "The result was not read")
            return await _in_time(following, "Nothing arrived")
        finally:
            work.cancel()
            following.cancel()
            await asyncio.gather(work, following, return_exceptions=True)

    async def _send_progress(self, data: dict[str, Any]) -> None:
        self._link.push(Event("progress", data))


async def _in_time(awaitable: Awaitable[Event | None], failure: str) -> Event | None:
    try:
        return await asyncio.wait_for(awaitable, limits.IDLE_SECONDS)
    except TimeoutError:
        raise Refused("timeout", f"{failure} for {limits.IDLE_SECONDS:g} s") from None
