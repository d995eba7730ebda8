"""Pulls audio from Wyoming microphones and cameras while their room is open."""

import asyncio
import logging
import time
from collections.abc import Iterator
from contextlib import aclosing, closing

import voluptuous as vol

from ..audio import Samples
from ..errors import VoicePresenceError
from ..hearing.overheard import OverheardStream
from ..hearing.source import Source, without_secrets
from ..hearing.streams import PcmFeed
from ..protocol import limits
from ..protocol.framing import Link, reason
from ..protocol.messages import host_and_port
from ..server.hub import Hub
from .threaded import ThreadedBlocks

_LOGGER = logging.getLogger(__name__)

_FIRST_RETRY_SECONDS = 0.5
_LAST_RETRY_SECONDS = 8.0
_CAMERA_OPTIONS = {
    "rtsp_transport": "tcp",
    "allowed_media_types": "audio",
    "protocol_whitelist": "rtsp,rtsps,rtp,tcp,tls",
    "analyzeduration": "500000",
}

_Key = tuple[str, str, str]


async def pull_sources(hub: Hub) -> None:
    """Keep one task running for each configured source of an open room, for ever."""
    known: dict[_Key, Source] = {}
    pulls: dict[_Key, asyncio.Task[None]] = {}
    async with asyncio.TaskGroup() as tasks:
        while True:
            await hub.gates_changed.wait()
            hub.gates_changed.clear()
            _register(hub, known)
            wanted = {
                key
                for key, source in known.items()
                if hub.subscribers and hub.is_open(hub.rooms.find(source.room))
            }
            for key in pulls.keys() - wanted:
                pulls.pop(key).cancel()
            for key in known.keys() - wanted:
                known[key].set_state("closed")
            for key in wanted - pulls.keys():
                known[key].set_state("connecting")
                pulls[key] = tasks.create_task(_keep_pulling(hub, known[key], uri=key[-1]))
            hub.sources_changed()


def _register(hub: Hub, known: dict[_Key, Source]) -> None:
    """Make the hub's list of sources match the rooms."""
    names = {
        (room.id, source["id"], source["uri"]): without_secrets(source["name"])
        for room in hub.rooms
        for source in room.sources
    }
    for key in known.keys() - names.keys():
        hub.sources.remove(known.pop(key))
    for key, name in names.items():
        if key not in known:
            room, source_id, uri = key
            known[key] = Source(
                room=room,
                id=source_id,
                name=name,
                kind="rtsp" if uri.startswith(("rtsp://", "rtsps://")) else "wyoming",
                on_change=hub.sources_changed,
            )
            hub.sources.append(known[key])
        known[key].name = name


async def _keep_pulling(hub: Hub, source: Source, *, uri: str) -> None:
    pull = _pull_camera if source.kind == "rtsp" else _pull_microphone
    retry_seconds = _FIRST_RETRY_SECONDS
    while True:
        began = time.monotonic()
        try:
            with closing(OverheardStream(hub, source)) as stream:
                try:
                    await pull(uri, stream)
                    problem = "The source ended its stream"
                except OSError as error:
                    problem = reason(error)
                except (VoicePresenceError, vol.Invalid, UnicodeError) as error:
                    problem = str(error)
                if source.state == "up" and time.monotonic() - began > _LAST_RETRY_SECONDS:
                    retry_seconds = _FIRST_RETRY_SECONDS
                source.set_state("down", without_secrets(problem))
                await stream.finish()
        except Exception:
            _LOGGER.exception("Fault while hearing %r", source.name)
            source.set_state("down", "A fault in the add-on; see its log")
        await asyncio.sleep(retry_seconds)
        retry_seconds = min(2 * retry_seconds, _LAST_RETRY_SECONDS)


async def _pull_microphone(uri: str, stream: OverheardStream) -> None:
    link = await Link.connect(*host_and_port(uri))
    link.doze_seconds = stream.source.doze_seconds
    feed: PcmFeed | None = None
    heard_at = time.monotonic()
    try:
        while event := await link.read(limits.SOURCE_SILENCE_SECONDS):
            if event.type == "audio-chunk" and event.payload:
                feed = feed or PcmFeed(stream, event.data, block_seconds=limits.BLOCK_SECONDS)
                await feed.feed(event.data, event.payload)
                heard_at = time.monotonic()
            elif time.monotonic() - heard_at > limits.SOURCE_SILENCE_SECONDS:
                raise VoicePresenceError("It answers, but sends no audio")
    finally:
        link.abort()


async def _pull_camera(uri: str, stream: OverheardStream) -> None:
    async with aclosing(ThreadedBlocks(_camera_blocks(uri))) as blocks:
        async for block in blocks:
            await stream.feed(block)


def _camera_blocks(uri: str) -> Iterator[Samples]:
    """Decode a camera's audio. FFmpeg's errors quote the address, so only their cause is kept."""
    import av  # FFmpeg's libraries cost memory that a home without cameras should not pay.

    from ..audio.decode import decode_blocks

    try:
        with av.open(uri, options=_CAMERA_OPTIONS, timeout=limits.SOURCE_SILENCE_SECONDS) as camera:
            yield from decode_blocks(camera, limits.BLOCK_SECONDS)
    except av.ExitError:
        raise VoicePresenceError("The camera stopped answering") from None
    except av.HTTPServerError:
        raise VoicePresenceError("The camera would not play; it may have no audio track") from None
    except av.FFmpegError as error:
        raise VoicePresenceError(error.strerror) from None
