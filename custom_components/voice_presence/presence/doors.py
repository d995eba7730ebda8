"""What a room's doors say about who can have left it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from .model import FOREVER, NEVER
from .sensors import Sensors

SETTLE_SECONDS = 5.0
"""A motion sensor's report can trail the door's by this much, over a busy radio mesh."""
LONGEST_SENSOR_TIME_OUT_SECONDS = 330.0
"""A motion sensor stays on after the last movement, commonly for up to five minutes."""
USUAL_SENSOR_TIME_OUT_SECONDS = 100.0
"""Most go off within a minute and a half. One that is on for longer has probably seen more."""
PASSAGE_SECONDS = 20.0
"""A door that is open for no longer has let somebody through once, and not in and out again."""


@dataclass
class Doors:
    """A room's door contacts."""

    contacts: Sensors = field(default_factory=Sensors)
    count: int = 0
    shut_since: float = FOREVER
    """Since when all doors are known to be shut. `FOREVER` if they are not, or there are none."""
    passed_at: float = NEVER
    """When the last open door was seen to shut."""

    @property
    def are_shut(self) -> bool:
        """Return whether nobody can come or go unnoticed."""
        return self.shut_since < FOREVER

    def update(self, states: Mapping[str, bool | None], now: float) -> None:
        """Take whether each door is open. None stands for unavailable."""
        was_open, self.count = self.contacts.on, len(states)
        self.contacts.update(states, now)
        self._check(now)
        if was_open and self.are_shut:
            self.passed_at = now

    def advance(self, now: float, grace_seconds: float) -> None:
        """Stop relying on contacts that have been unavailable for too long."""
        self.contacts.advance(now, grace_seconds)
        self._check(now)

    def shut_in(self, motion: Sensors) -> bool:
        """Return whether motion was seen that cannot be that of whoever shut the door."""
        return (
            motion.started_at > self.shut_since + SETTLE_SECONDS
            or motion.ended_at > self.shut_since + LONGEST_SENSOR_TIME_OUT_SECONDS
        )

    def were_left_by(self, motion: Sensors) -> bool:
        """Return whether a door has shut, and nothing has stirred since."""
        return (
            self.passed_at == self.shut_since
            and bool(motion.working)
            and not self.shut_in(motion)
            and motion.on_until <= self.passed_at + USUAL_SENSOR_TIME_OUT_SECONDS
        )

    def let_in(self, occupied_since: float) -> bool:
        """Return whether the room was empty until its door was last opened, and briefly so."""
        opened_at = self.contacts.started_at
        return opened_at < occupied_since and self.passed_at - opened_at <= PASSAGE_SECONDS

    def _check(self, now: float) -> None:
        all_shut = 0 < self.count == len(self.contacts.working) and not self.contacts.on
        self.shut_since = min(self.shut_since, now) if all_shut else FOREVER
