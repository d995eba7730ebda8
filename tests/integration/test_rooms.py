"""Rooms in Home Assistant: what they pick up, and how they live through change."""

import random

import pytest
from homeassistant.const import EVENT_STATE_CHANGED
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from pytest_homeassistant_custom_component.common import async_capture_events

from .house import ADULT_PRESENT, CHILD_PRESENT, LISTENING, MOTION, OCCUPANCY, SPEECH
from .scripted_addon import spell, verdict


def states_of(events, entity_id):
    return [e.data["new_state"].state for e in events if e.data["entity_id"] == entity_id]


async def pulse(home, sensor=MOTION):
    await home.set(sensor, "on")
    await home.set(sensor, "off")


async def test_talk_keeps_a_still_room_occupied_and_it_clears_on_time(home):
    await pulse(home)
    await home.wait(100)
    await home.overhear("female")
    assert (home.state(OCCUPANCY), home.state(ADULT_PRESENT)) == ("on", "on")
    assert home.state("binary_sensor.voice_presence_adult_present") == "on"
    assert home.state("binary_sensor.den_adult_present") == "off"

    await home.wait(299)
    assert home.state(OCCUPANCY) == "on"
    await home.wait(1)
    assert (home.state(OCCUPANCY), home.state(ADULT_PRESENT)) == ("off", "off")


async def test_a_pulse_within_one_turn_of_the_loop_counts(home):
    home.hass.states.async_set(MOTION, "on")
    await home.set(MOTION, "off")
    assert home.state(OCCUPANCY) == "on"


async def test_a_room_has_its_own_times(frozen_house):
    await frozen_house.set_up(kitchen={"times": {"motion_hold_seconds": 10}})
    await pulse(frozen_house)
    await frozen_house.wait(10)
    assert frozen_house.state(OCCUPANCY) == "off"


async def test_every_utterance_fires_the_event_after_the_sensors_have_changed(home):
    await pulse(home)
    events = async_capture_events(home.hass, EVENT_STATE_CHANGED)
    for speaker_class in ("child", "child", "no_speech"):
        await home.overhear(speaker_class)
    await home.overhear("male", room="unknown")

    changed = [event.data["entity_id"] for event in events]
    assert changed.count(SPEECH) == 2
    assert changed.index(CHILD_PRESENT) < changed.index(SPEECH)
    assert changed.index("sensor.kitchen_speaker_class") < changed.index(SPEECH)
    assert home.state("binary_sensor.kitchen_only_children_heard") == "on"


@pytest.mark.parametrize(
    ("device_class", "state", "adult"),
    [("tv", "on", "off"), ("speaker", "playing", "off"), ("speaker", "on", "on")],
)
async def test_media_makes_a_stranger_part_of_the_programme(home, device_class, state, adult):
    home.add_entity("media_player.den", "den", device_class, state)
    await home.hass.async_block_till_done()
    await home.overhear("male", room="den")
    assert home.state("binary_sensor.den_adult_present") == adult
    assert home.attributes("event.den_speech")["accepted"] is (adult == "on")


async def test_the_satellites_reply_is_not_a_person(home):
    await home.set(home.den.entity_id, "responding")
    await home.until(lambda: home.addon.room("Den")["satellite_speaking"])
    await home.overhear("female", room="den")
    assert home.state("binary_sensor.den_occupancy") == "off"
    assert home.state("event.den_speech") == "unknown"


async def test_a_sensor_that_drops_out_gives_no_false_edge(home):
    await home.set(MOTION, "on")
    events = async_capture_events(home.hass, EVENT_STATE_CHANGED)
    await home.set(MOTION, "unavailable")
    await home.wait(110)
    await home.set(MOTION, "on")
    await home.wait(3600)
    assert states_of(events, OCCUPANCY) == []

    await home.set(MOTION, "unavailable")
    await home.wait(240)
    await home.set(MOTION, "on")
    assert states_of(events, OCCUPANCY) == ["off", "on"]


async def test_a_room_follows_its_area(home):
    hass = home.hass
    other = hass.config_entries.async_entries("test")[0]
    device = dr.async_get(hass).async_get_or_create(
        config_entry_id=other.entry_id, identifiers={("test", "radar")}
    )
    home.add_entity("binary_sensor.radar", None, "occupancy", "on", device_id=device.id)
    home.add_entity("binary_sensor.door", "den", "door", "on")
    await hass.async_block_till_done()
    assert home.state("binary_sensor.den_occupancy") == "off"

    dr.async_get(hass).async_update_device(device.id, area_id="den")
    await hass.async_block_till_done()
    assert home.state("binary_sensor.den_occupancy") == "on"

    # Its own Occupancy is in the area too, and must not hold it.
    await home.set("binary_sensor.radar", "off")
    await home.wait(120)
    assert home.state("binary_sensor.den_occupancy") == "off"


async def test_renaming_an_area_a_room_or_a_sensor_keeps_everything_working(frozen_house):
    home, hass = frozen_house, frozen_house.hass
    home.add_entity("binary_sensor.hall", None, "motion")
    registry = er.async_get(hass)
    await home.set_up(kitchen={"added": [registry.async_get("binary_sensor.hall").id]})
    await home.set("binary_sensor.hall", "on")
    events = async_capture_events(hass, EVENT_STATE_CHANGED)
    device_id = home.device_id(OCCUPANCY)

    ar.async_get(hass).async_update("kitchen", name="Galley")
    await home.until(lambda: home.addon.room("Galley"))
    assert dr.async_get(hass).async_get(device_id).name == "Galley"

    room = home.entry.subentries["kitchen-room"]
    hass.config_entries.async_update_subentry(home.entry, room, title="Mess")
    ar.async_get(hass).async_update("kitchen", name="Scullery")
    await home.until(lambda: home.addon.room("Mess").get("aliases") == ["kitchen", "Scullery"])

    registry.async_update_entity("binary_sensor.hall", new_entity_id="binary_sensor.lobby")
    hass.states.async_remove("binary_sensor.hall")
    hass.states.async_set("binary_sensor.lobby", "on")
    await home.wait(3600)
    await home.overhear("child")
    assert set(states_of(events, OCCUPANCY)) == {"on"}
    assert home.state(CHILD_PRESENT) == "on"

    await home.set("binary_sensor.lobby", "off")
    await home.wait(300)
    assert home.state(OCCUPANCY) == "off"


async def test_a_restart_in_the_middle_of_a_hold_clears_at_the_original_time(home, hass_storage):
    await home.enrol(Zoë="child")
    await pulse(home)
    await home.overhear("child", "Zoë")
    await home.wait(100)
    # Only what a stopping Home Assistant writes may survive, not what unloading does.
    del hass_storage["voice_presence"]
    home.hass.bus.async_fire("homeassistant_stop")
    home.hass.bus.async_fire("homeassistant_final_write")
    await home.hass.async_block_till_done()
    written = hass_storage["voice_presence"]
    await home.hass.config_entries.async_unload(home.entry.entry_id)
    hass_storage["voice_presence"] = written

    await home.wait(50)
    await home.hass.config_entries.async_setup(home.entry.entry_id)
    assert home.state(OCCUPANCY) == "on"
    await home.until_connected()
    assert home.state(CHILD_PRESENT) == "on"
    assert home.state("sensor.kitchen_last_speaker") == "Zoë"
    assert home.state("sensor.zoe_room") == "Kitchen"

    await home.wait(149)
    assert home.state(OCCUPANCY) == "on"
    await home.wait(1)
    assert home.state(OCCUPANCY) == "off"


async def test_damaged_presence_is_dropped_but_listening_stays_off(
    frozen_house, hass_storage, caplog
):
    rooms = {"kitchen-room": {"listening": False}}
    hass_storage["voice_presence"] = {"version": 1, "data": {"home": {}, "rooms": rooms}}
    await frozen_house.set_up()
    assert "Starting with empty rooms" in caplog.text
    assert frozen_house.state(LISTENING) == "off"


async def test_listening_off_reaches_the_addon_and_survives_a_reload(home):
    await pulse(home)
    await home.listen(False)
    await home.until(lambda: not home.addon.room("Kitchen")["listening"])
    await home.overhear("child")
    assert home.state(SPEECH) == "unknown"

    await home.hass.config_entries.async_reload(home.entry.entry_id)
    await home.until_connected()
    assert home.state(LISTENING) == "off"
    assert not home.addon.room("Kitchen")["listening"]

    await home.listen(True)
    await home.overhear("child")
    assert home.state(CHILD_PRESENT) == "on"


async def test_switching_off_an_area_leaves_listening_alone(home):
    await home.hass.services.async_call("switch", "turn_off", {"area_id": "kitchen"}, True)
    assert home.state(LISTENING) == "on"


async def test_a_quiet_room_writes_nothing(home):
    events = async_capture_events(home.hass, EVENT_STATE_CHANGED)
    for _ in range(24):
        await home.wait(3600)
    assert [e for e in events if e.data["entity_id"] != "camera.porch"] == []


async def test_a_busy_day_stays_under_2000_recorder_rows(home):
    """The recorder writes one row for each state change."""
    await home.enrol(Ana="female", Ben="male", Zoë="child")
    voices = [("female", "Ana"), ("male", "Ben"), ("child", "Zoë"), ("uncertain",), ("male",)]
    own = er.async_entries_for_config_entry(er.async_get(home.hass), home.entry.entry_id)
    events = async_capture_events(home.hass, EVENT_STATE_CHANGED)
    chance = random.Random(1)
    for _half_hour in range(32):
        for _ in range(20):
            await pulse(home)
            for _ in range(4):
                await home.addon.push(
                    "verdict", **verdict(*chance.choice(voices), room="kitchen-room")
                )
            await home.flush()
            await home.wait(60)
        await home.wait(600)

    changed = [event.data["entity_id"] for event in events]
    assert changed.count(SPEECH) == 2560
    rows = sum(changed.count(entity.entity_id) for entity in own if entity.entity_id != SPEECH)
    print(f"{rows} rows")
    assert rows < 2000


async def test_speaker_class_catches_up_after_a_long_conversation(home):
    await pulse(home)
    for speaker_class in ("male", "female") * 40:
        await home.overhear(speaker_class)
    await home.overhear("child")
    assert home.state("sensor.kitchen_speaker_class") != "child"
    await home.wait(120)
    assert home.state("sensor.kitchen_speaker_class") == "child"

    await home.kitchen.command(spell("male"))
    assert home.state("sensor.kitchen_speaker_class") == "male"


async def test_a_member_is_in_the_room_that_heard_them_last(home):
    await home.enrol(Zoe="child")
    assert home.state("sensor.zoe_room") == "unknown"
    await home.overhear("child", "Zoe")
    assert home.state("sensor.zoe_room") == "Kitchen"
    await home.overhear("child", "Zoe", room="den")
    assert home.attributes("sensor.zoe_room")["area_id"] == "den"
    assert home.state(CHILD_PRESENT) == "off"


async def test_a_member_is_renamed_forgotten_and_enrolled_again(home):
    devices = dr.async_get(home.hass)
    await home.enrol(Zoe="child")
    await home.overhear("child", "Zoe")
    device_id = home.device_id("sensor.zoe_room")

    await home.enrol(Zoë="child")
    assert home.state("sensor.zoe_room") == "Kitchen"
    assert home.state("sensor.kitchen_last_speaker") == devices.async_get(device_id).name == "Zoë"

    await home.enrol()
    assert home.state("sensor.zoe_room") is None
    assert devices.async_get(device_id) is None
    assert home.state("sensor.kitchen_last_speaker") == "unknown"

    await home.enrol(Zoë="child")
    assert home.state("sensor.zoe_room") == "unknown"


async def test_a_correction_on_the_addons_page_takes_a_false_child_back(home):
    await home.enrol(Ana="female")
    await pulse(home)
    await home.overhear("child", utterance_id="wrong")
    correction = {"member": "Ana", "speaker_class": "female"}
    await home.addon.push("corrected", utterance_id="another", **correction)
    await home.flush()
    assert home.state(CHILD_PRESENT) == "on"
    await home.addon.push("corrected", utterance_id="wrong", **correction)
    await home.flush()
    assert (home.state(CHILD_PRESENT), home.state(ADULT_PRESENT)) == ("off", "on")


@pytest.mark.parametrize(("title", "sent"), [("", "?"), ("x" * 300, "x" * 255)])
async def test_an_odd_name_is_fitted_to_the_protocol(home, title, sent):
    room = home.entry.subentries["kitchen-room"]
    home.hass.config_entries.async_update_subentry(home.entry, room, title=title)
    await home.until(lambda: home.addon.room(sent))


async def test_a_room_follows_an_area_that_was_renamed_while_it_was_not_loaded(home):
    hass, areas = home.hass, ar.async_get(home.hass)
    hass.config_entries.async_update_subentry(
        home.entry, home.entry.subentries["den-room"], title="Lair"
    )
    for name in ("Galley", "Scullery"):
        await hass.config_entries.async_unload(home.entry.entry_id)
        areas.async_update("kitchen", name=name)
        areas.async_update("den", name=f"Next to {name}")
        await hass.config_entries.async_setup(home.entry.entry_id)
        await home.until_connected()
        assert [room["name"] for room in home.addon.rooms] == [name, "Lair"]
