"""The connection to the add-on comes and goes."""

from unittest.mock import patch

from custom_components.voice_presence.addon.client import AddonConnection

from .house import CHILD_PRESENT, MOTION, OCCUPANCY


async def test_occupancy_carries_on_and_the_link_recovers_by_itself(home, caplog):
    await home.set(MOTION, "on")
    await home.overhear("child")
    await home.stop_addon()
    assert (home.state(OCCUPANCY), home.state(CHILD_PRESENT)) == ("on", "unavailable")

    await home.listen(False)
    for _ in range(5):
        await home.wait(10)
    await home.addon.start()
    await home.reconnect()
    assert home.state(CHILD_PRESENT) == "on"
    assert not home.addon.room("Kitchen")["listening"]
    assert caplog.text.count("is unavailable") == caplog.text.count("is back") == 1


async def test_the_addon_may_start_after_home_assistant(frozen_house):
    home = frozen_house
    await home.addon.stop()
    await home.set_up(connected=False)
    await home.until(lambda: home.live.link.error)
    await home.addon.start()
    await home.reconnect()
    assert home.state(CHILD_PRESENT) == "off"


async def test_a_hung_addon_is_noticed(home):
    home.addon.answering.clear()
    for _ in range(4):
        assert home.is_connected
        await home.wait(10)
    await home.until(lambda: home.state(CHILD_PRESENT) == "unavailable")
    home.addon.answering.set()
    await home.reconnect()
    assert home.state(CHILD_PRESENT) == "off"


async def test_a_message_that_makes_no_sense_does_not_end_the_link(home, caplog):
    await home.addon.push("verdict", room="kitchen-room")
    await home.addon.push("from-a-later-release")
    await home.overhear("child", room="den", a_later_field=1)
    assert "Could not handle the add-on's 'verdict' message" in caplog.text
    assert home.state("binary_sensor.den_child_present") == "on"


async def test_unloading_closes_the_connection(home):
    assert await home.hass.config_entries.async_unload(home.entry.entry_id)
    await home.until(lambda: not home.addon.connections)
    assert home.state(OCCUPANCY) == "unavailable"


async def test_an_unexpected_error_does_not_end_the_retries(frozen_house, caplog):
    home = frozen_house
    with patch.object(AddonConnection, "greet", side_effect=MemoryError):
        await home.set_up(connected=False)
        await home.until(lambda: "Unexpected error" in caplog.text)
    await home.reconnect()
    assert home.state(CHILD_PRESENT) == "off"
