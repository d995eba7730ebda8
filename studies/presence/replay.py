"""Play a simulated day to a release's rules of presence, and note what they show."""

import importlib.util
import sys
from collections.abc import Callable, Iterator
from dataclasses import fields, replace
from functools import partial
from itertools import repeat
from pathlib import Path
from random import Random
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from custom_components.voice_presence import presence
from custom_components.voice_presence.presence import Media, Readings, Resident

from .recordings import Passage, Passages
from .schedule import (
    CHILDREN,
    DAY_SECONDS,
    FAMILY,
    MUSIC,
    ROOMS,
    SENSOR_ON_SECONDS,
    SHUTS_DOOR,
    Day,
)

OVERHEARD_SHARE = 0.8
"""Of what is said, this much reaches the add-on, which may still find no speech in it."""
VOICE_SECONDS = 20
"""The time that one voice on the air takes."""
BROADCAST_GAP_SECONDS = 10
"""The mean pause between two voices on the air."""
VERDICT_DELAY_SECONDS = 1.0
SIGNALS = ("occupied", "child_present", "adult_present", "only_children_heard", *FAMILY)
"""What is scored in each room: four sensors, and whether each member is said to be there."""

Arrival = tuple[float, dict[str, Any]]
"""When a verdict reaches the rules, and the verdict."""
Shown = NDArray[np.bool_]
"""One value for each of `SIGNALS`, each room and each second of the day."""


class Rules:
    """This checkout's rules, fed as the integration feeds them."""

    module: ModuleType = presence

    def __init__(self, *, is_enrolled: bool, settings: dict[str, float] | None = None) -> None:
        self.home = self.module.Home(
            dict.fromkeys(ROOMS, self.module.RoomSettings(**settings or {})), 0
        )
        self._readings = dict.fromkeys(ROOMS, Readings())
        self._residents = {
            person: Resident(is_child=person in CHILDREN) for person in FAMILY if is_enrolled
        }

    def read(self, room: str, changes: dict[str, Any], now: float) -> None:
        """Change some of a room's readings."""
        self._readings[room] = replace(self._readings[room], **changes)
        self.home.set_readings(room, self._readings[room], now)

    def set_away(self, person: str, is_away: bool, now: float) -> None:
        """Say where a person's phone is."""
        if person in self._residents:
            self._residents[person] = replace(self._residents[person], is_away=is_away)
        self.home.set_residents(self._residents, now)

    def hear(self, room: str, verdict: dict[str, Any], now: float) -> None:
        """Give the rules those fields of a verdict that they know."""
        known = (field.name for field in fields(self.module.Speech) if field.name in verdict)
        self.home.hear(room, self.module.Speech(**{name: verdict[name] for name in known}), now)


class BaselineRules(Rules):
    """The rules of 0.1.0, which know neither doors nor phones, nor music from a programme."""

    def __init__(self, checkout: Path, *, is_enrolled: bool) -> None:
        path = checkout / "custom_components/voice_presence/presence/__init__.py"
        spec = importlib.util.spec_from_file_location("baseline_presence", path)
        assert spec and spec.loader  # noqa: PT018
        self.module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(self.module)
        super().__init__(is_enrolled=is_enrolled)

    def read(self, room: str, changes: dict[str, Any], now: float) -> None:
        """Change some of a room's readings."""
        if "motion" in changes:
            self.home.set_motion(room, changes["motion"], now)
        if "media" in changes:
            self.home.set_media_playing(room, changes["media"] is not Media.SILENT, now)

    def set_away(self, person: str, is_away: bool, now: float) -> None:
        """Take no notice."""


def sensed(day: Day, hold_seconds: float = 0) -> NDArray[np.bool_]:
    """Return for each room and second whether its motion sensor is on, or was this recently."""
    found = np.zeros((len(ROOMS), DAY_SECONDS), bool)
    for time, room in day.movements:
        found[ROOMS.index(room), int(time) : int(time + SENSOR_ON_SECONDS + hold_seconds)] = True
    return found


def replay(rules: Rules, day: Day, number: int, voices: Passages | None, *, always: bool) -> Shown:
    """Return what the rules show on the day with this number, counted from their first."""
    home, midnight = rules.home, number * DAY_SECONDS

    def hear(room: str, verdict: dict[str, Any], now: float) -> None:
        if always or verdict["is_command"] or home.room(room).occupied:
            rules.hear(room, verdict, now)

    events = list(_equipment(rules, day))
    if voices:
        events += [
            (time, partial(hear, room, verdict))
            for room, (time, verdict) in _verdicts(day, voices, number)
        ]
    events.sort(key=lambda event: event[0])
    changes, now, last = [], float(midnight), None
    for time, happen in [*events, (DAY_SECONDS, home.advance)]:
        while now < midnight + time:
            if (states := [home.room(room) for room in ROOMS]) != last:
                changes.append((int(now) - midnight, last := states))
            home.advance(now := min(home.next_deadline or midnight + time, midnight + time))
        happen(now)
    values = [
        [[getattr(s, name, name in s.members) for s in states] for name in SIGNALS]
        for _, states in changes
    ]
    lengths = np.diff([second for second, _ in changes], append=DAY_SECONDS)
    return np.repeat(np.moveaxis(np.array(values, bool), 0, -1), lengths, axis=-1)


def _equipment(rules: Rules, day: Day) -> Iterator[tuple[float, Callable[[float], object]]]:
    yield 0, partial(rules.set_away, FAMILY[0], False)
    for room, is_on in zip(ROOMS, sensed(day), strict=True):
        for time in (0, *np.flatnonzero(np.diff(is_on)) + 1):
            yield int(time), partial(rules.read, room, {"motion": {"sensor": bool(is_on[time])}})
    for when, room, is_open in [*((0.0, room, True) for room in SHUTS_DOOR), *day.doors]:
        yield when, partial(rules.read, room, {"doors": {"door": is_open}})
    for each in day.broadcasts:
        if each.is_known:
            media = Media.MUSIC if each.content == MUSIC else Media.PROGRAMME
            yield each.start, partial(rules.read, each.room, {"media": media})
            yield each.end, partial(rules.read, each.room, {"media": Media.SILENT})
    for start, end, person in day.away:
        yield start, partial(rules.set_away, person, True)
        yield end, partial(rules.set_away, person, False)


def on_air(voices: list[Passage], start: float, end: float, random: Random) -> Iterator[Arrival]:
    """Yield the verdicts on a broadcast, in which one voice follows another."""
    while start < end - VOICE_SECONDS:
        yield from _arrivals(random.choice(voices), start)
        start += VOICE_SECONDS + random.expovariate(1 / BROADCAST_GAP_SECONDS)


def _verdicts(day: Day, voices: Passages, seed: int) -> Iterator[tuple[str, Arrival]]:
    """Yield each verdict with its room. Every release hears the same passages."""
    random = Random(seed)
    for talk in day.talk:
        passage = random.choice(voices[",".join(talk.speakers)])
        if talk.is_command:
            yield from zip(repeat(talk.room), _arrivals(passage[:1], talk.time, is_command=True))
        elif random.random() < OVERHEARD_SHARE:
            yield from zip(repeat(talk.room), _arrivals(passage, talk.time))
    for each in day.broadcasts:
        if each.content != MUSIC:
            yield from zip(
                repeat(each.room), on_air(voices[each.content], each.start, each.end, random)
            )


def _arrivals(passage: Passage, start: float, *, is_command: bool = False) -> Iterator[Arrival]:
    for verdict in passage:
        seconds = verdict.get("seconds", verdict["speech_seconds"])  # 0.1.0 prints only the latter.
        how = {"seconds": seconds, "age_seconds": VERDICT_DELAY_SECONDS, "is_command": is_command}
        yield start + verdict["start"] + seconds + VERDICT_DELAY_SECONDS, verdict | how
