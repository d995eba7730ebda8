"""Requests about the household, with the add-on's refusals as Home Assistant's errors."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from typing import Final

from homeassistant.exceptions import HomeAssistantError

from ..addon.client import CANNOT_CONNECT, AddonError, ProgressListener
from ..addon.messages import Message
from ..addon.requests import Enroll, File, Result, Undo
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
    hang_up: asyncio.Event | None = None,
) -> Result:
    """Make one request, and return its result."""
    client = home.link.client
    try:
        async with asyncio.timeout(REQUEST_SECONDS):
            return await client.request(request, files, on_progress, hang_up)
    except (AddonError, TimeoutError) as error:
        if isinstance(error, AddonError) and error.code not in FAULTS:
            raise _refusal(error) from error
        raise HomeAssistantError(
            translation_domain=DOMAIN,
            translation_key="addon_failed",
            translation_placeholders={"address": str(client), "error": str(error) or "No answer"},
        ) from error


async def async_enrol(
    home: LiveHome,
    request: Enroll,
    files: Sequence[File] = (),
    on_progress: ProgressListener | None = None,
) -> Result:
    """Enrol, such that cancelling enrols nobody.

    The hang-up may reach the add-on too late, for instance over a network that has dropped out.
    So its answer is still awaited, and an enrolment that it reports is undone.
    """
    hass, hang_up = home.hass, asyncio.Event()
    running = hass.async_create_background_task(
        async_request(home, request, files, on_progress, hang_up), f"{DOMAIN} enrolment"
    )
    try:
        await asyncio.wait([running])
    except asyncio.CancelledError:
        hang_up.set()
        hass.async_create_background_task(_async_take_back(home, running), f"{DOMAIN} cancelling")
        raise
    return running.result()


async def _async_take_back(home: LiveHome, running: asyncio.Task[Result]) -> None:
    change = None
    # An error is the usual end: the add-on has dropped the enrolment and closed the connection.
    with suppress(HomeAssistantError):
        change = (await running).data.get("change")
    if change:
        await async_request(home, Undo(change=change))


def _refusal(error: AddonError) -> HomeAssistantError:
    """Give the add-on's reason, and the way out where an action's field or another action is."""
    reason = str(error).rstrip(".")
    match error.code:
        case "class_differs":
            return refusal("refused_class", reason=reason)
        case "other_voice":
            return refusal("refused_voice", reason=reason)
        case "member_full":
            return refusal("refused_full", reason=reason)
        case _:
            return refusal("refused", reason=error)
