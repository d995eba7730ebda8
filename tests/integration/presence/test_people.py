"""Phones, area sensors, children in company, and what a user says."""

from dataclasses import replace

import pytest

from custom_components.voice_presence.presence import Cause, Reason, RoomSettings, RoomState

from .flat import EMPTY, FAMILY, ROOMS, ends_at, move, pass_by, restart
from .speech import ANA, CHILD, MAN, WOMAN, ZOE, command

LIMIT = RoomSettings().still_limit_seconds


@pytest.fixture(autouse=True)
def family(home):
    home.set_residents(FAMILY, 0)


def test_a_member_who_goes_out_is_in_no_room(home):
    home.hear("den", ANA, 0)
    home.set_resident("Ana", 60, is_away=True)
    assert home.room("den") == RoomState(occupied=True)
    assert ends_at(home, "occupied") == 90


@pytest.mark.parametrize(("speech", "needed"), [(ANA, 3), (command(ANA), 2)])
def test_a_member_who_plainly_speaks_overrules_their_phone(home, speech, needed):
    home.set_resident("Ana", 0, is_away=True)
    for number in range(1, needed + 1):
        assert home.member_room("Ana") is None
        home.hear("den", speech, 20 * number)
    assert home.member_room("Ana") == "den"
    home.set_resident("Ana", 100, is_away=True)
    home.hear("hall", ANA, 1800)
    assert home.member_room("Ana") == "hall", "and need not prove it again"


def test_an_area_sensor_places_a_silent_member_up_to_the_limit(home):
    home.set_resident("Ana", 100, room_id="den")
    assert home.room("den") == RoomState(
        occupied=True, adult_present=True, members=frozenset({"Ana"})
    )
    assert home.member_reason("Ana").cause is Cause.AREA_SENSOR
    pass_by(home, 1000)
    assert ends_at(home, "members") == 1000 + LIMIT
    assert home.room("den") == EMPTY


@pytest.mark.parametrize("place", ["hall", "garden"])
def test_an_area_sensor_takes_a_member_out(home, place):
    home.set_resident("Zoë", 0, room_id="den")
    home.hear("den", ZOE, 50)
    home.set_resident("Zoë", 100, room_id=place)
    assert home.member_room("Zoë") == (place if place == "hall" else None)
    assert not home.room("den").child_present
    assert ends_at(home, "occupied") == 130


def test_a_phone_left_on_a_table_does_not_hide_its_owner(home):
    home.set_resident("Ana", 0, room_id="den")
    home.hear("hall", ANA, 100)
    for now, place in ((110, "den"), (120, None), (130, "den")):
        home.set_resident("Ana", now, room_id=place)
    home = restart(home, 140, 150)
    home.set_resident("Ana", 150, room_id="den")
    assert home.member_room("Ana") == "hall"
    home.hear("den", ANA, 200)
    home.advance(3600)
    assert home.member_room("Ana") == "den", "back with her phone, she is placed by it again"


@pytest.mark.parametrize(("back_at", "stays"), [(1100, True), (1200, False)])
def test_an_area_sensor_that_drops_out_keeps_its_member_for_a_while(home, back_at, stays):
    home.set_resident("Ana", 0, room_id="den")
    home.set_resident("Ana", 1000, room_id=None)
    home.advance(back_at)
    assert (home.member_room("Ana") == "den") is stays
    home.set_resident("Ana", back_at, room_id="den")
    home.advance(5000)
    assert home.member_room("Ana") == "den"


def test_an_area_sensor_does_not_place_a_member_who_is_out(home):
    home.set_resident("Ana", 0, room_id="den", is_away=True)
    assert home.room("den") == EMPTY
    home.set_resident("Ana", 100, room_id="den")
    assert home.member_room("Ana") == "den"


def test_a_late_verdict_does_not_move_a_member_back(home):
    home.hear("hall", ANA, 100)
    home.hear("den", replace(ANA, age_seconds=20), 105)
    assert home.member_room("Ana") == "hall"


def test_a_member_whose_age_group_changes_is_forgotten(home):
    home.hear("den", ANA, 0)
    home.set_resident("Ana", 10, is_child=True)
    assert home.room("den") == RoomState(occupied=True)


def test_a_user_places_a_member_and_takes_them_out(home):
    home.hear("hall", ZOE, 0)
    home.place_member("Zoë", "den", 10)
    home.advance(3600)
    assert home.room("den") == RoomState(
        occupied=True, child_present=True, members=frozenset({"Zoë"})
    )
    home.place_member("Zoë", None, 3600)
    assert home.room("den") == RoomState(occupied=True)
    assert ends_at(home, "occupied") == 3630


def test_a_user_clears_a_room_whatever_holds_it(home):
    home.set_door(False, 0)
    move(home, True, 100)
    home.hear("den", ZOE, 100)
    home.set_resident("Ana", 100, room_id="den")
    home.clear_room("den", 200)
    assert (home.room("den"), home.next_deadline) == (EMPTY, None)
    for now, state in ((210, True), (220, None), (230, True), (240, False)):
        move(home, state, now)
        home.set_resident("Ana", now, room_id="den")
        assert home.room("den") == EMPTY
    move(home, True, 250)
    assert home.room("den") == RoomState(occupied=True)


@pytest.mark.parametrize("child", [ZOE, CHILD])
@pytest.mark.parametrize("adult", [ANA, MAN, command(MAN)])
@pytest.mark.parametrize("child_at", [95, 105], ids=["child first", "adult first"])
def test_a_child_who_was_last_heard_with_an_adult_goes(home, child, adult, child_at):
    home.read("den", 0, motion={"sensor": True}, presence_sensors=frozenset({"sensor"}))
    for now, speech in sorted([(child_at, child), (100, adult)]):
        home.hear("den", speech, now)
        assert not home.room("den").only_children_heard
    assert home.reasons("den")["child_present"].clears_at == child_at + 600
    while home.next_deadline:
        home.advance(home.next_deadline)
        assert not home.room("den").only_children_heard
    assert home.room("den") == RoomState(occupied=True)


def test_a_child_whom_nobody_answers_is_alone(home):
    move(home, True, 0)
    home.hear("den", MAN, 10)
    home.hear("den", CHILD, 500)
    home.hear("den", CHILD, 700)
    assert not home.room("den").only_children_heard
    home.advance(home.next_deadline)
    assert home.next_deadline == 700 + 2 * 3600
    assert home.room("den").only_children_heard


def test_each_sensor_says_who_holds_it_and_until_when(home):
    assert home.reasons("den") == {}
    move(home, True, 0)
    home.hear("den", ZOE, 10)
    sensor, zoe = frozenset({"sensor"}), frozenset({"Zoë"})
    assert home.reasons("den")["occupied"] == Reason(
        cause=Cause.MOTION, members=zoe, sensors=sensor, last_heard_at=10, clears_at=None
    )
    assert home.reasons("den")["only_children_heard"].members == zoe
    move(home, False, 20)
    home.hear("den", ANA, 30)
    said = {
        name: (why.cause, set(why.members), why.last_heard_at, why.clears_at)
        for name, why in home.reasons("den").items()
    }
    assert said == {
        "occupied": (Cause.SPEECH, {"Ana", "Zoë"}, 30, 330),
        "adult_present": (Cause.SPEECH, {"Ana"}, 30, 330),
        "child_present": (Cause.SPEECH, {"Zoë"}, 10, 630),
    }


def test_guests_are_told_by_class_and_not_from_a_members_unnamed_words(home):
    move(home, True, 0)
    for now, speech in enumerate([ANA, ANA, MAN, CHILD, WOMAN, ANA, WOMAN], 10):
        home.hear("den", speech, now)
    assert home.guests("den") == {"male": 12, "child": 13}
    home.hear("den", WOMAN, 20)
    assert home.guests("den")["female"] == 20
    home.advance(1000)
    assert home.guests("den") == {}


@pytest.mark.parametrize(("has_moved", "hold_seconds"), [(True, 180), (False, 600)])
def test_a_chatty_member_who_falls_silent_after_motion_has_left(home, has_moved, hold_seconds):
    home.configure(ROOMS | {"den": RoomSettings(speech_hold_seconds=3600)}, 0)
    for now in range(0, 601, 60):
        home.hear("den", ZOE, now)
        home.hear("den", ANA, now)
    if has_moved:
        pass_by(home, 610)
    assert ends_at(home, "members") == 600 + hold_seconds
    assert not home.room("den").child_present
    assert home.room("den").adult_present is has_moved, "Adult present keeps its whole hold"


def test_a_childs_room_ends_with_child_present(home):
    home.configure(ROOMS | {"den": RoomSettings(child_company_seconds=60)}, 0)
    move(home, True, 0)
    home.hear("den", ZOE, 0)
    home.hear("den", MAN, 5)
    assert ends_at(home, "members") == 60


def test_one_misheard_name_shuts_no_child_in_with_her_mother(home):
    home.set_door(False, 0)
    for now, speech in ((100, ANA), (110, ZOE), (120, ANA)):
        home.hear("den", speech, now)
    assert ends_at(home, "child_present") == 710
