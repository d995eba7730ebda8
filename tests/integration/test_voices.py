"""Recurring voices in Home Assistant: the question, the answers and what they do to the rooms."""

import pytest
from homeassistant.components.repairs import repairs_flow_manager
from homeassistant.setup import async_setup_component

from custom_components.voice_presence.addon.messages import Error
from custom_components.voice_presence.const import DOMAIN

from .house import ADULT_PRESENT, CHILD_PRESENT, MOTION, SPEECH
from .test_config_flow import suggested

pytestmark = pytest.mark.freeze_time("2027-01-02 12:00:00")


def voice(voice_id, **fields):
    hours = [0] * 24
    hours[15], hours[2] = 9, 3
    heard = {"rooms": ["den-room", "kitchen-room"], "hours": hours, "last_room": "den-room"}
    return {"id": voice_id, "ask": True, "speaker_class": "child", "turns": 12, **heard, **fields}


async def tell(home, *voices, recognition=()):
    await home.addon.push("voices", voices=[*voices], recognition=[*recognition])
    await home.flush()


async def open_question(home):
    assert await async_setup_component(home.hass, "repairs", {})
    flows = repairs_flow_manager(home.hass)

    async def answer(form, **answers):
        return await flows.async_configure(form["flow_id"], answers)

    return await flows.async_init(DOMAIN, context={"issue_id": "unknown_voice"}), answer


async def test_one_repair_asks_about_each_frequent_voice(home):
    await home.hass.config.async_set_time_zone("Europe/Berlin")
    await home.enrol(Zoë="child")
    await tell(home, voice("rare", ask=False))
    assert home.issues == {}
    first = voice("a", suggestion_id="Z", pitch_hz=301.2, last_heard=1798891200)
    await tell(home, first, voice("rare", ask=False), voice("b"), voice("c"))
    assert home.issues.keys() == {"unknown_voice"}

    form, answer = await open_question(home)
    assert suggested(form) == {"who": "Z"}
    assert form["description_placeholders"] == {
        "sounds_like": "Child",
        "pitch": "301 Hz",
        "turns": "12",
        "rooms": "Den, Kitchen",
        "hours": "03:00, 16:00",
        "last_heard": "2027-01-02 13:00:00",
        "last_room": "Den",
        "error": "",
    }
    form = await answer(form, who="Z")
    form = await answer(form, who="media")
    form = await answer(await answer(form, who="new"), name="Tim", speaker_class="child")
    assert form["type"] == "create_entry"
    assert home.addon.requests == [
        {"voice": "a", "answer": "member", "member": "Zoë"},
        {"voice": "b", "answer": "media"},
        {"voice": "c", "answer": "member", "member": "Tim", "speaker_class": "child"},
    ]
    await tell(home)
    assert home.issues == {}


async def test_the_question_shows_who_has_just_spoken_and_outlives_a_voice(home):
    await tell(home, voice("a"))
    form, answer = await open_question(home)
    await tell(home, voice("a", last_room="kitchen-room"))
    form = await answer(form, who="look_again")
    assert form["description_placeholders"]["last_room"] == "Kitchen"
    await tell(home)
    assert (await answer(form, who="guest"))["reason"] == "voice_gone"
    assert home.addon.requests == []


async def test_naming_a_childs_voice_as_an_adult_takes_a_second_step(home):
    await home.enrol(Ana="female")
    await tell(home, voice("a"))
    form, answer = await open_question(home)
    assert "force" not in form["data_schema"].schema
    home.addon.refusal = Error(code="other_voice", text="It is a child's")
    form = await answer(form, who="A")
    assert "like a child" in form["description_placeholders"]["error"]
    home.addon.refusal = None
    await answer(form, who="A", force=True)
    assert home.addon.requests[0]["force"] is True


async def test_a_member_who_is_no_longer_recognised_is_reported(home):
    await home.enrol(Zoë="child", Ana="female")
    await tell(home, recognition=[{"member_id": "Z", "fading": True}, {"member_id": "A"}])
    assert home.issues["member_fading"].translation_placeholders == {"members": "Zoë"}
    await tell(home)
    assert home.issues == {}


@pytest.mark.parametrize(
    ("correction", "adult", "speaker"),
    [
        ({"voice_kind": "member", "member": "Ana", "speaker_class": "female"}, "on", "Ana"),
        ({"voice_kind": "media"}, "off", "unknown"),
    ],
)
async def test_a_correction_takes_back_all_that_a_voice_did(home, correction, adult, speaker):
    await home.enrol(Ana="female")
    await home.set(MOTION, "on")
    for number in range(6):
        await home.overhear("child", voice="v", utterance_id=f"u{number}")
    assert (home.state(CHILD_PRESENT), home.attributes(SPEECH)["voice"]) == ("on", "v")

    ids = [f"u{number}" for number in range(6)]
    await home.addon.push("corrected", voice="v", utterance_ids=ids, **correction)
    await home.flush()
    assert (home.state(CHILD_PRESENT), home.state(ADULT_PRESENT)) == ("off", adult)
    assert home.state("sensor.kitchen_last_speaker") == speaker


async def test_a_voice_that_is_no_person_counts_for_nothing_and_none_is_saved(home, hass_storage):
    await home.set(MOTION, "on")
    await home.overhear("male", voice="radio-voice", voice_kind="media")
    assert (home.state(ADULT_PRESENT), home.attributes(SPEECH)["accepted"]) == ("off", False)
    await home.live.async_save()
    assert "radio-voice" not in str(hass_storage[DOMAIN]["data"]["rooms"])


async def test_the_addon_is_told_when_media_plays(home):
    assert not home.addon.room("Kitchen")["media_playing"]
    await home.set("media_player.kitchen_tv", "playing", media_content_type="music")
    await home.until(lambda: home.addon.room("Kitchen")["media_playing"])
