"""The one owner of what Home Assistant tells a room: its equipment, their states, its sources."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Final

from homeassistant.components.binary_sensor.const import BinarySensorDeviceClass
from homeassistant.config_entries import ConfigEntry
from homeassistant.const import ATTR_DEVICE_CLASS, STATE_OFF, STATE_ON
from homeassistant.core import (
    CALLBACK_TYPE,
    Event,
    EventStateChangedData,
    HomeAssistant,
    State,
    callback,
)
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.event import async_track_state_change_event

from ..presence import Media, Readings
from .cameras import RoomCameras
from .equipment import Equipment, EquipmentByArea, async_references, async_room_equipment
from .loudspeakers import is_speaking, media_of
from .sources import SourceAddress, camera_ids, fixed_sources

READINGS: Final = {STATE_ON: True, STATE_OFF: False}
PRESENCE_CLASSES: Final = (BinarySensorDeviceClass.OCCUPANCY, BinarySensorDeviceClass.PRESENCE)


class RoomInputs:
    """Follows a room's entities, and calls `on_change` when one tells something new."""

    def __init__(
        self,
        hass: HomeAssistant,
        entry: ConfigEntry,
        config: Mapping[str, Any],
        on_change: Callable[[], None],
    ) -> None:
        self._hass = hass
        self._config = config
        self._on_change = on_change
        self.equipment = Equipment()
        self.cameras = RoomCameras(hass, entry, on_change)
        self._fixed_sources = fixed_sources(config)
        # Kept from events: by the time that one is handled, a short pulse may be over.
        self._states: dict[str, State | None] = {}
        self._speaking: frozenset[str] = frozenset()
        self._tracking: list[CALLBACK_TYPE] = []

    @callback
    def async_follow(self, by_area: EquipmentByArea) -> None:
        """Find the equipment anew, and follow it."""
        self.async_stop()
        self.equipment = found = async_room_equipment(self._hass, self._config, by_area)
        self._states = {
            entity_id: self._hass.states.get(entity_id) for entity_id in found.entity_ids
        }
        self._find_speaking()
        self._tracking = [
            async_track_state_change_event(self._hass, list(self._states), self._async_state),
            self.cameras.async_follow(camera_ids(self._hass, self._config)),
        ]

    @callback
    def async_stop(self) -> None:
        """Stop following."""
        while self._tracking:
            self._tracking.pop()()

    @property
    def sources(self) -> list[SourceAddress]:
        """Return the microphones, streams and cameras."""
        return [*self._fixed_sources, *self.cameras.addresses]

    @property
    def media(self) -> Media:
        """Return what the players play. A satellite's reply is not media."""
        replying = {state.entity_id for key in self._speaking for state in self._own_players(key)}
        return media_of(self._known(set(self.equipment.media_players) - replying))

    @property
    def readings(self) -> Readings:
        """Return what the equipment tells the rules of presence."""
        found = self.equipment
        still = [
            state.entity_id
            for state in self._known(found.motion_sensors)
            if state.attributes.get(ATTR_DEVICE_CLASS) in PRESENCE_CLASSES
        ]
        return Readings(
            motion=self._on_or_off(found.motion_sensors),
            presence_sensors=frozenset(async_references(self._hass, still)),
            doors=self._on_or_off(found.doors),
            media=self.media,
            speaking_satellites=self._speaking,
        )

    @callback
    def _async_state(self, event: Event[EventStateChangedData]) -> None:
        before = self.readings
        self._states[event.data["entity_id"]] = event.data["new_state"]
        self._find_speaking()
        if self.readings != before:
            self._on_change()

    def _find_speaking(self) -> None:
        self._speaking = frozenset(
            state.entity_id
            for state in self._known(self.equipment.satellites)
            if is_speaking(
                self._hass,
                state,
                self._own_players(state.entity_id),
                was_speaking=state.entity_id in self._speaking,
            )
        )

    def _known(self, entity_ids: Iterable[str]) -> list[State]:
        return [state for entity_id in entity_ids if (state := self._states[entity_id])]

    def _on_or_off(self, entity_ids: Sequence[str]) -> dict[str, bool | None]:
        """Return each sensor's reading, or None, under a key that survives a rename."""
        states = (self._states[entity_id] for entity_id in entity_ids)
        readings = (READINGS.get(state.state) if state else None for state in states)
        return dict(zip(async_references(self._hass, entity_ids), readings, strict=True))

    def _own_players(self, satellite_id: str) -> list[State]:
        device_id = self._device_id(satellite_id)
        players = self.equipment.media_players
        return self._known(
            key for key in players if device_id and self._device_id(key) == device_id
        )

    def _device_id(self, entity_id: str) -> str | None:
        entry = er.async_get(self._hass).async_get(entity_id)
        return entry.device_id if entry else None
