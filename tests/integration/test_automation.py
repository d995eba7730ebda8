"""Triggers, conditions and the tool for conversation agents."""

import asyncio
import re

import pytest
from homeassistant.components import conversation
from homeassistant.core import Context
from homeassistant.helpers import llm
from homeassistant.setup import async_setup_component
from pytest_homeassistant_custom_component.common import async_capture_events

from .assist import chunks, phone_command
from .house import MOTION, OCCUPANCY, SPEECH
from .scripted_addon import spell

KITCHEN = {"area_id": "kitchen"}
SENTENCE = {"trigger": "conversation", "command": "open the garage"}


def spoken_by(**options):
    return {"condition": "voice_presence.spoken_by", "options": options}


def guarded(condition, *before):
    """Return an automation that answers the sentence with whether the condition holds."""
    answer = {
        "if": condition,
        "then": {"set_conversation_response": "yes"},
        "else": {"set_conversation_response": "no"},
    }
    return {"triggers": SENTENCE, "mode": "parallel", "actions": [*before, answer]}


def on(name, /, **options):
    """Return an automation that fires the event `fired` with its trigger's name."""
    return {
        "triggers": {"trigger": f"voice_presence.{name}", "target": KITCHEN, "options": options},
        "mode": "parallel",
        "actions": {"event": "fired", "event_data": {"name": name}},
    }


async def type_in(home):
    result = await conversation.async_converse(
        home.hass, "open the garage", None, Context(), satellite_id=home.kitchen.entity_id
    )
    return result.response.speech["plain"]["speech"]


VOICES = ["male", "female:Ana", "uncertain:Ana", "child", "child:Zoë", "uncertain", ""]


@pytest.mark.parametrize(
    ("options", "obeyed"),
    [
        ({}, ["male", "female:Ana", "child", "child:Zoë"]),
        ({"speaker": "adult"}, ["male", "female:Ana"]),
        ({"speaker": "adult", "enrolled_only": True}, ["female:Ana"]),
        ({"speaker": "child"}, ["child", "child:Zoë"]),
        ({"speaker": "male"}, ["male"]),
        ({"member": "Ana"}, ["female:Ana"]),
        ({"member": "ZOË"}, ["child:Zoë"]),
        ({"member": ["Zoë"], "speaker": "adult"}, []),
    ],
)
async def test_spoken_by(home, options, obeyed):
    await home.automate(guarded(spoken_by(**options)))
    assert [v for v in VOICES if await home.kitchen.command(spell(v)) == "yes"] == obeyed


async def test_a_member_chosen_in_the_editor_survives_renaming(home):
    await home.enrol(Zoe="child")
    await home.automate(guarded(spoken_by(member=[home.device_id("sensor.zoe_room")])))
    await home.enrol(Zoë="child")
    assert await phone_command(home.hass, chunks(spell("child:Zoë"))) == "yes"
    await home.enrol()
    assert await home.kitchen.command(spell("child:Zoë")) == "no"


async def test_only_the_command_itself_gets_its_verdict(home):
    """While an adult's command is still running, nothing else borrows the adult."""
    hold = {"wait_for_trigger": {"trigger": "event", "event_type": "go"}}
    follower = {
        "triggers": {"trigger": "event", "event_type": "holding"},
        "conditions": spoken_by(speaker="adult"),
        "actions": {"event": "fired"},
    }
    await home.automate(guarded(spoken_by(speaker="adult"), {"event": "holding"}, hold), follower)
    holding, fired = (async_capture_events(home.hass, name) for name in ("holding", "fired"))

    runs = []
    for run in (
        home.kitchen.command(spell("male")),
        home.den.command(spell("child")),
        type_in(home),
    ):
        runs.append(asyncio.create_task(run))
        await home.until(lambda: len(holding) == len(runs), settle=False)
    home.hass.bus.async_fire("go")
    assert await asyncio.gather(*runs) == ["yes", "no", "no"]
    assert fired == []


@pytest.mark.parametrize("lapse", ["stale", "addon stopped", "listening off"])
async def test_a_verdict_lapses(home, lapse):
    async def meanwhile(call):
        if lapse == "stale":
            home.freezer.tick(61)
        elif lapse == "addon stopped":
            await home.addon.stop()
            await home.until(lambda: not home.is_connected, settle=False)
        else:
            await home.listen(False)

    home.hass.services.async_register("test", "meanwhile", meanwhile)
    adult = spoken_by(speaker="adult")
    await home.automate(guarded(adult, adult, {"action": "test.meanwhile"}))
    assert await home.kitchen.command(spell("male")) == "no"


async def test_a_script_knows_the_speaker_only_while_the_command_runs(home):
    steps = [spoken_by(speaker="adult"), {"event": "fired"}]
    script = {"garage": {"sequence": [*steps, {"delay": 5}, *steps]}}
    assert await async_setup_component(home.hass, "script", {"script": script})
    start = {"action": "script.turn_on", "target": {"entity_id": "script.garage"}}
    await home.automate({"triggers": SENTENCE, "actions": start})
    fired = async_capture_events(home.hass, "fired")
    await home.kitchen.command(spell("male"))
    await home.wait(5)
    assert home.state("script.garage") == "off"
    assert len(fired) == 1


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, ["male", "male", "female", "child", "uncertain"]),
        ({"speaker": ["adult"]}, ["male", "male", "female"]),
        ({"speaker": ["child", "uncertain"]}, ["child", "uncertain"]),
        ({"member": ["Ana"]}, ["female"]),
        ({"speaker": "male", "include_background": True}, ["male", "male", "male"]),
    ],
)
async def test_speech_heard(home, options, expected):
    automation = on("speech_heard", **options)
    automation["actions"]["event_data"] = {"class": "{{ trigger.to_state.attributes.event_type }}"}
    await home.automate(automation)
    fired = async_capture_events(home.hass, "fired")
    await home.overhear("male")
    assert not home.attributes(SPEECH)["accepted"]
    await home.set(MOTION, "on")
    await home.overhear("male", room="den")
    for speaker in (["male"], ["male"], ["female", "Ana"], ["child"], ["uncertain"]):
        await home.overhear(*speaker)
    await home.stop_addon()
    await home.addon.start()
    await home.reconnect()
    assert [event.data["class"] for event in fired] == expected


async def test_presence_triggers(home):
    names = ("child_detected", "child_cleared", "adult_detected", "adult_cleared")
    await home.automate(*map(on, names), on("only_children_heard", **{"for": {"minutes": 2}}))
    fired = async_capture_events(home.hass, "fired")

    def taken():
        found = [event.data["name"] for event in fired]
        fired.clear()
        return found

    await home.set(MOTION, "on")
    await home.overhear("child", room="den")
    assert taken() == []
    await home.overhear("child")
    await home.overhear("female")
    assert taken() == ["child_detected", "adult_detected"]
    await home.wait(300)
    await home.overhear("child")
    await home.wait(300)
    assert taken() == ["adult_cleared"]
    await home.kitchen.command(spell("child"))
    await home.wait(120)
    assert taken() == ["only_children_heard"]
    await home.set(MOTION, "off")
    await home.wait(3600)
    assert taken() == ["child_cleared"]


@pytest.mark.parametrize("behavior", ["any", "all"])
@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("is_child_present", ["no", "yes", "yes", "no"]),
        ("is_adult_present", ["no", "no", "yes", "no"]),
        ("is_only_children_heard", ["no", "yes", "no", "no"]),
    ],
)
async def test_presence_conditions_and_fail_closed(home, name, behavior, expected):
    options = {"behavior": behavior}
    condition = {"condition": f"voice_presence.{name}", "target": KITCHEN, "options": options}
    await home.automate(guarded(condition))
    answers = []
    for step in (
        home.set(MOTION, "on"),
        home.overhear("child"),
        home.overhear("male"),
        home.stop_addon(),
    ):
        await step
        answers.append(await type_in(home))
    assert answers == expected


async def test_the_tool_says_who_speaks_now_and_who_was_heard_where(home):
    assert await async_setup_component(home.hass, "llm", {})
    context = llm.LLMContext("test", Context(), "en", "conversation", None)
    api = await llm.async_get_api(home.hass, llm.LLM_API_ASSIST, context)
    results = []

    async def ask(call=None):
        tool = llm.ToolInput("voice_presence__GetSpeakers", {})
        results.append((await api.async_call_tool(tool)).data)

    home.hass.services.async_register("test", "ask", ask)
    await home.automate({"triggers": SENTENCE, "actions": {"action": "test.ask"}})
    await home.enrol(Ana="female")
    sensors = ("occupancy", "child_present", "adult_present")
    home.expose("sensor.ana_room", OCCUPANCY, *(f"binary_sensor.den_{key}" for key in sensors))
    await home.den.command(spell("female:Ana"))
    await home.kitchen.command(spell("child"))
    await home.stop_addon()
    await ask()

    assert [(r["speaker"]["age_group"], r["speaker"]["member"]) for r in results] == [
        ("adult", "Ana"),
        ("child", None),
        (None, None),
    ]
    assert results[1]["rooms"][1] == {
        "name": "Den",
        "occupied": True,
        "child_heard": False,
        "adult_heard": True,
        "members_heard": ["Ana"],
    }
    assert results[2]["rooms"][1]["adult_heard"] is None

    await home.hass.config_entries.async_unload(home.entry.entry_id)
    api = await llm.async_get_api(home.hass, llm.LLM_API_ASSIST, context)
    assert not any(tool.name.startswith("voice_presence") for tool in api.tools)


async def test_the_tool_gives_only_what_is_exposed(home):
    assert await async_setup_component(home.hass, "llm", {})
    context = llm.LLMContext("test", Context(), "en", "conversation", None)
    results = []

    async def ask(call):
        api = await llm.async_get_api(home.hass, llm.LLM_API_ASSIST, context)
        tool = llm.ToolInput("voice_presence__GetSpeakers", {})
        results.append((await api.async_call_tool(tool)).data)

    home.hass.services.async_register("test", "ask", ask)
    await home.automate({"triggers": SENTENCE, "actions": {"action": "test.ask"}})
    await home.enrol(Ana="female", Zoë="child")
    await home.kitchen.command(spell("female:Ana"))
    await home.den.command(spell("child:Zoë"))
    assert results[-1]["speaker"]["age_group"] == "child"
    assert not re.search("Zoë|Ana|kitchen|den\\b", str(results), re.IGNORECASE)

    home.expose("sensor.zoe_room", OCCUPANCY)
    await home.den.command(spell("child:Zoë"))
    assert (results[-1]["speaker"]["member"], results[-1]["speaker"]["area_id"]) == ("Zoë", "den")
    assert results[-1]["rooms"] == [
        {"name": "Kitchen", "occupied": True, "members_heard": []},
        {"name": "Den", "members_heard": ["Zoë"]},
    ]
