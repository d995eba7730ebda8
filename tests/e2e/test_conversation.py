"""A real parent and child take turns at a live microphone, and both are present."""

import numpy as np
from homeassistant.const import EVENT_STATE_CHANGED
from pytest_homeassistant_custom_component.common import async_capture_events

from harness.devices import Microphone
from tests.clear_speech import clip
from wyoming_voice_presence.audio import SAMPLE_RATE_HZ
from wyoming_voice_presence.audio.decode import read_audio

from .test_microphones import give_kitchen

GAP_SECONDS = 0.3
TURN_SECONDS = 2.5
ONLY_CHILDREN = "binary_sensor.kitchen_only_children_heard"


def turn(person, rank):
    """Return a clip without the silence around it, and the gap that follows a turn."""
    samples, length = read_audio(clip(person, rank)), round(TURN_SECONDS * SAMPLE_RATE_HZ)
    loud = np.flatnonzero(np.abs(samples) > 0.15 * np.abs(samples).max())
    speech = samples[loud[0] : loud[-1]][:length]
    gap = np.zeros(round(GAP_SECONDS * SAMPLE_RATE_HZ), np.float32)
    return np.concatenate([0.05 * speech / speech.std(), gap])


async def test_a_parent_and_a_child_in_turn_are_both_present(house):
    await house.add_voice_presence()
    for person in ("woman", "child"):
        await house.enroll(person)
    talk = np.concatenate(
        [turn(person, rank) for rank in (0, 1, 2) for person in ("woman", "child")]
    )
    changes = async_capture_events(house.hass, EVENT_STATE_CHANGED)
    async with Microphone() as microphone:
        await give_kitchen(house, microphones=[microphone.uri])
        house.set_motion("kitchen", "on")
        home = house.entry.runtime_data.home
        await house.until_true(lambda: [source.state for source in home.source_health] == ["up"])
        microphone.air.say(talk)
        await house.until("sensor.ana_room", "Kitchen")
        await house.until("sensor.zoe_room", "Kitchen")

    assert house.state("binary_sensor.kitchen_adult_present") == "on"
    assert house.state("binary_sensor.kitchen_child_present") == "on"
    alone = [e.data["new_state"] for e in changes if e.data["entity_id"] == ONLY_CHILDREN]
    assert "on" not in [state.state for state in alone]
