"""What an enrolment takes, refuses and reports, against the real add-on and with real voices."""

import asyncio
from contextlib import asynccontextmanager

import pytest
from homeassistant.components.assist_satellite import AssistSatelliteEntityFeature as Feature
from homeassistant.exceptions import ServiceValidationError
from pytest_homeassistant_custom_component.common import async_mock_service

from custom_components.voice_presence.actions import enrolment
from custom_components.voice_presence.addon.client import AddonConnection
from custom_components.voice_presence.addon.messages import AudioChunk, AudioStart, Hello
from custom_components.voice_presence.const import DOMAIN
from tests.corpus import voice

from ..house import HOME_LISTENING, MOTION, SPEECH, notifications
from ..test_automation import SENTENCE
from .household import enrol_zoe, give_features, members, picked, spoken


async def begin(home, **fields):
    """Start enrolling Zoë in the kitchen, and return once the add-on listens."""
    fields = {"name": "Zoë", "speaker_class": "child", "room": "kitchen", "utterances": 1} | fields
    enrolling = home.hass.async_create_background_task(home.act("enroll", **fields), "enrol")
    await home.until(lambda: "Heard 0" in str(notifications(home.hass)), settle=False)
    return enrolling


async def test_a_class_that_differs_is_refused_and_the_child_stays_a_child(home):
    await enrol_zoe(home)
    for source in ({"media": picked(home, voice("child")[3])}, {"room": "kitchen"}):
        with pytest.raises(ServiceValidationError, match="Zoë has another class"):
            await home.act("enroll", name="Zoë", speaker_class="female", **source)
    assert (await members(home))["Zoë"]["speaker_class"] == "child"


async def test_an_import_that_would_merge_a_child_into_an_adult_is_refused(home):
    await enrol_zoe(home)
    export = await home.act("export_household")
    await home.act("forget", name="Zoë")
    await home.act(
        "enroll", name="Zoë", speaker_class="female", media=picked(home, voice("woman")[0])
    )
    with pytest.raises(ServiceValidationError, match="Zoë in the archive and Zoë here"):
        await home.act("import_household", filename=export["filename"])
    assert len((await members(home))["Zoë"]["samples"]) == 1


async def test_another_members_voice_is_left_out_and_named(home):
    await enrol_zoe(home)
    media = picked(home, *voice("man")[:3], voice("child")[4])
    ben = {"name": "Ben", "speaker_class": "male", "media": media}
    await home.hass.services.async_call(DOMAIN, "enroll", ben, blocking=True)
    (report,) = notifications(home.hass)
    assert "New samples: 3. Left out as somebody else's voice: 1. That sounded like Zoë." in report


async def test_an_undo_takes_back_the_change_that_it_names_once_and_is_reversible(home):
    change = (await enrol_zoe(home))["change"]
    await home.act("enroll", name="Ben", speaker_class="male", media=picked(home, voice("man")[0]))
    (effect,) = (await home.act("undo", change=change))["effects"]
    assert (effect["member"], effect["leaves"], effect["samples_removed"]) == ("Zoë", True, 3)
    with pytest.raises(ServiceValidationError, match="taken back already"):
        await home.act("undo", change=change)
    assert (await members(home)).keys() == {"Ben"}

    await home.act("redo")
    assert len((await members(home))["Zoë"]["samples"]) == 3


@asynccontextmanager
async def sender(home):
    """Send to the kitchen with the send-only token, and yield a function that speaks there."""
    connection = AddonConnection(*await asyncio.open_connection(home.addon.host, home.addon.port))

    async def say(audio):
        heard = home.state(SPEECH)
        await connection.send(AudioChunk(payload=audio + bytes(96_000)))
        await home.until(lambda: home.state(SPEECH) != heard, settle=False)

    try:
        await connection.send(Hello(token=home.addon.send_token))
        await connection.send(AudioStart(kind="overheard", room="Kitchen", source="Shelf"))
        await home.until(lambda: any(source.send_only for source in home.live.source_health))
        yield say
    finally:
        connection.close()


async def test_a_sender_is_used_only_when_it_is_picked(home):
    await home.set(MOTION, "on")
    with pytest.raises(ServiceValidationError, match="Nothing sends to Kitchen"):
        await home.act("enroll", name="Zoë", room="kitchen", sender="Shelf")
    async with sender(home) as say:
        with pytest.raises(ServiceValidationError, match="one of these: Shelf"):
            await home.act("enroll", name="Zoë", room="kitchen", sender="Desk")
        enrolling = await begin(home)
        assert "Sender**: Shelf" in notifications(home.hass)[0]
        await say(spoken("man", 0))
        await home.kitchen.command(spoken("child", 0))
        assert (await enrolling)["skipped"] == []

        enrolling = await begin(home, name="Ben", speaker_class="male", sender="shelf")
        await say(spoken("man", 1))
        assert (await enrolling)["added"] == 1


@pytest.mark.parametrize("how", ["action", "switch", "unload"])
async def test_an_enrolment_can_be_cancelled(home, how):
    enrolling = await begin(home)
    if how == "action":
        assert await home.act("cancel_enrolment", room="kitchen") == {"cancelled": True}
    elif how == "switch":
        await home.listen(False, HOME_LISTENING)
        await home.listen(True, HOME_LISTENING)
    else:
        await home.hass.config_entries.async_reload(home.entry.entry_id)
    with pytest.raises(ServiceValidationError, match="was cancelled"):
        await enrolling
    await home.until_connected()
    await home.kitchen.command(spoken("man", 0))
    assert (await members(home), notifications(home.hass)) == ({}, [])


async def test_an_enrolment_that_never_learns_of_its_cancelling_is_undone(home, monkeypatch):
    async def lost(connection, event):
        """As on a network that has dropped out, the hang-up does not arrive."""

    monkeypatch.setattr(AddonConnection, "hang_up_on", lost)
    (await begin(home)).cancel()
    await home.kitchen.command(spoken("man", 0))

    async def is_undone():
        return (await home.act("list_members"))["redo_change"]

    await home.until(is_undone)
    assert await members(home) == {}


async def test_the_last_command_is_carried_out_before_the_thanks(home):
    give_features(home.kitchen, Feature.ANNOUNCE)
    done = async_mock_service(home.hass, "test", "done")
    hold = {"wait_for_trigger": {"trigger": "event", "event_type": "go"}}
    reply = {"set_conversation_response": "Opened."}
    await home.automate({"triggers": SENTENCE, "actions": [hold, {"action": "test.done"}, reply]})
    enrolling = await begin(home)
    await home.until(lambda: home.kitchen.said, settle=False)
    command = home.hass.async_create_background_task(
        home.kitchen.command(spoken("child", 0)), "run"
    )
    await home.until(lambda: "is enrolled" in str(notifications(home.hass)), settle=False)
    await home.until(lambda: home.attributes("automation.automation_0")["current"], settle=False)
    assert len(home.kitchen.said) == 1

    home.hass.bus.async_fire("go")
    assert (await command, len(done)) == ("Opened.", 1)
    await enrolling
    assert home.kitchen.said[1].startswith("Thank you")


async def test_an_enrolment_that_ran_out_of_time_says_so(home, monkeypatch):
    monkeypatch.setattr(enrolment, "LONGEST_SECONDS", 6)
    enrolling = await begin(home, utterances=5)
    await home.kitchen.command(spoken("child", 0))
    assert (await enrolling)["timed_out"]
    (report,) = notifications(home.hass)
    assert "The time ran out before enough was said. More samples are needed" in report


async def test_a_satellite_asks_in_its_pipelines_language(home):
    give_features(home.kitchen, Feature.ANNOUNCE | Feature.START_CONVERSATION)
    await home.use(language="de-DE")
    home.kitchen.answers = [spoken("child", number) for number in range(7)]
    result = await home.act(
        "enroll", name="Zoë", speaker_class="child", room="kitchen", utterances=7
    )
    assert (result["added"], result["needs_samples"]) == (7, False)
    assert home.kitchen.said[0].endswith("ganzen Sätzen. Was hast du heute gemacht?")
    assert home.kitchen.said[7:] == ["Danke, Zoë. Das war alles."]
    assert notifications(home.hass) == ["Zoë is enrolled. New samples: 7."]
