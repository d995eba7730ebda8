"""All rooms together, and their state across restarts."""

from collections.abc import Mapping
from dataclasses import asdict
from math import inf
from typing import Any

from .model import Outcome, RoomSettings, RoomState, Speech
from .motion import Motion, Sensor
from .room import RoomPresence, Tally

STATE_VERSION = 1

LONGEST_RESTART_SECONDS = 1800
"""Motion that was on when the state was saved is assumed to have lasted for at most this long."""


class StateError(ValueError):
    """The stored state cannot be used."""


class Home:
    """The state machine. Every `now` is in Unix seconds."""

    def __init__(
        self,
        rooms: Mapping[str, RoomSettings],
        now: float,
        stored: Mapping[str, Any] | None = None,
    ) -> None:
        self._rooms: dict[str, RoomPresence] = {}
        # Our time never runs backwards. It leads the caller's by all the steps back that it took.
        self._time = now
        self._lead_seconds = 0.0
        try:
            if stored is not None:
                self._restore(stored, rooms, now)
            self.configure(rooms, now)
        except (AttributeError, KeyError, TypeError) as error:
            raise StateError(f"the stored state of presence is damaged: {error!r}") from error

    def configure(self, rooms: Mapping[str, RoomSettings], now: float) -> None:
        """Add, remove and retune rooms. Those that stay keep their state."""
        self.advance(now)
        self._rooms = {key: self._rooms.get(key) or RoomPresence(rooms[key]) for key in rooms}
        for key, room in self._rooms.items():
            room.settings = rooms[key]
        self.advance(now)

    def advance(self, now: float) -> None:
        """Let time pass."""
        if now + self._lead_seconds < self._time:
            self._lead_seconds = self._time - now
        self._time = max(self._time, now + self._lead_seconds)
        for room in self._rooms.values():
            room.advance(self._time)

    @property
    def next_deadline(self) -> float | None:
        """Return when to call `advance`, or None if nothing will change by itself."""
        deadlines = (time for room in self._rooms.values() for time in room.deadlines())
        first = min((time for time in deadlines if self._time < time < inf), default=None)
        return None if first is None else first - self._lead_seconds

    def set_motion(self, room_id: str, sensors: Mapping[str, bool | None], now: float) -> None:
        """Take the states of all of a room's motion sensors. None stands for unavailable."""
        self.advance(now)
        self._rooms[room_id].motion.update(sensors, self._time)
        self.advance(now)

    def set_media_playing(self, room_id: str, is_playing: bool, now: float) -> None:
        """Note whether any of a room's players plays."""
        self.advance(now)
        self._rooms[room_id].media.update(is_playing, self._time)

    def set_satellite_speaking(self, room_id: str, is_speaking: bool, now: float) -> None:
        """Note whether any of a room's satellites speaks."""
        self.advance(now)
        self._rooms[room_id].satellite.update(is_speaking, self._time)

    def hear(self, room_id: str, speech: Speech, now: float) -> Outcome:
        """Take the verdict on an utterance in a room."""
        self.advance(now)
        outcome = self._rooms[room_id].hear(speech, self._time)
        if outcome is Outcome.ACCEPTED:
            self._leave_other_rooms(speech.member, room_id)
        self.advance(now)
        return outcome

    def correct(self, room_id: str, speech: Speech, now: float) -> None:
        """Take back what a room's last utterance showed, and count it as this member's."""
        self.advance(now)
        if self._rooms[room_id].correct(speech, self._time):
            self._leave_other_rooms(speech.member, room_id)

    def rename_member(self, old: str, new: str) -> None:
        """Keep a member's evidence under a new name."""
        for room_id, room in self._rooms.items():
            if voice := room.voices.get(old):
                room.forget(old)
                room.voices[new] = voice
                self._leave_other_rooms(new, room_id)

    def forget_member(self, member: str) -> None:
        """Drop all evidence of a member."""
        self._leave_other_rooms(member, None)

    def room(self, room_id: str) -> RoomState:
        """Return what a room shows."""
        return self._rooms[room_id].state(self._time)

    def member_room(self, member: str) -> str | None:
        """Return the room that a member is in, if that is known."""
        return next((key for key in self._rooms if member in self.room(key).members), None)

    def to_dict(self, now: float) -> dict[str, Any]:
        """Return the state as JSON data, for a later `Home` to carry on from."""
        self.advance(now)
        return {
            "version": STATE_VERSION,
            "time": self._time,
            "lead_seconds": self._lead_seconds,
            "rooms": {
                key: {
                    "motion": asdict(room.motion),
                    "speech_at": room.speech_at,
                    "voices": {name: asdict(voice) for name, voice in room.voices.items()},
                }
                for key, room in self._rooms.items()
            },
        }

    def _restore(
        self, stored: Mapping[str, Any], rooms: Mapping[str, RoomSettings], now: float
    ) -> None:
        if stored["version"] != STATE_VERSION:
            raise StateError(f"the stored state of presence has version {stored['version']!r}")
        self._time, self._lead_seconds = stored["time"], stored["lead_seconds"]
        # Every sensor is unavailable until it reports again.
        lost_at = min(
            max(now + self._lead_seconds, self._time), self._time + LONGEST_RESTART_SECONDS
        )
        for key in rooms.keys() & stored["rooms"].keys():
            data = stored["rooms"][key]
            sensors = {name: Sensor(**sensor) for name, sensor in data["motion"]["sensors"].items()}
            motion = Motion(sensors, data["motion"]["ended_at"])
            motion.update(dict.fromkeys(sensors), lost_at)
            voices = {name: Tally(**voice) for name, voice in data["voices"].items()}
            self._rooms[key] = RoomPresence(rooms[key], motion, data["speech_at"], voices)

    def _leave_other_rooms(self, member: str | None, room_id: str | None) -> None:
        for key, room in self._rooms.items():
            if member and key != room_id:
                room.forget(member)
