"""A Wyoming microphone and an RTSP camera on loopback, playing a room in real time."""

import asyncio
import base64
import re
import struct
from asyncio import StreamReader, StreamWriter
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Self

import av
import numpy as np
import soxr
from wyoming.audio import AudioChunk
from wyoming.event import async_write_event

from wyoming_voice_presence.audio import SAMPLE_RATE_HZ, Samples
from wyoming_voice_presence.audio.pcm import to_pcm16

from . import HOST
from .processes import free_port

BLOCK_SAMPLES = 1024


class Air:
    """The sound at one spot: a faint hiss, and whatever is said."""

    def __init__(self, hiss: float = 3e-4, seed: int = 0) -> None:
        self._hiss = hiss
        self._rng = np.random.default_rng(seed)
        self._said = np.zeros(0, np.float32)

    def say(self, samples: Samples) -> None:
        """Play samples after whatever is still to be said."""
        self._said = np.concatenate([self._said, samples])

    async def blocks(self) -> AsyncIterator[Samples]:
        """Yield the sound in real time, without end."""
        loop = asyncio.get_running_loop()
        due = loop.time()
        while True:
            due += BLOCK_SAMPLES / SAMPLE_RATE_HZ
            await asyncio.sleep(due - loop.time())
            block = self._rng.normal(0, self._hiss, BLOCK_SAMPLES).astype(np.float32)
            said, self._said = np.split(self._said, [BLOCK_SAMPLES])
            block[: len(said)] += said
            yield block


class StreamingDevice:
    """A server that can be switched off, or lose power and leave its sockets open."""

    def __init__(self, air: Air | None = None) -> None:
        self.air = air or Air()
        self.port = free_port()
        self.connections = 0
        self._streams: dict[asyncio.Task[None], StreamWriter] = {}
        self._abandoned: list[StreamWriter] = []

    @property
    def streaming(self) -> bool:
        """Return whether a client is connected."""
        return bool(self._streams)

    async def __aenter__(self) -> Self:
        await self.start()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.stop()

    async def start(self) -> None:
        """Switch on, always at the same port."""
        self._server = await asyncio.start_server(self._accept, HOST, self.port)

    async def lose_power(self) -> None:
        """Fall silent without closing any connection."""
        self._server.close()
        self._abandoned += self._streams.values()
        tasks = list(self._streams)
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def stop(self) -> None:
        """Switch off, and close every connection."""
        await self.lose_power()
        for writer in self._abandoned:
            writer.transport.abort()

    async def play(self, reader: StreamReader, writer: StreamWriter) -> None:
        """Stream the air to one client."""
        raise NotImplementedError

    def _accept(self, reader: StreamReader, writer: StreamWriter) -> None:
        self.connections += 1
        task = asyncio.create_task(self._serve(reader, writer))
        self._streams[task] = writer
        task.add_done_callback(self._streams.pop)

    async def _serve(self, reader: StreamReader, writer: StreamWriter) -> None:
        with suppress(ConnectionError, asyncio.IncompleteReadError):
            await self.play(reader, writer)
        writer.transport.abort()


class Microphone(StreamingDevice):
    """Like wyoming-mic-external: it streams to whoever connects, and answers nothing."""

    @property
    def uri(self) -> str:
        """Return the address that a room is given."""
        return f"tcp://{HOST}:{self.port}"

    async def play(self, reader: StreamReader, writer: StreamWriter) -> None:
        """Send audio chunks."""
        async for block in self.air.blocks():
            chunk = AudioChunk(SAMPLE_RATE_HZ, 2, 1, to_pcm16(block))
            await async_write_event(chunk.event(), writer)


class Camera(StreamingDevice):
    """Asks for a password, then sends 8 kHz G.711 as RTP inside the RTSP connection."""

    PASSWORD = "hunter2-camera"
    SDP = "v=0\r\no=- 0 0 IN IP4 127.0.0.1\r\ns=Camera\r\nt=0 0\r\nm=audio 0 RTP/AVP 0\r\n"

    @property
    def uri(self) -> str:
        """Return the address that a room is given."""
        return f"rtsp://admin:{self.PASSWORD}@{HOST}:{self.port}/live"

    async def play(self, reader: StreamReader, writer: StreamWriter) -> None:
        """Answer requests until told to play, then send RTP packets."""
        while await self._answer(reader, writer) != "PLAY":
            pass
        resampler = soxr.ResampleStream(SAMPLE_RATE_HZ, 8000, 1)
        codec = av.CodecContext.create("pcm_mulaw", "w")
        codec.format, codec.layout, codec.sample_rate = "s16", "mono", 8000
        sequence = timestamp = 0
        async for block in self.air.blocks():
            pcm = np.frombuffer(to_pcm16(resampler.resample_chunk(block)), "<i2")
            if not len(pcm):
                continue
            frame = av.AudioFrame.from_ndarray(pcm[None], "s16", "mono")
            frame.sample_rate = 8000
            for audio in map(bytes, codec.encode(frame)):
                rtp = struct.pack("!BBHII", 0x80, 0, sequence, timestamp, 1) + audio
                writer.write(b"$\0" + struct.pack("!H", len(rtp)) + rtp)
                sequence, timestamp = sequence + 1, timestamp + len(audio)
            await writer.drain()

    async def _answer(self, reader: StreamReader, writer: StreamWriter) -> str:
        request = (await reader.readuntil(b"\r\n\r\n")).decode()
        method, status, body = request.split()[0], "200 OK", ""
        headers = [*re.findall(r"CSeq: \d+", request), "Session: 1"]
        if base64.b64encode(f"admin:{self.PASSWORD}".encode()).decode() not in request:
            method, status = "", "401 Unauthorized"
            headers.append('WWW-Authenticate: Basic realm="camera"')
        elif method == "DESCRIBE":
            body = self.SDP
            headers += ["Content-Type: application/sdp", f"Content-Length: {len(body)}"]
        elif method == "SETUP":
            headers.append("Transport: RTP/AVP/TCP;unicast;interleaved=0-1")
        writer.write("\r\n".join([f"RTSP/1.0 {status}", *headers, "", body]).encode())
        return method
