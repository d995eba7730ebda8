"""The blueprints are installed, kept up to date, and hold through failures and restarts."""

import json
import shutil
from pathlib import Path
from unittest.mock import patch

import pytest
from homeassistant.components import automation
from homeassistant.exceptions import HomeAssistantError
from homeassistant.util.yaml import load_yaml_dict
from pytest_homeassistant_custom_component.common import async_mock_service

from custom_components.voice_presence import blueprint_files

from .house import MOTION, OCCUPANCY
from .scripted_addon import spell

OLD_VOLUME_CAP = Path(__file__).parent / "release_0_1_0/volume_cap.yaml"
FAILED = "Sorry, that did not work."


def folder(home):
    return Path(home.hass.config.path("blueprints/automation/voice_presence"))


def using(name, **inputs):
    return {
        "alias": name,
        "use_blueprint": {"path": f"voice_presence/{name}.yaml", "input": inputs},
    }


async def test_blueprints_are_updated_unless_the_user_changed_or_deleted_them(
    home, tmp_path, monkeypatch
):
    installed = sorted(folder(home).iterdir())
    assert [path.name for path in installed] == sorted(
        p.name for p in blueprint_files.SHIPPED.glob("*.yaml")
    )
    changed, deleted, *untouched = installed
    changed.write_text(mine := changed.read_text() + "# Mine\n")
    deleted.unlink()

    newer = shutil.copytree(blueprint_files.SHIPPED, tmp_path / "newer")
    for path in newer.glob("*.yaml"):
        path.write_text(path.read_text() + "# Newer\n")
    monkeypatch.setattr(blueprint_files, "SHIPPED", newer)
    await home.restart()
    assert (changed.read_text(), deleted.exists()) == (mine, False)
    assert all(path.read_text().endswith("# Newer\n") for path in untouched)


async def test_a_blueprint_copied_from_0_1_0_is_updated_with_its_automations(frozen_house):
    home = frozen_house
    folder(home).mkdir(parents=True)
    path = folder(home) / OLD_VOLUME_CAP.name
    source = "  source_url: https://example.invalid/volume_cap.yaml\n  homeassistant:"
    path.write_text(OLD_VOLUME_CAP.read_text().replace("  homeassistant:", source), newline="\r\n")
    config = using("volume_cap", room="a" * 32, players=["media_player.kitchen_tv"])
    await home.automate(config)
    with patch("homeassistant.config.load_yaml_config_file", return_value={"automation": config}):
        await home.set_up()
    loaded = home.hass.data["automation"].get_entity("automation.volume_cap")
    assert loaded.raw_config["triggers"][0]["options"] == {"include_current": True}


def shown_texts(node, key=None):
    if isinstance(node, dict):
        return {text for key, value in node.items() for text in shown_texts(value, key)}
    if isinstance(node, list):
        return {text for item in node for text in shown_texts(item, key)}
    shown = key in ("name", "description", "label", "default", "unit_of_measurement", "message")
    return {node} if shown and isinstance(node, str) and len(node) > 1 else set()


@pytest.mark.parametrize("language", ["de", "es", "fr", "it", "nl"])
def test_a_language_has_every_text_of_the_blueprints(language):
    blueprints = [load_yaml_dict(path) for path in blueprint_files.SHIPPED.glob("*.yaml")]
    english = shown_texts([[each["blueprint"], each.get("variables")] for each in blueprints])
    table = json.loads((blueprint_files.SHIPPED / f"languages/{language}.json").read_bytes())
    assert table.keys() == english


async def test_blueprints_and_their_replies_follow_the_language(home):
    config = using("adults_only", sentences=["open the garage"], allowed_actions=[])
    await home.automate(config)
    assert await home.kitchen.command(spell("child")) == "Sorry, an adult has to ask for that."
    with patch("homeassistant.config.load_yaml_config_file", return_value={"automation": config}):
        await home.hass.config.async_update(language="de-CH")
        await home.hass.async_block_till_done()
    assert "name: Sätze" in (folder(home) / "adults_only.yaml").read_text("utf-8")
    assert "ein Erwachsener" in await home.kitchen.command(spell("child"))


async def test_a_members_page_lists_their_music(home):
    await home.enrol(Ana="female", Ben="male")
    ana, ben = (home.device_id(f"sensor.{name}_room") for name in ("ana", "ben"))
    music = {"media_content_id": "jazz", "media_content_type": "music"}
    await home.automate(using("play_my_music", favourites=[{"member": ana, "music": music}]))
    assert automation.automations_with_device(home.hass, ana) == ["automation.play_my_music"]
    assert automation.automations_with_device(home.hass, ben) == []


async def test_a_folder_that_cannot_be_written_costs_only_the_blueprints(frozen_house, caplog):
    Path(frozen_house.hass.config.path("blueprints")).write_text("in the way")
    await frozen_house.set_up()
    assert "Could not bring the blueprints up to date" in caplog.text
    assert frozen_house.state(OCCUPANCY) == "off"


async def reply_within_seconds(home, speaker):
    """Return the reply to a command, for which the frozen clock moves on by 4 s at most."""
    command = home.hass.async_create_background_task(home.kitchen.command(spell(speaker)), "run")
    await home.until(lambda: home.state(home.kitchen.entity_id) == "processing", settle=False)
    await home.until(
        lambda: home.hass.states.async_all("automation")[0].attributes["last_triggered"],
        settle=False,
    )
    home.freezer.tick(4)
    return await command


@pytest.mark.parametrize("fault", ["error", "crash", "missing"])
@pytest.mark.parametrize("name", ["adults_only", "play_my_music"])
async def test_a_command_that_failed_is_not_said_to_be_done(home, name, fault):
    if fault != "missing":
        error = HomeAssistantError("Offline") if fault == "error" else RuntimeError("Bug")
        async_mock_service(home.hass, "media_player", "play_media", raise_exception=error)
    music = {"entity_id": "media_player.a", "media_content_id": "a", "media_content_type": "music"}
    inputs = {
        "adults_only": {"allowed_actions": [{"action": "media_player.play_media"}]},
        "play_my_music": {"other_music": music},
    }
    await home.automate(using(name, sentences=["open the garage"], **inputs[name]))
    assert await reply_within_seconds(home, "female:Ana") == FAILED


async def test_adults_only_replies_while_long_actions_go_on(home):
    calls = async_mock_service(home.hass, "test", "console")
    actions = [{"action": "test.console"}, {"delay": {"minutes": 30}}, {"action": "test.console"}]
    await home.automate(
        using("adults_only", sentences=["open the garage"], allowed_actions=actions)
    )
    assert (await reply_within_seconds(home, "female:Ana"), len(calls)) == ("Done.", 1)
    await home.wait(1800)
    assert len(calls) == 2


async def test_adults_only_says_why_it_refuses(home):
    await home.automate(using("adults_only", sentences=["open the garage"], allowed_actions=[]))
    assert await home.kitchen.command(spell("child")) == "Sorry, an adult has to ask for that."
    for voice in ("female", "uncertain", ""):
        assert "did not recognise your voice. Please try again" in await home.kitchen.command(
            spell(voice)
        )
    await home.listen(False)
    assert "Listening is off" in await home.kitchen.command(spell("female:Ana"))
    await home.listen(True)
    await home.stop_addon()
    assert "not running" in await home.kitchen.command(spell("female:Ana"))


async def restart_the_addon(home):
    await home.stop_addon()
    await home.addon.start()
    await home.reconnect()


@pytest.mark.parametrize("upset", ["saved", "addon", "integration"])
async def test_the_alert_and_the_cap_hold_for_a_child_who_is_present_already(home, upset):
    room = home.device_id(OCCUPANCY)
    capped = async_mock_service(home.hass, "media_player", "volume_set")
    sent = async_mock_service(home.hass, "persistent_notification", "create")
    automations = [
        using("only_children_heard", room=room, minutes=5),
        using("volume_cap", room=room, players=["media_player.hifi"]),
    ]
    await home.set("media_player.hifi", "playing", volume_level=0.9)
    if upset != "saved":
        await home.automate(*automations)
    await home.set(MOTION, "on")
    await home.kitchen.command(spell("child"))
    await home.wait(60)
    capped.clear()

    if upset == "saved":
        await home.automate(*automations)
    else:
        await (restart_the_addon(home) if upset == "addon" else home.restart())
    await home.wait(200)
    assert (len(capped), len(sent)) == (1, 0)
    await home.wait(100)
    await home.wait(300)
    assert (len(capped), len(sent)) == (1, 1)


async def test_an_adult_who_comes_in_time_stops_an_alert_that_was_saved_late(home):
    await home.set(MOTION, "on")
    await home.kitchen.command(spell("child"))
    await home.automate(using("only_children_heard", room=home.device_id(OCCUPANCY), minutes=5))
    await home.kitchen.command(spell("male"))
    await home.wait(300)
    assert home.attributes("automation.only_children_heard")["last_triggered"] is None
