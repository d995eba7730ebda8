"""Enrolling someone from what they say next in a room."""

import asyncio
from collections.abc import Callable, Collection
from contextlib import suppress

from ..hearing.parts import Hearing
from ..hearing.recent import RecentUtterance
from ..hearing.source import Origin
from ..hearing.source_list import SourceList
from ..household.errors import HouseholdError
from ..household.recordings import Recording
from ..household.screening import screen
from ..protocol.errors import Refused
from ..protocol.messages import Room
from ..protocol.requests import EnrollRoom, Progress
from ..voices.samples import derive_sample

OnProgress = Callable[[Progress], None]


class RoomRecorder:
    """Collects samples in rooms, for one enrolment a room at a time."""

    def __init__(self, hearing: Hearing, sources: SourceList) -> None:
        self._hearing = hearing
        self._sources = sources
        self._busy: set[str] = set()

    async def record(self, request: EnrollRoom, on_progress: OnProgress) -> list[Recording]:
        """Return a room's next usable utterances, or as many as come before the time-out."""
        rooms = self._hearing.rooms
        rooms.require_listening(request.room)
        room = rooms.find(request.room)
        picked = self._picked_senders(room, request.sender)
        if room.id in self._busy:
            text = f"someone is already being enrolled in {room.name!r}"
            raise Refused("busy", text, values={"room": room.name})
        self._busy.add(room.id)
        try:
            with rooms.held_open(room):
                return await self._collect(room, request, picked, on_progress)
        finally:
            self._busy.remove(room.id)

    def _picked_senders(self, room: Room, sender: str | None) -> list[Origin]:
        """Return the very connection that the user picked: anybody can claim its name."""
        if sender is None:
            return []
        found: list[Origin] = [
            source
            for source in self._sources
            if (source.kind, source.id) == ("pushed", sender)
            and source.state != "down"
            and self._hearing.rooms.find(source.room).id == room.id
        ]
        if len(found) != 1:
            count = "more than one sender is" if found else "no sender is"
            text = f"{count} connected as {sender[:80]!r} in {room.name!r}"
            raise Refused("unknown_source", text, values={"room": room.name, "source": sender})
        return found

    async def _collect(
        self, room: Room, request: EnrollRoom, picked: Collection[Origin], on_progress: OnProgress
    ) -> list[Recording]:
        recordings: list[Recording] = []
        skipped, unpicked = None, False
        deadline = asyncio.get_running_loop().time() + request.timeout_seconds
        with self._hearing.reporter.utterances() as utterances, suppress(TimeoutError):
            on_progress(Progress(heard=0, wanted=request.utterances))
            while len(recordings) < request.utterances:
                async with asyncio.timeout_at(deadline):
                    heard = await utterances.get()
                if not self._is_in(room, heard):
                    continue
                if heard.origin.send_only and heard.origin not in picked:
                    unpicked = True
                    continue
                engine = self._hearing.household.snapshot.voices.engine
                [skipped] = screen([derive_sample(engine, heard.evidence)])
                if not skipped:
                    label = f"utterance {len(recordings) + 1}"
                    recordings.append(Recording(label, heard.samples, "room"))
                on_progress(
                    Progress(heard=len(recordings), wanted=request.utterances, skipped=skipped)
                )
        if not recordings:
            what = "only a word or two" if skipped else "no speech"
            what = "only a sender that was not picked" if unpicked and not skipped else what
            message = f"heard {what} in {room.name!r} within {request.timeout_seconds:g} s"
            raise HouseholdError("no_usable_sample", message)
        return recordings

    def _is_in(self, room: Room, heard: RecentUtterance) -> bool:
        find = self._hearing.rooms.find
        return heard.room_id is not None and find(heard.room_id).id == find(room.id).id
