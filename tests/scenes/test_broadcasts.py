"""A radio or a television talks to nobody."""

import pytest

from studies.presence.schedule import ADULT_VOICES, CHILD_VOICES, FAMILY, MAN

from .evening import HOUR, TELEVISION


@pytest.mark.parametrize("listen", ["auto", "always"])
@pytest.mark.parametrize(("enrolled", "minutes"), [(False, 35), (True, 10)])
async def test_an_unknown_radio_talks_in_an_empty_room(evening, listen, enrolled, minutes):
    await evening.begin(enrolled=enrolled, listen=listen)
    await evening.pass_by()
    evening.seconds_on.clear()
    await evening.broadcast(ADULT_VOICES, 4 * HOUR)
    assert 2 < evening.minutes_on("occupancy") <= minutes
    assert evening.minutes_on(*FAMILY) == 0


@pytest.mark.parametrize("content", [ADULT_VOICES, CHILD_VOICES])
async def test_a_television_plays_to_an_empty_room(evening, content):
    await evening.begin(listen="always")
    await evening.play(TELEVISION)
    await evening.pass_by()
    await evening.broadcast(content, 4 * HOUR)
    assert 2 <= evening.minutes_on("occupancy") <= 5
    assert evening.minutes_on("child_present", "adult_present", *FAMILY) == 0


async def test_a_verdict_arrives_after_the_television_went_off(evening):
    await evening.house.set("binary_sensor.kitchen_motion", "unavailable")
    await evening.begin(enrolled=False, listen="always")
    await evening.play(TELEVISION)
    await evening.wait(30)
    await evening.house.set(TELEVISION, "off")
    await evening.wait(6)
    await evening.relay(evening.clearest(MAN), age_seconds=6.5)
    assert evening.on == set()
    await evening.wait(10)
    await evening.relay(evening.clearest(MAN))
    assert evening.on == {"occupancy", "adult_present"}
