"""Each kind of continuous source, from real speech to a room's sensors, killed and restored."""

import asyncio
import json
import logging
from contextlib import suppress

import pytest
from homeassistant.components import assist_pipeline
from pytest_homeassistant_custom_component.common import MockConfigEntry
from wyoming.audio import AudioChunk
from wyoming.event import async_write_event
from wyoming.info import Info, WakeModel, WakeProgram
from wyoming.pipeline import PipelineStage, RunPipeline

from harness.assist import ABOUT, Device, Satellite
from harness.devices import Air, Camera, Microphone
from tests.corpus import voice
from wyoming_voice_presence.audio.decode import read_audio
from wyoming_voice_presence.audio.pcm import to_pcm16

SPEECH = "event.kitchen_speech"


async def give_kitchen(house, **settings):
    [room] = [room for room in house.entry.subentries.values() if room.unique_id == "kitchen"]
    house.hass.config_entries.async_update_subentry(house.entry, room, data=room.data | settings)
    await house.hass.async_block_till_done()


async def hears_a_man(house, air):
    """Have a man speak until the kitchen reports him, since the source may still be connecting."""
    before = house.state(SPEECH)

    def heard():
        return house.state(SPEECH) not in (before, "unavailable", "unknown", None)

    speech = await house.hass.async_add_executor_job(read_audio, voice("man")[5])
    for _ in range(8):
        air.say(speech)
        with suppress(TimeoutError):
            await asyncio.wait_for(house.until_true(heard), len(speech) / 16000 + 4)
            break
    assert heard()
    assert house.hass.states.get(SPEECH).attributes["event_type"] == "male"


@pytest.mark.parametrize(("kind", "setting"), [(Microphone, "microphones"), (Camera, "streams")])
async def test_a_source_is_heard_and_survives_being_killed(house, caplog, kind, setting):
    caplog.set_level(logging.DEBUG, "custom_components")
    await house.add_voice_presence()
    async with kind() as device:
        await give_kitchen(house, **{setting: [device.uri]})
        house.set_motion("kitchen", "on")
        await house.until_true(lambda: device.streaming)

        await device.stop()
        await house.until_true(lambda: "is down" in house.addon.log)
        await device.start()
        await house.until_true(lambda: "is up" in house.addon.log)
        await hears_a_man(house, device.air)
        await house.until("binary_sensor.kitchen_adult_present", "on")

    states = [state.as_dict() for state in house.hass.states.async_all()]
    assert Camera.PASSWORD not in house.addon.log + caplog.text + json.dumps(states, default=str)


async def test_a_microphone_is_pulled_in_any_start_order_and_only_when_wanted(house):
    hass, entries = house.hass, house.hass.config_entries
    await house.add_voice_presence()
    async with Microphone() as microphone:
        await give_kitchen(house, microphones=[microphone.uri])
        await house.until("binary_sensor.kitchen_child_present", "off")
        assert microphone.connections == 0
        house.set_motion("kitchen", "on")

        async def pulled(wanted):
            await house.until_true(lambda: microphone.streaming == wanted)

        # Whichever of the three comes last, the other two have been waiting for it.
        await pulled(True)
        await entries.async_unload(house.entry.entry_id)
        await hass.async_add_executor_job(house.addon.kill)
        await pulled(False)
        await entries.async_setup(house.entry.entry_id)
        await hass.async_add_executor_job(house.addon.start)
        await pulled(True)

        connections = microphone.connections
        await entries.async_reload(house.entry.entry_id)
        await house.until("binary_sensor.kitchen_child_present", "off")
        assert (microphone.streaming, microphone.connections) == (True, connections)

        for service, wanted in (("turn_off", False), ("turn_on", True)):
            switch = {"entity_id": "switch.kitchen_listening"}
            await hass.services.async_call("switch", service, switch, blocking=True)
            await pulled(wanted)


async def test_a_live_sender_waits_for_the_add_on_and_outlives_it(house):
    hass, addon, air = house.hass, house.addon, Air()
    await house.add_voice_presence()
    house.set_motion("kitchen", "on")
    await hass.async_add_executor_job(addon.kill)
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), asyncio.subprocess.PIPE)
    sender = await asyncio.create_subprocess_exec(*addon.send_command("Kitchen", "-"), **pipes)

    async def record():
        async for block in air.blocks():
            sender.stdin.write(to_pcm16(block))

    recorder = asyncio.create_task(record())
    try:
        assert b"trying again" in await sender.stderr.readline()
        await hass.async_add_executor_job(addon.start)
        assert b"Connected" in await sender.stderr.readline()
        await hass.async_add_executor_job(addon.kill)
        assert b"trying again" in await sender.stderr.readline()
        await hass.async_add_executor_job(addon.start)
        while b"Connected" not in await sender.stderr.readline():
            assert sender.returncode is None
        await house.until("binary_sensor.kitchen_child_present", "off")
        await hears_a_man(house, air)
    finally:
        recorder.cancel()
        sender.stdin.close()
        printed = await sender.stdout.read()
        await sender.wait()

    assert sender.returncode == 0
    verdict = json.loads(printed.splitlines()[0])
    assert (verdict["speaker_class"], verdict["room"]) == ("male", "Kitchen")
    assert verdict["start"] > 2, "the time without the add-on still counts"


class DeafWakeWord(Device):
    def __init__(self):
        model = WakeModel("never", *ABOUT, ["en"], None)
        super().__init__(Info(wake=[WakeProgram("Deaf", *ABOUT, models=[model])]))

    async def handle(self, event, writer):
        pass


class StreamingSatellite(Satellite):
    """Leaves the wake word to Home Assistant, and so streams all the time."""

    def __init__(self, area):
        super().__init__(area)
        self.air = Air()

    async def stream(self):
        await self._is_connected.wait()
        run = RunPipeline(start_stage=PipelineStage.WAKE, end_stage=PipelineStage.TTS)
        await async_write_event(run.event(), self._writer)
        async for block in self.air.blocks():
            await async_write_event(AudioChunk(16000, 2, 1, to_pcm16(block)).event(), self._writer)


async def test_a_streaming_satellite_is_overheard_across_a_restart_of_the_add_on(house):
    hass = house.hass
    async with DeafWakeWord() as engine, StreamingSatellite("Kitchen") as satellite:
        entries = [MockConfigEntry(domain="wyoming", data=d.address) for d in (engine, satellite)]
        for entry in entries:
            entry.add_to_hass(hass)
            assert await hass.config_entries.async_setup(entry.entry_id)
        await house.add_voice_presence()
        await give_kitchen(house, overhear_satellites=True, listen="always")
        await assist_pipeline.async_update_pipeline(
            hass,
            assist_pipeline.async_get_pipeline(hass),
            wake_word_entity="wake_word.voice_presence_deaf",
        )
        streaming = asyncio.create_task(satellite.stream())
        try:
            await hears_a_man(house, satellite.air)
            await hass.async_add_executor_job(house.addon.kill)
            await house.until(SPEECH, "unavailable")
            await hass.async_add_executor_job(house.addon.start)
            await house.until("binary_sensor.kitchen_child_present", "off")
            await hears_a_man(house, satellite.air)
        finally:
            streaming.cancel()
            for entry in entries:
                await hass.config_entries.async_unload(entry.entry_id)
