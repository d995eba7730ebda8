"""Requests about the household, with the add-on's refusals as Home Assistant's errors."""

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Final

from homeassistant.exceptions import HomeAssistantError

from ..addon.client import CANNOT_CONNECT, AddonClient, AddonError, ProgressListener
from ..addon.messages import Message
from ..addon.requests import Enroll, File, Result, Undo
from ..const import DOMAIN
from ..rooms.home import LiveHome
from ..texts import refusal

# Ten minutes of enrolment, or an archive analysed on a Raspberry Pi, with room to spare.
REQUEST_SECONDS: Final = 900
FAULTS: Final = (CANNOT_CONNECT, "incompatible", "internal", "storage", "timeout", "unauthorized")
# The refusals that are worded here, as `addon_<code>`, with the values that each text needs.
WORDED: Final[Mapping[str, tuple[str, ...]]] = {
    "change_required": ("change",),
    "class_differs": ("member",),
    "class_required": ("member",),
    "household_full": ("limit",),
    "import_clash": ("member", "other"),
    "invalid_name": ("limit",),
    "member_full": ("member",),
    "name_taken": ("member",),
    "no_usable_sample": ("member",),
    "nothing_to_redo": (),
    "nothing_to_undo": (),
    "other_voice": (),
    "person_taken": ("member", "person"),
    "stale_change": (),
    "too_many_recordings": ("limit",),
    "unknown_member": ("member",),
    "unknown_sample": ("member",),
    "unknown_utterance": (),
    "unknown_voice": (),
}


async def async_request(
    client: AddonClient,
    request: Message,
    files: Sequence[File] = (),
    on_progress: ProgressListener | None = None,
    hang_up: asyncio.Event | None = None,
) -> Result:
    """Make one request, and return its result."""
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
        async_request(home.link.client, request, files, on_progress, hang_up), f"{DOMAIN} enrolment"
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
        await async_request(home.link.client, Undo(change=change))


def _refusal(error: AddonError) -> HomeAssistantError:
    """Word a refusal from its code and values, or else quote the add-on."""
    needed = WORDED.get(error.code)
    if needed is None or any(error.values.get(name) is None for name in needed):
        return refusal("refused", reason=error)
    return refusal(f"addon_{error.code}", **{name: error.values[name] for name in needed})
