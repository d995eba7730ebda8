"""Which of an area's binary sensors a room takes up by itself. A user can add any other."""

import re
from typing import Final

from homeassistant.const import Platform
from homeassistant.core import HomeAssistant
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from homeassistant.loader import IntegrationNotLoaded, async_get_loaded_integration

# Known before they have loaded. Other integrations say so in their manifests.
DERIVING_PLATFORMS: Final = frozenset(
    {"area_occupancy", "auto_areas", "bayesian", "group", "magic_areas", "template"}
)
# What the device of a door contact, a lock or an alarm panel has. An appliance or a car has more.
CONTACT_DOMAINS: Final = frozenset(
    {
        Platform.ALARM_CONTROL_PANEL,
        Platform.BINARY_SENSOR,
        Platform.EVENT,
        Platform.LOCK,
        Platform.SENSOR,
    }
)
# Doors that nobody walks through, in English, German, French, Spanish, Dutch and Italian.
FURNITURE: Final = re.compile(
    r"fridge|refrigerator|freezer|\boven|microwave|washer|washing|dryer|cupboard|cabinet|closet"
    r"|wardrobe|drawer|pantry|schrank|backofen|maschine|trockner|schublade|frigo|congel|placard"
    r"|armoire|tiroir|nevera|horno|lavadora|armario|koelkast|vriezer|kast\b|kastdeur|forno|armadio",
    re.IGNORECASE,
)


def is_derived(hass: HomeAssistant, entry: er.RegistryEntry) -> bool:
    """Return whether a sensor is computed from others, and so perhaps from the room's own."""
    if entry.platform in DERIVING_PLATFORMS:
        return True
    try:
        integration = async_get_loaded_integration(hass, entry.platform)
    except IntegrationNotLoaded:
        return False
    return integration.integration_type == "helper" or integration.iot_class == "calculated"


def is_room_door(hass: HomeAssistant, entry: er.RegistryEntry) -> bool:
    """Return whether a door seems to be the room's. A shut fridge must not shut people in."""
    names = [entry.entity_id.replace("_", " "), entry.name, entry.original_name]
    if entry.device_id and (device := dr.async_get(hass).async_get(entry.device_id)):
        names += [device.name, device.name_by_user]
        siblings = er.async_entries_for_device(er.async_get(hass), device.id)
        if any(not e.entity_category and e.domain not in CONTACT_DOMAINS for e in siblings):
            return False
    return not any(FURNITURE.search(name) for name in names if name)
