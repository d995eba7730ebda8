"""Wyoming frames over a socket, with the bounds that the library's reader lacks."""

import asyncio
import io
import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any, cast

from wyoming.event import Event, write_event

from . import limits
from .errors import Refused

_READ_BYTES = 64 * limits.KIB
_FRAMES_PER_TURN = 32
_LINGER_SECONDS = 2.0


class FrameParser:
    """Cuts bytes into events, refusing an oversized frame as soon as its header shows it."""

    def __init__(self, max_bytes: int) -> None:
        self.max_bytes = max_bytes
        self.max_file_bytes = 0
        self._buffer = bytearray()
        self._header: tuple[Event, int, int] | None = None

    @property
    def mid_frame(self) -> bool:
        """Return whether part of a frame is waiting for the rest."""
        return bool(self._buffer or self._header)

    def feed(self, data: bytes) -> None:
        """Take more bytes."""
        self._buffer += data

    def next_event(self) -> Event | None:
        """Return the next event, or None until all of it has arrived."""
        self._header = self._header or self._next_header()
        if self._header is None:
            return None
        event, data_bytes, payload_bytes = self._header
        if len(self._buffer) < data_bytes + payload_bytes:
            return None
        self._header = None
        if data_bytes:
            event.data.update(_json_object(self._take(data_bytes)))
        if payload_bytes:
            event.payload = self._take(payload_bytes)
        return event

    def _next_header(self) -> tuple[Event, int, int] | None:
        end = self._buffer.find(b"\n", 0, limits.HEADER_BYTES)
        if end < 0:
            if len(self._buffer) >= limits.HEADER_BYTES:
                raise Refused("too_large", f"A header is over {limits.HEADER_BYTES} bytes")
            return None
        header = _json_object(self._take(end + 1))
        event_type, data = header.get("type"), header.get("data") or {}
        if not isinstance(event_type, str) or not isinstance(data, dict):
            raise Refused("bad_request", "A frame needs a type, and its data must be an object")
        data_bytes = _length(header, "data_length", self.max_bytes)
        most = max(self.max_bytes, self.max_file_bytes if event_type == "file" else 0)
        return Event(event_type, data), data_bytes, _length(header, "payload_length", most)

    def _take(self, count: int) -> bytes:
        with memoryview(self._buffer) as view:
            taken = bytes(view[:count])
        del self._buffer[:count]
        return taken


def _json_object(raw: bytes) -> dict[str, Any]:
    try:
        value = json.loads(raw.decode())
        if b"\\u" in raw:
            # An escaped lone surrogate parses, but could never be logged or sent on.
            json.dumps(value, ensure_ascii=False).encode()
    except (ValueError, RecursionError):
        raise Refused("bad_request", "A frame is not valid JSON") from None
    if not isinstance(value, dict):
        raise Refused("bad_request", "A frame is not a JSON object")
    return value


def _length(header: dict[str, Any], key: str, most: int) -> int:
    length = header.get(key) or 0
    if type(length) is not int or length < 0:
        raise Refused("bad_request", f"{key} must be a count of bytes")
    if length > most:
        raise Refused("too_large", f"{key} is over the limit of {most} bytes")
    return length


class Link:
    """One end of a Wyoming connection."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.parser = FrameParser(limits.MESSAGE_BYTES)
        self.peer = str((writer.get_extra_info("peername") or ["unknown"])[0])
        self.gather_seconds: Callable[[], float] | None = None
        """How long to leave live audio unread, since waking for each chunk costs more than it."""
        self._reader = reader
        self._caught_up = False
        self._writer = writer
        self._frames = 0
        self._sending = 0
        self._said_last = False

    @classmethod
    async def connect(cls, host: str, port: int) -> "Link":
        """Open a connection to a server."""
        async with asyncio.timeout(limits.STALL_SECONDS):
            return cls(*await asyncio.open_connection(host, port))

    @property
    def has_gathered(self) -> bool:
        """Return whether more of the live audio that was left to gather waits to be parsed."""
        return self.gather_seconds is not None and self.parser.mid_frame

    async def read(self, idle_seconds: float | None) -> Event | None:
        """Return the next event, or None once the peer has hung up."""
        self._frames += 1
        if self._frames % _FRAMES_PER_TURN == 0:
            await asyncio.sleep(0)  # Buffered frames alone would never let others run.
        while (event := self.parser.next_event()) is None:
            mid_frame = self.parser.mid_frame
            if self.gather_seconds and self._caught_up and not mid_frame:
                await self._gather(self.gather_seconds())
            seconds = limits.STALL_SECONDS if mid_frame else idle_seconds
            try:
                async with asyncio.timeout(seconds):
                    data = await self._reader.read(_READ_BYTES)
            except TimeoutError:
                what = "The rest of a frame did not arrive" if mid_frame else "Nothing arrived"
                raise Refused("timeout", f"{what} for {seconds or 0:g} s") from None
            if not data:
                if mid_frame:
                    raise Refused("bad_request", "The connection ended in the middle of a frame")
                return None
            self._caught_up = len(data) < _READ_BYTES
            self.parser.feed(data)
        return event

    async def _gather(self, seconds: float) -> None:
        transport = cast(asyncio.Transport, self._writer.transport)
        if transport.is_reading():  # Otherwise the reader is full, and must stay paused.
            transport.pause_reading()
            await asyncio.sleep(seconds)
            transport.resume_reading()

    def push(self, event: Event) -> None:
        """Send without waiting. A peer that has stopped reading is cut off."""
        if self._writer.transport.get_write_buffer_size() > limits.UNREAD_BYTES + self._sending:
            self.abort()
        elif not (self._said_last or self._writer.is_closing()):
            frame = io.BytesIO()
            write_event(event, frame)
            self._writer.write(frame.getvalue())

    async def send(self, event: Event) -> None:
        """Send, and wait until the peer has taken most of it."""
        self.push(event)
        self._sending = len(event.payload or b"")
        await self._writer.drain()
        self._sending = 0

    async def close_with(self, event: Event) -> None:
        """Send a last event. Closing on unread input would reset the socket and lose it."""
        self.push(event)
        self._said_last = True
        with suppress(OSError):
            self._writer.write_eof()
            async with asyncio.timeout(_LINGER_SECONDS):
                while await self._reader.read(_READ_BYTES):
                    pass

    def abort(self) -> None:
        """Close now."""
        self._writer.transport.abort()
