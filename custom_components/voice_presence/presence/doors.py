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


# A kitchen's one contact may be on its back door, while people come and go by an archway.
DISTRUSTED_DOUBT = 2.0
"""Doors are not relied on while this many people have lately seemed to get past them."""
DOUBT_HALF_LIFE_SECONDS = 2 * 24 * 3600.0
SLIGHT_DOUBT = 0.5
"""The weight of a sign, either way, that may also have another cause."""
UNLIKELY_STILL_SECONDS = 4 * 3600.0
GETTING_UP_SECONDS = 900.0
"""A sleeper who has stirred after a long time opens the door within this time."""


@dataclass
class Doors:
    """A room's door contacts."""

    contacts: Sensors = field(default_factory=Sensors)
    count: int = 0
    shut_since: float = FOREVER
    """Since when all doors are known to be shut. `FOREVER` if they are not, or there are none."""
    passed_at: float = NEVER
    """When the last open door was seen to shut."""
    doubt: float = 0.0
    """The signs that the room has another way out, as of `doubted_at`."""
    doubted_at: float = NEVER
    long_still_ended_at: float = NEVER

    @property
    def are_shut(self) -> bool:
        """Return whether nobody can come or go unnoticed."""
        return self.shut_since < FOREVER and self.doubt < DISTRUSTED_DOUBT

    def were_shut_at(self, time: float) -> bool:
        """Return whether the doors shut well before a time, and have not opened since."""
        return time > self.shut_since + SETTLE_SECONDS

    def update(self, states: Mapping[str, bool | None], now: float) -> None:
        """Take whether each door is open. None stands for unavailable."""
        if len(states) != self.count:
            self.count, self.doubt = len(states), 0.0
        was_open = self.contacts.on
        self.contacts.update(states, now)
        self._check(now)
        if was_open and self.shut_since < FOREVER:
            self.passed_at = now
        if self.contacts.on and not was_open:
            has_got_up = now - self.long_still_ended_at <= GETTING_UP_SECONDS
            self._add_doubt(-SLIGHT_DOUBT * has_got_up, now)
            self.long_still_ended_at = NEVER

    def advance(self, now: float, grace_seconds: float) -> None:
        """Stop relying on contacts that have been unavailable for too long."""
        self.contacts.advance(now, grace_seconds)
        self._check(now)

    def note_departure(self, heard_at: float, now: float) -> None:
        """Learn from somebody who was last heard here at one time, and is now elsewhere."""
        if self.were_shut_at(heard_at):
            self._add_doubt(1, now)
        elif NEVER < heard_at <= self.contacts.on_until:
            self._add_doubt(-SLIGHT_DOUBT, now)

    def note_motion(self, still_since: float, now: float) -> None:
        """Learn from motion after stillness. Hours of that behind shut doors may be absence."""
        if (
            self.were_shut_at(still_since - USUAL_SENSOR_TIME_OUT_SECONDS)
            and now - still_since > UNLIKELY_STILL_SECONDS
        ):
            self._add_doubt(SLIGHT_DOUBT, now)
            self.long_still_ended_at = now

    def shut_in(self, motion: Sensors) -> bool:
        """Return whether motion was seen that cannot be that of whoever shut the door."""
        return (
            self.were_shut_at(motion.started_at)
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

    def _add_doubt(self, doubt: float, now: float) -> None:
        faded = self.doubt * 0.5 ** ((now - self.doubted_at) / DOUBT_HALF_LIFE_SECONDS)
        self.doubt, self.doubted_at = min(max(faded + doubt, 0), 2 * DISTRUSTED_DOUBT), now
