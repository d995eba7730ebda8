"""Enrolling someone from what they say next in a room."""

import asyncio
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace

from ..audio import Samples
from ..hearing.parts import Hearing
from ..hearing.recent import RecentUtterance
from ..hearing.source import Origin
from ..hearing.source_list import SourceList
from ..household.errors import HouseholdError
from ..household.members import Member
from ..household.recordings import Recording
from ..household.screening import Skip, length_fault
from ..household.snapshot import Snapshot
from ..protocol.errors import Refused
from ..protocol.messages import Room
from ..protocol.requests import EnrollRoom, Progress
from ..voices.samples import Sample, make_sample

OnProgress = Callable[[Progress], None]

_KEPT_SKIPPED = 10
_MISSED = {
    "no_speech": "no speech",
    "too_short": "only a word or two",
    "sender_not_picked": "only a sender that was not picked",
}


class Take:
    """The utterances of one enrolment. Those of other voices stay, to be named in its result."""

    def __init__(self, snapshot: Snapshot, member: Member, *, force: bool) -> None:
        self.usable = 0
        self._snapshot, self._member, self._force = snapshot, member, force
        self._audio: dict[Sample, Samples] = {}

    @property
    def recordings(self) -> list[Recording]:
        """Return what there is to enrol."""
        numbered = enumerate(self._audio.values(), 1)
        return [Recording(f"utterance {number}", audio, "room") for number, audio in numbered]

    def add(self, audio: Samples) -> Skip | None:
        """Take an utterance, and return why it does not count, if it does not. This blocks."""
        sample = make_sample(self._snapshot.voices.engine, audio)
        if fault := length_fault(sample):
            return fault
        self._audio[sample] = audio
        # All are judged again, since a newcomer's later utterances can outvote the first.
        skips = self._snapshot.screen(self._member, [*self._audio], force=self._force)
        skipped = [each for each, skip in zip(self._audio, skips, strict=True) if skip]
        self.usable = len(skips) - len(skipped)
        for oldest in skipped[:-_KEPT_SKIPPED]:
            del self._audio[oldest]
        return skips[-1]


class RoomRecorder:
    """Collects samples in rooms, for one enrolment a room at a time."""

    def __init__(self, hearing: Hearing, sources: SourceList) -> None:
        self._hearing = hearing
        self._sources = sources
        self._busy: set[str] = set()

    async def record(self, member: Member, request: EnrollRoom, on_progress: OnProgress) -> Take:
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
                return await self._collect(room, member, request, picked, on_progress)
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
        self,
        room: Room,
        member: Member,
        request: EnrollRoom,
        picked: Collection[Origin],
        on_progress: OnProgress,
    ) -> Take:
        take = Take(self._hearing.household.snapshot, member, force=request.force)
        missed = "no_speech"
        deadline = asyncio.get_running_loop().time() + request.timeout_seconds
        with self._hearing.reporter.utterances() as utterances, suppress(TimeoutError):
            on_progress(Progress(heard=0, wanted=request.utterances))
            while take.usable < request.utterances:
                async with asyncio.timeout_at(deadline):
                    heard = await utterances.get()
                if not self._is_in(room, heard):
                    continue
                if heard.origin.send_only and heard.origin not in picked:
                    missed = "sender_not_picked"
                    continue
                skip = await asyncio.to_thread(take.add, heard.samples)
                missed = "too_short"
                progress = Progress(heard=take.usable, wanted=request.utterances)
                if skip:
                    progress = replace(progress, skipped=skip.reason, seemed=skip.seemed)
                on_progress(progress)
        if not take.recordings:
            seconds = request.timeout_seconds
            message = f"heard {_MISSED[missed]} in {room.name!r} within {seconds:g} s"
            raise HouseholdError(
                "no_usable_sample",
                message,
                room=room.name,
                seconds=seconds,
                reason=missed,
                member=member.name,
            )
        return take

    def _is_in(self, room: Room, heard: RecentUtterance) -> bool:
        find = self._hearing.rooms.find
        return heard.room_id is not None and find(heard.room_id).id == find(room.id).id
