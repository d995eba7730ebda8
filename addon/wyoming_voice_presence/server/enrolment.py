"""Enrolling someone from what they say next in a room."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

from ..household.errors import HouseholdError
from ..household.recordings import Recording
from ..household.screening import screen
from ..protocol.messages import Refused
from ..voices.recognition import derive_sample

if TYPE_CHECKING:
    from .hub import Hub

_ROOM_LOCKS: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()


async def record_in_room(
    hub: "Hub",
    room_name: str,
    *,
    wanted: int,
    timeout_seconds: float,
    progress: Callable[[dict[str, Any]], Awaitable[None]],
) -> list[Recording]:
    """Collect a room's next usable utterances, or as many as come before the time-out."""
    room = hub.rooms.find(room_name)
    lock = _ROOM_LOCKS.setdefault(room.id, asyncio.Lock())
    if lock.locked():
        raise Refused("busy", f"someone is already being enrolled in {room.name!r}")

    recordings: list[Recording] = []
    skipped = None
    async with lock:
        with hub.overhear(room_name) as utterances, suppress(TimeoutError):
            deadline = asyncio.get_running_loop().time() + timeout_seconds
            await progress({"heard": 0, "wanted": wanted, "skipped": None})
            while len(recordings) < wanted:
                async with asyncio.timeout_at(deadline):
                    heard = await utterances.get()
                [skipped] = screen([derive_sample(hub.engine, heard.evidence)])
                if not skipped:
                    label = f"utterance {len(recordings) + 1}"
                    recordings.append(Recording(label, heard.samples, "room"))
                await progress({"heard": len(recordings), "wanted": wanted, "skipped": skipped})

    if not recordings:
        what = "only a word or two" if skipped else "no speech"
        message = f"heard {what} in {room.name!r} within {timeout_seconds:g} s"
        raise HouseholdError("no_usable_sample", message)
    return recordings
