"""A satellite's reply reaches the real add-on through a live microphone, on the real clock."""

import asyncio

import pytest

from harness.addon import AddonProcess
from harness.devices import Air, Microphone
from tests.clear_speech import clip
from tests.integration.house import ADULT_PRESENT, CHILD_PRESENT, MOTION, House
from wyoming_voice_presence.audio import SAMPLE_RATE_HZ
from wyoming_voice_presence.audio.decode import read_audio
from wyoming_voice_presence.audio.pcm import to_pcm16

ONLY_CHILDREN = "binary_sensor.kitchen_only_children_heard"


class DelayedAir(Air):
    """Sound that a microphone holds back for a while, and then delivers all at once."""

    def __init__(self):
        super().__init__()
        self.is_held = False

    async def blocks(self):
        held = []
        async for block in super().blocks():
            held.append(block)
            while held and not self.is_held:
                yield held.pop(0)


@pytest.fixture
async def live(hass, enable_custom_integrations, tmp_path, patient):
    """Return a house with the real add-on, whose kitchen has motion and a microphone."""
    hass.config.config_dir = str(tmp_path)
    addon = AddonProcess(tmp_path / "addon")
    async with addon.running(), Microphone(DelayedAir()) as microphone:
        house = House(hass, addon)
        await house.furnish()
        await house.set_up(kitchen={"microphones": [microphone.uri]})
        await house.set(MOTION, "on")
        await house.until(lambda: microphone.streaming)
        house.air = microphone.air
        yield house
        for entry in reversed(hass.config_entries.async_entries()):
            await hass.config_entries.async_unload(entry.entry_id)


async def speech_of(person):
    return await asyncio.to_thread(lambda: read_audio(clip(person)))


@pytest.mark.parametrize(("lag_seconds", "held_seconds"), [(2, 0), (4, 0), (0, 5)])
async def test_a_microphone_that_lags_or_bursts_hears_the_reply(live, lag_seconds, held_seconds):
    reply, child = await speech_of("man"), await speech_of("child")
    satellite = live.kitchen.entity_id
    live.air.is_held = bool(held_seconds)
    await live.set(satellite, "responding")
    live.air.say([0.0] * (lag_seconds * SAMPLE_RATE_HZ))
    live.air.say(reply)
    await asyncio.sleep(len(reply) / SAMPLE_RATE_HZ)
    await live.set(satellite, "idle")
    await asyncio.sleep(held_seconds)
    live.air.is_held = False

    # Her verdict comes after any on the reply, and shows that the room does hear.
    await asyncio.sleep(5.5 - held_seconds)
    for _ in range(3):  # One sentence of an unnamed child is close to the bar.
        live.air.say(child)
        live.air.say([0.0] * SAMPLE_RATE_HZ)
    await live.until(lambda: live.state(CHILD_PRESENT) == "on")
    assert live.state(ADULT_PRESENT) == "off"


async def test_a_satellite_takes_its_own_reply_for_a_command(live):
    reply, child = to_pcm16(await speech_of("man")), to_pcm16(await speech_of("child"))
    await live.kitchen.command(child)
    await live.until(lambda: live.state(ONLY_CHILDREN) == "on")

    await live.set(live.kitchen.entity_id, "responding")
    await live.kitchen.command(reply)
    await live.hass.async_block_till_done()
    assert (live.state(ADULT_PRESENT), live.state(ONLY_CHILDREN)) == ("off", "on")

    await live.set(live.kitchen.entity_id, "idle")
    await live.kitchen.command(reply)
    await live.until(lambda: live.state(ADULT_PRESENT) == "on")
