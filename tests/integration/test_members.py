"""Members in automations: by person, and through renaming, forgetting and enrolling anew."""

import probatio
import pytest
from homeassistant.components import automation
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers import label_registry as lr
from homeassistant.helpers import trigger
from pytest_homeassistant_custom_component.common import async_capture_events

from .house import OCCUPANCY, SPEECH
from .scripted_addon import spell
from .test_automation import SENTENCE, guarded, on, spoken_by


async def is_obeyed(home, voice):
    return await home.kitchen.command(spell(voice)) == "yes"


async def enrol_anew(home, speaker_class):
    """Enrol somebody named Ana, who gets another id than the Ana before."""
    members = [{"id": "new", "name": "Ana", "speaker_class": speaker_class}]
    await home.addon.push("members", members=members)
    await home.flush()


async def test_a_members_person_is_in_the_sensor_the_event_and_the_action(home):
    await home.enrol({"Ana": "person.ana"}, Ana="female")
    ask = {"action": "voice_presence.get_speaker", "response_variable": "speaker"}
    reply = {"set_conversation_response": "{{ speaker.person }}"}
    await home.automate({"triggers": SENTENCE, "actions": [ask, reply]})
    assert await home.kitchen.command(spell("female:Ana")) == "person.ana"
    assert home.attributes(SPEECH)["person"] == "person.ana"
    assert home.attributes("sensor.ana_room")["person"] == "person.ana"
    assert await home.kitchen.command(spell("female")) == "None"
    assert home.attributes(SPEECH)["person"] is None


@pytest.mark.parametrize("option", ["person", "member"])
async def test_triggers_and_conditions_take_a_person(home, option):
    await home.enrol({"Ana": "person.ana", "Ben": "person.ben"}, Ana="female", Ben="male")
    chosen = {option: "person.ana"}
    await home.automate(guarded(spoken_by(**chosen)), on("speech_heard", **chosen))
    fired = async_capture_events(home.hass, "fired")
    voices = ("female:Ana", "male:Ben", "female")
    assert [await is_obeyed(home, voice) for voice in voices] == [True, False, False]
    await home.hass.async_block_till_done()
    assert len(fired) == 1


async def test_a_former_name_works_until_somebody_else_has_it(home):
    await home.enrol(Ana="female")
    await home.automate(guarded(spoken_by(member="Ana")))
    await home.enrol(Anna="female")
    await home.restart()
    assert await is_obeyed(home, "female:Anna")
    assert home.issues == {}

    members = [*home.addon.members, {"id": "new", "name": "Ana", "speaker_class": "female"}]
    await home.addon.push("members", members=members)
    await home.flush()
    assert not await is_obeyed(home, "female:Anna")


@pytest.mark.parametrize(("speaker_class", "revived"), [("female", True), ("child", False)])
async def test_enrolling_a_forgotten_member_again_revives_their_automations(
    home, speaker_class, revived
):
    await home.enrol(Ana="female")
    chosen = spoken_by(member=home.device_id("sensor.ana_room"))
    await home.automate({"alias": "Ana's *garage*", **guarded(chosen)})
    await home.enrol()
    listed = home.issues["automation_without_member"].translation_placeholders
    assert listed == {"automations": r"- Ana's \*garage\*"}

    await home.restart()
    await enrol_anew(home, speaker_class)
    assert await is_obeyed(home, f"{speaker_class}:Ana") is revived
    assert ("automation_without_member" in home.issues) is not revived
    assert home.state("sensor.ana_room") == "unknown"


async def test_a_members_page_lists_their_automations(home):
    await home.enrol({"Ana": "person.ana"}, Ana="female", Ben="male")
    ana = home.device_id("sensor.ana_room")
    await home.automate(
        {"alias": "by device", **guarded(spoken_by(member=ana))},
        {"alias": "by name", **on("speech_heard", member="ana")},
        {"alias": "by person", **on("speech_heard", person="person.ana")},
        {"alias": "of Ben", **on("speech_heard", member="Ben")},
    )
    assert sorted(automation.automations_with_device(home.hass, ana)) == [
        f"automation.by_{way}" for way in ("device", "name", "person")
    ]


@pytest.mark.parametrize("way", ["device", "sensor", "person", "label"])
async def test_a_member_as_the_target_holds_for_nobody_else_even_once_forgotten(home, way):
    await home.enrol({"Ana": "person.ana"}, Ana="female", Ben="male")
    label = lr.async_get(home.hass).async_create("Parents").label_id
    er.async_get(home.hass).async_update_entity("sensor.ana_room", labels={label})
    target = {
        "device": {"device_id": home.device_id("sensor.ana_room")},
        "sensor": {"entity_id": "sensor.ana_room"},
        "person": {"entity_id": "person.ana"},
        "label": {"label_id": label},
    }[way]
    spoke = [on("member_spoke", **each) for each in ({}, {"room": "kitchen"}, {"room": "attic"})]
    for each in spoke:
        each["triggers"]["target"] = target
    condition = {"condition": "voice_presence.spoken_by_member", "target": target}
    await home.automate(guarded(condition), *spoke)
    fired = async_capture_events(home.hass, "fired")
    voices = ("female:Ana", "male:Ben", "female")
    assert [await is_obeyed(home, voice) for voice in voices] == [True, False, False]
    await home.hass.async_block_till_done()
    assert (len(fired), home.issues) == (2, {})

    await home.addon.push("members", members=home.addon.members[1:])
    await home.flush()
    assert [await is_obeyed(home, voice) for voice in voices[1:]] == [False, False]
    await home.hass.async_block_till_done()
    assert len(fired) == 2
    assert ("automation_without_member" in home.issues) is (way != "label")


@pytest.mark.parametrize(
    ("name", "voices"),
    [("adult", {"male", "female"}), ("child", {"child"}), ("man", {"male"}), ("woman", {"female"})],
)
async def test_each_kind_of_speaker_has_a_trigger_and_a_condition(home, name, voices):
    condition = {"condition": f"voice_presence.spoken_by_{name}"}
    await home.automate(guarded(condition), on(f"{name}_spoke"))
    fired = async_capture_events(home.hass, "fired")
    assert {each for each in ("male", "female", "child") if await is_obeyed(home, each)} == voices
    await home.hass.async_block_till_done()
    assert len(fired) == len(voices)


async def test_the_editor_is_offered_the_members_and_takes_any_name(home, hass_ws_client):
    client = await hass_ws_client(home.hass)
    for name in ("Ana", "Anna"):
        await home.enrol(**{name: "female"})
        for kind, key in (("trigger", "speech_heard"), ("condition", "spoken_by")):
            await client.send_json_auto_id({"type": f"{kind}_platforms/subscribe"})
            assert (await client.receive_json())["success"]
            described = (await client.receive_json())["event"][f"voice_presence.{key}"]
            select = described["fields"]["member"]["selector"]["select"]
            assert select["custom_value"]
            assert select["options"] == [
                {"value": home.device_id("sensor.ana_room"), "label": name}
            ]


async def test_a_room_is_refused_as_a_member(home):
    for target in ({"entity_id": OCCUPANCY}, {"device_id": home.device_id(OCCUPANCY)}):
        config = {"platform": "voice_presence.member_spoke", "target": target}
        with pytest.raises(probatio.Invalid, match="member"):
            await trigger.async_validate_trigger_config(home.hass, [config])


async def test_any_sensor_of_a_room_stands_for_the_room(home):
    config = on("child_detected")
    config["triggers"]["target"] = {"entity_id": OCCUPANCY}
    await home.automate(config)
    fired = async_capture_events(home.hass, "fired")
    await home.kitchen.command(spell("child"))
    await home.hass.async_block_till_done()
    assert len(fired) == 1


@pytest.mark.parametrize(
    "entity_id", ["binary_sensor.voice_presence_child_present", "binary_sensor.kitchen_motion"]
)
async def test_a_trigger_that_could_never_fire_is_refused(home, entity_id):
    config = {"platform": "voice_presence.only_children_heard", "target": {"entity_id": entity_id}}
    with pytest.raises(probatio.Invalid, match=entity_id):
        await trigger.async_validate_trigger_config(home.hass, [config])
