"""Waiting for what another task or process does."""

import asyncio


async def until(condition, seconds=60):
    """Wait for a condition, and return its value."""
    async with asyncio.timeout(seconds):
        while not (value := condition()):
            await asyncio.sleep(0.02)
    return value
