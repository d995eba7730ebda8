"""Finds the motion sensors, doors, satellites and media players of a room."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any, Final

from homeassistant.components.binary_sensor.const import BinarySensorDeviceClass
from homeassistant.const import Platform
from homeassistant.core import CALLBACK_TYPE, Event, HomeAssistant, callback, split_entity_id
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er

from ..const import CONF_ADDED, CONF_ADDED_DOORS, CONF_AREA, CONF_IGNORED, DOMAIN
from .adoption import is_derived, is_room_door

MOTION_CLASSES: Final = (BinarySensorDeviceClass.MOTION, BinarySensorDeviceClass.OCCUPANCY)
EQUIPMENT_DOMAINS: Final = {
    "motion_sensors": Platform.BINARY_SENSOR,
    "doors": Platform.BINARY_SENSOR,
    "satellites": Platform.ASSIST_SATELLITE,
    "media_players": Platform.MEDIA_PLAYER,
}
WATCHED_DOMAINS: Final = (*EQUIPMENT_DOMAINS.values(), Platform.CAMERA)


@dataclass(frozen=True)
class Equipment:
    """Entity ids, by what they do for a room."""

    motion_sensors: tuple[str, ...] = ()
    doors: tuple[str, ...] = ()
    satellites: tuple[str, ...] = ()
    media_players: tuple[str, ...] = ()

    @property
    def entity_ids(self) -> set[str]:
        """Return all of them."""
        return {*self.motion_sensors, *self.doors, *self.satellites, *self.media_players}


type EquipmentByArea = defaultdict[str | None, Equipment]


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
def async_equipment_by_area(hass: HomeAssistant) -> EquipmentByArea:
    """Return what a room would pick up, for each area and for no area."""
    found: dict[str | None, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for entry in er.async_get(hass).entities.values():
        if role := _role(hass, entry):
            found[er.async_get_effective_area_id(hass, entry)][role].append(entry.entity_id)
    return defaultdict(Equipment, {area_id: _equipment(roles) for area_id, roles in found.items()})


def _role(hass: HomeAssistant, entry: er.RegistryEntry) -> str | None:
    if entry.disabled or entry.platform == DOMAIN:
        return None
    match entry.domain, entry.device_class or entry.original_device_class:
        case Platform.ASSIST_SATELLITE, _:
            return "satellites"
        case Platform.MEDIA_PLAYER, _:
            return "media_players"
        case Platform.BINARY_SENSOR, device_class if device_class in MOTION_CLASSES:
            return None if is_derived(hass, entry) else "motion_sensors"
        case Platform.BINARY_SENSOR, BinarySensorDeviceClass.DOOR if is_room_door(hass, entry):
            return None if is_derived(hass, entry) else "doors"
        case _:
            return None


def _equipment(roles: Mapping[str, Iterable[str]]) -> Equipment:
    return Equipment(**{role: tuple(sorted(entity_ids)) for role, entity_ids in roles.items()})


@callback
def async_room_equipment(
    hass: HomeAssistant, config: Mapping[str, Any], by_area: EquipmentByArea
) -> Equipment:
    """Return the area's equipment with the user's changes."""
    ignored = async_entity_ids(hass, config.get(CONF_IGNORED, ()))
    roles = {}
    for role, domain in EQUIPMENT_DOMAINS.items():
        added = async_entity_ids(hass, config.get(_added_key(role), ()))
        roles[role] = set(getattr(by_area[config[CONF_AREA]], role)).difference(ignored) | {
            entity_id for entity_id in added if split_entity_id(entity_id)[0] == domain
        }
    return _equipment(roles)


@callback
def async_equipment_changes(
    hass: HomeAssistant, found: Equipment, chosen: Mapping[str, Any]
) -> dict[str, list[str]]:
    """Return the settings that turn an area's equipment into what the user chose for each role."""
    changes: dict[str, list[str]] = {CONF_ADDED: [], CONF_ADDED_DOORS: [], CONF_IGNORED: []}
    for role in EQUIPMENT_DOMAINS:
        before, after = set(getattr(found, role)), set(chosen.get(role, ()))
        changes[_added_key(role)] += async_references(hass, sorted(after - before))
        changes[CONF_IGNORED] += async_references(hass, sorted(before - after))
    return changes


def _added_key(role: str) -> str:
    # The other roles can be told apart by their domains.
    return CONF_ADDED_DOORS if role == "doors" else CONF_ADDED


@callback
def async_track_registries(hass: HomeAssistant, on_change: Callable[[], None]) -> CALLBACK_TYPE:
    """Call back when a room's area or equipment may have changed."""

    @callback
    def is_equipment(data: Mapping[str, Any]) -> bool:
        if (entry := er.async_get(hass).async_get(data["entity_id"])) and entry.platform == DOMAIN:
            return False
        # Any entity may be a member's area sensor.
        return split_entity_id(data["entity_id"])[0] in WATCHED_DOMAINS or "old_entity_id" in data

    @callback
    def has_moved(data: Mapping[str, Any]) -> bool:
        return "area_id" in data.get("changes", ())

    @callback
    def changed(_: Event[Any]) -> None:
        on_change()

    stops = ExitStack()
    stops.callback(hass.bus.async_listen(er.EVENT_ENTITY_REGISTRY_UPDATED, changed, is_equipment))
    stops.callback(hass.bus.async_listen(dr.EVENT_DEVICE_REGISTRY_UPDATED, changed, has_moved))
    stops.callback(hass.bus.async_listen(ar.EVENT_AREA_REGISTRY_UPDATED, changed))
    return stops.close
