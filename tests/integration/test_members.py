"""Members in automations: by person, and through renaming, forgetting and enrolling anew."""

import probatio
import pytest
from homeassistant.components import automation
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
        {"alias": "by name", **on("speech_heard", name="ana")},
        {"alias": "by person", **on("speech_heard", person="person.ana")},
        {"alias": "of Ben", **on("speech_heard", member="Ben")},
    )
    assert sorted(automation.automations_with_device(home.hass, ana)) == [
        f"automation.by_{way}" for way in ("device", "name", "person")
    ]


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
