"""Follows the areas, entities and states that the rooms depend on."""

from collections.abc import Mapping
from datetime import timedelta
from functools import partial
from typing import Any, Final

from homeassistant.const import ATTR_DEVICE_CLASS, STATE_UNAVAILABLE, Platform
from homeassistant.core import CALLBACK_TYPE, Event, EventStateChangedData, callback
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.dispatcher import async_dispatcher_send
from homeassistant.helpers.event import async_track_state_change_event, async_track_time_interval

from ..coordinator import SIGNAL_STATUS, Coordinator
from .equipment import EQUIPMENT_DOMAINS, async_equipment_by_area, async_room_equipment
from .room import Room
from .sources import Source, async_camera_source, camera_ids

CAMERA_RETRY: Final = timedelta(minutes=1)
WATCHED_PREFIXES: Final = tuple(
    f"{domain}." for domain in (*EQUIPMENT_DOMAINS.values(), Platform.CAMERA)
)


@callback
def _is_equipment(data: Mapping[str, Any]) -> bool:
    return bool(data["entity_id"].startswith(WATCHED_PREFIXES))


@callback
def _has_moved(data: Mapping[str, Any]) -> bool:
    return "area_id" in data.get("changes", ())


class Watcher:
    """Keeps each room's equipment, cameras and name up to date."""

    def __init__(self, coordinator: Coordinator) -> None:
        self._coordinator = coordinator
        self._hass = coordinator.hass
        self._entry = coordinator.entry
        self._rooms = list(coordinator.rooms.values())
        self._area_names = {room.id: room.area and room.area.name for room in self._rooms}
        self._tracking: list[CALLBACK_TYPE] = []

    @callback
    def async_start(self) -> None:
        """Watch until the entry unloads."""
        listen = self._hass.bus.async_listen
        for stop in (
            listen(er.EVENT_ENTITY_REGISTRY_UPDATED, self._async_find_equipment, _is_equipment),
            listen(dr.EVENT_DEVICE_REGISTRY_UPDATED, self._async_find_equipment, _has_moved),
            listen(ar.EVENT_AREA_REGISTRY_UPDATED, self._async_area_changed),
            async_track_time_interval(
                self._hass, self._async_retry_cameras, CAMERA_RETRY, cancel_on_shutdown=True
            ),
            self._async_stop_tracking,
        ):
            self._entry.async_on_unload(stop)
        self._async_find_equipment()

    @callback
    def _async_stop_tracking(self) -> None:
        while self._tracking:
            self._tracking.pop()()

    @callback
    def _async_find_equipment(self, _: Event[Any] | None = None) -> None:
        self._async_stop_tracking()
        by_area = async_equipment_by_area(self._hass)
        for room in self._rooms:
            room.equipment = found = async_room_equipment(self._hass, room.subentry.data, by_area)
            room.states = {
                entity_id: self._hass.states.get(entity_id)
                for entity_id in (*found.motion_sensors, *found.satellites, *found.media_players)
            }
            known = room.cameras
            room.cameras = {
                entity_id: known.get(entity_id) or Source(entity_id, entity_id, None)
                for entity_id in camera_ids(self._hass, room.subentry.data)
            }
            for entity_id in room.cameras.keys() - known.keys():
                self._async_ask_camera(room, entity_id)
            self._tracking += [
                async_track_state_change_event(
                    self._hass, list(room.states), partial(self._async_equipment_changed, room)
                ),
                async_track_state_change_event(
                    self._hass, list(room.cameras), partial(self._async_camera_changed, room)
                ),
            ]
        self._coordinator.async_read_states(*self._rooms)
        async_dispatcher_send(self._hass, SIGNAL_STATUS)

    @callback
    def _async_equipment_changed(self, room: Room, event: Event[EventStateChangedData]) -> None:
        old, new = (
            state and (state.state, state.attributes.get(ATTR_DEVICE_CLASS))
            for state in (event.data["old_state"], event.data["new_state"])
        )
        if old != new:
            room.states[event.data["entity_id"]] = event.data["new_state"]
            self._coordinator.async_read_states(room)

    @callback
    def _async_area_changed(self, _: Event[Any]) -> None:
        for room in self._rooms:
            old_name = self._area_names[room.id]
            self._area_names[room.id] = name = room.area and room.area.name
            # A room that the user named differently keeps its name.
            if name and room.name == old_name:
                self._hass.config_entries.async_update_subentry(
                    self._entry, room.subentry, title=name
                )
        self._async_find_equipment()

    @callback
    def _async_camera_changed(self, room: Room, event: Event[EventStateChangedData]) -> None:
        old = event.data["old_state"]
        if old is None or old.state == STATE_UNAVAILABLE:
            self._async_ask_camera(room, event.data["entity_id"])

    @callback
    def _async_retry_cameras(self, _: Any) -> None:
        """Ask again where a camera gave no address, or one that may have expired."""
        down = {(s.room, s.id) for s in self._coordinator.source_health if s.state == "down"}
        for room in self._rooms:
            for source in list(room.cameras.values()):
                if source.uri is None or (room.id, source.id) in down:
                    self._async_ask_camera(room, source.id)

    @callback
    def _async_ask_camera(self, room: Room, entity_id: str) -> None:
        async def ask() -> None:
            source = await async_camera_source(self._hass, entity_id)
            if entity_id in room.cameras:
                room.cameras[entity_id] = source
                self._coordinator.async_publish()
                async_dispatcher_send(self._hass, SIGNAL_STATUS)

        self._entry.async_create_background_task(self._hass, ask(), f"ask {entity_id}")
