"""Requests and audio for an add-on process, through the add-on's own client."""

import asyncio
import math
from collections.abc import AsyncIterable, AsyncIterator, Iterable, Sequence
from contextlib import AbstractAsyncContextManager
from typing import Any

from wyoming_voice_presence.protocol.client import Client
from wyoming_voice_presence.protocol.messages import Kind, StartAudio, VerdictReport
from wyoming_voice_presence.protocol.records import Message
from wyoming_voice_presence.protocol.requests import Enroll
from wyoming_voice_presence.training.manifest import LabelledClip

from . import PATIENCE_SECONDS
from .addon import AddonProcess
from .assist import CHUNK_BYTES, FORMAT

_FILE_CHUNK_BYTES = 160_000


def connected(addon: AddonProcess) -> AbstractAsyncContextManager[Client]:
    """Open a connection with the main token."""
    return Client.connect(addon.uri, addon.token or "", patience_seconds=PATIENCE_SECONDS)


async def request(
    addon: AddonProcess, message: Message, clips: Iterable[LabelledClip] = ()
) -> dict[str, Any]:
    """Return the result of a household request."""
    files = ((clip.path.name, clip.path.read_bytes()) for clip in clips)
    async with connected(addon) as client:
        return (await client.request(message, files)).data


async def enroll(addon: AddonProcess, clips: Sequence[LabelledClip]) -> dict[str, Any]:
    """Enrol a speaker of the corpus from these clips of theirs."""
    return await request(addon, Enroll(name=clips[0].speaker, speaker_class=clips[0].label), clips)


async def stream(
    addon: AddonProcess, kind: str, room: str, chunks: AsyncIterable[bytes]
) -> list[dict[str, Any]]:
    """Send 16-bit audio, and return its verdicts."""
    rate, width, channels = FORMAT
    start = StartAudio(
        rate=rate, width=width, channels=channels, kind=Kind(kind), room=room, source=room
    )
    async with connected(addon) as client:
        events = client.stream(start, chunks)
        return [event.data async for event in events if event.type == VerdictReport.TYPE]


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
