"""Finds the automations and scripts that wait for a member who does not exist."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, Final

from homeassistant.const import ATTR_DEVICE_ID, ATTR_ENTITY_ID
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.entity_component import DATA_INSTANCES

from .const import CONF_MEMBER, DOMAIN
from .rooms.home import LiveHome
from .targets import chosen_members, member_name

DEVICE_ID: Final = re.compile(r"[0-9a-f]{32}")
BY_TARGET: Final = (f"{DOMAIN}.member_spoke", f"{DOMAIN}.spoken_by_member")


def orphaned_automations(home: LiveHome) -> list[str]:
    """Return their names."""
    hass = home.hass
    components = hass.data.get(DATA_INSTANCES, {})
    return sorted(
        str(entity.name)
        for domain in ("automation", "script")
        if domain in components
        for entity in components[domain].entities
        if any(
            home.member_inputs.find(member_name(hass, reference)) is None
            for reference in _references(getattr(entity, "raw_config", None))
        )
    )


def _references(config: Any) -> Iterator[str]:
    if isinstance(config, list):
        for item in config:
            yield from _references(item)
    elif isinstance(config, Mapping) and config.get("enabled") is not False:
        kind = config.get("trigger") or config.get("platform") or config.get("condition")
        if isinstance(kind, str) and kind.startswith(f"{DOMAIN}."):
            options = config.get("options")
            yield from map(str, chosen_members(options if isinstance(options, Mapping) else {}))
            if kind in BY_TARGET and isinstance(target := config.get("target"), Mapping):
                for key in (ATTR_DEVICE_ID, ATTR_ENTITY_ID):
                    yield from map(str, cv.ensure_list(target.get(key)))
        elif "music" in config and DEVICE_ID.fullmatch(str(config.get(CONF_MEMBER))):
            # A favourite of the blueprint "Play my music".
            yield config[CONF_MEMBER]
        else:
            yield from _references(list(config.values()))
