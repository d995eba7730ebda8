"""The real server in the test's own process, so that limits can be shortened and state seen."""

import asyncio
import threading
from contextlib import AsyncExitStack, suppress
from functools import cache

import numpy as np
import pytest
from wyoming.event import Event, async_read_event, async_write_event

from harness.addon import HOST, free_port
from tests.corpus import voice
from wyoming_voice_presence.app import make_services, running
from wyoming_voice_presence.audio.decode import read_audio
from wyoming_voice_presence.audio.pcm import to_pcm16
from wyoming_voice_presence.classify.engines import load_engine

TOKEN = "test-token"
FORMAT = {"rate": 16000, "width": 2, "channels": 1}


@cache
def speech(person, index=0):
    return read_audio(voice(person)[index])


def quiet(seconds):
    return np.random.default_rng(0).normal(0, 3e-4, round(seconds * 16000)).astype(np.float32)


def talk(*people):
    """Return one utterance by each person, with pauses."""
    parts = [part for i, who in enumerate(people) for part in (speech(who, i % 20), quiet(1.2))]
    return np.concatenate([quiet(1), *parts])


class Peer:
    """Writes events through the wyoming library alone, unchecked, as any other program might."""

    def __init__(self, reader, writer):
        self.reader, self.writer = reader, writer

    async def send(self, event_type, payload=None, **data):
        await async_write_event(Event(event_type, data, payload), self.writer)

    async def read(self):
        return await asyncio.wait_for(async_read_event(self.reader), 60)

    async def expect(self, event_type):
        """Return the data of the next event of a type. An error on the way fails the test."""
        while (event := await self.read()).type != event_type:
            assert event.type != "error", event.data
        return event.data

    async def refusal(self):
        """Return the error's code, after which the add-on must hang up."""
        error = await self.expect("error")
        assert error["text"]
        assert await self.read() is None
        return error["code"]

    async def ping(self):
        """Return once the add-on has handled everything sent so far."""
        await self.send("ping")
        await self.expect("pong")

    async def configure(self, *rooms):
        await self.send("configure", rooms=[{"name": room["id"].title(), **room} for room in rooms])
        await self.ping()

    async def start(self, kind, room="kitchen", **fields):
        await self.send("audio-start", **FORMAT | {"kind": kind, "room": room} | fields)

    async def audio(self, samples, chunk_bytes=8000):
        pcm = to_pcm16(samples)
        for first in range(0, len(pcm), chunk_bytes):
            await self.send("audio-chunk", pcm[first : first + chunk_bytes], **FORMAT)

    async def stop(self):
        """End the stream, and return its verdicts."""
        await self.send("audio-stop")
        verdicts = []
        while (event := await self.read()).type != "done":
            assert event.type == "verdict", event
            verdicts.append(event.data)
        return verdicts

    async def play(self, kind, samples, room="kitchen"):
        await self.start(kind, room)
        await self.audio(samples)
        return await self.stop()

    async def close(self):
        self.writer.transport.abort()
        with suppress(OSError):
            await self.writer.wait_closed()


@pytest.fixture(scope="session")
def engine():
    return load_engine()


@pytest.fixture
def port():
    return free_port()


@pytest.fixture
async def app(engine, port, tmp_path, caplog):
    app = make_services(engine, tmp_path, TOKEN)
    started, stopping = asyncio.Event(), asyncio.Event()

    async def serve():
        async with running(app, HOST, port):
            started.set()
            await stopping.wait()

    task = asyncio.create_task(serve())
    await started.wait()
    yield app
    stopping.set()
    await task
    for thread in threading.enumerate():
        if thread.name == "audio":
            await asyncio.to_thread(thread.join)
    assert [r.message for r in caplog.get_records("call") if r.levelname == "ERROR"] == []


@pytest.fixture
async def connect(app, port):
    """Return a function that opens a connection and, given a token, says hello."""
    async with AsyncExitStack() as stack:

        async def connect(token=TOKEN):
            client = Peer(*await asyncio.open_connection(HOST, port))
            stack.push_async_callback(client.close)
            if token:
                await client.send("hello", token=token, protocol=1)
                await client.expect("welcome")
            return client

        yield connect


class Analyses:
    """Watches the real engine's work, and can hold the overheard part of it up."""

    def __init__(self, analyse):
        self.threads = []
        self.overheard_may_run = threading.Event()
        self.overheard_may_run.set()
        self.commands_may_run = threading.Event()
        self.commands_may_run.set()
        self._analyse = analyse

    def __call__(self, utterance):
        thread = threading.current_thread().name.partition("_")[0]
        self.threads.append(thread)
        (self.commands_may_run if thread == "command" else self.overheard_may_run).wait()
        return self._analyse(utterance)


@pytest.fixture
def analyses(app, monkeypatch):
    analyses = Analyses(app.engine.analyse)
    monkeypatch.setattr(app.engine, "analyse", analyses)
    yield analyses
    analyses.overheard_may_run.set()
    analyses.commands_may_run.set()
