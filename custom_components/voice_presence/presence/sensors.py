"""A room's motion sensors or door contacts, taken together."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from .model import FOREVER, NEVER


@dataclass(frozen=True)
class Sensor:
    """The last known state of a working sensor."""

    is_on: bool
    lost_at: float | None = None
    is_disregarded: bool = False
    """Whether a user has cleared the room since it came on."""

    @property
    def counts(self) -> bool:
        """Return whether it is on, and believed."""
        return self.is_on and not self.is_disregarded


@dataclass
class Sensors:
    """The sensors that work, and when they were last on."""

    working: dict[str, Sensor] = field(default_factory=dict)
    started_at: float = NEVER
    """When one last came on."""
    ended_at: float = NEVER

    @property
    def on(self) -> frozenset[str]:
        """Return the sensors that are on."""
        return frozenset(key for key, sensor in self.working.items() if sensor.counts)

    @property
    def on_until(self) -> float:
        """Return the last moment at which one was on: `FOREVER` while one is."""
        return FOREVER if self.on else self.ended_at

    def update(self, states: Mapping[str, bool | None], now: float) -> None:
        """Take the states of all sensors. None stands for unavailable."""
        before, was_on, self.working = self.working, self.on, {}
        for key, state in states.items():
            old = before.get(key)
            if state is not None:
                self.working[key] = Sensor(state, None, bool(state and old and old.is_disregarded))
            elif old:
                self.working[key] = replace(old, lost_at=now) if old.lost_at is None else old
        if self.on - was_on:
            self.started_at = now
        if was_on and not self.on:
            self.ended_at = now

    def disregard(self) -> None:
        """Forget what the sensors have seen, and disbelieve those that are on until they go off."""
        self.working = {
            key: replace(sensor, is_disregarded=sensor.is_on)
            for key, sensor in self.working.items()
        }
        self.started_at = self.ended_at = NEVER

    def expiries(self, grace_seconds: float) -> dict[str, float]:
        """Return when each unavailable sensor stops counting."""
        return {
            key: sensor.lost_at + grace_seconds
            for key, sensor in self.working.items()
            if sensor.lost_at is not None
        }

    def advance(self, now: float, grace_seconds: float) -> None:
        """Drop the sensors that have been unavailable for too long."""
        for key, expiry in self.expiries(grace_seconds).items():
            if expiry <= now and self.working.pop(key).counts:
                self.ended_at = max(expiry, self.ended_at)
