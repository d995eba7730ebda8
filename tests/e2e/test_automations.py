"""Each blueprint, run by real voices through a real Assist pipeline."""

import asyncio
import re
import wave
from pathlib import Path
from unittest.mock import Mock

import pytest
import yaml
from homeassistant.components import conversation
from homeassistant.core import Context
from pytest_homeassistant_custom_component.common import async_mock_service

from tests.clear_speech import clip
from wyoming_voice_presence.audio.decode import read_audio
from wyoming_voice_presence.audio.pcm import to_pcm16

OBEYED = "Done."
REFUSED = "Sorry, an adult has to ask for that."
NOT_RECOGNISED = "Sorry, I did not recognise your voice. Please try again, in a whole sentence."


@pytest.fixture
def both_at_once(tmp_path):
    """Return a recording of a woman and a child who talk over each other."""
    woman, child = (read_audio(clip(person)) for person in ("woman", "child"))
    length = min(len(woman), len(child))
    mixed = sum(0.04 * voice[:length] / voice.std() for voice in (woman, child))
    with wave.open(str(tmp_path / "both.wav"), "wb") as file:
        file.setparams((1, 2, 16000, 0, "NONE", ""))
        file.writeframes(to_pcm16(mixed))
    return tmp_path / "both.wav"


async def guard_the_console(house, **inputs):
    await house.add_voice_presence()
    house.speech.transcript = "turn on the console"
    calls = async_mock_service(house.hass, "test", "console")
    await house.use_blueprint(
        "adults_only",
        sentences=["turn on the console"],
        allowed_actions=[{"action": "test.console"}],
        **inputs,
    )
    return calls


async def test_adults_only(house, both_at_once):
    console = await guard_the_console(house)
    for person in ("woman", "child"):
        await house.enroll(person)

    assert await house.command("kitchen", clip("woman")) == OBEYED
    assert len(console) == 1

    typed = await conversation.async_converse(house.hass, "turn on the console", None, Context())
    assert typed.response.speech["plain"]["speech"] == REFUSED
    for child in (clip("child"), clip("sibling")):
        assert await house.command("kitchen", child) == REFUSED, child
    assert await house.command("kitchen", both_at_once) in (REFUSED, NOT_RECOGNISED)
    assert await house.command("kitchen", clip("man")) == NOT_RECOGNISED

    for satellite in house.satellites.values():
        await satellite.wake()
    replies = await asyncio.gather(
        house.satellites["kitchen"].speak(clip("child")),
        house.satellites["playroom"].speak(clip("woman")),
    )
    assert replies == [REFUSED, OBEYED]

    await house.hass.async_add_executor_job(house.addon.stop)
    assert "is not running" in await house.command("playroom", clip("woman"))
    assert len(console) == 2


async def test_adults_only_can_obey_strangers(house):
    console = await guard_the_console(house, enrolled_only=False)
    assert await house.command("kitchen", clip("man")) == OBEYED
    assert await house.command("kitchen", clip("child")) == REFUSED
    assert len(console) == 1


async def test_play_my_music(house):
    def music(title):
        return {"entity_id": "media_player.hifi", "media_content_id": title} | {
            "media_content_type": "playlist"
        }

    await house.add_voice_presence()
    await house.enroll("child")
    await house.until("sensor.zoe_room", "unknown")
    played = async_mock_service(house.hass, "media_player", "play_media")
    house.speech.transcript = "play my music"
    await house.use_blueprint(
        "play_my_music",
        favourites=[{"member": house.device_of("sensor.zoe_room"), "music": music("for Zoë")}],
        male_music=music("for a man"),
        female_music=music(""),
        child_music=music("for a child"),
    )

    for person in ("child", "man"):
        assert await house.command("kitchen", clip(person)) == "Here is your music."
    assert (await house.command("kitchen", clip("woman"))).startswith("Sorry")
    assert [(call.data["entity_id"], call.data["media_content_id"]) for call in played] == [
        (["media_player.hifi"], title) for title in ("for Zoë", "for a man")
    ]


async def test_volume_cap(house):
    async def turn(player, volume):
        house.hass.states.async_set(player, "playing", {"volume_level": volume})
        await house.hass.async_block_till_done()

    await house.add_voice_presence()
    calls = async_mock_service(house.hass, "media_player", "volume_set")
    await house.use_blueprint(
        "volume_cap",
        room=house.device_of("binary_sensor.playroom_occupancy"),
        players=["media_player.missing", "media_player.quiet", "media_player.loud"],
    )
    await turn("media_player.quiet", 0.2)
    await turn("media_player.loud", 0.9)
    await house.command("playroom", clip("man"))
    await house.command("kitchen", clip("child"))
    assert not calls

    await house.command("playroom", clip("child"))
    await turn("media_player.loud", 0.4)
    await turn("media_player.quiet", 0.7)
    assert [call.data for call in calls] == [
        {"entity_id": [f"media_player.{name}"], "volume_level": 0.4} for name in ("loud", "quiet")
    ]


async def watch_the_playroom(house, **inputs):
    room = house.device_of("binary_sensor.playroom_occupancy")
    await house.use_blueprint("only_children_heard", room=room, minutes=0.005, **inputs)


@pytest.mark.parametrize(
    ("recipients", "action"),
    [(["notify.phone"], "notify.send_message"), ([], "persistent_notification.create")],
)
async def test_only_children_heard(house, recipients, action):
    await house.add_voice_presence()
    await house.enroll("child")
    messages = async_mock_service(house.hass, *action.split("."))
    also = async_mock_service(house.hass, "test", "also")
    await watch_the_playroom(house, recipients=recipients, more_actions=[{"action": "test.also"}])

    await house.command("playroom", clip("child"))
    await house.until_true(lambda: also)
    [message] = messages
    assert message.data["message"].startswith("Playroom: only children have been heard")


async def test_a_family_that_leaves_together_is_no_child_alone(house):
    await house.add_voice_presence(motion_hold_seconds=0, speech_hold_seconds=0)
    also = async_mock_service(house.hass, "test", "also")
    await watch_the_playroom(house, more_actions=[{"action": "test.also"}])
    house.set_motion("playroom", "on")
    await house.command("playroom", clip("man"))
    await house.command("playroom", clip("child"))

    house.set_motion("playroom", "off")
    await house.until("binary_sensor.playroom_occupancy", "off")
    assert house.state("binary_sensor.playroom_only_children_heard") == "off"
    assert not also

    house.set_motion("playroom", "on")
    await house.command("playroom", clip("child", 1))
    await house.until_true(lambda: also)


async def test_lights_stay_on_while_people_talk(house):
    await house.add_voice_presence(motion_hold_seconds=0, speech_hold_seconds=2)
    on, off = (async_mock_service(house.hass, "light", f"turn_{x}") for x in ("on", "off"))
    await house.use_blueprint(
        "lights_while_talking",
        occupancy="binary_sensor.kitchen_occupancy",
        lights={"entity_id": "light.lamp"},
    )
    house.set_motion("kitchen", "on")
    await house.until_true(lambda: on)
    await house.command("kitchen", clip("man"))
    house.set_motion("kitchen", "off")
    await house.until_true(lambda: off)

    spoke, cleared = (
        house.hass.states.get(entity_id).last_changed
        for entity_id in ("event.kitchen_speech", "binary_sensor.kitchen_occupancy")
    )
    assert (cleared - spoke).total_seconds() > 1
    assert [call.data for call in on + off] == [{"entity_id": ["light.lamp"]}] * 2


async def test_lights_can_be_left_off_by_day(house, monkeypatch):
    await house.add_voice_presence(motion_hold_seconds=0)
    on, off = (async_mock_service(house.hass, "light", f"turn_{x}") for x in ("on", "off"))
    await house.use_blueprint(
        "lights_while_talking",
        occupancy="binary_sensor.kitchen_occupancy",
        lights={"entity_id": "light.lamp"},
        only_after_sunset=True,
    )
    for is_dark, calls in ((False, (0, 1)), (True, (1, 2))):
        monkeypatch.setattr(
            "homeassistant.components.sun.condition.sun", Mock(return_value=is_dark)
        )
        for state in ("on", "off"):
            house.set_motion("kitchen", state)
            await house.until("binary_sensor.kitchen_occupancy", state)
        assert (len(on), len(off)) == calls


def documented(alias):
    page = (Path(__file__).parents[2] / "docs/guide/automations.md").read_text()
    examples = map(yaml.safe_load, re.findall(r"```yaml\n(.*?)```", page, re.DOTALL))
    return next(example for example in examples if example["alias"] == alias)


async def test_the_documented_night_light(house):
    await house.add_voice_presence()
    calls = async_mock_service(house.hass, "light", "turn_on")
    await house.add_automation(documented("Night light"))
    await house.command("kitchen", clip("child"))
    assert not calls
    await house.command("playroom", clip("child"))
    assert len(calls) == 1


async def test_the_documented_guard(house):
    await house.add_voice_presence()
    await house.enroll("man")
    calls = async_mock_service(house.hass, "switch", "turn_on")
    await house.add_automation(documented("Games console"))
    house.speech.transcript = "switch on games console"
    assert await house.command("kitchen", clip("child")) == "Please ask a parent."
    assert await house.command("kitchen", clip("man")) == "Have fun."
    assert len(calls) == 1
