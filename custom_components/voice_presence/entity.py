"""Base entities."""

from collections.abc import Callable, Iterable
from typing import Any

from homeassistant.core import callback
from homeassistant.helpers.entity import EntityDescription
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback
from homeassistant.helpers.update_coordinator import CoordinatorEntity

from .const import DOMAIN
from .coordinator import RoomData, VoicePresenceCoordinator
from .devices import home_device, room_device
from .rooms.room import AreaRoom


def own_device_class(key: str) -> Any:
    """Return a device class that only one kind of our entities has.

    The automation editor offers and counts a target's entities by it. It cannot count by
    integration, and a class of core's would have other integrations gather these entities.
    """
    return f"{DOMAIN}__{key}"


class VoicePresenceEntity(CoordinatorEntity[VoicePresenceCoordinator]):
    """An entity that is unavailable without the add-on."""

    _attr_has_entity_name = True

    def __init__(
        self, coordinator: VoicePresenceCoordinator, owner_id: str, description: EntityDescription
    ) -> None:
        super().__init__(coordinator)
        self.entity_description = description
        self._attr_unique_id = f"{owner_id}_{description.key}"
        self._attr_translation_key = description.key

    @property
    def suggested_object_id(self) -> str:
        """Keep entity ids the same in every language."""
        return self.entity_description.key

    @property
    def available(self) -> bool:
        """Return whether voices can be heard."""
        return self.coordinator.data.set_up.connected


class HomeEntity(VoicePresenceEntity):
    """An entity of the home's device."""

    def __init__(self, coordinator: VoicePresenceCoordinator, description: EntityDescription):
        super().__init__(coordinator, coordinator.config_entry.entry_id, description)
        self._attr_device_info = home_device(coordinator.config_entry)


class RoomEntity(VoicePresenceEntity):
    """An entity of a room's device."""

    def __init__(
        self, coordinator: VoicePresenceCoordinator, room: AreaRoom, description: EntityDescription
    ) -> None:
        super().__init__(coordinator, room.id, description)
        self.room_id = room.id
        self._attr_device_info = room_device(room)
        self._shown: tuple[bool, RoomData] | None = None

    @property
    def room(self) -> RoomData:
        """Return what the room shows."""
        return self.coordinator.data.rooms[self.room_id]

    @callback
    def _handle_coordinator_update(self) -> None:
        """Skip what happens in other rooms."""
        if self._shown != (shown := (self.available, self.room)):
            self._shown = shown
            self._async_room_changed()

    @callback
    def _async_room_changed(self) -> None:
        self.async_write_ha_state()


@callback
def async_add_room_entities(
    coordinator: VoicePresenceCoordinator,
    async_add_entities: AddConfigEntryEntitiesCallback,
    entity_class: Callable[..., RoomEntity],
    descriptions: Iterable[EntityDescription],
) -> None:
    """Add an entity for each description to each room."""
    for room in coordinator.home.rooms.values():
        async_add_entities(
            [entity_class(coordinator, room, description) for description in descriptions],
            config_subentry_id=room.id,
        )
