"""When a room clears: from motion, speech, doors and the habits of its people."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from .doors import Doors
from .habits import Habits
from .model import FOREVER, NEVER, Cause, Readings, RoomSettings
from .occupants import Occupant, Placement
from .sensors import Sensors

LEAVING_SECONDS = 30.0
"""How long a room waits for a sign of life once somebody is known to have left it."""

type Hold = tuple[float, Cause]
"""Until when something holds a sensor on, and what."""


@dataclass
class Occupancy:
    """The signs of life in a room, apart from speech, which its occupants keep."""

    motion: Sensors = field(default_factory=Sensors)
    doors: Doors = field(default_factory=Doors)
    habits: Habits = field(default_factory=Habits)
    floor: Hold = (NEVER, Cause.MOTION)
    """The room stays occupied until then, for somebody who is no longer on its roster."""
    occupied_since: float = FOREVER
    cleared_at: float = NEVER
    spent_until: float = NEVER
    """The room has cleared since the signs up to this time, so they cannot fill it again."""
    is_sure_to_empty: bool = False
    """Whether its clearing rests on more than a time-out: a door, or the end of a bustle."""

    def motion_hold_seconds(self, settings: RoomSettings) -> float:
        """Return the user's time, or else the learned one, or else the default."""
        return settings.seconds("motion_hold_seconds", self.habits.after_motion.hold_seconds)

    def speech_hold_seconds(self, settings: RoomSettings) -> float:
        """Return the hold after a command or a member's speech that no motion has followed."""
        return settings.seconds("speech_hold_seconds", self.habits.after_speech.hold_seconds)

    def child_vacancy_seconds(self, settings: RoomSettings) -> float:
        """Return how long a child outlasts the room's clearing, which may be a mistake."""
        return settings.seconds(
            "child_vacancy_seconds", LEAVING_SECONDS if self.is_sure_to_empty else None
        )

    def update(self, readings: Readings, now: float) -> None:
        """Take the states of the motion sensors and the doors."""
        was_moving = bool(self.motion.on)
        self.doors.update(readings.doors, now)
        self.motion.update(readings.motion, now)
        if was_moving:
            self.habits.note_motion(now)
        elif self.motion.on:
            self.doors.note_motion(self.motion.ended_at, now)
            self._end_pause(now, is_speech=False)

    def note_speech(self, at: float) -> None:
        """Learn from speech that surely came from a person."""
        if self.motion.working and not self.motion.on and at > self.habits.sign_at:
            self._end_pause(at, is_speech=True)

    def fill(self, now: float, heard_at: float) -> None:
        """Note that the room is occupied, and how much its clearing will mean."""
        self.occupied_since = min(self.occupied_since, now)
        self.is_sure_to_empty = heard_at <= max(self.motion.ended_at, self.doors.passed_at) and (
            self._is_left_by_door() or self.habits.has_bustle_ended
        )

    def clear(self, hold: Hold, heard_at: float) -> None:
        """Note that a hold has run out, so that a longer one cannot bring its signs back."""
        self.occupied_since = FOREVER
        self.cleared_at, self.floor = hold[0], (NEVER, Cause.MOTION)
        self.spent_until = max(self.spent_until, self.motion.ended_at, heard_at)

    def is_shut_in(self, occupants: Iterable[Occupant]) -> bool:
        """Return whether somebody has been detected since all doors shut."""
        return self.doors.are_shut and (
            self.doors.shut_in(self.motion)
            or any(self.is_behind_doors(each.sure.began_at) for each in occupants)
        )

    def is_behind_doors(self, time: float) -> bool:
        """Return whether the doors shut before a time, and have not opened since."""
        return self.doors.are_shut and self.doors.were_shut_at(time)

    def placed_until(self, occupant: Occupant, placement: Placement, limit_seconds: float) -> float:
        """Return when a placement runs out. Motion shows that a phone is not lying there alone."""
        sign_at = max(placement.at, occupant.heard_at)
        if placement.cause is Cause.AREA_SENSOR:
            sign_at = max(sign_at, self.motion.on_until)
        return min(sign_at + limit_seconds, placement.lapses_at)

    def hold(self, occupants: list[Occupant], settings: RoomSettings) -> Hold:
        """Return when the room clears, or cleared, if nothing more happens."""
        if self.motion.on:
            return FOREVER, Cause.MOTION
        holds = [self.floor, *self._timed_holds(occupants, settings)]
        if self.is_shut_in(occupants):
            sign_at = max([self.motion.ended_at, *(each.sure.at for each in occupants)])
            if sign_at > self.spent_until:
                holds.append((sign_at + settings.still_limit_seconds, Cause.SHUT_DOOR))
        elif self._is_left_by_door():
            left_at = max(self.doors.passed_at, self.motion.ended_at)
            if all(each.heard_at <= left_at for each in occupants):
                holds = [(min(until, left_at + LEAVING_SECONDS), cause) for until, cause in holds]
        holds += [
            (self.placed_until(each, placement, settings.still_limit_seconds), placement.cause)
            for each in occupants
            if (placement := each.placement)
        ]
        return max((self.cleared_at, Cause.MOTION), *holds)

    def _is_left_by_door(self) -> bool:
        return self.doors.were_left_by(self.motion) and not self.doors.let_in(self.occupied_since)

    def _timed_holds(self, occupants: list[Occupant], settings: RoomSettings) -> Iterator[Hold]:
        moved_at = self.motion.ended_at
        if moved_at > self.spent_until:
            yield moved_at + self.motion_hold_seconds(settings), Cause.MOTION
        # A learned hold after motion already allows for the talk that came before it.
        is_learned = self.habits.after_motion.hold_seconds is not None and (
            settings.motion_hold_seconds is settings.speech_hold_seconds is None
        )
        since = max(self.spent_until, moved_at if is_learned else NEVER)
        for each in occupants:
            if each.heard_at > since:
                yield each.heard_at + settings.seconds("speech_hold_seconds"), Cause.SPEECH
            if each.sure.at > max(self.spent_until, moved_at) and self.motion.working:
                yield each.sure.at + self.speech_hold_seconds(settings), Cause.SPEECH

    def _end_pause(self, now: float, *, is_speech: bool) -> None:
        may_be_arrival = self.doors.contacts.started_at > self.habits.sign_at
        self.habits.end_pause(now, is_speech=is_speech, may_be_arrival=may_be_arrival)
