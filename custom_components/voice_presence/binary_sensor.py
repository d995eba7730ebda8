"""Occupancy, and who is present."""

from collections.abc import Callable
from dataclasses import dataclass

from homeassistant.components.binary_sensor import BinarySensorEntity, BinarySensorEntityDescription
from homeassistant.components.binary_sensor.const import BinarySensorDeviceClass
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .const import KEY_ADULT_PRESENT, KEY_CHILD_PRESENT, KEY_OCCUPANCY, KEY_ONLY_CHILDREN_HEARD
from .coordinator import VoicePresenceConfigEntry
from .entity import HomeEntity, RoomEntity, async_add_room_entities
from .presence import RoomState

PARALLEL_UPDATES = 0


@dataclass(frozen=True, kw_only=True)
class PresenceDescription(BinarySensorEntityDescription):
    """Describes something that is true or false of a room."""

    value_fn: Callable[[RoomState], bool]
    needs_addon: bool = True


# The voice sensors have no device class, so that automations and other integrations
# that gather an area's occupancy sensors get only the one that means it.
HOME_SENSORS = (
    PresenceDescription(key=KEY_CHILD_PRESENT, value_fn=lambda state: state.child_present),
    PresenceDescription(key=KEY_ADULT_PRESENT, value_fn=lambda state: state.adult_present),
)
ROOM_SENSORS = (
    PresenceDescription(
        key=KEY_OCCUPANCY,
        device_class=BinarySensorDeviceClass.OCCUPANCY,
        value_fn=lambda state: state.occupied,
        needs_addon=False,
    ),
    *HOME_SENSORS,
    PresenceDescription(
        key=KEY_ONLY_CHILDREN_HEARD, value_fn=lambda state: state.only_children_heard
    ),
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


class RoomSensor(RoomEntity, BinarySensorEntity):
    """One fact about a room."""

    entity_description: PresenceDescription

    @property
    def available(self) -> bool:
        """Return whether the fact can be known. Occupancy carries on from motion."""
        return super().available or not self.entity_description.needs_addon

    @property
    def is_on(self) -> bool:
        """Return the fact."""
        return self.entity_description.value_fn(self.room.state)


class HomeSensor(HomeEntity, BinarySensorEntity):
    """Whether a fact is true of any room."""

    entity_description: PresenceDescription

    @property
    def is_on(self) -> bool:
        """Return whether any room has it."""
        states = (room.state for room in self.coordinator.data.rooms.values())
        return any(map(self.entity_description.value_fn, states))
