"""Commands in real time, from Wyoming satellites through a real Home Assistant."""

import asyncio
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import AsyncExitStack
from dataclasses import replace
from datetime import datetime
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from custom_components.voice_presence.stt import VERDICT_WAIT_SECONDS
from harness.addon import AddonProcess, cli
from harness.client import enroll
from harness.house import AREAS, RunningHouse, running_house
from harness.sounds import COMMAND_SECONDS, write_wav
from harness.waiting import until

from . import slowed
from .rig import Rig, on_one_core
from .table import Row

COMMANDS = 21
ENDINGS = {"ends in 0.5 s of quiet": 0.5, "is cut off at its last word": 0.0}
"""Assist ends a command after a pause. A push-to-talk button may end it at once."""
TARGET_SHARE_IN_TIME = 0.95


async def measure(rig: Rig) -> AsyncIterator[Row]:
    """Time from a satellite's last audio to the change of the room's Speech event."""
    clips = {name: rig.sounds.commands(COMMANDS, quiet_seconds=s) for name, s in ENDINGS.items()}
    files = {
        name: [write_wav(rig.folder / f"{name} {n}.wav", [clip]) for n, clip in enumerate(each)]
        for name, each in clips.items()
    }
    reference = rig.time_resemblyzer([*chain(*files.values())], decoded=True).seconds
    theirs_ms = dict(
        zip(clips, 1000 * np.median(np.reshape(reference, (-1, COMMANDS)), axis=1), strict=True)
    )
    addon = AddonProcess(
        rig.folder / "timed", "--speaker-model", rig.speaker_model or "off", web=True
    )
    async with AsyncExitStack() as stack:
        house = replace(await stack.enter_async_context(running_house(rig.folder)), addon=addon)
        house.speech.delay_seconds = 0
        async with on_one_core(addon):
            for person in rig.sounds.people[:4]:
                await enroll(addon, person[:5])
            await house.add_voice_presence()
            for name, commands in files.items():
                median_ms, late_ms = 1000 * np.percentile(await _give(house, commands), [50, 95])
                yield Row(
                    f"A 3 s command that {name}, to its verdict in Home Assistant",
                    f"{late_ms:.1f} ms at the 95th percentile, median {median_ms:.1f} ms",
                    f"{theirs_ms[name] / 2:.1f} ms, half of Resemblyzer's",
                    late_ms <= theirs_ms[name] / 2,
                )
        await house.hass.until_state("event.kitchen_speech", "unavailable")
        addon.use_entry_point(cli("serve", module=slowed.__name__))
        async with on_one_core(addon):
            await until(partial(_is_available, house), what="Home Assistant to reconnect")
            for name, commands in files.items():
                delays = np.array(await _give(house, commands))
                share = float(np.mean(delays <= VERDICT_WAIT_SECONDS))
                yield Row(
                    f"The classifier slowed {slowed.FACTOR}x, a command that {name}",
                    f"{share:.0%} in time, median {1000 * np.median(delays):.0f} ms",
                    f"{TARGET_SHARE_IN_TIME:.0%} within {1000 * VERDICT_WAIT_SECONDS:.0f} ms",
                    share >= TARGET_SHARE_IN_TIME,
                )


async def _is_available(house: RunningHouse) -> bool:
    return (await house.hass.states())["event.kitchen_speech"] != "unavailable"


async def _give(house: RunningHouse, commands: Sequence[Path]) -> list[float]:
    """Return each command's delay. The satellites overlap, and their commands end in turn."""
    files = iter(commands)
    turns = (_take_turns(house, area, turn, files) for turn, area in enumerate(AREAS))
    return [delay for delays in await asyncio.gather(*turns) for delay in delays]


async def _take_turns(
    house: RunningHouse, area: str, turn: int, files: Iterator[Path]
) -> list[float]:
    await asyncio.sleep(turn * COMMAND_SECONDS / len(AREAS))
    return [await _delay_seconds(house, area, file) for file in files]


async def _delay_seconds(house: RunningHouse, area: str, file: Path) -> float:
    satellite, event = house.satellites[area], f"event.{area}_speech"

    async def heard() -> Any:
        states = await house.hass.ask("get_states")
        return next(state for state in states if state["entity_id"] == event)

    before = await heard()

    async def has_changed() -> bool:
        return bool((await heard())["state"] != before["state"])

    await satellite.wake()
    await satellite.speak(file, speed=1)
    await until(has_changed, what=f"the verdict of {file.name}")
    return datetime.fromisoformat((await heard())["last_changed"]).timestamp() - satellite.ended_at
