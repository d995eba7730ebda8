"""When a room clears: from motion, speech, doors and the habits of its people."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from .doors import SETTLE_SECONDS, Doors
from .habits import Habit
from .model import DEFAULT_TIMES, FOREVER, NEVER, Cause, Readings, RoomSettings
from .occupants import Occupant, Placement
from .sensors import Sensors

LEAVING_SECONDS = 30.0
"""How long a room waits for a sign of life once somebody is known to have left it."""
MOTION_HOLD_BOUNDS_SECONDS = (60, 900)
SPEECH_HOLD_BOUNDS_SECONDS = (300, 1500)
"""Nobody leaves without passing the motion sensor, so this one may be the longer."""

type Hold = tuple[float, Cause]
"""Until when something holds a sensor on, and what."""


@dataclass
class Occupancy:
    """The signs of life in a room, apart from speech, which its occupants keep."""

    motion: Sensors = field(default_factory=Sensors)
    doors: Doors = field(default_factory=Doors)
    after_motion: Habit = field(default_factory=Habit)
    after_speech: Habit = field(default_factory=Habit)
    last_sign: tuple[float, bool] = (NEVER, False)
    """When the last sure sign of life ended, and whether it was speech."""
    floor: Hold = (NEVER, Cause.MOTION)
    """The room stays occupied until then, for somebody who is no longer on its roster."""
    cleared_at: float = NEVER
    spent_until: float = NEVER
    """The room has cleared since the signs up to this time, so they cannot fill it again."""

    def motion_hold_seconds(self, settings: RoomSettings) -> float:
        """Return the user's time, or else the learned one, or else the default."""
        return _first(settings.motion_hold_seconds, self.after_motion, "motion_hold_seconds")

    def speech_hold_seconds(self, settings: RoomSettings) -> float:
        """Return the hold after a command or a member's speech that no motion has followed."""
        return _first(settings.speech_hold_seconds, self.after_speech, "speech_hold_seconds")

    def update(self, readings: Readings, now: float) -> None:
        """Take the states of the motion sensors and the doors."""
        was_moving = bool(self.motion.on)
        self.doors.update(readings.doors, now)
        self.motion.update(readings.motion, now)
        if self.motion.on and not was_moving:
            self._learn(now)
        if was_moving or self.motion.on:
            self.last_sign = (now, False)

    def note_speech(self, at: float) -> None:
        """Learn from speech that surely came from a person."""
        if not self.motion.on and at > self.last_sign[0]:
            self._learn(at)
            self.last_sign = (at, True)

    def clear(self, hold: Hold, heard_at: float) -> None:
        """Note that a hold has run out, so that a longer one cannot bring its signs back."""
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
        return time > self.doors.shut_since + SETTLE_SECONDS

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
        elif self.doors.were_left_by(self.motion):
            left_at = max(self.doors.passed_at, self.motion.ended_at)
            if all(each.heard_at <= left_at for each in occupants):
                holds = [(min(until, left_at + LEAVING_SECONDS), cause) for until, cause in holds]
        holds += [
            (self.placed_until(each, placement, settings.still_limit_seconds), placement.cause)
            for each in occupants
            if (placement := each.placement)
        ]
        return max((self.cleared_at, Cause.MOTION), *holds)

    def _timed_holds(self, occupants: list[Occupant], settings: RoomSettings) -> Iterator[Hold]:
        if self.motion.ended_at > self.spent_until:
            yield self.motion.ended_at + self.motion_hold_seconds(settings), Cause.MOTION
        usual_seconds = _first(settings.speech_hold_seconds, Habit(), "speech_hold_seconds")
        for each in occupants:
            if each.heard_at > self.spent_until:
                yield each.heard_at + usual_seconds, Cause.SPEECH
            if each.sure.at > max(self.spent_until, self.motion.ended_at) and self.motion.working:
                yield each.sure.at + self.speech_hold_seconds(settings), Cause.SPEECH

    def _learn(self, now: float) -> None:
        began_at, is_after_speech = self.last_sign
        if began_at == NEVER or not self.motion.working:
            return
        may_be_arrival = self.doors.contacts.started_at > began_at
        habit, bounds = (
            (self.after_speech, SPEECH_HOLD_BOUNDS_SECONDS)
            if is_after_speech
            else (self.after_motion, MOTION_HOLD_BOUNDS_SECONDS)
        )
        habit.add(now - began_at, bounds, may_be_arrival=may_be_arrival)


def _first(set_seconds: float | None, habit: Habit, name: str) -> float:
    if set_seconds is not None:
        return set_seconds
    return habit.hold_seconds or DEFAULT_TIMES[name]
