"""The one owner of what Home Assistant tells a room: its equipment, their states, its sources."""

from collections.abc import Callable, Mapping
from typing import Any

from homeassistant.components.assist_satellite.entity import AssistSatelliteState
from homeassistant.components.media_player.const import MediaPlayerDeviceClass
from homeassistant.config_entries import ConfigEntry
from homeassistant.const import ATTR_DEVICE_CLASS, STATE_OFF, STATE_ON, STATE_PLAYING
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

from .cameras import RoomCameras
from .equipment import Equipment, async_references, async_room_equipment
from .sources import SourceAddress, camera_ids, fixed_sources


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
        self._tracking: list[CALLBACK_TYPE] = []

    @callback
    def async_follow(self, by_area: Mapping[str | None, set[str]]) -> None:
        """Find the equipment anew, and follow it."""
        self.async_stop()
        self.equipment = found = async_room_equipment(self._hass, self._config, by_area)
        self._states = {
            entity_id: self._hass.states.get(entity_id)
            for entity_id in (*found.motion_sensors, *found.satellites, *found.media_players)
        }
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
    def motion(self) -> dict[str, bool | None]:
        """Return each motion sensor's reading, or None where it has none."""
        sensors = self.equipment.motion_sensors
        readings = {STATE_ON: True, STATE_OFF: False}
        return {
            reference: readings.get(state.state) if state else None
            for reference, state in zip(
                async_references(self._hass, sensors), map(self._states.get, sensors), strict=True
            )
        }

    @property
    def speaking_satellites(self) -> list[str]:
        """Return the satellites that are giving a reply or an announcement."""
        return [
            entity_id
            for entity_id in self.equipment.satellites
            if (state := self._states[entity_id]) and state.state == AssistSatelliteState.RESPONDING
        ]

    @property
    def media_playing(self) -> bool:
        """Return whether a player plays or a television is on. A satellite's reply is not media."""
        replying = {self._device_id(entity_id) for entity_id in self.speaking_satellites} - {None}
        return any(
            state.state == STATE_PLAYING
            or (
                state.state == STATE_ON
                and state.attributes.get(ATTR_DEVICE_CLASS) == MediaPlayerDeviceClass.TV
            )
            for entity_id in self.equipment.media_players
            if (state := self._states[entity_id]) and self._device_id(entity_id) not in replying
        )

    @callback
    def _async_state(self, event: Event[EventStateChangedData]) -> None:
        old, new = (
            state and (state.state, state.attributes.get(ATTR_DEVICE_CLASS))
            for state in (event.data["old_state"], event.data["new_state"])
        )
        if old != new:
            self._states[event.data["entity_id"]] = event.data["new_state"]
            self._on_change()

    def _device_id(self, entity_id: str) -> str | None:
        entry = er.async_get(self._hass).async_get(entity_id)
        return entry.device_id if entry else None
