"""Who lives here, and who a frequent voice is, against the real add-on and with real voices."""

import pytest

from tests.corpus import voice

from ..house import ADULT_PRESENT, SPEECH
from ..test_config_flow import answer, begin, suggested
from ..test_voices import open_question
from .household import enrol_zoe, members, spoken


async def classes(home):
    return {name: member["speaker_class"] for name, member in (await members(home)).items()}


async def change_household(home, **lists):
    options = home.hass.config_entries.options
    form = await options.async_init(home.entry.entry_id)
    shown = suggested({"data_schema": form["data_schema"].schema["household"].schema})
    result = await options.async_configure(form["flow_id"], {"household": shown | lists})
    await home.until_connected()
    names = (await members(home)).keys()
    await home.until(lambda: {member.name for member in home.live.members.values()} == names)
    return result


async def test_set_up_asks_who_lives_here(home):
    await enrol_zoe(home)
    await home.hass.config_entries.async_remove(home.entry.entry_id)
    await home.set("person.ana", "home", friendly_name="Ana")
    form = await answer(home, await begin(home), **home.address)
    fields = form["data_schema"].schema["household"].schema
    assert fields.schema["women"].config["options"] == [{"value": "person.ana", "label": "Ana"}]
    assert suggested({"data_schema": fields})["children"] == ["Zoë"]

    household = {"women": ["person.ana"], "children": ["Zoë", " Tim ", "ana"]}
    form = await answer(home, form, household=household)
    assert form["description_placeholders"]["error"] == "ana is listed twice."
    household["children"].pop()
    home.entry = (await answer(home, form, household=household))["result"]
    await home.until_connected()
    assert await classes(home) == {"Zoë": "child", "Ana": "female", "Tim": "child"}
    assert home.attributes("sensor.ana_room")["person"] == "person.ana"
    assert home.entry.options["household_known"] is True


async def test_the_list_can_be_changed_later(home):
    await change_household(home, men=["Ben"], children=["Tim", "Ana"])
    await change_household(home, men=[], women=["Ana"], children=["Tim"])
    assert await classes(home) == {"Tim": "child", "Ana": "female"}
    assert home.entry.options["household_known"] is True


@pytest.mark.parametrize("women", [[], ["Zoë"]])
async def test_a_slip_in_the_list_neither_deletes_a_voice_nor_makes_a_child_an_adult(home, women):
    await enrol_zoe(home)
    await home.until(lambda: home.live.members)
    form = await change_household(home, men=["Ben"], women=women, children=[])
    assert form["description_placeholders"]["error"].startswith("Zoë has a voice")
    assert await classes(home) == {"Zoë": "child"}


async def test_a_frequent_voice_is_named_with_one_answer_and_known_from_then_on(home):
    await home.act("add_member", name="Ben", speaker_class="male")
    clips = range(len(voice("man")))
    for number in [*clips[1:], *clips[1:]]:
        if "unknown_voice" not in home.issues:
            await home.kitchen.command(spoken("man", number))
    await home.until(lambda: "unknown_voice" in home.issues)
    voice_id = home.attributes(SPEECH)["voice"]
    assert voice_id in [each["id"] for each in (await home.act("list_voices"))["voices"]]

    form, reply = await open_question(home)
    assert form["description_placeholders"]["sounds_like"] == "Man"
    await reply(form, **suggested(form))
    await home.until(lambda: home.state("sensor.ben_room") == "Kitchen" and not home.issues)
    await home.den.command(spoken("man", 0))
    assert (home.state("sensor.ben_room"), home.state(ADULT_PRESENT)) == ("Den", "off")

    assert (await home.act("reset_learning", name="Ben"))["member"] == "Ben"
    await home.act("answer_voice", voice=voice_id, answer="media")
    await home.until(lambda: home.state("binary_sensor.den_adult_present") == "off")


async def test_the_action_merges_two_voices(home):
    for person in ("man", "woman"):
        for number in range(8):
            await home.kitchen.command(spoken(person, number))
    first, second = (await home.act("list_voices"))["voices"]
    await home.act("merge_voices", voice=first["id"], into=second["id"])
    [merged] = (await home.act("list_voices"))["voices"]
    assert (merged["id"], merged["turns"]) == (second["id"], first["turns"] + second["turns"])
