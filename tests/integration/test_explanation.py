"""Each presence sensor says why it is on."""

import pytest

from .house import ADULT_PRESENT, MOTION, OCCUPANCY

pytestmark = pytest.mark.freeze_time("2027-01-02 12:00:00")

WHY = ("reason", "members", "sensors", "last_heard", "clears_at")


def why(home, entity_id):
    return tuple(home.attributes(entity_id).get(name) for name in WHY)


def at(time):
    return f"2027-01-02T{time}+00:00"


async def test_a_sensor_says_who_holds_it_on_and_until_when(home):
    await home.enrol(Ana="female")
    await home.set(MOTION, "on")
    assert why(home, OCCUPANCY) == ("motion", [], [MOTION], None, None)
    await home.set(MOTION, "off")
    assert why(home, OCCUPANCY) == ("motion", [], [], None, at("12:02:00"))

    await home.wait(60)
    await home.overhear("female", "Ana")
    for entity_id in (OCCUPANCY, ADULT_PRESENT, "sensor.ana_room"):
        assert why(home, entity_id) == ("speech", ["Ana"], [], at("12:01:00"), at("12:06:00"))
        assert home.hass.states.get(entity_id).state_info["unrecorded_attributes"] >= set(WHY)
    assert home.attributes("binary_sensor.voice_presence_adult_present")["rooms"] == ["Kitchen"]

    await home.wait(300)
    assert why(home, OCCUPANCY) == why(home, "sensor.ana_room") == (None,) * 5


async def test_a_busy_room_names_no_end_until_it_is_calm(home):
    await home.enrol(Ana="female", Ben="male")
    await home.set(MOTION, "on")
    await home.set(MOTION, "off")
    for _ in range(30):
        await home.wait(20)
        await home.overhear("female", "Ana")
    assert home.attributes(ADULT_PRESENT)["clears_at"] is None
    await home.overhear("male", "Ben")
    assert home.attributes(ADULT_PRESENT)["members"] == ["Ana", "Ben"]

    await home.wait(90)
    assert why(home, ADULT_PRESENT)[3:] == (at("12:10:00"), at("12:15:00"))
