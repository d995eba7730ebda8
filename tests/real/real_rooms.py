"""Real speech changes the right rooms' sensors in a real Home Assistant."""

import asyncio

from tests.clear_speech import clip


async def test_speech_changes_sensors_and_fires_an_automation(house):
    hass = house.hass
    await house.add_voice_presence()
    await hass.post(
        "/api/config/automation/config/lamp",
        {
            "alias": "Lamp for a child",
            "triggers": {
                "trigger": "voice_presence.child_detected",
                "target": {"area_id": "living_room"},
            },
            "actions": {"action": "light.turn_on", "target": {"entity_id": "light.reading_lamp"}},
        },
    )
    await hass.until_state("automation.lamp_for_a_child", "on")

    clips = {"kitchen": clip("man"), "living_room": clip("child")}
    for area in clips:
        await house.satellites[area].wake()
    await asyncio.gather(*(house.satellites[area].speak(path) for area, path in clips.items()))
    await hass.until_state("light.reading_lamp", "on")
    await hass.until_state("binary_sensor.kitchen_adult_present", "on")
    states = await hass.states()
    assert states["sensor.kitchen_speaker_class"] == "male"
    assert states["binary_sensor.kitchen_child_present"] == "off"
    assert states["binary_sensor.living_room_only_children_heard"] == "on"
    assert states["binary_sensor.bedroom_occupancy"] == "off"

    await house.set_motion("bedroom", True)
    for person in ("man", "child"):
        await asyncio.to_thread(house.addon.send, "bedroom", clip(person, 1))
    await hass.until_state("binary_sensor.bedroom_adult_present", "on")
    await hass.until_state("binary_sensor.bedroom_child_present", "on")
