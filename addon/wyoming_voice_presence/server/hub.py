"""What all connections, sources and the page share."""

import asyncio
import logging
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wyoming.event import Event

from ..audio import Samples
from ..classify.verdict import SpeakerClass
from ..errors import VoicePresenceError
from ..hearing.arbiter import Arbiter
from ..hearing.recent import Heard, Recent
from ..hearing.rooms import Room, Rooms
from ..hearing.scheduler import Analyser
from ..hearing.source import Source
from ..household.household import Household
from ..protocol import limits
from ..protocol.framing import Link
from ..protocol.messages import Kind
from .tokens import Tokens

if TYPE_CHECKING:
    from ..classify.engines import Engine
    from ..classify.evidence import Evidence

_LOGGER = logging.getLogger(__name__)

_UPKEEP_SECONDS = 2.0


class Hub:
    """The running add-on: its engine, household, rooms and subscribers. Creating one blocks."""

    def __init__(self, engine: "Engine", data_dir: Path, token: str | None = None) -> None:
        self.engine = engine
        self.tokens = Tokens.load(data_dir, token)
        self.household = Household(data_dir, engine)
        self.rooms = Rooms(data_dir)
        self.recent = Recent()
        self.analyser = Analyser(engine)
        self.arbiter = Arbiter()
        self.sources: list[Source] = []
        self.subscribers: set[Link] = set()
        self.port = 0
        self.gates_changed = asyncio.Event()
        self.upkeep_due = asyncio.Event()
        self._enrolments: dict[asyncio.Queue[Heard], str] = {}
        self._pushed: dict[str, dict[str, Any]] = {}
        self._sources_due = False
        self._reload_problem: str | None = None

    def configure(self, link: Link, rooms: list[dict[str, Any]]) -> None:
        """Take the integration's rooms, and from now on push to it."""
        self.rooms.configure(rooms, now=time.monotonic())
        if link not in self.subscribers:
            _LOGGER.info("The integration connected from %s, with %d rooms", link.peer, len(rooms))
            self._push_sources()
            self._push_if_changed("members", self.household.snapshot.as_dict())
            self.subscribers.add(link)
            for event_type, data in self._pushed.items():
                link.push(Event(event_type, data))
        self.gates_changed.set()
        self.upkeep_due.set()

    def unsubscribe(self, link: Link) -> None:
        """Stop pushing to a connection."""
        if link in self.subscribers:
            _LOGGER.info("The integration disconnected")
            self.subscribers.remove(link)
            if not self.subscribers:
                self.rooms.end_replies(now=time.monotonic())
            self.gates_changed.set()

    def is_open(self, room: Room) -> bool:
        """Return whether a room's continuous audio is wanted now."""
        return room.listening and (room.gate_open or bool(self._enrolments_in(room)))

    @contextmanager
    def overhear(self, room_name: str) -> Iterator[asyncio.Queue[Heard]]:
        """Collect a room's next utterances for an enrolment, with its gate open."""
        self.rooms.find(room_name).require_listening()
        queue: asyncio.Queue[Heard] = asyncio.Queue(limits.RECENT_UTTERANCES)
        self._enrolments[queue] = room_name
        self.gates_changed.set()
        try:
            yield queue
        finally:
            del self._enrolments[queue]
            self.gates_changed.set()

    def _enrolments_in(self, room: Room) -> list[asyncio.Queue[Heard]]:
        find = self.rooms.find
        return [queue for queue, name in self._enrolments.items() if find(name).id == room.id]

    def report(
        self,
        evidence: Sequence["Evidence"],
        samples: Samples,
        *,
        room: Room | None,
        source: str,
        kind: Kind,
        timing: dict[str, float],
    ) -> dict[str, Any]:
        """Decide on an utterance, tell everyone whom it concerns, and return its `verdict`."""
        verdict = self.household.snapshot.voices.decide(evidence)
        heard = Heard(
            room_id=room.id if room else None,
            room_name=room.name if room else None,
            source=source,
            kind=kind,
            samples=samples,
            evidence=evidence,
            verdict=verdict,
        )
        speech = verdict.speaker_class is not SpeakerClass.NO_SPEECH
        data = {
            **verdict.to_dict(),
            "utterance_id": heard.id if speech else None,
            "room": heard.room_id,
            "source": source,
            "kind": kind.value,
            **{key: round(seconds, 2) for key, seconds in timing.items()},
        }
        level = logging.INFO if speech or kind is not Kind.OVERHEARD else logging.DEBUG
        place = repr(room.name) if room else "No room"
        _LOGGER.log(level, "%s, %s from %r: %s", place, kind, source, verdict)
        if speech:
            self.recent.add(heard)
            for queue in self._enrolments_in(room) if room else ():
                with suppress(asyncio.QueueFull):
                    queue.put_nowait(heard)
            if kind is not Kind.COMMAND:
                self._push("verdict", data)
        return data

    def sources_changed(self) -> None:
        """Push the health of the sources, once for all that change together."""
        if not self._sources_due:
            self._sources_due = True
            asyncio.get_running_loop().call_soon(self._push_sources)

    def _push_sources(self) -> None:
        self._sources_due = False
        sources = [
            {"room": self.rooms.find(source.room).id, **source.as_dict()} for source in self.sources
        ]
        self._push_if_changed("sources", {"sources": sources})

    async def members_changed(self) -> None:
        """Pick up any change to the household, by this process or another, and push it."""
        try:
            await asyncio.to_thread(self.household.refresh)
            self._reload_problem = None
        except (VoicePresenceError, OSError) as error:
            if self._reload_problem != str(error):
                _LOGGER.warning("Cannot reload the household: %s", error)
            self._reload_problem = str(error)
        self._push_if_changed("members", self.household.snapshot.as_dict())

    def _push_if_changed(self, event_type: str, data: dict[str, Any]) -> None:
        if self._pushed.get(event_type) != data:
            self._pushed[event_type] = data
            self._push(event_type, data)

    def _push(self, event_type: str, data: dict[str, Any]) -> None:
        for link in self.subscribers:
            link.push(Event(event_type, data))

    def snapshot(self) -> list[dict[str, Any]]:
        """Return the live state of every room that is configured or has been heard."""
        names = [room.id for room in self.rooms] + [source.room for source in self.sources]
        names += [heard.room_id for heard in self.recent.all() if heard.room_id]
        rooms = {room.id: room for room in map(self.rooms.find, names)}
        return [self._room_snapshot(room) for room in rooms.values()]

    def _room_snapshot(self, room: Room) -> dict[str, Any]:
        sources = [source for source in self.sources if self.rooms.find(source.room).id == room.id]
        levels = [source.level_db for source in sources if source.level_db is not None]
        last = self.recent.last_in(room.id)
        return {
            "id": room.id,
            "name": room.name,
            "listening": room.listening,
            "gate_open": self.is_open(room),
            "level_db": max(levels, default=None),
            "speaking": any(source.speaking for source in sources),
            "verdict": last.verdict.to_dict() if last else None,
            "sources": [source.as_dict() for source in sources],
        }

    async def keep_up(self) -> None:
        """Forget old audio, store the Listening switches and watch the household, for ever."""
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(self.upkeep_due.wait(), _UPKEEP_SECONDS)
            self.upkeep_due.clear()
            self.recent.expire()
            self.arbiter.expire(now=time.monotonic())
            if self.rooms.unsaved:
                await asyncio.to_thread(self.rooms.save)
            await self.members_changed()
