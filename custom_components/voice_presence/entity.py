"""Base entities."""

from collections.abc import Callable, Iterable

from homeassistant.core import callback
from homeassistant.helpers.dispatcher import async_dispatcher_connect
from homeassistant.helpers.entity import Entity, EntityDescription
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .coordinator import SIGNAL_PRESENCE, Coordinator
from .devices import room_device
from .rooms.room import Room


class VoicePresenceEntity(Entity):
    """An entity that is pushed, and is unavailable without the add-on."""

    _attr_has_entity_name = True
    _attr_should_poll = False

    def __init__(
        self, coordinator: Coordinator, owner_id: str, description: EntityDescription
    ) -> None:
        self.coordinator = coordinator
        self.entity_description = description
        self._attr_unique_id = f"{owner_id}_{description.key}"
        self._attr_translation_key = description.key

    @property
    def available(self) -> bool:
        """Return whether voices can be heard."""
        return self.coordinator.link.connected

    async def async_added_to_hass(self) -> None:
        """Follow the state of the home."""
        await super().async_added_to_hass()
        self.async_on_remove(
            async_dispatcher_connect(self.hass, SIGNAL_PRESENCE, self._async_home_changed)
        )

    @callback
    def _async_home_changed(self) -> None:
        self.async_write_ha_state()


class RoomEntity(VoicePresenceEntity):
    """An entity of a room's device."""

    def __init__(
        self, coordinator: Coordinator, room: Room, description: EntityDescription
    ) -> None:
        super().__init__(coordinator, room.id, description)
        self.room = room
        self._attr_device_info = room_device(room)


@callback
def async_add_room_entities(
    coordinator: Coordinator,
    async_add_entities: AddConfigEntryEntitiesCallback,
    entity_class: Callable[..., RoomEntity],
    descriptions: Iterable[EntityDescription],
) -> None:
    """Add an entity for each description to each room."""
    for room in coordinator.rooms.values():
        async_add_entities(
            [entity_class(coordinator, room, description) for description in descriptions],
            config_subentry_id=room.id,
        )
