"""Off is off: whatever happens to a room or its satellites, no audio of theirs is analysed."""

import pytest
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import entity_registry as er

from .assist import Microphone, chunks, phone_command
from .house import HOME_LISTENING, LISTENING, MOTION, SPEECH, notifications
from .scripted_addon import spell
from .test_room_flow import answer, change, shown


async def is_analysed(home, satellite):
    before = len(home.addon.streams)
    assert await satellite.command(spell("male")), "Assist answers in any case"
    return len(home.addon.streams) > before


async def take_off_the_list(home):
    form = await change(home)
    await answer(home, form, **shown(form) | {"satellites": []})


async def delete_the_area(home):
    ar.async_get(home.hass).async_delete("kitchen")
    await home.hass.async_block_till_done()


async def move_to(home, area_id):
    er.async_get(home.hass).async_update_entity(home.kitchen.entity_id, area_id=area_id)
    await home.hass.async_block_till_done()


async def move_to_no_area(home):
    await move_to(home, None)


async def move_to_the_den(home):
    await move_to(home, "den")


async def rename_and_move(home):
    registry = er.async_get(home.hass)
    registry.async_update_entity(home.kitchen.entity_id, new_entity_id="assist_satellite.shelf")
    await home.hass.async_block_till_done()
    await move_to(home, None)


LOSSES = [take_off_the_list, delete_the_area, move_to_no_area, rename_and_move]


@pytest.mark.parametrize("change", [*LOSSES, move_to_the_den])
async def test_a_satellite_that_leaves_a_closed_room_stays_unheard_until_it_opens(home, change):
    await home.listen(False)
    await change(home)
    assert not await is_analysed(home, home.kitchen)
    await home.restart()
    assert not await is_analysed(home, home.kitchen)
    assert await is_analysed(home, home.den)

    await home.listen(True)
    assert await is_analysed(home, home.kitchen)


@pytest.mark.parametrize("change", LOSSES)
async def test_a_satellite_that_is_nowhere_else_obeys_its_last_room(home, change):
    await change(home)
    await home.restart()
    await home.listen(False)
    assert not await is_analysed(home, home.kitchen)


async def test_a_satellite_that_moved_while_the_room_was_open_is_free_of_it(home):
    await move_to_the_den(home)
    await home.listen(False)
    assert await is_analysed(home, home.kitchen)


async def test_the_homes_switch_covers_rooms_roomless_satellites_and_phones(home):
    await move_to(home, ar.async_get(home.hass).async_create("Garage").id)
    await home.set(MOTION, "on")
    await home.listen(False, HOME_LISTENING)
    await home.restart()
    assert home.addon.listening is False
    assert [room["listening"] for room in home.addon.rooms] == [False, False]
    assert (home.state(HOME_LISTENING), home.state(LISTENING)) == ("off", "on")
    assert await phone_command(home.hass, chunks(spell("male")))
    assert not await is_analysed(home, home.kitchen)
    assert not await is_analysed(home, home.den)
    await home.overhear("male")
    assert (home.addon.streams, home.state(SPEECH)) == ([], "unknown")

    await home.listen(False)
    assert home.state(LISTENING) == "off"
    await home.listen(True, HOME_LISTENING)
    assert [room["listening"] for room in home.addon.rooms] == [False, True]
    assert await is_analysed(home, home.kitchen)


@pytest.mark.parametrize("switch", [LISTENING, HOME_LISTENING])
async def test_a_switch_shows_off_only_once_the_addon_knows(home, switch):
    await home.stop_addon()
    await home.listen(False, switch)
    await home.hass.config_entries.async_reload(home.entry.entry_id)
    assert (home.state(switch), home.attributes(switch)["turning_off"]) == ("on", True)

    await home.addon.start()
    await home.reconnect()
    assert not home.addon.room("Kitchen")["listening"]
    assert home.state(switch) == "off"
    assert "turning_off" not in home.attributes(switch)

    await home.stop_addon()
    await home.hass.config_entries.async_reload(home.entry.entry_id)
    assert home.state(switch) == "off", "the add-on remembers it"


async def test_a_hung_addon_keeps_the_switch_on_but_gets_no_more_commands(home):
    home.addon.answering.clear()
    switching = home.hass.async_create_background_task(home.listen(False), "switch")
    await home.until(lambda: "turning_off" in home.attributes(LISTENING), settle=False)
    await home.kitchen.command(spell("male"))
    home.freezer.tick(4)
    await switching
    assert (home.state(LISTENING), len(home.addon.connections)) == ("on", 1)

    home.addon.answering.set()
    await home.until(lambda: home.state(LISTENING) == "off")


async def test_the_rest_of_a_running_command_is_not_sent(home):
    microphone = Microphone()
    command = home.hass.async_create_background_task(home.kitchen.command(microphone), "command")
    await microphone.speak(spell("male"))
    await home.until(lambda: home.addon.streams)
    await home.listen(False)
    await microphone.speak(spell("private"))
    microphone.end()
    await command
    await home.until(lambda: len(home.addon.connections) == 1)
    assert b"private" in home.engine.heard[0]
    assert b"private" not in home.addon.streams[0].audio


async def test_a_lost_state_closes_the_home_and_says_so(home, hass_storage):
    await home.listen(False)
    await home.hass.config_entries.async_unload(home.entry.entry_id)
    del hass_storage["voice_presence"]
    await home.hass.config_entries.async_setup(home.entry.entry_id)
    await home.until_connected()
    assert home.state(HOME_LISTENING) == "off"
    assert not await is_analysed(home, home.kitchen)
    assert "Listening is off for the whole home" in notifications(home.hass)[0]
