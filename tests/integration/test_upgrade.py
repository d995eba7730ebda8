"""What 0.1.0 stored carries on. Its own code wrote the files in `release_0_1_0`.

The kitchen had a second motion sensor, no television, three sources and two times of its own. Ana
and Zoë spoke there at 12:00:00, the den's Listening was switched off, and it saved at 12:00:10.
"""

import json
from pathlib import Path

import attr
import pytest
from homeassistant.helpers import entity_registry as er
from pytest_homeassistant_custom_component.common import MockConfigEntry

from .house import ADULT_PRESENT, CHILD_PRESENT, OCCUPANCY

pytestmark = pytest.mark.freeze_time("2027-01-02 12:01:00")


def written(name):
    path = Path(__file__).parent / "release_0_1_0" / f"{name}.json"
    return json.loads(path.read_text(encoding="utf-8"))


@pytest.fixture
async def home(frozen_house, hass_storage):
    home, entry, state = frozen_house, written("config_entry"), written("state")
    home.add_entity("binary_sensor.hall", None, "motion")
    home.add_entity("binary_sensor.den_pir", "den", "motion", platform="template")
    home.add_entity("binary_sensor.den_state", "den", "occupancy", "on", platform="magic_areas")
    entities = er.async_get(home.hass).entities
    for entity_id, registry_id in written("registry_ids").items():
        entities[entity_id] = attr.evolve(entities[entity_id], id=registry_id)
    hass_storage[state["key"]] = state
    home.addon.members = state["data"]["members"]
    kept = ("domain", "entry_id", "unique_id", "title", "options", "version", "minor_version")
    home.entry = MockConfigEntry(
        **{key: entry[key] for key in kept},
        data=entry["data"] | {"port": home.addon.port},
        subentries_data=entry["subentries"],
    )
    home.entry.add_to_hass(home.hass)
    assert await home.hass.config_entries.async_setup(home.entry.entry_id)
    await home.until_connected()
    return home


async def test_the_rooms_keep_their_settings(home):
    uris = ["tcp://127.0.0.1:9", "rtsp://admin:hunter2@127.0.0.1:9/other", home.camera.address]
    await home.until(lambda: [s["uri"] for s in home.addon.room("Kitchen")["sources"]] == uris)
    assert not home.addon.room("Den")["listening"]
    assert home.state("switch.den_listening") == "off"

    await home.wait(3600)
    assert home.addon.room("Kitchen")["gate_open"]
    await home.set("binary_sensor.hall", "on")
    await home.set("binary_sensor.hall", "off")
    await home.wait(29)
    assert home.state(OCCUPANCY) == "on"
    await home.wait(1)
    assert home.state(OCCUPANCY) == "off"


async def test_the_members_stay_where_they_were_until_the_original_time(home):
    assert (home.state(CHILD_PRESENT), home.state(ADULT_PRESENT)) == ("on", "on")
    assert home.state("sensor.zoe_room") == home.state("sensor.ana_room") == "Kitchen"
    assert home.state("sensor.kitchen_last_speaker") == "Zoë"

    await home.enrol(Zo="child", Ana="female")
    assert home.state("sensor.kitchen_last_speaker") == "Zo"
    assert home.state("sensor.zoe_room") == "Kitchen"
    await home.wait(179)
    assert home.state(OCCUPANCY) == "on"
    await home.wait(1)
    assert (home.state(OCCUPANCY), home.state("sensor.ana_room")) == ("off", "unknown")


async def test_an_addon_that_sends_no_member_id_still_places_members(home):
    room_id = home.addon.room("Kitchen")["id"]
    await home.wait(3600)
    await home.overhear("female", "Ana", room_id=room_id, member_id=None)
    assert home.state("sensor.ana_room") == "Kitchen"


async def test_a_derived_motion_sensor_stays_and_a_derived_occupancy_sensor_goes(home):
    assert home.state("binary_sensor.den_occupancy") == "off"
    await home.set("binary_sensor.den_pir", "on")
    assert home.state("binary_sensor.den_occupancy") == "on"
