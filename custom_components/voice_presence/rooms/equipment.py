"""Finds the motion sensors, satellites and media players of a room."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Final

from homeassistant.components.binary_sensor.const import BinarySensorDeviceClass
from homeassistant.const import Platform
from homeassistant.core import CALLBACK_TYPE, Event, HomeAssistant, callback, split_entity_id
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er

from ..const import CONF_ADDED, CONF_AREA, CONF_IGNORED, DOMAIN

MOTION_CLASSES: Final = (BinarySensorDeviceClass.MOTION, BinarySensorDeviceClass.OCCUPANCY)
EQUIPMENT_DOMAINS: Final = {
    "motion_sensors": Platform.BINARY_SENSOR,
    "satellites": Platform.ASSIST_SATELLITE,
    "media_players": Platform.MEDIA_PLAYER,
}
WATCHED_DOMAINS: Final = (*EQUIPMENT_DOMAINS.values(), Platform.CAMERA)


@dataclass(frozen=True)
class Equipment:
    """Entity ids, by what they do for a room."""

    motion_sensors: tuple[str, ...] = ()
    satellites: tuple[str, ...] = ()
    media_players: tuple[str, ...] = ()


@callback
def async_references(hass: HomeAssistant, entity_ids: Iterable[str]) -> list[str]:
    """Return ids that survive a rename: the registry's, for entities that have one."""
    registry = er.async_get(hass)
    return [
        entry.id if (entry := registry.async_get(entity_id)) else entity_id
        for entity_id in entity_ids
    ]


@callback
def async_entity_ids(hass: HomeAssistant, references: Iterable[str]) -> list[str]:
    """Return the present entity ids of those references that still exist."""
    registry = er.async_get(hass)
    return [
        entity_id
        for reference in references
        if (entity_id := er.async_resolve_entity_id(registry, reference))
    ]


@callback
def async_own_entities(hass: HomeAssistant) -> set[str]:
    """Return this integration's entity ids."""
    registry = er.async_get(hass)
    return {
        entity.entity_id
        for entry in hass.config_entries.async_entries(DOMAIN)
        for entity in er.async_entries_for_config_entry(registry, entry.entry_id)
    }


@callback
def async_equipment_by_area(hass: HomeAssistant) -> dict[str | None, set[str]]:
    """Return the entity ids that a room would pick up, for each area and for no area."""
    found: dict[str | None, set[str]] = {}
    for entry in er.async_get(hass).entities.values():
        if entry.domain not in EQUIPMENT_DOMAINS.values() or entry.disabled:
            continue
        device_class = entry.device_class or entry.original_device_class
        if entry.domain == Platform.BINARY_SENSOR and device_class not in MOTION_CLASSES:
            continue
        if entry.platform != DOMAIN:
            area_id = er.async_get_effective_area_id(hass, entry)
            found.setdefault(area_id, set()).add(entry.entity_id)
    return found


@callback
def async_room_equipment(
    hass: HomeAssistant, config: Mapping[str, Any], by_area: Mapping[str | None, set[str]]
) -> Equipment:
    """Return the area's equipment with the user's changes."""
    entity_ids = by_area.get(config[CONF_AREA], set())
    entity_ids = entity_ids.union(async_entity_ids(hass, config.get(CONF_ADDED, ())))
    entity_ids = entity_ids.difference(async_entity_ids(hass, config.get(CONF_IGNORED, ())))
    return Equipment(
        **{
            role: tuple(sorted(e for e in entity_ids if split_entity_id(e)[0] == domain))
            for role, domain in EQUIPMENT_DOMAINS.items()
        }
    )


@callback
def async_track_registries(hass: HomeAssistant, on_change: Callable[[], None]) -> CALLBACK_TYPE:
    """Call back when a room's area or equipment may have changed."""

    @callback
    def is_equipment(data: Mapping[str, Any]) -> bool:
        return split_entity_id(data["entity_id"])[0] in WATCHED_DOMAINS

    @callback
    def has_moved(data: Mapping[str, Any]) -> bool:
        return "area_id" in data.get("changes", ())

    @callback
    def changed(_: Event[Any]) -> None:
        on_change()

    stops = [
        hass.bus.async_listen(er.EVENT_ENTITY_REGISTRY_UPDATED, changed, is_equipment),
        hass.bus.async_listen(dr.EVENT_DEVICE_REGISTRY_UPDATED, changed, has_moved),
        hass.bus.async_listen(ar.EVENT_AREA_REGISTRY_UPDATED, changed),
    ]

    @callback
    def stop() -> None:
        while stops:
            stops.pop()()

    return stop
