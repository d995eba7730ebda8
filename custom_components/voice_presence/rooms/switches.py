"""The Listening switches of a home, taken together."""

from collections.abc import Mapping
from typing import Any

from homeassistant.core import callback

from .equipment import EquipmentByArea
from .listening import Permission
from .room import AreaRoom


class Switches:
    """The home's own switch, and what it and the rooms' switches allow."""

    def __init__(self, rooms: Mapping[str, AreaRoom], stored: Mapping[str, Any]) -> None:
        self._rooms = rooms
        self.permission = Permission.from_dict(stored)

    def allow(self, room: AreaRoom | None, satellite_id: str | None = None) -> bool:
        """Return whether every switch that covers a room and a satellite is on."""
        return self.permission.listening and not any(
            other is room or (satellite_id and satellite_id in other.satellites)
            for other in self._rooms.values()
            if not other.permission.listening
        )

    @property
    def are_turning_off(self) -> bool:
        """Return whether any switch waits for the add-on."""
        return any(owner.permission.is_turning_off for owner in self._owners)

    def switch(self, room: AreaRoom | None, *, listening: bool) -> None:
        """Set a room's switch, or with None the home's, and end the enrolments that it forbids."""
        owner = room or self
        owner.permission = owner.permission.switched(listening)
        for other in self._rooms.values():
            if other.enrolment and not self.allow(other):
                other.enrolment.cancel()

    def confirm(self) -> None:
        """Note that the add-on knows how every switch stands."""
        for owner in self._owners:
            owner.permission = owner.permission.confirmed()

    @callback
    def async_find_satellites(self, by_area: EquipmentByArea) -> None:
        """Work out anew which satellites each room's switch covers."""
        rooms = self._rooms.values()
        listed = {satellite for room in rooms for satellite in room.inputs.equipment.satellites}
        for room in rooms:
            here = {*by_area[room.area_id].satellites, *room.inputs.equipment.satellites}
            room.satellites.async_update(here, listed, listening=room.permission.listening)

    @property
    def _owners(self) -> list[Switches | AreaRoom]:
        return [self, *self._rooms.values()]
