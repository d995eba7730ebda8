"""What triggers and conditions share: choosing our entities, and choosing members."""

from collections.abc import Iterable, Mapping
from typing import Any

import probatio
from homeassistant.const import ATTR_DEVICE_ID, ATTR_ENTITY_ID, CONF_NAME, CONF_OPTIONS, CONF_TARGET
from homeassistant.core import HomeAssistant
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.typing import ConfigType

from .const import CONF_MEMBER, CONF_PERSON, DOMAIN, MODEL_MEMBER
from .coordinator import loaded_home
from .texts import name_key

MEMBER_OPTIONS = {
    probatio.Optional(CONF_MEMBER): probatio.All(cv.ensure_list, [cv.string]),
    probatio.Optional(CONF_NAME): probatio.All(cv.ensure_list, [cv.string]),
    probatio.Optional(CONF_PERSON): cv.entities_domain(CONF_PERSON),
}


def entities_with_key(hass: HomeAssistant, entity_ids: Iterable[str], key: str) -> set[str]:
    """Return those of a target's entities that are our own of one kind."""
    entries = map(er.async_get(hass).async_get, entity_ids)
    return {e.entity_id for e in entries if e and (e.platform, e.translation_key) == (DOMAIN, key)}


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


def member_name(hass: HomeAssistant, reference: str) -> str:
    """Return the present name of the member with this device, person, name or former name."""
    if device := dr.async_get(hass).async_get(reference):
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


def with_member_devices(hass: HomeAssistant, config: ConfigType) -> ConfigType:
    """Add the chosen members to the target, which is how a device's page finds its automations."""
    references = chosen_members(config[CONF_OPTIONS])
    device_ids = [
        device.id
        for entry in hass.config_entries.async_entries(DOMAIN)
        for device in dr.async_entries_for_config_entry(dr.async_get(hass), entry.entry_id)
        if device.model == MODEL_MEMBER and is_member(hass, device.name, references)
    ]
    if not device_ids:
        return config
    target = config.get(CONF_TARGET, {})
    device_ids += [key for key in cv.ensure_list(target.get(ATTR_DEVICE_ID)) if key != "none"]
    return {**config, CONF_TARGET: {**target, ATTR_DEVICE_ID: sorted(set(device_ids))}}
