"""SIGKILL for the add-on, Home Assistant and sources, at random. Only a restart helps them."""

import asyncio
import os
import random
import signal
import subprocess
import sys
import time
from collections import Counter
from contextlib import AsyncExitStack, asynccontextmanager, suppress

from harness import HOST
from harness.addon import cli
from harness.client import enroll, request
from harness.devices import Camera
from harness.processes import free_port
from harness.waiting import until
from tests.corpus import voice
from wyoming_voice_presence.protocol.requests import Forget, ListMembers

SHARES = {"add-on": 40, "Home Assistant": 12, "microphone": 16, "camera": 16, "send": 16}
ROOMS = {"microphone": "kitchen", "camera": "bedroom", "send": "living_room"}
KILLS_PER_BURST = (1, 5)


class Talker:
    """A shell pipeline, with the interface of the harness's servers."""

    def __init__(self, *commands):
        self._commands = [list(map(str, command)) for command in commands]

    @asynccontextmanager
    async def running(self):
        processes, pipe = [], subprocess.DEVNULL
        for command in self._commands:
            output = subprocess.PIPE if command is not self._commands[-1] else subprocess.DEVNULL
            self.process = subprocess.Popen(command, stdin=pipe, stdout=output)
            processes.append(self.process)
            pipe = self.process.stdout
        try:
            yield
        finally:
            for process in processes:
                with process:
                    process.kill()


def sources(addon):
    """Return each source, and the settings of its room."""
    talker = (sys.executable, "-m", "tests.stress.source")
    microphone, camera = free_port(), free_port()
    send = cli("send", f"--uri=tcp://{HOST}:{addon.port}", f"--token={addon.token}")
    return {
        "microphone": (
            Talker((*talker, "microphone", microphone, voice("man")[0])),
            {"microphones": [f"tcp://{HOST}:{microphone}"]},
        ),
        "camera": (
            Talker((*talker, "camera", camera, voice("woman")[0])),
            {"streams": [f"rtsp://admin:{Camera.PASSWORD}@{HOST}:{camera}/live"]},
        ),
        "send": (
            Talker((*talker, "pipe", 0, voice("child")[0]), (*send, "--room=living_room", "-")),
            {},
        ),
    }


async def every_room_hears_again(hass):
    """Wait for a Speech event in each room that is later than now."""
    now = time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(time.time() + 1))

    async def has_heard():
        states = await hass.states()
        times = [states.get(f"event.{area}_speech", "") for area in ROOMS.values()]
        return all(each[:1].isdigit() and each > now for each in times)

    await until(has_heard, what="every room to hear speech again")


async def samples_by_member(addon):
    listing = await request(addon, ListMembers())
    assert listing["problems"] == []
    return {member["name"]: member["samples"] for member in listing["members"]}


async def test_everything_recovers_and_no_member_is_lost(house, sounds, pytestconfig):
    kills, rng = pytestconfig.getoption("kills"), random.Random(pytestconfig.getoption("seed"))
    addon, hass, talkers = house.addon, house.hass, sources(house.addon)
    victims = {"add-on": addon, "Home Assistant": hass}
    victims |= {name: source for name, (source, _) in talkers.items()}
    lives = {name: AsyncExitStack() for name in victims}
    killed, recoveries = Counter(), []

    async def restart(name, number):
        with suppress(ProcessLookupError):
            os.kill(victims[name].process.pid, number)
        await lives[name].aclose()
        if name not in talkers:
            await asyncio.to_thread(victims[name].process.wait)
        await lives[name].enter_async_context(victims[name].running())

    for clips in sounds.people[:4]:
        await enroll(addon, clips[:5])
    family, guest = await samples_by_member(addon), sounds.people[4][:5]
    await house.add_voice_presence(areas=[])
    for name, (_, settings) in talkers.items():
        await house.add_room(ROOMS[name], sources={"listen": "always", **settings})
    async with AsyncExitStack() as stack:
        for name, life in lives.items():
            await stack.enter_async_context(life)
            if name in talkers:
                await life.enter_async_context(victims[name].running())
        # Home Assistant writes its own settings some seconds late, and at a clean stop.
        await restart("Home Assistant", signal.SIGTERM)
        await every_room_hears_again(hass)

        order = rng.sample(
            list(SHARES), kills, counts=[n * -(-kills // 100) for n in SHARES.values()]
        )
        while order:
            count = rng.randint(*KILLS_PER_BURST)
            burst, order = order[:count], order[count:]
            enrolment = asyncio.create_task(enroll(addon, guest))
            for name in burst:
                await asyncio.sleep(rng.uniform(0, 0.4))
                assert victims[name].process.poll() is None, f"{name} ended by itself"
                await restart(name, signal.SIGKILL)
                killed[name] += 1
            began = time.monotonic()
            await every_room_hears_again(hass)
            recoveries.append(time.monotonic() - began)

            [outcome] = await asyncio.gather(enrolment, return_exceptions=True)
            members = await samples_by_member(addon)
            enrolled = members.pop(guest[0].speaker, None)
            assert members == family
            if isinstance(outcome, dict):
                assert len(enrolled) == outcome["samples"], "what was confirmed is kept"
            else:
                assert "add-on" in burst, outcome
                killed["(enrolments cut short)"] += 1
            if enrolled:
                await request(addon, Forget(member=guest[0].speaker))
            print(f"{', '.join(burst)}: every room heard again after {recoveries[-1]:.1f} s")

        await house.satellites["kitchen"].command(voice("woman")[1])
    print(f"{dict(killed)} in {len(recoveries)} bursts; slowest recovery {max(recoveries):.1f} s")
