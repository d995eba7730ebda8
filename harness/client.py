"""A Wyoming client of the add-on."""

import asyncio
import math
from collections.abc import AsyncIterable, AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager
from typing import Any

from wyoming.audio import AudioChunk, AudioStop
from wyoming.event import Event

from wyoming_voice_presence.protocol.framing import Link
from wyoming_voice_presence.protocol.messages import PROTOCOL
from wyoming_voice_presence.training.manifest import LabelledClip

from . import HOST, PATIENCE_SECONDS, HarnessError
from .addon import AddonProcess
from .assist import CHUNK_BYTES, FORMAT

_FILE_CHUNK_BYTES = 160_000


@asynccontextmanager
async def connected(addon: AddonProcess) -> AsyncIterator[Link]:
    """Open a connection with the main token."""
    link = await Link.connect(HOST, addon.port)
    try:
        link.push(Event("hello", {"token": addon.token, "protocol": PROTOCOL}))
        await read_until(link, "welcome")
        yield link
    finally:
        link.abort()


async def read_until(link: Link, event_type: str) -> list[Event]:
    """Return the events up to and including one of this type."""
    events: list[Event] = []
    while not events or events[-1].type != event_type:
        if (event := await link.read(PATIENCE_SECONDS)) is None:
            raise ConnectionResetError("the add-on hung up")
        if event.type == "error":
            raise HarnessError(f"{event.data['code']}: {event.data['text']}")
        events.append(event)
    return events


async def request(
    addon: AddonProcess, kind: str, files: Iterable[LabelledClip] = (), **fields: object
) -> Any:
    """Return the result of a household request."""
    async with connected(addon) as link:
        for file in files:
            await link.send(Event("file", {"name": file.path.name}, file.path.read_bytes()))
        link.push(Event(kind, fields))
        return (await read_until(link, "result"))[-1].data


async def enroll(addon: AddonProcess, clips: Sequence[LabelledClip]) -> Any:
    """Enrol a speaker of the corpus from these clips of theirs."""
    name, speaker_class = clips[0].speaker, clips[0].label
    return await request(addon, "enroll", clips, name=name, speaker_class=speaker_class)


async def stream(
    addon: AddonProcess, kind: str, room: str, chunks: AsyncIterable[bytes]
) -> list[dict[str, Any]]:
    """Send 16-bit audio, and return its verdicts."""
    async with connected(addon) as link, asyncio.TaskGroup() as tasks:
        reading = tasks.create_task(_verdicts(link))
        start = dict(zip(("rate", "width", "channels"), FORMAT, strict=True))
        link.push(Event("audio-start", {**start, "kind": kind, "room": room, "source": room}))
        async for pcm in chunks:
            await link.send(AudioChunk(*FORMAT, pcm).event())
        await link.send(AudioStop().event())
    return reading.result()


async def _verdicts(link: Link) -> list[dict[str, Any]]:
    return [event.data for event in await read_until(link, "done") if event.type == "verdict"]


async def at_once(pcm: bytes) -> AsyncIterator[bytes]:
    """Yield audio as fast as it is taken."""
    for start in range(0, len(pcm), _FILE_CHUNK_BYTES):
        yield pcm[start : start + _FILE_CHUNK_BYTES]
        await asyncio.sleep(0)


async def in_real_time(pcm: bytes) -> AsyncIterator[bytes]:
    """Yield audio as a Wyoming microphone does."""
    loop = asyncio.get_running_loop()
    due = loop.time()
    for start in range(0, len(pcm), CHUNK_BYTES):
        due += CHUNK_BYTES / math.prod(FORMAT)
        await asyncio.sleep(due - loop.time())
        yield pcm[start : start + CHUNK_BYTES]
