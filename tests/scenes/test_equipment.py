"""Equipment that sticks or follows us, doors, phones, habits and the clock."""

from datetime import timedelta

from homeassistant.core import callback
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.event import async_track_state_change_event

from studies.presence.schedule import CHILD, MAN
from tests.integration.house import MOTION, OCCUPANCY

from .evening import HOUR, MINUTE

DOOR = "binary_sensor.kitchen_door"


async def test_a_satellite_sticks_in_responding(evening):
    house = evening.house
    await evening.begin()
    await house.set(house.kitchen.entity_id, "responding")
    await house.set(MOTION, "on")
    await evening.say(MAN)
    assert house.addon.room("Kitchen")["satellite_speaking"]
    assert evening.on == {"occupancy"}
    await evening.wait(MINUTE)
    assert not house.addon.room("Kitchen")["satellite_speaking"]
    await evening.say(MAN)
    assert evening.on == {"occupancy", "adult_present", MAN}


async def test_another_occupancy_sensor_follows_ours(evening):
    hass, registry = evening.house.hass, er.async_get(evening.house.hass)
    follower = registry.async_get_or_create(
        "binary_sensor", "magic_areas", "kitchen", original_device_class="occupancy"
    )
    registry.async_update_entity(follower.entity_id, area_id="kitchen")

    @callback
    def follow(event):
        if state := event.data["new_state"]:
            hass.states.async_set(follower.entity_id, state.state, {"device_class": "occupancy"})

    async_track_state_change_event(hass, OCCUPANCY, follow)
    await evening.begin()
    await evening.pass_by()
    assert evening.house.state(follower.entity_id) == "on"
    await evening.wait(2 * MINUTE)
    assert evening.on == set()


async def test_state_is_saved_just_after_a_deadline(evening):
    house = evening.house
    await evening.begin()
    await evening.pass_by()
    await evening.say(CHILD)
    await evening.wait(299)
    house.freezer.tick(timedelta(seconds=1.5))
    house.live.presence.to_dict(house.freezer().timestamp())
    await house.wait(0)
    assert evening.on == {"child_present", "only_children_heard", CHILD}
    await evening.wait(298)
    assert "child_present" in evening.on
    await evening.wait(2)
    assert evening.on == set()


async def test_a_man_reads_behind_a_shut_door_and_then_leaves(evening):
    house = evening.house
    house.add_entity(DOOR, "kitchen", "door", "on")
    await evening.begin()
    await evening.pass_by()
    await house.set(DOOR, "off")
    await evening.wait(10)
    await evening.say(MAN)
    await evening.wait(3 * HOUR, step=10 * MINUTE)
    assert evening.on == {"occupancy", "adult_present", MAN}
    await house.set(DOOR, "on")
    await house.set(MOTION, "on")
    await evening.wait(3)
    await house.set(DOOR, "off")
    await evening.wait(10)
    await house.set(MOTION, "off")
    await evening.wait(30)
    assert evening.on == set()


async def test_a_man_goes_out_and_comes_back_with_a_flat_phone(evening):
    house = evening.house
    house.hass.states.async_set("person.man", "home")
    await evening.begin()
    await house.enrol({MAN: "person.man"}, man="male")
    await evening.pass_by()
    await evening.say(MAN)
    assert MAN in evening.on
    await house.set("person.man", "not_home")
    assert evening.on == {"occupancy"}
    await evening.wait(HOUR, step=10 * MINUTE)
    await evening.pass_by()
    await evening.say(MAN)
    assert MAN not in evening.on
    await evening.say(MAN, MAN)
    assert MAN in evening.on


async def test_a_room_learns_that_its_reader_sits_still(evening):
    await evening.begin()
    for _ in range(12):
        await evening.pass_by()
        await evening.wait(8 * MINUTE, step=2 * MINUTE)
    assert evening.on == {"occupancy"}
    assert await evening.house.hass.config_entries.async_reload(evening.house.entry.entry_id)
    await evening.house.until_connected()
    await evening.pass_by()
    await evening.wait(8 * MINUTE)
    assert evening.on == {"occupancy"}
    await evening.wait(2 * MINUTE)
    assert evening.on == set()
