"""Children come and go, and the alert about them is true."""

import pytest

from studies.presence.schedule import CHILD, CHILD_VOICES, GUEST, MAN
from tests.integration.house import MOTION

from .evening import HOUR, MINUTE, TELEVISION

PRESENCE = "binary_sensor.kitchen_presence"
both_homes = pytest.mark.parametrize("enrolled", [True, False], ids=["enrolled", "unenrolled"])


@both_homes
@pytest.mark.parametrize("turns", [(CHILD, MAN), (CHILD, MAN, CHILD)], ids=["his", "her"])
async def test_a_child_says_good_night_and_her_father_reads_on(evening, enrolled, turns):
    evening.house.add_entity(PRESENCE, "kitchen", "occupancy", "on")
    await evening.begin(enrolled=enrolled)
    await evening.wait(20 * MINUTE)
    await evening.say(*turns)
    assert {"child_present", "adult_present"} <= evening.on
    await evening.wait(30 * MINUTE)
    assert evening.on == {"occupancy"}
    await evening.wait(4 * HOUR, step=5 * MINUTE)
    assert evening.on == {"occupancy"}
    assert evening.minutes_on("only_children_heard") == 0


@both_homes
async def test_a_child_plays_alone_in_silence(evening, enrolled):
    await evening.begin(enrolled=enrolled)
    await evening.pass_by()
    await evening.say(CHILD)
    while evening.seconds < HOUR:
        await evening.wait(200)
        assert {"child_present", "only_children_heard"} <= evening.on
        await evening.pass_by()


@both_homes
async def test_children_talk_on_television_while_a_man_sits_alone(evening, enrolled):
    evening.house.add_entity(PRESENCE, "kitchen", "occupancy", "on")
    await evening.begin(enrolled=enrolled)
    await evening.say(MAN)
    await evening.play(TELEVISION)
    await evening.broadcast(CHILD_VOICES, HOUR)
    assert any(each["age_group"] == "child" for each in evening.broadcast_voices(CHILD_VOICES))
    assert evening.minutes_on("child_present", "child", "sibling") == 0


@both_homes
async def test_a_visitor_talks_with_a_child_over_music(evening, enrolled):
    evening.house.add_entity("media_player.kitchen_speaker", "kitchen", "speaker")
    await evening.begin(enrolled=enrolled)
    await evening.play("media_player.kitchen_speaker", media_content_type="music")
    await evening.house.set(MOTION, "on")
    await evening.say(CHILD)
    assert "only_children_heard" in evening.on
    await evening.say(GUEST, CHILD, GUEST)
    assert "adult_present" in evening.on
    assert "only_children_heard" not in evening.on
