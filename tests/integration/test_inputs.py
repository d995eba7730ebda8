"""What the house already knows reaches the rules: doors, people, media and replies."""

import pytest
from homeassistant.components.assist_satellite import AssistSatelliteEntityFeature as Feature
from homeassistant.exceptions import ServiceValidationError
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import entity_registry as er
from pytest_homeassistant_custom_component.common import MockModule, mock_integration

from .house import ADULT_PRESENT, CHILD_PRESENT, MOTION, OCCUPANCY, SPEECH
from .scripted_addon import spell
from .test_config_flow import suggested
from .test_room_flow import answer, change, shown
from .test_rooms import pulse
from .test_stt import WHO_SPOKE

DOOR = "binary_sensor.kitchen_door"
TV = "media_player.kitchen_tv"


async def is_occupied_long_after_motion(home):
    await home.wait(60)
    await pulse(home)
    await home.wait(3600)
    return home.state(OCCUPANCY) == "on"


async def test_a_shut_door_of_the_area_holds_the_room_until_it_opens(home):
    home.add_entity(DOOR, "kitchen", "door")
    assert await is_occupied_long_after_motion(home)
    assert home.attributes(OCCUPANCY)["reason"] == "shut_door"
    await home.set(DOOR, "on")
    await home.wait(600)
    assert home.state(OCCUPANCY) == "off"


async def test_windows_furniture_and_appliances_are_not_the_rooms_doors(home):
    appliance = home.add_device("KGN39")
    home.add_entity("switch.kgn39_power", None, None, device_id=appliance, original_name="Part")
    home.add_entity(
        "binary_sensor.kgn39_door", "kitchen", "door", device_id=appliance, original_name="Part"
    )
    home.add_entity("binary_sensor.a1", "kitchen", "door", original_name="Kühlschrank")
    home.add_entity("binary_sensor.oven_door", "kitchen", "door")
    home.add_entity("binary_sensor.skylight", "kitchen", "window")
    assert not await is_occupied_long_after_motion(home)


async def test_a_user_can_add_a_door_and_take_one_away(home):
    home.add_entity(DOOR, "kitchen", "door", "on")
    home.add_entity("binary_sensor.hall_contact", None, "opening")
    form = await change(home)
    assert shown(form)["doors"] == [DOOR]
    await answer(home, form, **shown(form) | {"doors": ["binary_sensor.hall_contact"]})
    form = await change(home)
    assert shown(form)["doors"] == ["binary_sensor.hall_contact"]
    assert shown(form)["motion_sensors"] == [MOTION]
    assert await is_occupied_long_after_motion(home)


@pytest.mark.parametrize("platform", ["magic_areas", "group", "template", "another_helper"])
async def test_a_derived_sensor_is_used_only_when_the_user_adds_it(home, platform):
    helper = MockModule("another_helper", partial_manifest={"integration_type": "helper"})
    mock_integration(home.hass, helper, built_in=False)
    home.add_entity("binary_sensor.area_state", "kitchen", "occupancy", "on", platform)
    assert not await is_occupied_long_after_motion(home)

    form = await change(home)
    await answer(home, form, **shown(form) | {"motion_sensors": ["binary_sensor.area_state"]})
    assert home.state(OCCUPANCY) == "on"


async def test_a_time_that_the_user_enters_is_kept_even_if_it_is_the_usual_one(home):
    form = await change(home)
    answers = shown(form)
    answers["times"]["motion_hold_seconds"] = {"minutes": 2}
    await answer(home, form, **answers)
    assert home.entry.subentries["kitchen-room"].data["times"] == {"motion_hold_seconds": 120}

    form = await change(home)
    answers = shown(form)
    del answers["times"]["motion_hold_seconds"]
    await answer(home, form, **answers)
    assert home.entry.subentries["kitchen-room"].data["times"] == {}


async def test_music_is_no_programme_also_when_only_the_content_changes(home):
    await home.set(MOTION, "on")
    accepted = []
    for content in ("music", "tvshow", "playlist", None):
        await home.set(TV, "playing", media_content_type=content)
        await home.wait(30)
        await home.overhear("male")
        accepted.append(home.attributes(SPEECH)["accepted"])
    assert accepted == [True, False, True, False]


async def test_a_late_verdict_counts_for_when_it_was_said(home):
    await home.set(MOTION, "on")
    await home.set(TV, "playing")
    await home.wait(60)
    await home.set(TV, "off")
    await home.wait(15)
    await home.overhear("male", seconds=3, age_seconds=16)
    assert home.state(ADULT_PRESENT) == "off"
    await home.overhear("male", seconds=3, age_seconds=1)
    assert home.state(ADULT_PRESENT) == "on"


async def test_a_satellite_that_sticks_in_its_reply_deafens_the_room_for_a_minute(home):
    await home.set(home.den.entity_id, "responding")
    await home.until(lambda: home.addon.room("Den")["satellite_speaking"])
    await home.wait(70)
    await home.until(lambda: not home.addon.room("Den")["satellite_speaking"])
    await home.overhear("female", room="den")
    assert home.state("binary_sensor.den_adult_present") == "on"


@pytest.mark.parametrize(
    ("player", "finished", "speaker"),
    [
        (None, False, None),
        (None, True, "female"),
        ("playing", False, None),
        ("idle", False, "female"),
    ],
)
async def test_a_satellite_that_hears_its_own_reply_has_heard_nobody(
    home, player, finished, speaker
):
    await home.automate(WHO_SPOKE)
    if player:
        device_id = home.add_device("Satellite")
        er.async_get(home.hass).async_update_entity(home.kitchen.entity_id, device_id=device_id)
        own = {"device_id": device_id, "original_name": "Player"}
        home.add_entity("media_player.own", "kitchen", "speaker", player, **own)
    await home.set(home.kitchen.entity_id, "responding")
    await home.wait(2)
    if finished:
        await home.set(home.kitchen.entity_id, "idle")
    assert await home.kitchen.command(spell("female")) == f"{speaker} in kitchen"
    assert home.state(ADULT_PRESENT) == ("on" if speaker else "off")
    assert home.attributes(SPEECH)["event_type"] == speaker


async def test_the_answer_to_a_satellites_question_is_a_person(home):
    """This also pins the private attribute that tells of a question."""
    home.kitchen._attr_supported_features = Feature.START_CONVERSATION
    home.kitchen.async_write_ha_state()
    home.kitchen.answers = [spell("child")]
    question = {"entity_id": home.kitchen.entity_id, "question": "Well?", "preannounce": False}
    await home.hass.services.async_call(
        "assist_satellite", "ask_question", question, True, return_response=True
    )
    assert home.state(CHILD_PRESENT) == "on"


async def test_a_member_whose_person_leaves_is_in_no_room(home):
    await home.set("person.ana", "home")
    await home.enrol({"Ana": "person.ana"}, Ana="female")
    await home.kitchen.command(spell("female:Ana"))
    await home.set("person.ana", "unavailable")
    assert home.state("sensor.ana_room") == "Kitchen"
    await home.set("person.ana", "Work")
    assert (home.state("sensor.ana_room"), home.state(ADULT_PRESENT)) == ("unknown", "off")


async def test_an_area_sensor_places_a_silent_member_also_after_renames(home):
    hass, options = home.hass, home.hass.config_entries.options
    home.add_entity("sensor.watch_area", None, None, "unknown")
    await home.enrol(Zoe="child", Ana="female")
    form = await options.async_init(home.entry.entry_id)
    await options.async_configure(form["flow_id"], {"area_sensors": {"Zoe": "sensor.watch_area"}})
    await home.until_connected()

    await home.set("sensor.watch_area", "Kitchen")
    assert (home.state("sensor.zoe_room"), home.state(CHILD_PRESENT)) == ("Kitchen", "on")
    assert home.attributes("sensor.zoe_room")["reason"] == "area_sensor"

    await home.enrol(Zoë="child", Ana="female")
    er.async_get(hass).async_update_entity("sensor.watch_area", new_entity_id="sensor.band")
    ar.async_get(hass).async_update("den", aliases={"Snug"})
    await hass.async_block_till_done()
    for state, room in (("snug", "Den"), ("Garden", "unknown"), ("kitchen", "Kitchen")):
        await home.set("sensor.band", state)
        assert home.state("sensor.zoe_room") == room
    section = (await options.async_init(home.entry.entry_id))["data_schema"].schema["area_sensors"]
    assert suggested({"data_schema": section.schema}) == {"Zoë": "sensor.band"}


async def test_a_user_can_place_a_member_and_clear_a_room(home):
    await home.enrol(Zoë="child")
    assert await home.act("place_member", name="zoë", room="kitchen") == {
        "member": "Zoë",
        "room": "Kitchen",
    }
    assert (home.state("sensor.zoe_room"), home.state(CHILD_PRESENT)) == ("Kitchen", "on")
    await home.act("place_member", name="Zoë")
    assert (home.state("sensor.zoe_room"), home.state(CHILD_PRESENT)) == ("unknown", "off")

    await home.set(MOTION, "on")
    await home.overhear("male")
    await home.act("clear_room", room="Kitchen")
    assert (home.state(OCCUPANCY), home.state(ADULT_PRESENT)) == ("off", "off")
    with pytest.raises(ServiceValidationError, match="Ben is not a member"):
        await home.act("place_member", name="Ben")


async def test_a_correction_reaches_an_earlier_utterance(home):
    await home.enrol(Ana="female")
    await home.set(MOTION, "on")
    await home.overhear("child", utterance_id="wrong")
    await home.overhear("male")
    await home.addon.push("corrected", utterance_id="wrong", member="Ana", speaker_class="female")
    await home.flush()
    assert (home.state(CHILD_PRESENT), home.state("sensor.ana_room")) == ("off", "Kitchen")
    assert home.state("sensor.kitchen_speaker_class") == "male"


async def test_saving_just_after_a_deadline_does_not_skip_it(home):
    await pulse(home)
    await home.overhear("child")
    home.freezer.tick(300.01)
    await home.live.async_save()
    await home.wait(0)
    assert (home.state(OCCUPANCY), home.state(CHILD_PRESENT)) == ("off", "on")
    await home.wait(299)
    assert home.state(CHILD_PRESENT) == "on"
    await home.wait(1)
    assert home.state(CHILD_PRESENT) == "off"
