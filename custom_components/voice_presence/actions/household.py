"""Requests about the household, with the add-on's refusals as Home Assistant's errors."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any, Final

from homeassistant.core import HomeAssistant
from homeassistant.exceptions import HomeAssistantError
from wyoming.event import Event

from ..addon.client import CANNOT_CONNECT, AddonError
from ..const import DOMAIN
from ..coordinator import Coordinator
from ..texts import refusal

type File = tuple[str, bytes]

# Ten minutes of enrolment, or an archive analysed on a Raspberry Pi, with room to spare.
REQUEST_SECONDS: Final = 900
FAULTS: Final = (CANNOT_CONNECT, "incompatible", "internal", "storage", "timeout", "unauthorized")


def loaded_coordinator(hass: HomeAssistant) -> Coordinator:
    """Return the coordinator of the one config entry."""
    for entry in hass.config_entries.async_loaded_entries(DOMAIN):
        coordinator: Coordinator = entry.runtime_data
        return coordinator
    raise refusal("not_loaded")


async def async_request(
    hass: HomeAssistant,
    kind: str,
    data: Mapping[str, Any] | None = None,
    *,
    files: Sequence[File] = (),
    on_progress: Callable[[Mapping[str, Any]], Awaitable[None]] | None = None,
) -> Event:
    """Make one request, and return its result. Fields that are None are left out."""
    fields = {key: value for key, value in (data or {}).items() if value is not None}
    addon = loaded_coordinator(hass).link.addon
    try:
        async with asyncio.timeout(REQUEST_SECONDS), addon.connect() as connection:
            for name, content in files:
                await connection.send("file", {"name": name}, content)
            await connection.send(kind, fields)
            while (event := await connection.receive()).type != "result":
                if event.type == "progress" and on_progress:
                    await on_progress(event.data)
            return event
    except (AddonError, TimeoutError) as error:
        if isinstance(error, AddonError) and error.code not in FAULTS:
            raise refusal("refused", reason=error) from error
        raise HomeAssistantError(
            translation_domain=DOMAIN,
            translation_key="addon_failed",
            translation_placeholders={"address": str(addon), "error": str(error) or "No answer"},
        ) from error
