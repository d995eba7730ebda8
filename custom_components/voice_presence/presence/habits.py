"""Learns how long a room's people keep still, from the pauses between signs of life."""

from dataclasses import dataclass, field

SHORTEST_PAUSE_SECONDS = 60.0
"""Every hold bridges a shorter pause, so it teaches nothing."""
LONGEST_PAUSE_SECONDS = 1500.0
"""A sign of life after a longer pause is taken for somebody coming back."""
FEWEST_PAUSES = 10
MOST_PAUSES = 200
"""About a week of a well-used room, so that the hold follows a change of habit."""
STEP_SECONDS = 30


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
