"""Waiting for what another task or process does."""

import asyncio
import time
from collections.abc import Callable
from itertools import count
from typing import Any

_PAUSE_STEP_SECONDS = 0.0005
_LONGEST_PAUSE_SECONDS = 0.02


async def until(
    condition: Callable[[], Any],
    seconds: float = 60,
    *,
    what: str = "a condition",
) -> Any:
    """Wait for a plain or asynchronous condition, and return its value.

    It sleeps in a thread and counts its own pauses, so it also works while a test has frozen the
    event loop's clock.
    """
    loop, waited_seconds = asyncio.get_running_loop(), 0.0
    for attempt in count():
        value = condition()
        if value := await value if asyncio.iscoroutine(value) else value:
            break
        if waited_seconds > seconds:
            raise TimeoutError(f"waited {seconds:g} s in vain for {what}")
        pause_seconds = min(attempt * _PAUSE_STEP_SECONDS, _LONGEST_PAUSE_SECONDS)
        await loop.run_in_executor(None, time.sleep, pause_seconds)
        waited_seconds += pause_seconds
    return value
