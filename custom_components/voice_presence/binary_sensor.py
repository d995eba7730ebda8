"""Occupancy, and who is present."""

from dataclasses import dataclass
from typing import Any

from homeassistant.components.binary_sensor import BinarySensorEntity, BinarySensorEntityDescription
from homeassistant.components.binary_sensor.const import BinarySensorDeviceClass
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .const import KEY_ADULT_PRESENT, KEY_CHILD_PRESENT, KEY_OCCUPANCY, KEY_ONLY_CHILDREN_HEARD
from .coordinator import Explanation, VoicePresenceConfigEntry
from .entity import HomeEntity, RoomEntity, async_add_room_entities, own_device_class
from .explanation import ExplainedEntity

PARALLEL_UPDATES = 0


@dataclass(frozen=True, kw_only=True)
class PresenceDescription(BinarySensorEntityDescription):
    """Describes something that is true or false of a room."""

    field: str
    """Its name in `RoomState`."""
    needs_addon: bool = True


def _heard(key: str) -> PresenceDescription:
    return PresenceDescription(key=key, field=key, device_class=own_device_class(key))


HOME_SENSORS = (_heard(KEY_CHILD_PRESENT), _heard(KEY_ADULT_PRESENT))
ROOM_SENSORS = (
    PresenceDescription(
        key=KEY_OCCUPANCY,
        device_class=BinarySensorDeviceClass.OCCUPANCY,
        field="occupied",
        needs_addon=False,
    ),
    *HOME_SENSORS,
    _heard(KEY_ONLY_CHILDREN_HEARD),
)


async def async_setup_entry(
    hass: HomeAssistant,
    entry: VoicePresenceConfigEntry,
    async_add_entities: AddConfigEntryEntitiesCallback,
) -> None:
    """Add the sensors of the home and of each room."""
    coordinator = entry.runtime_data
    async_add_entities(HomeSensor(coordinator, description) for description in HOME_SENSORS)
    async_add_room_entities(coordinator, async_add_entities, RoomSensor, ROOM_SENSORS)


class RoomSensor(RoomEntity, ExplainedEntity, BinarySensorEntity):
    """One fact about a room."""

    entity_description: PresenceDescription

    @property
    def available(self) -> bool:
        """Return whether the fact can be known. Occupancy carries on from motion."""
        return super().available or not self.entity_description.needs_addon

    @property
    def is_on(self) -> bool:
        """Return the fact."""
        return bool(getattr(self.room.state, self.entity_description.field))

    @property
    def _explanation(self) -> Explanation | None:
        return self.room.explanations.get(self.entity_description.field)

    @callback
    def _async_room_changed(self) -> None:
        self._async_explain()


class HomeSensor(HomeEntity, BinarySensorEntity):
    """Whether a fact is true of any room."""

    _unrecorded_attributes = frozenset({"rooms"})
    entity_description: PresenceDescription

    @property
    def is_on(self) -> bool:
        """Return whether any room has it."""
        return bool(self._room_names)

    @property
    def extra_state_attributes(self) -> dict[str, Any]:
        """Return the rooms that have it."""
        return {"rooms": self._room_names}

    @property
    def _room_names(self) -> list[str]:
        rooms = self.coordinator.data.rooms.values()
        return [room.name for room in rooms if getattr(room.state, self.entity_description.field)]
