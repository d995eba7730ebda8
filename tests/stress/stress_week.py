"""A week of one microphone, in one connection, as fast as the add-on takes it."""

import asyncio
import os
from asyncio.tools import get_all_awaited_by
from pathlib import Path
from typing import NamedTuple

import aiohttp

from harness import HOST
from harness.client import at_once, enroll, request, stream
from harness.sounds import repeated
from harness.usage import memory_mb, processor_seconds
from harness.waiting import until
from wyoming_voice_presence.audio.pcm import to_pcm16
from wyoming_voice_presence.protocol.requests import Forget
from wyoming_voice_presence.web.app import TOKEN_HEADER

HOUR_SECONDS = 3600
TALK_SECONDS = 60
READINGS = 14
GROWTH_MB = 8


class Holdings(NamedTuple):
    tasks: int
    sockets: int
    other_files: int
    memory_mb: int

    @classmethod
    def of(cls, process):
        files = [os.readlink(file) for file in Path(f"/proc/{process.pid}/fd").iterdir()]  # noqa: PTH115
        sockets = sum(file.startswith("socket:") for file in files)
        tasks = sum(len(thread.awaited_by) for thread in get_all_awaited_by(process.pid))
        return cls(tasks, sockets, len(files) - sockets, round(memory_mb(process.pid)))

    @classmethod
    async def settled(cls, process):
        """Return the least of a few looks: what comes and goes is no leak."""
        looks = []
        for _ in range(50):
            await asyncio.sleep(0.05)
            try:
                looks.append(cls.of(process))
            except (FileNotFoundError, RuntimeError):  # It changed while we looked.
                continue
            if len(looks) == 8:
                break
        return cls(*map(min, zip(*looks, strict=True)))


async def hourly_life(house, sounds, hour):
    """Do once an hour what else opens sockets and starts tasks."""
    addon = house.addon
    await house.set_motion("kitchen", hour % 2 == 0)
    clips = sounds.people[hour % 6]
    await house.satellites["kitchen"].command(clips[hour % len(clips)].path)
    visit = to_pcm16(sounds.speech[hour % len(sounds.speech)])
    await stream(addon, "recording", "Bedroom", at_once(visit))
    page = f"http://{HOST}:{addon.web_port}/api/utterances"
    async with aiohttp.request("GET", page, headers={TOKEN_HEADER: addon.token}) as response:
        assert await response.json()
    if hour % 6 == 0:
        guest = (await enroll(addon, sounds.people[5][:5]))["member"]
        await request(addon, Forget(member=guest))


async def test_memory_is_flat_and_nothing_leaks(house, sounds, pytestconfig):
    hours = pytestconfig.getoption("hours")
    sides = {"add-on": house.addon.process, "Home Assistant": house.hass.process}
    readings = {side: [] for side in sides}
    for clips in sounds.people[:4]:
        await enroll(house.addon, clips[:5])
    await house.add_voice_presence()
    await house.set_motion("living_room", True)
    quiet = to_pcm16(repeated(sounds.room_tone, HOUR_SECONDS - TALK_SECONDS))

    async def week():
        for hour in range(hours):
            life = asyncio.create_task(hourly_life(house, sounds, hour))
            talk = sounds.talk(TALK_SECONDS, first_clip=hour * 11 % 150, pause_seconds=1)
            talk += repeated(sounds.room_tone, TALK_SECONDS)
            for pcm in (to_pcm16(talk), quiet):
                async for chunk in at_once(pcm):
                    yield chunk
            await life
            if (hour + 1) % max(1, hours // READINGS) == 0:
                for side, process in sides.items():
                    readings[side].append(await Holdings.settled(process))
                    print(f"hour {hour + 1:3}, {side}: {readings[side][-1]}")

    verdicts = await stream(house.addon, "overheard", "Living Room", week())

    spoken = [verdict for verdict in verdicts if verdict["speaker_class"] != "no_speech"]
    print(f"{hours} h, {len(spoken)} utterances, {len(verdicts) - len(spoken)} other sounds")
    for side, process in sides.items():
        print(f"{side}: {processor_seconds(process.pid):.0f} s of processor")
    assert {verdict["start"] // HOUR_SECONDS for verdict in spoken} == set(range(hours))

    async def has_last_utterance():
        states = {state["entity_id"]: state for state in await house.hass.ask("get_states")}
        heard = states["event.living_room_speech"]["attributes"]
        return heard["utterance_id"] == spoken[-1]["utterance_id"]

    await until(has_last_utterance, what="the last utterance to reach Home Assistant")
    for side, series in readings.items():
        # The first third is for caches to fill.
        third = len(series) // 3
        middle = Holdings(*map(max, zip(*series[third:-third], strict=True)))
        last = Holdings(*map(min, zip(*series[-2:], strict=True)))
        assert 0 < last.tasks <= middle.tasks, side
        assert 0 < last.sockets <= middle.sockets, side
        assert last.other_files <= middle.other_files, side
        assert last.memory_mb <= series[third].memory_mb + GROWTH_MB, side
