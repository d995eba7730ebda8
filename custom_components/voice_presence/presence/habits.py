"""Learns how long a room's people keep still, from the pauses between signs of life."""

from dataclasses import dataclass, field

from .model import NEVER

SHORTEST_PAUSE_SECONDS = 60.0
"""Every hold bridges a shorter pause, so it teaches nothing."""
LONGEST_PAUSE_SECONDS = 1500.0
"""A sign of life after a longer pause is taken for somebody coming back."""
FEWEST_PAUSES = 10
MOST_PAUSES = 200
"""About a week of a well-used room, so that the hold follows a change of habit."""
STEP_SECONDS = 30
MOTION_HOLD_BOUNDS_SECONDS = (90, 900)
SPEECH_HOLD_BOUNDS_SECONDS = (300, 1500)
"""Nobody leaves without passing the motion sensor, so this hold may be the longer."""

BUSTLE_HALF_LIFE_SECONDS = 300.0
SIGN_SECONDS = 30.0
"""A sign of life counts once, and unbroken motion once more for each such stretch."""
LIVELY_SIGNS = 5.0
"""The bustle that a sign every 90 s keeps up."""


@dataclass
class Habit:
    """The latest pauses that followed one kind of sign, and the hold that suits them."""

    pauses: list[tuple[float, bool]] = field(default_factory=list)
    """Each one's length, and whether somebody was there throughout."""
    hold_seconds: float | None = None

    def add(self, seconds: float, bounds_seconds: tuple[int, int], *, may_be_arrival: bool) -> None:
        """Learn from a pause that has just ended."""
        if seconds < SHORTEST_PAUSE_SECONDS:
            return
        has_stayed = seconds <= LONGEST_PAUSE_SECONDS and not may_be_arrival
        self.pauses = [*self.pauses, (round(seconds), has_stayed)][-MOST_PAUSES:]
        if sum(has_stayed for _, has_stayed in self.pauses) < FEWEST_PAUSES:
            self.hold_seconds = None
            return
        shortest, longest = bounds_seconds
        self.hold_seconds = min(range(shortest, longest + 1, STEP_SECONDS), key=self._wrong_seconds)

    def _wrong_seconds(self, hold_seconds: float) -> float:
        """Return for how long a hold would have been wrong, with a step to spare after a pause."""
        return sum(
            max(seconds + STEP_SECONDS - hold_seconds, 0)
            if has_stayed
            else min(seconds, hold_seconds)
            for seconds, has_stayed in self.pauses
        )


@dataclass
class Habits:
    """A room's habits. Stillness means less after a quiet hour than after a meal."""

    after_speech: Habit = field(default_factory=Habit)
    after_calm: Habit = field(default_factory=Habit)
    after_bustle: Habit = field(default_factory=Habit)
    sign_at: float = NEVER
    """When motion was last seen, or speech that surely came from a person."""
    was_speech: bool = False
    bustle: float = 0.0
    """The number of recent signs, each fading with time."""

    @property
    def after_motion(self) -> Habit:
        """Return the habit that suits how lively the room has been."""
        return self.after_bustle if self.bustle >= LIVELY_SIGNS else self.after_calm

    @property
    def has_bustle_ended(self) -> bool:
        """Return whether the last sign was a lively room's motion, whose hold has been learned."""
        return (
            not self.was_speech
            and self.after_motion is self.after_bustle
            and self.after_bustle.hold_seconds is not None
        )

    def end_pause(self, now: float, *, is_speech: bool, may_be_arrival: bool) -> None:
        """Learn from the pause that a sign of life ends."""
        seconds = now - self.sign_at
        if self.was_speech:
            self.after_speech.add(
                seconds, SPEECH_HOLD_BOUNDS_SECONDS, may_be_arrival=may_be_arrival
            )
        elif self.sign_at > NEVER:
            self.after_motion.add(
                seconds, MOTION_HOLD_BOUNDS_SECONDS, may_be_arrival=may_be_arrival
            )
        self._count(now, min(seconds / SIGN_SECONDS, 1))
        self.was_speech = is_speech

    def note_motion(self, now: float) -> None:
        """Note that motion has gone on since the last call."""
        self._count(now, min(now - self.sign_at, BUSTLE_HALF_LIFE_SECONDS) / SIGN_SECONDS)

    def _count(self, now: float, signs: float) -> None:
        self.bustle = self.bustle * 0.5 ** ((now - self.sign_at) / BUSTLE_HALF_LIFE_SECONDS) + signs
        self.sign_at = now
