"""Each rule of presence, and the scenarios that similar products get wrong."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from custom_components.voice_presence.presence import (
    Home,
    Outcome,
    RoomSettings,
    RoomState,
    StateError,
)

from .flat import EMPTY, FAMILY, ROOMS, Flat, ends_at, move, pass_by, restart
from .speech import (
    ANA,
    CHILD,
    MAN,
    NOISE,
    PERHAPS_CHILD,
    PERHAPS_WOMAN,
    UNCLEAR,
    WOMAN,
    ZOE,
    as_ana,
    command,
)


def test_motion_occupies_at_once_and_holds(home):
    move(home, True, 10)
    assert home.room("den") == RoomState(occupied=True)
    assert home.next_deadline is None
    move(home, False, 1000)
    assert ends_at(home, "occupied") == 1120
    assert home.next_deadline is None


def test_motion_lasts_until_the_last_sensor_ends(home):
    home.set_motion("den", {"a": True, "b": True}, 0)
    home.set_motion("den", {"a": False, "b": True}, 10)
    home.set_motion("den", {"a": False, "b": False}, 500)
    home.set_motion("den", {"a": False, "b": False}, 550)
    assert ends_at(home, "occupied") == 620


def test_talk_keeps_a_still_room_occupied(home):
    pass_by(home, 0)
    for now in range(100, 1500, 200):
        assert home.hear("den", UNCLEAR, now) is Outcome.ACCEPTED
    assert ends_at(home, "occupied") == 1300 + 300


def test_times_can_be_changed_for_one_room(home):
    for room in ROOMS:
        home.hear(room, command(MAN), 0)
    home.configure(ROOMS | {"den": RoomSettings(speech_hold_seconds=30)}, 10)
    assert ends_at(home, "occupied") == 30
    assert ends_at(home, "occupied", "hall") == 300


@pytest.mark.parametrize("speech", [command(MAN), command(UNCLEAR), ANA, command(ZOE)])
def test_commands_and_members_occupy_an_empty_room_even_over_media(home, speech):
    home.set_media_playing("den", True, 0)
    assert home.hear("den", speech, 10) is Outcome.ACCEPTED
    assert ends_at(home, "occupied") == 310


def test_noise_is_nobody(home):
    assert home.hear("hall", command(NOISE), 0) is Outcome.IGNORED
    assert home.room("hall") == EMPTY


def test_a_stranger_cannot_reopen_a_room_that_has_cleared(home):
    pass_by(home, 0)
    assert home.hear("den", MAN, 121) is Outcome.IGNORED
    assert home.room("den") == EMPTY


def test_a_radio_left_on_holds_a_room_for_a_bounded_time(home):
    pass_by(home, 0)
    for now in range(60, 2100, 60):
        home.hear("den", MAN, now)
    assert ends_at(home, "occupied") == 1800 + 300


def test_without_a_motion_sensor_a_stranger_is_accepted(home):
    assert home.hear("hall", MAN, 0) is Outcome.ACCEPTED
    assert home.room("hall") == RoomState(occupied=True, adult_present=True)


@pytest.mark.parametrize("room", ["den", "hall"], ids=["motion sensor", "media player"])
def test_the_television_talks_to_an_empty_room(home, room):
    home.set_media_playing("hall", True, 0)
    for now in range(0, 4 * 3600, 30):
        assert home.hear(room, (MAN, WOMAN, CHILD)[now // 30 % 3], now) is Outcome.IGNORED
        assert home.room(room) == EMPTY
    assert home.to_dict(now)["rooms"][room]["roster"]["occupants"] == {}


def test_a_programme_that_now_and_then_sounds_like_a_member_occupies_no_room(home):
    home.set_media_playing("hall", True, 0)
    for step, speech in enumerate([MAN, ANA, WOMAN, ANA, ANA] * 20):
        home.hear("hall", speech, 10 * step)
        assert home.room("hall") == EMPTY
    assert home.hear("hall", ANA, 1000) is Outcome.ACCEPTED
    home.hear("hall", MAN, 1010)
    assert home.hear("hall", ANA, 1020) is Outcome.ACCEPTED


def test_a_member_is_believed_at_once_when_the_programme_is_over(home):
    home.set_media_playing("hall", True, 0)
    home.hear("hall", MAN, 10)
    home.set_media_playing("hall", False, 20)
    assert home.hear("hall", ANA, 30) is Outcome.ACCEPTED


def test_over_media_a_stranger_is_no_adult_and_does_not_extend_occupancy(home):
    home.set_media_playing("den", True, 0)
    pass_by(home, 0)
    home.hear("den", MAN, 100)
    assert not home.room("den").adult_present
    assert ends_at(home, "occupied") == 120


def test_the_last_words_of_the_television_arrive_after_it_stops(home):
    home.set_media_playing("hall", True, 0)
    home.set_media_playing("hall", False, 60)
    assert home.hear("hall", MAN, 61) is Outcome.IGNORED
    assert home.hear("hall", MAN, 66) is Outcome.ACCEPTED


@pytest.mark.parametrize("speech", [WOMAN, ANA, CHILD])
def test_the_reply_of_the_satellite_is_not_a_person(home, speech):
    home.set_satellite_speaking("hall", True, 0)
    assert home.hear("hall", speech, 3) is Outcome.OWN_VOICE
    home.set_satellite_speaking("hall", False, 5)
    assert home.hear("hall", speech, 6) is Outcome.OWN_VOICE
    assert home.room("hall") == EMPTY
    assert home.hear("hall", command(speech), 7) is Outcome.ACCEPTED
    assert home.hear("hall", speech, 11) is Outcome.ACCEPTED


@pytest.mark.parametrize(
    ("clear", "doubtful", "field"),
    [(CHILD, PERHAPS_CHILD, "child_present"), (WOMAN, PERHAPS_WOMAN, "adult_present")],
)
def test_one_clear_utterance_is_enough_and_doubtful_ones_add_up(home, clear, doubtful, field):
    home.hear("den", command(clear), 0)
    assert getattr(home.room("den"), field)
    home.hear("hall", doubtful, 0)
    assert not getattr(home.room("hall"), field)
    for now in range(10, 80, 10):
        home.hear("hall", doubtful, now)
    assert getattr(home.room("hall"), field)


def test_doubts_far_apart_do_not_add_up(home):
    move(home, True, 0)
    for hour in range(12):
        home.hear("den", PERHAPS_CHILD, hour * 3600)
    assert not home.room("den").child_present


def test_a_woman_misheard_now_and_then_is_no_child(home):
    for step in range(60):
        home.hear("hall", WOMAN if step % 4 else PERHAPS_CHILD, step * 20)
    assert not home.room("hall").child_present


def test_a_woman_misheard_once_is_no_child(home):
    misheard = replace(CHILD, probabilities={"male": 0.0, "female": 0.05, "child": 0.95})
    home.hear("den", command(misheard), 0)
    assert home.room("den").child_present, "with no woman about, it is clear enough"
    for step, speech in enumerate([WOMAN, misheard, WOMAN]):
        home.hear("hall", speech, 60 * step)
    assert not home.room("hall").child_present


def test_a_clear_child_is_heard_however_much_a_woman_talked(home):
    for now in range(50):
        home.hear("hall", WOMAN, now)
    home.hear("hall", CHILD, 50)
    assert home.room("hall").child_present


def test_a_father_does_not_talk_a_doubtful_child_away(home):
    for step in range(16):
        home.hear("hall", MAN if step % 2 else PERHAPS_CHILD, step * 5)
    assert home.room("hall").child_present


def test_beside_a_child_it_takes_more_to_be_an_adult(home):
    barely_adult = replace(PERHAPS_WOMAN, age_group="adult")
    home.hear("den", command(barely_adult), 0)
    assert home.room("den").adult_present
    home.hear("hall", CHILD, 0)
    home.hear("hall", barely_adult, 10)
    assert home.room("hall").only_children_heard
    home.hear("hall", WOMAN, 20)
    assert home.room("hall").adult_present


def test_a_parent_leaves_and_the_child_plays_on(home):
    move(home, True, 0)
    home.hear("den", CHILD, 10)
    home.hear("den", command(WOMAN), 20)
    assert not home.room("den").only_children_heard
    assert ends_at(home, "adult_present") == 620
    move(home, False, 3600)
    assert not home.room("den").only_children_heard, "the child has not been heard alone"
    assert ends_at(home, "child_present") == 3600 + 120 + 300


@pytest.mark.parametrize(("vacant_seconds", "stays"), [(299, True), (300, False)])
def test_a_child_outlasts_a_short_vacancy_and_an_adult_does_not(home, vacant_seconds, stays):
    home.hear("den", command(CHILD), 0)
    home.hear("den", command(MAN), 0)
    move(home, True, 300 + vacant_seconds)
    assert home.room("den") == RoomState(occupied=True, child_present=stays)


@pytest.mark.parametrize("member", [ANA, ZOE])
def test_a_member_heard_elsewhere_has_left(home, member):
    home.hear("den", member, 0)
    home.hear("hall", member, 30)
    assert home.room("den") == RoomState(occupied=True)
    assert home.member_room(member.member) == "hall"


def test_a_member_who_leaves_takes_nobody_along(home):
    for speech in (ANA, ZOE, command(MAN)):
        home.hear("den", speech, 0)
    home.hear("hall", ANA, 30)
    assert home.room("den") == RoomState(
        occupied=True, child_present=True, adult_present=True, members=frozenset({"Zoë"})
    )


def test_an_adult_member_who_sounds_young_is_neither_child_nor_adult(home):
    young = replace(CHILD, member="Ana", speaker_class="female", age_group="uncertain")
    for now in range(10):
        home.hear("den", young, now)
    assert home.room("den") == RoomState(occupied=True, members=frozenset({"Ana"}))


def test_a_member_can_be_forgotten(home):
    home.set_residents(FAMILY, 0)
    home.hear("den", ZOE, 0)
    home.set_residents({"Ana": FAMILY["Ana"]}, 0)
    assert home.room("den") == RoomState(occupied=True)
    assert "Zo" not in json.dumps(home.to_dict(0))


def test_a_correction_takes_back_a_false_child(home):
    home.hear("hall", replace(CHILD, utterance_id="1"), 0)
    home.relabel(as_ana("1"), 60)
    assert home.room("hall") == RoomState(
        occupied=True, adult_present=True, members=frozenset({"Ana"})
    )
    assert ends_at(home, "occupied", "hall") == 300


def test_a_correction_keeps_a_child_who_was_heard_before(home):
    home.hear("hall", replace(CHILD, utterance_id="1"), 0)
    home.hear("hall", replace(CHILD, utterance_id="2"), 10)
    home.relabel(as_ana("2"), 60)
    assert home.room("hall").child_present


def test_a_battery_dies_while_the_sensor_is_on(home):
    move(home, True, 0)
    move(home, None, 100)
    move(home, None, 200)
    assert ends_at(home, "occupied") == 100 + 120 + 120
    assert home.hear("den", MAN, 5000) is Outcome.ACCEPTED


@pytest.mark.parametrize("is_on", [True, False])
def test_a_sensor_drops_out_and_returns_without_an_edge(home, is_on):
    move(home, is_on, 0)
    for state, now in ((None, 1000), (None, 1119), (is_on, 1119), (is_on, 5000)):
        move(home, state, now)
        home.hear("den", UNCLEAR, now)
        assert home.room("den").occupied is is_on


def test_a_restart_in_the_middle_of_a_hold(home):
    home.hear("den", ZOE, 100)
    home.hear("den", command(MAN), 100)
    before = home.room("den")
    home = restart(home, 200, 260)
    move(home, None, 260)
    move(home, False, 270)
    assert home.room("den") == before
    assert ends_at(home, "occupied") == 400
    assert ends_at(home, "child_present") == 700


@pytest.mark.parametrize(("down_seconds", "stays"), [(900, True), (8 * 3600, False)])
def test_a_restart_during_motion(home, down_seconds, stays):
    move(home, True, 0)
    home.hear("den", CHILD, 0)
    home = restart(home, 100, 100 + down_seconds)
    assert home.room("den") == RoomState(
        occupied=stays, child_present=stays, only_children_heard=stays
    )


def test_a_clock_that_is_set_back_does_not_stretch_a_hold(home):
    home.hear("hall", MAN, 90_000)
    home = restart(home, 90_100, 1000)
    assert ends_at(home, "occupied", "hall") == 1200


def test_state_of_version_1_opens():
    voice = {"heard_at": 90, "child_score": 1, "adult_score": 0, "is_child": True, "adult_at": None}
    motion = {"sensors": {"sensor": {"is_on": False, "lost_at": None}}, "ended_at": 50}
    room = {"motion": motion, "speech_at": 90, "voices": {"Zoë": voice}}
    stored = {"version": 1, "time": 100, "lead_seconds": 0, "rooms": {"den": room, "gone": room}}
    home = Home(ROOMS, 110, stored)
    assert home.member_room("Zoë") == "den"
    assert ends_at(home, "occupied") == 390


@pytest.mark.parametrize(
    "stored",
    [
        {},
        {"version": 2},
        {"version": 3},
        {"version": 1, "time": "noon", "lead_seconds": 0, "rooms": {}},
        {"version": 1, "time": 0, "lead_seconds": 0, "rooms": {"den": {"motion": []}}},
    ],
)
def test_unusable_state_is_refused(stored):
    with pytest.raises(StateError):
        Home(ROOMS, 0, stored)


def test_a_late_verdict_counts_from_when_it_was_said(home):
    home.set_media_playing("hall", True, 0)
    home.set_media_playing("hall", False, 60)
    assert home.hear("hall", replace(MAN, age_seconds=7), 66) is Outcome.IGNORED
    home.hear("hall", replace(MAN, age_seconds=20), 120)
    assert ends_at(home, "occupied", "hall") == 400


def test_the_state_that_0_1_0_saved_carries_on_as_it_would_have():
    stored = json.loads(Path(__file__).with_name("state_of_0_1_0.json").read_text("utf-8"))
    home = Flat(120, stored)
    home.set_residents(FAMILY, 120)
    assert home.room("den") == RoomState(
        occupied=True, child_present=True, adult_present=True, members=frozenset({"Ana", "Zoë"})
    )
    assert home.room("hall") == RoomState(occupied=True)
    assert ends_at(home, "occupied", "hall") == 395
    assert ends_at(home, "adult_present") == 400
    assert ends_at(home, "child_present") == 700
    home = Flat(120, stored)
    home.hear("hall", PERHAPS_CHILD, 120)
    assert home.room("hall").child_present, "the doubtful utterances from before still count"
