"""Who is behind shut doors stays, and a room that was left by its door clears sooner."""

import pytest

from custom_components.voice_presence.presence import Cause, RoomSettings, RoomState

from .flat import EMPTY, ROOMS, ends_at, move, pass_by, restart
from .speech import ANA, MAN, ZOE, command

LIMIT = RoomSettings().still_limit_seconds


@pytest.fixture(autouse=True)
def open_door(home):
    home.set_door(True, 0)


def go_through(home, now):
    """Open the door, trip the sensor and shut the door."""
    home.set_door(True, now)
    move(home, True, now + 1)
    home.set_door(False, now + 4)
    move(home, False, now + 11)


def test_motion_behind_shut_doors_holds_the_room_up_to_the_limit(home):
    go_through(home, 100)
    pass_by(home, 130)
    assert home.reasons("den")["occupied"].cause is Cause.SHUT_DOOR
    assert ends_at(home, "occupied") == 130 + LIMIT


@pytest.mark.parametrize("speech", [ANA, command(MAN)])
def test_an_adult_who_is_heard_behind_shut_doors_stays_until_one_opens(home, speech):
    go_through(home, 100)
    home.hear("den", speech, 120)
    home.advance(7200)
    assert home.room("den").adult_present
    go_through(home, 7200)
    assert not home.room("den").adult_present
    assert ends_at(home, "occupied") == 7211 + 30


def test_a_radio_shuts_nobody_in(home):
    go_through(home, 100)
    for now in range(120, 3600, 15):
        home.hear("den", MAN, now)
    assert home.room("den") == EMPTY


def test_a_room_that_is_left_by_its_door_clears_sooner_with_its_child(home):
    pass_by(home, 10)
    home.hear("den", ZOE, 90)
    go_through(home, 100)
    assert ends_at(home, "occupied") == 111 + 30
    assert ends_at(home, "child_present") == 111 + 60
    home.set_door(True, 200)
    assert home.room("den") == EMPTY, "an opening door does not bring back the longer hold"


def test_coming_into_an_empty_room_is_not_leaving_it(home):
    home.set_door(False, 0)
    go_through(home, 100)
    assert ends_at(home, "occupied") == 111 + 120


@pytest.mark.parametrize(("on_seconds", "hold"), [(90, 30), (240, 120), (400, LIMIT)])
def test_a_sensor_that_stays_on_after_the_door_may_only_be_timing_out(home, on_seconds, hold):
    move(home, True, 10)
    home.set_door(False, 100)
    move(home, False, 100 + on_seconds)
    assert ends_at(home, "occupied") == 100 + on_seconds + hold


def test_a_door_that_opens_gives_the_ordinary_hold(home):
    go_through(home, 100)
    pass_by(home, 130)
    home.set_door(True, 5000)
    assert ends_at(home, "occupied") == 5120


@pytest.mark.parametrize("other", [True, None], ids=["open", "never reported"])
def test_all_doors_must_be_shut(home, other):
    home.read("den", 0, doors={"door": False, "other": other})
    pass_by(home, 100)
    assert ends_at(home, "occupied") == 220


@pytest.mark.parametrize(("back_at", "clears_at"), [(1100, 130 + LIMIT), (1130, 1000 + 120 + 120)])
def test_a_contact_that_drops_out_is_relied_on_for_a_while(home, back_at, clears_at):
    go_through(home, 100)
    pass_by(home, 130)
    home.set_door(None, 1000)
    home.set_door(False, back_at)
    assert ends_at(home, "occupied") == clears_at


@pytest.mark.parametrize(("down_seconds", "stays"), [(120, True), (3600, False)])
def test_being_shut_in_outlasts_a_short_restart(home, down_seconds, stays):
    go_through(home, 100)
    pass_by(home, 130)
    home = restart(home, 1000, 1000 + down_seconds)
    home.read("den", 1010 + down_seconds, motion={"sensor": False}, doors={"door": False})
    home.advance(6000)
    assert home.room("den").occupied is stays


def test_a_child_who_was_put_to_bed_is_the_one_who_stirs(home):
    pass_by(home, 0)
    home.hear("den", ZOE, 60)
    home.hear("den", ANA, 65)
    go_through(home, 100)
    home.hear("hall", ANA, 400)
    assert home.room("den") == EMPTY
    for now in range(1800, 10 * 3600, 1800):
        pass_by(home, now)
    home.advance(10 * 3600)
    assert home.room("den") == RoomState(
        occupied=True, child_present=True, members=frozenset({"Zoë"})
    )


def test_a_child_who_left_her_mother_behind_the_door_is_not_the_one_who_stirs(home):
    pass_by(home, 0)
    home.hear("den", ZOE, 60)
    home.hear("den", ANA, 65)
    go_through(home, 100)
    pass_by(home, 1800)
    assert home.room("den") == RoomState(occupied=True)


def test_a_member_who_is_heard_elsewhere_is_not_shut_in(home):
    home.set_door(False, 0)
    home.hear("den", ANA, 100)
    home.hear("hall", ANA, 1000)
    assert ends_at(home, "occupied") == 1030


def test_the_limit_can_be_set(home):
    home.configure(ROOMS | {"den": RoomSettings(still_limit_seconds=900)}, 0)
    home.set_door(False, 0)
    pass_by(home, 100)
    assert ends_at(home, "occupied") == 1000


def is_shut_in_by_motion(home, now):
    pass_by(home, now)
    return home.reasons("den")["occupied"].cause is Cause.SHUT_DOOR


@pytest.mark.parametrize("has_archway", [True, False])
def test_doors_that_members_get_past_are_no_longer_relied_on(home, has_archway):
    home.set_door(False, 0)
    for now in (1000, 2000, 3000):
        home.hear("den", ANA, now)
        if not has_archway:
            go_through(home, now + 100)
        home.hear("hall", ANA, now + 200)
    assert is_shut_in_by_motion(home, 4000) is not has_archway
    home.read("den", 5000, doors={"door": False, "archway": False})
    assert is_shut_in_by_motion(home, 6000), "a further contact gives them a new start"


@pytest.mark.parametrize("is_bedroom", [True, False])
def test_a_back_door_is_found_out_without_any_voice_and_a_sleeper_is_not(home, is_bedroom):
    home.set_door(False, 0)
    for midnight in range(0, 7 * 86400, 86400):
        pass_by(home, midnight + 3600)
        pass_by(home, midnight + 7 * 3600)
        if is_bedroom:
            go_through(home, midnight + 7 * 3600 + 300)
            go_through(home, midnight + 22 * 3600)
        else:
            pass_by(home, midnight + 18 * 3600)
    assert is_shut_in_by_motion(home, 7 * 86400) is is_bedroom
