"""Two rooms for tests of the rules. The den has a motion sensor, and the hall has none."""

import json
from dataclasses import replace

from custom_components.voice_presence.presence import (
    Home,
    Media,
    Readings,
    Resident,
    RoomSettings,
    RoomState,
)

ROOMS = {"den": RoomSettings(), "hall": RoomSettings()}
EMPTY = RoomState()
FAMILY = {"Ana": Resident(is_child=False), "Zoë": Resident(is_child=True)}


class Flat(Home):
    """A home whose equipment changes one piece at a time."""

    def __init__(self, now=0, stored=None, rooms=ROOMS):
        super().__init__(rooms, now, stored)
        self.readings = dict.fromkeys(rooms, Readings())

    def read(self, room, now, **changes):
        self.readings[room] = replace(self.readings[room], **changes)
        self.set_readings(room, self.readings[room], now)

    def set_motion(self, room, sensors, now):
        self.read(room, now, motion=sensors)

    def set_media_playing(self, room, is_playing, now):
        self.read(room, now, media=Media.PROGRAMME if is_playing else Media.SILENT)

    def set_satellite_speaking(self, room, is_speaking, now):
        self.read(room, now, speaking_satellites=frozenset({"satellite"} if is_speaking else ()))

    def set_door(self, is_open, now):
        self.read("den", now, doors={"door": is_open})

    def set_resident(self, member, now, **facts):
        self.set_residents(FAMILY | {member: replace(FAMILY[member], **facts)}, now)


def move(home, state, now):
    home.set_motion("den", {"sensor": state}, now)


def pass_by(home, now):
    move(home, True, now)
    move(home, False, now)


def ends_at(home, field, room="den"):
    """Follow the deadlines, as the integration does, until a field goes off."""
    assert getattr(home.room(room), field)
    while getattr(home.room(room), field):
        home.advance(now := home.next_deadline)
    return now


def restart(home, stopped_at, started_at):
    return Flat(started_at, json.loads(json.dumps(home.to_dict(stopped_at), allow_nan=False)))
