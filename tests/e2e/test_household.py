"""A household is enrolled through Home Assistant, and the real add-on names its members."""

import asyncio

from harness.waiting import until
from tests.clear_speech import clip

from .house import FAMILY


async def test_members_are_named_after_both_sides_restart(house):
    await house.add_voice_presence()
    for person, (name, _) in FAMILY.items():
        enrolment = await house.enroll(person)
        assert (enrolment["member"], enrolment["added"]) == (name, 5)

    await house.hass.config_entries.async_unload(house.entry.entry_id)
    await house.hass.async_add_executor_job(house.addon.restart)
    await house.hass.config_entries.async_setup(house.entry.entry_id)
    await house.until("binary_sensor.kitchen_child_present", "off")

    # Members need no motion.
    await house.overhear("kitchen", clip("woman"))
    assert house.state("sensor.kitchen_last_speaker") == "Ana"
    await house.command("kitchen", clip("child"))
    assert house.state("sensor.kitchen_last_speaker") == "Zoë"
    assert house.state("sensor.zoe_room") == house.state("sensor.ana_room") == "Kitchen"
    assert house.state("binary_sensor.kitchen_only_children_heard") == "off"

    await house.command("playroom", clip("woman", 1))
    assert house.state("sensor.ana_room") == "Playroom"
    assert house.state("binary_sensor.kitchen_only_children_heard") == "on"

    await house.command("playroom", clip("guest"))
    assert house.state("sensor.playroom_last_speaker") == "unknown"


async def test_enrolling_by_talking_to_a_satellite_and_forgetting(house):
    await house.add_voice_presence()
    enrolling = asyncio.create_task(
        house.act("enroll", name="Ben", speaker_class="male", room="kitchen", utterances=3)
    )
    satellite = house.satellites["kitchen"]
    await satellite.announcement()
    await until(lambda: house.state("assist_satellite.kitchen_satellite") == "idle")
    for rank in (1, 2, 3):
        await satellite.command(clip("man", rank))
    assert (await enrolling)["added"] == 3

    await house.command("playroom", clip("man"))
    assert house.state("sensor.ben_room") == "Playroom"

    await house.hass.services.async_call("voice_presence", "forget", {"name": "Ben"}, blocking=True)
    await house.until("sensor.ben_room", None)
    await house.command("playroom", clip("man"))
    assert house.state("sensor.playroom_last_speaker") == "unknown"
