"""Real speech goes in, and the right room's sensors change."""

import asyncio

import pytest
from pytest_homeassistant_custom_component.common import async_mock_service

from tests.clear_speech import clip

SENSORS = ("occupancy", "child_present", "adult_present", "only_children_heard")


@pytest.fixture
async def alerts(house):
    """Return the calls of an automation that watches both rooms for a child."""
    await house.add_voice_presence()
    sensors = ["binary_sensor.kitchen_child_present", "binary_sensor.playroom_child_present"]
    calls = async_mock_service(house.hass, "test", "alert")
    await house.add_automation(
        {
            "triggers": {"trigger": "state", "entity_id": sensors, "to": "on"},
            "actions": {"action": "test.alert", "data": {"sensor": "{{ trigger.entity_id }}"}},
        }
    )
    return calls


def shown(house, area):
    on = {name for name in SENSORS if house.state(f"binary_sensor.{area}_{name}") == "on"}
    return house.state(f"sensor.{area}_speaker_class"), on


def assert_child_in_playroom_and_man_in_kitchen(house, alerts):
    assert shown(house, "kitchen") == ("male", {"occupancy", "adult_present"})
    assert shown(house, "playroom") == (
        "child",
        {"occupancy", "child_present", "only_children_heard"},
    )
    assert house.state("binary_sensor.voice_presence_child_present") == "on"
    assert house.state("binary_sensor.voice_presence_adult_present") == "on"
    assert [call.data["sensor"] for call in alerts] == ["binary_sensor.playroom_child_present"]


async def test_overheard_speech(house, alerts):
    await house.overhear("playroom", clip("child"))
    assert shown(house, "playroom")[1] == set(), "without motion, a stranger may be a television"

    house.set_motion("kitchen", "on")
    house.set_motion("playroom", "on")
    await asyncio.gather(
        house.overhear("kitchen", clip("man")), house.overhear("playroom", clip("child", 1))
    )
    assert_child_in_playroom_and_man_in_kitchen(house, alerts)


@pytest.mark.parametrize("first", ["kitchen", "playroom"])
async def test_commands_from_two_overlapping_satellites(house, alerts, first):
    await house.enroll("child")
    house.speech.transcript = "what time is it"
    clips = {"kitchen": clip("man"), "playroom": clip("child")}
    for area in sorted(clips, key=lambda area: area != first):
        await house.satellites[area].wake()
    assert {house.state(f"assist_satellite.{area}_satellite") for area in clips} == {"listening"}

    replies = await asyncio.gather(*(house.satellites[a].speak(clips[a]) for a in clips))
    await house.until_true(lambda: alerts)

    assert all(":" in reply for reply in replies), "both are told the time"
    assert_child_in_playroom_and_man_in_kitchen(house, alerts)
    for area in clips:
        speech = house.hass.states.get(f"event.{area}_speech")
        assert speech.attributes["satellite_id"] == f"assist_satellite.{area}_satellite"


async def test_motion_and_commands_carry_on_while_the_addon_is_down(house):
    await house.add_voice_presence()
    await house.enroll("child")
    await house.command("playroom", clip("child"))
    await house.hass.async_add_executor_job(house.addon.kill)
    await house.until("binary_sensor.playroom_child_present", "unavailable")

    house.set_motion("kitchen", "on")
    await house.until("binary_sensor.kitchen_occupancy", "on")
    assert ":" in await house.command("kitchen", clip("man"))

    await house.hass.async_add_executor_job(house.addon.start)
    await house.until("binary_sensor.playroom_child_present", "on")
    assert house.state("binary_sensor.kitchen_adult_present") == "off"
