"""The Listening switches of the rooms and of the home."""

from abc import abstractmethod
from typing import Any

from homeassistant.components.switch import SwitchEntity, SwitchEntityDescription
from homeassistant.const import EntityCategory
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .coordinator import VoicePresenceConfigEntry
from .entity import HomeEntity, RoomEntity, VoicePresenceEntity, async_add_room_entities
from .rooms.listening import Permission

PARALLEL_UPDATES = 0

LISTENING = SwitchEntityDescription(key="listening", entity_category=EntityCategory.CONFIG)


async def async_setup_entry(
    hass: HomeAssistant,
    entry: VoicePresenceConfigEntry,
    async_add_entities: AddConfigEntryEntitiesCallback,
) -> None:
    """Add the Listening switch of the home and of each room."""
    async_add_entities([HomeSwitch(entry.runtime_data, LISTENING)])
    async_add_room_entities(entry.runtime_data, async_add_entities, RoomSwitch, [LISTENING])


class ListeningSwitch(VoicePresenceEntity, SwitchEntity):
    """Whether audio may be analysed. It shows off only once the add-on has acknowledged that."""

    @property
    @abstractmethod
    def _permission(self) -> Permission: ...

    @abstractmethod
    async def _async_set(self, listening: bool) -> None: ...

    @property
    def available(self) -> bool:
        """Stay usable, so that a room can be closed before the add-on returns."""
        return True

    @property
    def is_on(self) -> bool:
        """Return whether anything may still be listening."""
        return not self._permission.confirmed_off

    @property
    def extra_state_attributes(self) -> dict[str, Any] | None:
        """Show a wish that has not reached the add-on."""
        return {"turning_off": True} if self._permission.is_turning_off else None

    async def async_turn_on(self, **kwargs: Any) -> None:
        """Listen."""
        await self._async_set(True)

    async def async_turn_off(self, **kwargs: Any) -> None:
        """Stop listening."""
        await self._async_set(False)


class RoomSwitch(RoomEntity, ListeningSwitch):
    """Covers a room's microphones, cameras, senders and satellites."""

    @property
    def _permission(self) -> Permission:
        return self.room.permission

    async def _async_set(self, listening: bool) -> None:
        home = self.coordinator.home
        await home.async_set_listening(home.rooms[self.room_id], listening)


class HomeSwitch(HomeEntity, ListeningSwitch):
    """Covers every room, and the satellites and phones that are in none."""

    @property
    def _permission(self) -> Permission:
        return self.coordinator.data.permission

    async def _async_set(self, listening: bool) -> None:
        await self.coordinator.home.async_set_listening(None, listening)
