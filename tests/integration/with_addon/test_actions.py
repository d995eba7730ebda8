"""The household's actions, against the real add-on process and with real voices."""

import asyncio
import shutil
from pathlib import Path
from unittest.mock import patch

import pytest
from homeassistant.components import media_source
from homeassistant.components.assist_satellite import AssistSatelliteEntityFeature as Feature
from homeassistant.core import Context
from homeassistant.exceptions import HomeAssistantError, ServiceValidationError, Unauthorized

from custom_components.voice_presence.actions import enrolment
from custom_components.voice_presence.const import DOMAIN
from custom_components.voice_presence.services import ACTIONS
from tests.corpus import voice

from ..house import ADULT_PRESENT, CHILD_PRESENT, SPEECH, notifications
from ..test_docs import EXAMPLES
from .household import enrol_zoe, give_features, media_item, members, picked, spoken

IN_A_ROOM, FROM_RECORDINGS = (example["data"] for example in EXAMPLES if "action" in example)


async def test_a_member_is_enrolled_changed_and_forgotten(home):
    report = await enrol_zoe(home)
    assert (report["member"], report["added"], report["skipped"]) == ("Zoë", 3, [])
    await home.until(lambda: home.state("sensor.zoe_room") == "unknown")

    sample_id = (await members(home))["Zoë"]["samples"][0]["id"]
    await home.act("delete_sample", name="Zoë", sample_id=sample_id)
    assert len((await members(home))["Zoë"]["samples"]) == 2
    await home.act("undo")
    await home.act("rename_member", name="zoë", new_name="<b>Zo</b>")
    await home.act("set_member_class", name="<b>Zo</b>", speaker_class="female")
    member = (await members(home))["<b>Zo</b>"]
    assert (member["speaker_class"], len(member["samples"])) == ("female", 3)

    await home.act("forget", name="<b>Zo</b>")
    assert await members(home) == {}
    await home.until(lambda: home.state("sensor.zoe_room") is None)


async def test_a_person_stands_for_the_member_of_their_name(home, tmp_path):
    shutil.copyfile(voice("man")[0], tmp_path / "ben.m4a")
    await home.act("enroll", **FROM_RECORDINGS)
    home.hass.states.async_set("person.ben", "home", {"friendly_name": "Ben"})
    await home.act("enroll", person="person.ben", media=picked(home, voice("man")[1]))
    member = (await members(home))["Ben"]
    assert (member["person"], len(member["samples"])) == ("person.ben", 2)


async def test_classifying_a_file_changes_nothing(home):
    (media,) = picked(home, voice("man")[0])
    assert (await home.act("classify", media=media))["speaker_class"] == "male"
    assert home.state(SPEECH) == "unknown"


async def test_an_export_brings_the_members_back(home):
    await enrol_zoe(home)
    before = await members(home)
    export = await home.act("export_household")
    path = Path(export["path"])
    assert path.parent == Path(home.hass.config.path(DOMAIN))
    assert path.stat().st_mode & 0o777 == 0o600

    archive = path.read_bytes()
    await home.act("forget", name="Zoë")
    with pytest.raises(ServiceValidationError, match="File exists"):
        await home.act("export_household", filename=path.name)
    assert path.read_bytes() == archive

    await home.act("import_household", filename=export["filename"])
    assert await members(home) == before


async def test_a_failed_export_leaves_no_partial_file(home):
    full = OSError(28, "No space left on device")
    with (
        patch("custom_components.voice_presence.actions.files.os.fdopen", side_effect=full),
        pytest.raises(ServiceValidationError, match="No space left"),
    ):
        await home.act("export_household")
    assert list(Path(home.hass.config.path(DOMAIN)).iterdir()) == []


@pytest.mark.parametrize("by", ["room", "utterance_id"])
async def test_a_correction_takes_effect_in_the_room(home, by):
    await home.kitchen.command(spoken("man", 5))
    assert home.state(ADULT_PRESENT) == "on"
    which = {"room": "Kitchen", "utterance_id": home.attributes(SPEECH)["utterance_id"]}
    await home.act("correct", name="Teen", speaker_class="child", **{by: which[by]})

    await home.until(lambda: home.state("sensor.teen_room") == "Kitchen")
    assert (home.state(CHILD_PRESENT), home.state(ADULT_PRESENT)) == ("on", "off")
    assert home.state("sensor.kitchen_last_speaker") == "Teen"
    assert home.state("sensor.kitchen_speaker_class") == "child"


def enrol_in_kitchen(home, name="Zoë"):
    action = home.act("enroll", **IN_A_ROOM | {"name": name})
    return home.hass.async_create_background_task(action, "enrol")


async def test_a_satellite_that_can_ask_interviews_the_member(home):
    give_features(home.kitchen, Feature.ANNOUNCE | Feature.START_CONVERSATION)
    home.kitchen.answers = [spoken("child", 0), spoken("child", 1)]
    assert (await enrol_in_kitchen(home))["added"] == 2

    first, second, thanks = home.kitchen.said
    assert first.startswith("Hello Zoë.")
    assert first.endswith("?")
    assert second.endswith("?")
    assert thanks.startswith("Thank you, Zoë. I have not heard enough yet")
    (report,) = notifications(home.hass)
    assert report.startswith("Zoë is enrolled. New samples: 2. More samples are needed")


async def test_a_satellite_that_can_only_announce_asks_for_commands(home):
    give_features(home.kitchen, Feature.ANNOUNCE)
    enrolling = enrol_in_kitchen(home, "*Zoë*")
    await home.until(lambda: home.kitchen.said, settle=False)
    assert "say the wake word" in home.kitchen.said[0]
    with pytest.raises(ServiceValidationError, match="already being enrolled in Kitchen"):
        await enrol_in_kitchen(home)

    await home.den.command(spoken("man", 0))
    await home.kitchen.command(spoken("child", 0))
    progress = [r"Listening for \*Zoë\* in Kitchen. Heard 1 of 2."]
    await home.until(lambda: notifications(home.hass) == progress, settle=False)
    await home.kitchen.command(spoken("child", 1))
    assert (await enrolling)["added"] == 2


async def test_questions_stop_when_nobody_answers_and_cancelling_learns_nothing(
    home, monkeypatch, caplog
):
    monkeypatch.setattr(enrolment, "PROGRESS_WAIT_SECONDS", 0)
    give_features(home.kitchen, Feature.START_CONVERSATION)
    home.engine.text = ""
    home.kitchen.answers = [b""] * 3
    enrolling = enrol_in_kitchen(home)
    await home.until(lambda: caplog.text.count("Could not prompt") == 2, settle=False)
    await home.kitchen.command(spoken("child", 0))
    enrolling.cancel()
    await asyncio.wait([enrolling])

    assert len(home.kitchen.said) == 2
    assert notifications(home.hass) == []
    assert await members(home) == {}


async def test_mistakes_are_named(home, tmp_path):
    (tmp_path / "notes.wav").write_text("not audio")
    with (tmp_path / "long.wav").open("wb") as file:
        file.truncate(65 * 2**20)
    await home.listen(False)
    zoe = {"name": "Zoë", "speaker_class": "child"}
    remote = {"media_content_id": "media-source://unknown/a", "media_content_type": "audio/ogg"}
    for action, data, message in [
        ("enroll", zoe, "either Room or Recordings"),
        ("enroll", {"room": "den"}, "a name or a person"),
        ("enroll", {"room": "den", "person": "person.nobody"}, "person.nobody does not exist"),
        ("enroll", {**zoe, "room": "attic"}, "attic is not a Voice Presence room"),
        ("enroll", {**zoe, "room": "kitchen"}, "Listening is off in Kitchen"),
        ("enroll", {"name": "Zoë", "room": "den"}, "refused: .*class"),
        ("enroll", {**zoe, "media": media_item("notes.wav")}, "refused: .*notes.wav"),
        ("enroll", {**zoe, "media": media_item("gone.wav")}, "Could not read .*gone.wav"),
        ("classify", {"media": media_item("long.wav")}, "more than 64 MiB"),
        ("classify", {"media": remote}, "Could not read media-source://unknown/a"),
        ("correct", {"name": "Zoë"}, "either Room or Utterance ID"),
        ("forget", {"name": "Nobody"}, "refused: .*Nobody"),
        ("export_household", {"filename": "../secrets.yaml"}, "not a plain file name"),
        ("import_household", {"filename": ".."}, "not a plain file name"),
        ("import_household", {"filename": "gone.zip"}, "Could not read .*gone.zip"),
    ]:
        with pytest.raises(ServiceValidationError, match=message):
            await home.act(action, **data)

    streamed = media_source.PlayMedia("/api/stream", "audio/ogg")
    with (
        patch.object(media_source, "async_resolve_media", return_value=streamed),
        pytest.raises(ServiceValidationError, match="not a local file"),
    ):
        await home.act("classify", media=remote)
    assert await members(home) == {}


async def test_only_administrators_touch_the_household(home, hass_read_only_user):
    valid = {"name": "Zoë", "new_name": "Z", "speaker_class": "child", "sample_id": "a"}
    valid |= {"filename": "a.zip", "media": media_item("a.wav"), "room": "den"}
    valid |= {"voice": "a", "into": "b"}
    context = Context(user_id=hass_read_only_user.id)
    for action, (_, fields) in ACTIONS.items():
        data = {key: value for key, value in valid.items() if key in fields}
        with pytest.raises(Unauthorized):
            await home.hass.services.async_call(DOMAIN, action, data, True, context, None, True)


async def test_actions_say_when_the_addon_or_the_integration_is_missing(house):
    await house.set_up(token="wrong", connected=False)
    with pytest.raises(HomeAssistantError, match=r"add-on at 127\.0\.0\.1:\d+ failed: The token"):
        await house.act("list_members")
    await house.hass.config_entries.async_unload(house.entry.entry_id)
    with pytest.raises(ServiceValidationError, match="not set up"):
        await house.act("list_members")


async def test_a_parent_talking_after_a_child_does_not_make_it_an_adults_command(home):
    await home.kitchen.command(spoken("child", 5) + spoken("man", 5))
    assert home.attributes(SPEECH)["age_group"] != "adult"
    await home.kitchen.command(spoken("man", 5))
    assert home.attributes(SPEECH)["age_group"] == "adult"
