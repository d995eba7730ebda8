"""Requests about the household, with the add-on's refusals as Home Assistant's errors."""

import asyncio
from collections.abc import Sequence
from typing import Final

from homeassistant.exceptions import HomeAssistantError

from ..addon.client import CANNOT_CONNECT, AddonError, ProgressListener
from ..addon.messages import Message
from ..addon.requests import File, Result
from ..const import DOMAIN
from ..rooms.home import LiveHome
from ..texts import refusal

# Ten minutes of enrolment, or an archive analysed on a Raspberry Pi, with room to spare.
REQUEST_SECONDS: Final = 900
FAULTS: Final = (CANNOT_CONNECT, "incompatible", "internal", "storage", "timeout", "unauthorized")


async def async_request(
    home: LiveHome,
    request: Message,
    files: Sequence[File] = (),
    on_progress: ProgressListener | None = None,
) -> Result:
    """Make one request, and return its result."""
    client = home.link.client
    try:
        async with asyncio.timeout(REQUEST_SECONDS):
            return await client.request(request, files, on_progress)
    except (AddonError, TimeoutError) as error:
        if isinstance(error, AddonError) and error.code not in FAULTS:
            raise refusal("refused", reason=error) from error
        raise HomeAssistantError(
            translation_domain=DOMAIN,
            translation_key="addon_failed",
            translation_placeholders={"address": str(client), "error": str(error) or "No answer"},
        ) from error
