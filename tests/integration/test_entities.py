"""Snapshots of every entity and device."""

from unittest.mock import PropertyMock, patch

import pytest
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from pytest_homeassistant_custom_component.components.diagnostics import (
    get_diagnostics_for_config_entry,
)

from .house import MOTION

pytestmark = pytest.mark.freeze_time("2027-01-02 12:00:00")

WRAPPERS = ("stt", "wake_word")


@pytest.fixture
def all_enabled():
    name = "homeassistant.helpers.entity.Entity.entity_registry_enabled_default"
    with patch(name, new_callable=PropertyMock, return_value=True):
        yield


def own_entities(home):
    entities = er.async_entries_for_config_entry(er.async_get(home.hass), home.entry.entry_id)
    return [entity for entity in entities if entity.config_subentry_id != "den-room"]


async def test_entities(all_enabled, home, snapshot):
    await home.enrol(Zoë="child")
    await home.set(MOTION, "on")
    await home.overhear("child", "Zoë", utterance_id="first")
    for entity in own_entities(home):
        described = {
            "unique_id": "the engine's" if entity.domain in WRAPPERS else entity.unique_id,
            "category": entity.entity_category and entity.entity_category.value,
            "state": home.state(entity.entity_id),
            "attributes": dict(home.attributes(entity.entity_id)),
        }
        assert described == snapshot(name=entity.entity_id)


async def test_devices(home, snapshot):
    await home.enrol(Zoë="child")
    devices = dr.async_entries_for_config_entry(dr.async_get(home.hass), home.entry.entry_id)
    assert {d.name: (d.model, d.area_id, d.sw_version) for d in devices} == snapshot


async def test_only_confidence_and_pitch_start_disabled(home):
    disabled = {entity.entity_id for entity in own_entities(home) if entity.disabled}
    assert disabled == {"sensor.kitchen_confidence", "sensor.kitchen_pitch"}


async def test_without_the_addon_only_the_voice_entities_are_unavailable(home):
    await home.enrol(Zoë="child")
    await home.stop_addon()
    states = {entity.entity_id: home.state(entity.entity_id) for entity in own_entities(home)}
    assert {key for key, state in states.items() if state not in (None, "unavailable")} == {
        "binary_sensor.kitchen_occupancy",
        "switch.kitchen_listening",
        "switch.voice_presence_listening",
        "stt.voice_presence_whisper",
        "wake_word.voice_presence_wake",
    }


async def test_diagnostics_hold_no_secret_and_no_voice_data(frozen_house, hass_client, snapshot):
    home = frozen_house
    home.addon.sources = [
        {"room": "kitchen-room", "id": "stream-1", "name": "RTSP", "kind": "rtsp", "state": "up"}
    ]
    sources = {"streams": ["rtsp://admin:hunter2@127.0.0.1:9/a"], "cameras": ["camera.porch"]}
    await home.set_up(kitchen=sources)
    await home.enrol(Zoë="child")
    await home.overhear("child", "Zoë")

    diagnostics = await get_diagnostics_for_config_entry(home.hass, hass_client, home.entry)
    for private in (home.addon.token, "hunter2", "Zoë", "pitch", "probabilities"):
        assert private not in str(diagnostics)
    assert diagnostics["entry"].pop("port") == home.addon.port
    assert diagnostics == snapshot
