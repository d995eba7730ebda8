"""The Listening switch."""

from typing import Any

from homeassistant.components.switch import SwitchEntity, SwitchEntityDescription
from homeassistant.const import EntityCategory
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .coordinator import VoicePresenceConfigEntry
from .entity import RoomEntity, async_add_room_entities

PARALLEL_UPDATES = 0

LISTENING = SwitchEntityDescription(key="listening", entity_category=EntityCategory.CONFIG)


async def async_setup_entry(
    hass: HomeAssistant,
    entry: VoicePresenceConfigEntry,
    async_add_entities: AddConfigEntryEntitiesCallback,
) -> None:
    """Add each room's Listening switch."""
    async_add_room_entities(entry.runtime_data, async_add_entities, ListeningSwitch, [LISTENING])


class ListeningSwitch(RoomEntity, SwitchEntity):
    """Whether any of a room's audio may be analysed."""

    @property
    def available(self) -> bool:
        """Stay usable, so that a room can be closed before the add-on returns."""
        return True

    @property
    def is_on(self) -> bool:
        """Return whether the room is listened to."""
        return self.room.listening

    async def async_turn_on(self, **kwargs: Any) -> None:
        """Listen."""
        await self._async_set(True)

    async def async_turn_off(self, **kwargs: Any) -> None:
        """Stop listening."""
        await self._async_set(False)

    async def _async_set(self, listening: bool) -> None:
        home = self.coordinator.home
        await home.async_set_listening(home.rooms[self.room_id], listening)
