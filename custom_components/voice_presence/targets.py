"""What triggers and conditions share: choosing our entities, and choosing members."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import probatio
from homeassistant.const import ATTR_DEVICE_ID, ATTR_ENTITY_ID, CONF_TARGET
from homeassistant.core import HomeAssistant
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.target import TargetSelection, async_extract_referenced_entity_ids
from homeassistant.helpers.typing import ConfigType

from .const import CONF_MEMBER, CONF_PERSON, DOMAIN, KEY_MEMBER_ROOM, MODEL_MEMBER
from .coordinator import loaded_home
from .texts import name_key

MEMBER_OPTIONS = {
    probatio.Optional(CONF_MEMBER): probatio.All(cv.ensure_list, [cv.string]),
    probatio.Optional(CONF_PERSON): cv.entities_domain(CONF_PERSON),
}


def entities_with_key(hass: HomeAssistant, entity_ids: Iterable[str], key: str) -> set[str]:
    """Return those of a target's entities that are our own of one kind."""
    entries = map(er.async_get(hass).async_get, entity_ids)
    return {e.entity_id for e in entries if e and (e.platform, e.translation_key) == (DOMAIN, key)}


def targeted_entities(hass: HomeAssistant, target: ConfigType) -> set[str]:
    """Return the entities that a target names, or that are in its devices, areas and labels."""
    found = async_extract_referenced_entity_ids(hass, TargetSelection(target))
    return found.referenced | found.indirectly_referenced


def with_fitting_entities(hass: HomeAssistant, config: ConfigType, key: str) -> ConfigType:
    """Let any entity of a room stand for its entity of one kind, and refuse one that cannot."""
    entity_ids = config[CONF_TARGET].get(ATTR_ENTITY_ID)
    if not isinstance(entity_ids, list):
        return config
    fitting = [_fitting_entity(hass, entity_id, key) for entity_id in entity_ids]
    return {**config, CONF_TARGET: {**config[CONF_TARGET], ATTR_ENTITY_ID: fitting}}


def _fitting_entity(hass: HomeAssistant, entity_id: str, key: str) -> str:
    registry = er.async_get(hass)
    # An entity that does not exist yet may come to, and a group is expanded later.
    if (entry := registry.async_get(entity_id)) is None or entry.platform == "group":
        return entity_id
    siblings = er.async_entries_for_device(registry, entry.device_id or "", True)
    for sibling_id in entities_with_key(hass, (sibling.entity_id for sibling in siblings), key):
        return sibling_id
    raise probatio.Invalid(f"{entity_id} is not of a Voice Presence room with {key}")


def chosen_members(options: Mapping[str, Any]) -> list[str]:
    """Return the names, device ids and persons that a trigger's or condition's options give."""
    return [each for key in MEMBER_OPTIONS for each in cv.ensure_list(options.get(str(key)))]


def targeted_members(hass: HomeAssistant, target: ConfigType) -> list[str]:
    """Return the persons and members' sensors that a target stands for."""
    entity_ids = targeted_entities(hass, target)
    persons = [each for each in entity_ids if each.startswith(f"{CONF_PERSON}.")]
    return [*persons, *entities_with_key(hass, entity_ids, KEY_MEMBER_ROOM)]


def member_devices(hass: HomeAssistant) -> list[dr.DeviceEntry]:
    """Return each member's device."""
    return [
        device
        for entry in hass.config_entries.async_entries(DOMAIN)
        for device in dr.async_entries_for_config_entry(dr.async_get(hass), entry.entry_id)
        if device.model == MODEL_MEMBER
    ]


def member_name(hass: HomeAssistant, reference: str) -> str:
    """Return the present name of the member with this device, sensor, person or (former) name."""
    sensor = er.async_get(hass).async_get(reference)
    if device := dr.async_get(hass).async_get((sensor and sensor.device_id) or reference):
        return device.name or reference
    if hass.config_entries.async_loaded_entries(DOMAIN) and (
        member := loaded_home(hass).member_inputs.find(reference)
    ):
        return member.name
    return reference


def is_member(hass: HomeAssistant, name: str | None, references: Iterable[str]) -> bool:
    """Return whether a verdict's name is that of one of the chosen members."""
    return name is not None and name_key(name) in {
        name_key(member_name(hass, reference)) for reference in references
    }


def with_member_devices(
    hass: HomeAssistant, config: ConfigType, references: Sequence[str]
) -> ConfigType:
    """Add these members to the target, which is how a device's page finds its automations."""
    device_ids = [
        each.id for each in member_devices(hass) if is_member(hass, each.name, references)
    ]
    if not device_ids:
        return config
    target = config.get(CONF_TARGET, {})
    device_ids += [key for key in cv.ensure_list(target.get(ATTR_DEVICE_ID)) if key != "none"]
    return {**config, CONF_TARGET: {**target, ATTR_DEVICE_ID: sorted(set(device_ids))}}


def with_only_members(hass: HomeAssistant, config: ConfigType) -> ConfigType:
    """Refuse a target that can never be a member."""
    target, devices = config[CONF_TARGET], dr.async_get(hass)
    for device in filter(None, map(devices.async_get, cv.ensure_list(target.get(ATTR_DEVICE_ID)))):
        if device not in member_devices(hass):
            raise probatio.Invalid(f"{device.name} is not a member of the household")
    for entity_id in cv.ensure_list(target.get(ATTR_ENTITY_ID)):
        if er.async_get(hass).async_get(entity_id) and not targeted_members(
            hass, {ATTR_ENTITY_ID: entity_id}
        ):
            raise probatio.Invalid(f"{entity_id} is neither a person nor a member's Room sensor")
    return config
