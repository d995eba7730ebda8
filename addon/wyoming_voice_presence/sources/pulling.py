"""Keeps each configured microphone and camera connected while its room wants it."""

import asyncio
import logging
import math
import time
from contextlib import closing, suppress
from dataclasses import dataclass

import voluptuous as vol

from ..errors import VoicePresenceError
from ..hearing.overheard import OverheardStream
from ..hearing.parts import Hearing
from ..hearing.source import Source
from ..hearing.source_list import SourceList
from ..hearing.subscribers import Subscribers
from ..protocol import limits
from ..protocol.addresses import without_secrets
from ..protocol.errors import reason
from ..protocol.messages import CameraOptions, ConfiguredSource, Room
from .cameras import is_camera, pull_camera
from .microphones import pull_microphone

_LOGGER = logging.getLogger(__name__)

_FIRST_RETRY_SECONDS = 0.5
_LAST_RETRY_SECONDS = 8.0


@dataclass
class _Pull:
    address: ConfiguredSource
    source: Source
    task: asyncio.Task[None] | None = None
    stream: OverheardStream | None = None

    def stop(self) -> None:
        # The task would close it too, but only once a camera's last read has ended.
        if self.stream:
            self.stream.close()
            self.stream = None
        if self.task:
            self.task.cancel()
            self.task = None


class Puller:
    """Runs one task for each source that is connected.

    A Wyoming microphone stays connected while its audio is not wanted, and that is discarded.
    `wyoming-mic-external` leaves its recorder running when a client goes, so with a sound card
    that only one program can open, each disconnection could be the last.
    """

    def __init__(self, hearing: Hearing, sources: SourceList, subscribers: Subscribers) -> None:
        self._hearing = hearing
        self._rooms = hearing.rooms
        self._sources = sources
        self._subscribers = subscribers
        self._pulls: dict[tuple[str, str, str, CameraOptions], _Pull] = {}
        self._alone_since = math.inf

    async def run(self) -> None:
        """Follow the rooms and their gates, for ever."""
        changed = self._rooms.gates_changed
        async with asyncio.TaskGroup() as tasks:
            while True:
                with suppress(TimeoutError):
                    await asyncio.wait_for(changed.wait(), limits.UNATTENDED_SECONDS)
                changed.clear()
                now = time.monotonic()
                self._alone_since = math.inf if self._subscribers else min(self._alone_since, now)
                self._follow_rooms()
                for pull in self._pulls.values():
                    self._start_or_stop(pull, tasks)
                self._sources.changed()

    def _is_wanted(self, room: Room) -> bool:
        return bool(self._subscribers) and self._rooms.is_open(room)

    def _follow_rooms(self) -> None:
        """Make the list of sources match the rooms."""
        addresses = {
            (room.id, address.id, address.uri, address.options): address
            for room in self._rooms
            for address in room.sources
        }
        for key in self._pulls.keys() - addresses.keys():
            pull = self._pulls.pop(key)
            pull.stop()
            self._sources.remove(pull.source)
        for key, address in addresses.items():
            name = without_secrets(address.name)
            if key not in self._pulls:
                source = Source(
                    room=key[0],
                    id=address.id,
                    name=name,
                    kind="rtsp" if is_camera(address.uri) else "wyoming",
                    on_change=self._sources.changed,
                )
                self._pulls[key] = _Pull(address, source)
                self._sources.add(source)
            self._pulls[key].source.name = name

    def _start_or_stop(self, pull: _Pull, tasks: asyncio.TaskGroup) -> None:
        room = self._rooms.find(pull.source.room)
        if not self._is_wanted(room):
            unattended = time.monotonic() - self._alone_since >= limits.UNATTENDED_SECONDS
            if pull.source.kind == "rtsp" or not room.listening or unattended:
                pull.stop()
            pull.source.set_state("closed")
        elif pull.task is None or pull.task.done():
            pull.source.set_state("connecting")
            pull.task = tasks.create_task(self._keep_pulling(pull))

    async def _keep_pulling(self, pull: _Pull) -> None:
        source, retry_seconds = pull.source, _FIRST_RETRY_SECONDS
        while self._is_wanted(self._rooms.find(source.room)):
            began = time.monotonic()
            try:
                stream = OverheardStream(self._hearing, source, is_wanted=self._is_wanted)
                pull.stream = stream
                with closing(stream):
                    problem = await _pull_once(pull.address, stream)
                    if source.state == "up" and time.monotonic() - began > _LAST_RETRY_SECONDS:
                        retry_seconds = _FIRST_RETRY_SECONDS
                    source.set_state("down", without_secrets(problem))
                    await stream.finish()
            except Exception:
                _LOGGER.exception("Fault while hearing %r", source.name)
                source.set_state("down", "A fault in the add-on; see its log")
            await asyncio.sleep(retry_seconds)
            retry_seconds = min(2 * retry_seconds, _LAST_RETRY_SECONDS)
        source.set_state("closed")


async def _pull_once(address: ConfiguredSource, stream: OverheardStream) -> str:
    """Hear a source for as long as it lasts, and return why it ended."""
    try:
        await (pull_camera if is_camera(address.uri) else pull_microphone)(address, stream)
    except OSError as error:
        return reason(error)
    except (VoicePresenceError, vol.Invalid, UnicodeError) as error:
        return str(error)
    return "The source ended its stream"
