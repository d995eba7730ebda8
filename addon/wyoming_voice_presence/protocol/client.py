"""The client of the add-on's port."""

import asyncio
from collections.abc import AsyncIterable, AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress

from wyoming.audio import AudioChunk, AudioStop
from wyoming.event import Event
from wyoming.ping import Ping

from ..errors import VoicePresenceError
from . import limits
from .addresses import host_and_port
from .errors import Refused, reason
from .framing import Link
from .messages import PROTOCOL, Configure, Done, Hello, StartAudio, Welcome
from .records import Message
from .requests import File, Result

_PING_SECONDS = 5.0
_PATIENCE_SECONDS = 300.0


class ConnectionLostError(VoicePresenceError):
    """The add-on cannot be reached, or has stopped answering."""


class Client:
    """One connection. An `error` from the add-on is raised as `Refused`."""

    welcome: Welcome

    def __init__(self, link: Link, uri: str, patience_seconds: float) -> None:
        self.link = link
        self._uri = uri
        self._patience_seconds = patience_seconds

    @classmethod
    @asynccontextmanager
    async def connect(
        cls, uri: str, token: str, *, patience_seconds: float = _PATIENCE_SECONDS
    ) -> AsyncIterator["Client"]:
        """Greet the add-on. `patience_seconds` is how long it may then be silent."""
        try:
            link = await Link.connect(*host_and_port(uri))
        except OSError as error:
            raise ConnectionLostError(f"Cannot reach {uri}: {reason(error)}") from error
        try:
            client = cls(link, uri, patience_seconds)
            link.push(Hello(token=token, protocol=PROTOCOL).event())
            answer = await client.receive(limits.HELLO_SECONDS)
            if answer.type != Welcome.TYPE:
                raise VoicePresenceError(f"{uri} is not a Voice Presence add-on")
            client.welcome = Welcome.from_event(answer)
            yield client
        finally:
            link.abort()

    async def receive(self, seconds: float | None = None) -> Event:
        """Return the next event."""
        try:
            event = await self.link.read(seconds or self._patience_seconds)
        except (OSError, Refused) as error:
            why = reason(error) if isinstance(error, OSError) else error
            raise ConnectionLostError(f"Lost {self._uri}: {why}") from error
        if event is None:
            raise ConnectionLostError(f"{self._uri} closed the connection")
        if event.type == "error":
            raise Refused.from_event(event)
        return event

    async def expect(self, event_type: str) -> Event:
        """Return the next event of a type, passing over the others."""
        while (event := await self.receive()).type != event_type:
            pass
        return event

    async def configure(self, configuration: Configure) -> None:
        """Return once the add-on has taken the rooms. From then on it pushes to this client."""
        self.link.push(configuration.event())
        self.link.push(Ping().event())
        await self.expect("pong")

    async def request(self, request: Message, files: Iterable[tuple[str, bytes]] = ()) -> Result:
        """Make a request, with the names and contents of its files."""
        with suppress(ConnectionError):  # The answer says why.
            for name, content in files:
                await self.link.send(File(name=name).event(content))
        self.link.push(request.event())
        return Result.from_event(await self.expect(Result.TYPE))

    async def stream(self, start: StartAudio, chunks: AsyncIterable[bytes]) -> AsyncIterator[Event]:
        """Send raw audio, and yield what comes back until the last verdict."""
        self.link.push(start.event())
        sending = asyncio.create_task(self._send_audio(start, chunks))
        pinging = asyncio.create_task(self._ping())
        try:
            while (event := await self.receive()).type != Done.TYPE:
                yield event
        except ConnectionLostError:
            if sending.done():
                sending.result()  # Audio that could not be read is the real cause.
            raise
        finally:
            sending.cancel()
            pinging.cancel()
            await asyncio.gather(sending, pinging, return_exceptions=True)

    async def _send_audio(self, start: StartAudio, chunks: AsyncIterable[bytes]) -> None:
        try:
            async for pcm in chunks:
                chunk = AudioChunk(start.rate, start.width, start.channels, pcm)
                await self.link.send(chunk.event())
            await self.link.send(AudioStop().event())
        except ConnectionError:
            pass  # The receiver finds out why.
        except Exception:
            self.link.abort()
            raise

    async def _ping(self) -> None:
        while True:
            await asyncio.sleep(_PING_SECONDS)
            self.link.push(Ping().event())
