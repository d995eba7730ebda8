"""Whatever keeps a room from being heard is said, and unsaid when it is over."""

import pytest
from homeassistant.components import assist_pipeline
from homeassistant.components.assist_pipeline.select import AssistPipelineSelect
from homeassistant.components.repairs import repairs_flow_manager
from homeassistant.config_entries import ConfigEntryDisabler
from homeassistant.const import EVENT_HOMEASSISTANT_STARTED
from homeassistant.core import CoreState
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers import issue_registry as ir
from homeassistant.setup import async_setup_component
from pytest_homeassistant_custom_component.common import async_capture_events

from custom_components.voice_presence.addon.messages import SpeakerModelStatus
from custom_components.voice_presence.const import DOMAIN

from .house import CHILD_PRESENT, WRAPPER, notifications
from .scripted_addon import spell


async def fix(home, key):
    assert await async_setup_component(home.hass, "repairs", {})
    flows = repairs_flow_manager(home.hass)
    form = await flows.async_init(DOMAIN, context={"issue_id": home.issues[key].issue_id})
    await flows.async_configure(form["flow_id"], {})
    await home.wait(30)
    return form["description_placeholders"]


async def test_a_pipeline_without_the_wrapper_is_mended_in_one_step(frozen_house):
    home = frozen_house
    await home.set_up(wrapped=False)
    assert home.issues.keys() == {"pipeline_not_wrapped"}
    assert await fix(home, "pipeline_not_wrapped") == {"pipelines": "Home Assistant"}
    assert (home.pipeline.stt_engine, home.pipeline.stt_language) == (WRAPPER, "en")
    assert home.issues == {}


async def test_the_wake_word_is_wrapped_only_for_a_room_that_asks(frozen_house):
    home = frozen_house
    await home.set_up(kitchen={"overhear_satellites": True})
    await fix(home, "pipeline_not_wrapped")
    assert home.pipeline.wake_word_entity == "wake_word.voice_presence_wake"
    assert home.issues == {}


async def test_a_satellites_own_choice_of_pipeline_counts(home):
    store = home.hass.data[assist_pipeline.DOMAIN].pipeline_store
    settings = home.pipeline.to_json() | {"name": "Other", "stt_engine": "stt.whisper"}
    del settings["id"]
    await store.async_create_item(settings)
    await home.wait(30)
    assert home.issues == {}

    home.den._attr_pipeline_entity_id = "select.den_assistant"
    home.hass.states.async_set("select.den_assistant", "Other")
    await home.wait(30)
    assert home.issues["pipeline_not_wrapped"].translation_placeholders == {"pipelines": "Other"}


async def test_a_satellite_without_an_area_leaves_its_room_unheard(home):
    registry = er.async_get(home.hass)
    registry.async_update_entity(home.den.entity_id, area_id=None)
    await home.hass.async_block_till_done()
    assert {key: issue.translation_placeholders for key, issue in home.issues.items()} == {
        "satellite_without_area": {"satellite": "Den"},
        "room_not_heard": {"room": "Den"},
    }

    await home.overhear("male", room="den")
    assert home.issues.keys() == {"satellite_without_area"}
    registry.async_update_entity(home.den.entity_id, area_id="den")
    await home.hass.async_block_till_done()
    assert home.issues == {}


async def test_a_deleted_area_is_reported(home):
    ar.async_get(home.hass).async_delete("den")
    await home.hass.async_block_till_done()
    assert home.issues["area_deleted"].translation_placeholders == {"room": "Den"}


async def test_an_outage_is_reported_only_once_it_lasts(home):
    await home.stop_addon()
    await home.wait(90)
    assert home.issues == {}
    await home.wait(30)
    assert home.issues.keys() == {"addon_unavailable"}

    await home.addon.start()
    await home.reconnect()
    assert home.issues == {}


async def test_versions_that_do_not_fit_are_reported_at_once(frozen_house):
    home = frozen_house
    home.addon.protocol = 2
    await home.set_up(connected=False)
    await home.until(lambda: "incompatible" in home.issues)
    assert home.issues["incompatible"].translation_placeholders["error"] == "It speaks protocol 2"


async def test_damage_in_the_household_is_reported(home):
    home.addon.problems = ["A clip of Zoë is damaged."]
    await home.enrol()
    assert "Zoë" in home.issues["household_damaged"].translation_placeholders["problems"]
    home.addon.problems = []
    await home.enrol()
    assert home.issues == {}


async def test_nothing_is_reported_while_home_assistant_starts(frozen_house):
    home = frozen_house
    home.hass.set_state(CoreState.not_running)
    await home.set_up(wrapped=False)
    assert home.issues == {}
    home.hass.set_state(CoreState.running)
    home.hass.bus.async_fire(EVENT_HOMEASSISTANT_STARTED)
    assert home.issues.keys() == {"pipeline_not_wrapped"}


@pytest.mark.parametrize("how", ["remove", "disable"])
async def test_leaving_gives_assist_its_engines_back_and_says_so(home, how, hass_storage):
    await home.use(wake_word_entity="wake_word.voice_presence_wake")
    ar.async_get(home.hass).async_delete("den")
    await home.hass.async_block_till_done()
    entries = home.hass.config_entries
    if how == "remove":
        await entries.async_remove(home.entry.entry_id)
    else:
        await entries.async_set_disabled_by(home.entry.entry_id, ConfigEntryDisabler.USER)

    assert home.pipeline.stt_engine == "stt.whisper"
    assert home.pipeline.wake_word_entity == "wake_word.wake"
    (message,) = notifications(home.hass)
    assert message.endswith("no longer hears them: Home Assistant.")
    assert home.issues == {}
    assert (DOMAIN in hass_storage) is (how == "disable")


async def test_reloading_leaves_assist_alone(home):
    await home.hass.config_entries.async_reload(home.entry.entry_id)
    assert home.pipeline.stt_engine == WRAPPER


async def test_renaming_or_disabling_a_wrapper_does_not_break_assist(home):
    registry = er.async_get(home.hass)
    registry.async_update_entity(WRAPPER, new_entity_id="stt.listener")
    await home.hass.async_block_till_done()
    assert home.pipeline.stt_engine == "stt.listener"
    await home.kitchen.command(spell("child"))
    assert home.state(CHILD_PRESENT) == "on"

    registry.async_update_entity("stt.listener", disabled_by=er.RegistryEntryDisabler.USER)
    await home.hass.async_block_till_done()
    assert home.pipeline.stt_engine == "stt.whisper"


async def test_each_wake_words_pipeline_is_checked(home):
    store = home.hass.data[assist_pipeline.DOMAIN].pipeline_store
    settings = home.pipeline.to_json() | {"name": "Other", "stt_engine": "stt.whisper"}
    del settings["id"]
    await store.async_create_item(settings)
    device_id = home.add_device("Satellite")
    er.async_get(home.hass).async_update_entity(home.den.entity_id, device_id=device_id)
    for index, choice in enumerate(("preferred", "Other")):
        key = AssistPipelineSelect(home.hass, "test", "den", index).translation_key
        home.add_entity(
            f"select.den_{index}", None, None, choice, device_id=device_id, translation_key=key
        )
    home.den._attr_pipeline_entity_id = "select.den_0"
    await home.wait(30)
    assert home.issues["pipeline_not_wrapped"].translation_placeholders == {"pipelines": "Other"}


async def test_an_outage_shows_on_the_page_and_outlasts_a_reload(home):
    home.hass.config_entries.async_update_entry(home.entry, title="Ours")
    await home.stop_addon()
    assert home.entry.title == "Ours ⚠ add-on unavailable"
    await home.wait(120)
    events = async_capture_events(home.hass, ir.EVENT_REPAIRS_ISSUE_REGISTRY_UPDATED)
    await home.hass.config_entries.async_reload(home.entry.entry_id)
    await home.until(lambda: home.live.link.error)
    assert home.issues.keys() == {"addon_unavailable"}
    assert "remove" not in [event.data["action"] for event in events]
    assert home.entry.title == "Ours ⚠ add-on unavailable"

    await home.addon.start()
    await home.reconnect()
    assert (home.issues, home.entry.title) == ({}, "Ours")


async def test_a_sender_that_is_gone_is_reported_through_a_reload_until_it_is_dismissed(home):
    sender = {"room": "den-room", "id": "pi", "name": "Pi", "kind": "pushed", "state": "down"}
    home.addon.sources = [sender | {"error": "It has disconnected"}]
    await home.flush()
    await home.wait(120)
    home.addon.sources = [sender | {"state": "connecting"}]
    await home.restart()
    assert home.issues.keys() == {"sender_down"}

    assert (await fix(home, "sender_down"))["source"] == "Pi"
    assert home.addon.requests == [{"room": "den-room", "source": "pi"}]


async def test_a_speaker_model_that_fails_its_check_is_reported(home):
    for state, expected in (("failed", {"speaker_model_failed"}), ("on", set()), ("off", set())):
        await home.stop_addon()
        home.addon.speaker_model = SpeakerModelStatus(state=state, error="It is not a model")
        await home.addon.start()
        await home.reconnect()
        assert home.issues.keys() == expected


async def test_an_ignored_repair_stays_ignored_through_a_reload_and_an_outage(home):
    er.async_get(home.hass).async_update_entity(home.den.entity_id, area_id="kitchen")
    await home.hass.async_block_till_done()
    ir.async_ignore_issue(home.hass, DOMAIN, home.issues["room_not_heard"].issue_id, True)
    await home.restart()
    await home.stop_addon()
    await home.addon.start()
    await home.reconnect()
    assert home.issues["room_not_heard"].dismissed_version
