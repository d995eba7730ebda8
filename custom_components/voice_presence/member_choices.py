"""Offers the members by name in the automation editor.

The option `member` takes device ids and names. A device selector shows a name as an unknown
device, and a text field shows an id. A list with both can only be made once members are known.
"""

from typing import Any

from homeassistant.core import HomeAssistant
from homeassistant.helpers import condition, trigger

from .const import CONF_MEMBER, DOMAIN
from .targets import member_devices


async def async_offer_members(hass: HomeAssistant) -> None:
    """Put the present members into the descriptions that core sends to the editor."""
    for helper, cache, name in (
        (trigger, trigger.TRIGGER_DESCRIPTION_CACHE, f"{DOMAIN}.speech_heard"),
        (condition, condition.CONDITION_DESCRIPTION_CACHE, f"{DOMAIN}.spoken_by"),
    ):
        descriptions = await helper.async_get_all_descriptions(hass)
        if description := descriptions.get(name):
            fields = description["fields"] | {CONF_MEMBER: {"selector": _selector(hass)}}
            # Core encodes them again only if this is another object.
            hass.data[cache] = descriptions | {name: description | {"fields": fields}}


def _selector(hass: HomeAssistant) -> dict[str, Any]:
    options = [
        {"value": device.id, "label": device.name_by_user or device.name}
        for device in member_devices(hass)
    ]
    return {"select": {"options": options, "multiple": True, "custom_value": True, "sort": True}}
