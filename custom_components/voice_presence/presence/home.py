"""All rooms together, their members, and time."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, replace
from typing import Any

from . import storage
from .admission import stranger_window_seconds
from .chatter import Chatter
from .model import (
    DEFAULT_TIMES,
    FOREVER,
    NEVER,
    NO_PERSON,
    Cause,
    Outcome,
    Readings,
    Reason,
    Relabelling,
    Resident,
    RoomSettings,
    RoomState,
    Speech,
)
from .occupancy import LEAVING_SECONDS
from .occupants import STRANGERS, Placement
from .reasons import Reasons
from .residents import Whereabouts
from .room import RoomPresence

LONGEST_RESTART_SECONDS = 1800
"""Motion that was on when the state was saved is assumed to have lasted for at most this long."""
LONGEST_UNWATCHED_DOOR_SECONDS = 300
"""Doors that were shut when the state was saved are assumed to stay so for at most this long."""


class Home:
    """The state machine. Every `now` is in Unix seconds, and every member is an id."""

    def __init__(
        self,
        rooms: Mapping[str, RoomSettings],
        now: float,
        stored: Mapping[str, Any] | None = None,
    ) -> None:
        self._rooms: dict[str, RoomPresence] = {}
        self._deadlines: dict[str, float] = {}
        self._whereabouts: dict[str, Whereabouts] = {}
        # Our time never runs backwards. It leads the caller's by all the steps back that it took.
        self._time = now
        self._lead_seconds = 0.0
        if stored is not None:
            self._restore(storage.read(stored), rooms, now)
        self.configure(rooms, now)

    def configure(self, rooms: Mapping[str, RoomSettings], now: float) -> None:
        """Add, remove and retune rooms. Those that stay keep their state."""
        self.advance(now)
        self._rooms = {key: self._rooms.get(key) or RoomPresence(rooms[key]) for key in rooms}
        self._deadlines = {}
        for key, settings in rooms.items():
            with self._changing(key) as room:
                room.settings = settings

    def advance(self, now: float) -> None:
        """Let time pass. Each deadline on the way is met in turn, however late the caller is."""
        if now + self._lead_seconds < self._time:
            self._lead_seconds = self._time - now
        self._time = max(self._time, now + self._lead_seconds)
        for key in self._rooms:
            while self._deadlines[key] <= self._time:
                self._settle(key, self._deadlines[key])

    @property
    def next_deadline(self) -> float | None:
        """Return when to call `advance`, or None if nothing will change by itself."""
        first = min(self._deadlines.values(), default=FOREVER)
        return first - self._lead_seconds if first < FOREVER else None

    def set_readings(self, room_id: str, readings: Readings, now: float) -> None:
        """Take the states of all of a room's equipment."""
        self.advance(now)
        with self._changing(room_id) as room:
            room.update(readings, self._time)

    def set_residents(self, residents: Mapping[str, Resident], now: float) -> None:
        """Take all members. One who is missing, or has changed age group, is forgotten."""
        self.advance(now)
        known = self._whereabouts.keys() | {
            member for room in self._rooms.values() for member in room.roster.members
        }
        for member in known:
            old, new = self._whereabouts.get(member), residents.get(member)
            if new is None or (old and old.resident.is_child != new.is_child):
                self._forget(member)
        enrolled = {key for key, each in self._whereabouts.items() if each.resident.has_voice}
        if any(each.has_voice for key, each in residents.items() if key not in enrolled):
            self._forget_chatter()
        for member, resident in residents.items():
            self._follow(member, resident)

    def hear(self, room_id: str, speech: Speech, now: float) -> Outcome:
        """Take the verdict on an utterance in a room."""
        self.advance(now)
        if speech.speaker_class == "no_speech":
            return Outcome.IGNORED
        whereabouts = self._whereabouts.get(speech.member or "")
        is_away = bool(whereabouts and whereabouts.is_away(self._time))
        with self._changing(room_id) as room:
            outcome, member = room.judge(
                speech, self._time, is_away=is_away, is_enrolled=self._is_enrolled
            )
            at = speech.span(self._time)[1]
            if outcome is Outcome.ACCEPTED and (not member or self._move(member, room_id, at)):
                room.accept(replace(speech, member=member), self._time)
                if speech.voice:
                    self._move_stranger(speech.voice, room_id, at)
        return outcome

    def relabel(self, change: Relabelling, now: float) -> None:
        """Take back what utterances did in any room, and count them as a user says."""
        self.advance(now)
        taken = {key: room.take_back(change, self._time) for key, room in self._rooms.items()}
        taken = {key: remarks for key, remarks in taken.items() if remarks}
        if change.member and taken:
            at, key = max((each.at, key) for key, remarks in taken.items() for each in remarks)
            if self._move(change.member, key, at):
                self._rooms[key].roster.add(change.member, taken[key])
        for key, remarks in taken.items():
            with self._changing(key) as room:
                if not change.member and change.voice_kind not in NO_PERSON:
                    room.roster.add(STRANGERS, remarks)

    def clear_room(self, room_id: str, now: float) -> None:
        """Empty a room, as its user says that it is."""
        self.advance(now)
        with self._changing(room_id) as room:
            for member in room.roster.members & self._whereabouts.keys():
                self._whereabouts[member].found(None, self._time)
            room.clear()

    def place_member(self, member: str, room_id: str | None, now: float) -> None:
        """Put a member in a room, or in none, as a user says."""
        self.advance(now)
        self._whereabouts[member].found(room_id, self._time)
        self._place(member, room_id, Cause.PLACED)

    def room(self, room_id: str) -> RoomState:
        """Return what a room shows."""
        return self._rooms[room_id].state(self._time)

    def member_room(self, member: str) -> str | None:
        """Return the room that a member is in, if that is known."""
        rooms = (key for key, room in self._rooms.items() if member in room.roster.occupants)
        return next((key for key in rooms if member in self.room(key).members), None)

    def reasons(self, room_id: str) -> dict[str, Reason]:
        """Return a reason for each field of a room's state that is on."""
        return Reasons(self._rooms[room_id], self._time, self._lead_seconds).of_sensors()

    def member_reason(self, member: str) -> Reason | None:
        """Return why a member is in their room, if they are in one."""
        if (room_id := self.member_room(member)) is None:
            return None
        return Reasons(self._rooms[room_id], self._time, self._lead_seconds).of_member(member)

    def guests(self, room_id: str) -> dict[str, float]:
        """Return when a stranger of each class who is in a room was last heard."""
        return Reasons(self._rooms[room_id], self._time, self._lead_seconds).guests()

    def is_satellite_speaking(self, room_id: str) -> bool:
        """Return whether one of a room's satellites is believed to be speaking."""
        return any(self._time < end for end in self._rooms[room_id].loudspeakers.replies_end_at)

    def times(self, room_id: str) -> dict[str, float]:
        """Return the times that are in force in a room, whether set, learned or default."""
        occupancy, settings = self._rooms[room_id].occupancy, self._rooms[room_id].settings
        return {name: settings.seconds(name) for name in DEFAULT_TIMES} | {
            "motion_hold_seconds": occupancy.motion_hold_seconds(settings),
            "speech_hold_seconds": occupancy.speech_hold_seconds(settings),
            "child_vacancy_seconds": occupancy.child_vacancy_seconds(settings),
            "stranger_window_seconds": stranger_window_seconds(
                settings, is_enrolled=self._is_enrolled
            ),
        }

    def to_dict(self, now: float) -> dict[str, Any]:
        """Return the state as JSON data. This lets no time pass, so no deadline is skipped."""
        rooms = {
            key: storage.SavedRoom(room.occupancy, room.roster) for key, room in self._rooms.items()
        }
        saved_at = max(now + self._lead_seconds, self._time)
        return asdict(
            storage.SavedHome(self._time, saved_at, saved_at - now, rooms, self._whereabouts)
        )

    @property
    def _is_enrolled(self) -> bool:
        return any(each.resident.has_voice for each in self._whereabouts.values())

    @contextmanager
    def _changing(self, room_id: str) -> Iterator[RoomPresence]:
        yield self._rooms[room_id]
        self._settle(room_id, self._time)

    def _settle(self, room_id: str, time: float) -> None:
        room = self._rooms[room_id]
        room.advance(time)
        self._deadlines[room_id] = min((t for t in room.deadlines() if t > time), default=FOREVER)

    def _move(self, member: str, room_id: str, at: float) -> bool:
        """Take a member out of other rooms, unless they have been found there since."""
        others = [room for key, room in self._rooms.items() if key != room_id]
        if any(room.roster.found_at(member) > at for room in others):
            return False
        for room in others:
            if occupant := room.roster.occupants.get(member):
                room.occupancy.doors.note_departure(occupant.sure.began_at, self._time)
        if whereabouts := self._whereabouts.get(member):
            whereabouts.found(room_id, at)
            if whereabouts.resident.room_id == room_id:
                self._place(member, room_id, Cause.AREA_SENSOR)
        self._leave_other_rooms(member, room_id)
        return True

    def _move_stranger(self, voice: str, room_id: str, at: float) -> None:
        for key, room in self._rooms.items():
            if key != room_id and room.roster.has_voice(voice, before=at):
                with self._changing(key):
                    room.keep_until(self._time + LEAVING_SECONDS)
                    room.roster.remove_voice(voice, self._time)

    def _leave_other_rooms(self, member: str, room_id: str | None) -> None:
        for key, room in self._rooms.items():
            if key != room_id and member in room.roster.occupants:
                with self._changing(key):
                    room.take_out(member, self._time)

    def _place(self, member: str, room_id: str | None, cause: Cause) -> None:
        self._leave_other_rooms(member, room_id)
        if room_id in self._rooms:
            is_child = self._whereabouts[member].resident.is_child
            with self._changing(room_id) as room:
                room.place(member, Placement(cause=cause, at=self._time, is_child=is_child))

    def _forget(self, member: str) -> None:
        self._whereabouts.pop(member, None)
        self._leave_other_rooms(member, None)
        for room in self._rooms.values():
            room.chatter.forget(member)

    def _forget_chatter(self) -> None:
        """Stop counting the strangers so far against names, since one may be a new member."""
        for room in self._rooms.values():
            room.chatter = Chatter()

    def _follow(self, member: str, new: Resident) -> None:
        """Act on what has changed of a member's person and area sensor."""
        at_home = Resident(is_child=new.is_child)
        whereabouts = self._whereabouts.setdefault(member, Whereabouts(at_home))
        old, whereabouts.resident = whereabouts.resident, new
        if new.room_id not in (None, whereabouts.sensed_room_id):
            whereabouts.sensed_room_id, whereabouts.is_sensor_overruled = new.room_id, False
        if new.is_away and not old.is_away:
            whereabouts.found_at = NEVER
            self._leave_other_rooms(member, None)
            for room in self._rooms.values():
                room.chatter.forget(member)
        elif new.room_id is None and old.room_id in self._rooms:
            with self._changing(old.room_id) as room:
                room.lose_area_sensor(member, self._time)
        elif (
            new.room_id is not None
            and (new.room_id, new.is_away) != (old.room_id, old.is_away)
            and not (whereabouts.is_sensor_overruled or whereabouts.is_away(self._time))
        ):
            self._place(member, new.room_id, Cause.AREA_SENSOR)

    def _restore(
        self, saved: storage.SavedHome, rooms: Mapping[str, RoomSettings], now: float
    ) -> None:
        self._time, self._lead_seconds = saved.time, saved.lead_seconds
        self._whereabouts = saved.whereabouts
        down_seconds = max(now + saved.lead_seconds - saved.saved_at, 0)
        for key in rooms.keys() & saved.rooms.keys():
            self._rooms[key] = RoomPresence(rooms[key], **vars(saved.rooms[key]))
            with self._changing(key) as room:
                # Every sensor is unavailable until it reports again.
                for sensors, longest_seconds in (
                    (room.occupancy.motion, LONGEST_RESTART_SECONDS),
                    (room.occupancy.doors.contacts, LONGEST_UNWATCHED_DOOR_SECONDS),
                ):
                    lost_at = saved.saved_at + min(down_seconds, longest_seconds)
                    sensors.update(dict.fromkeys(sensors.working), lost_at)
        self.advance(saved.saved_at - saved.lead_seconds)
