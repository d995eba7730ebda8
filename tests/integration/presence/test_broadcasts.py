"""Radios, televisions, music and a satellite's replies are nobody."""

from dataclasses import replace
from itertools import cycle

import pytest

from custom_components.voice_presence.presence import Media, Outcome, RoomSettings

from .flat import EMPTY, FAMILY, ROOMS, ends_at, move, pass_by
from .speech import ANA, CHILD, MAN, WOMAN, ZOE, command

LUCKY_HOST = [MAN] * 6 + [ANA] * 4 + [WOMAN] * 10
"""One voice on the air gets a member's name in all that it says."""


def broadcast(home, room, voices, start, end):
    """Play an utterance every ten seconds, and return what the room shows after each."""
    shown = []
    for now, speech in zip(range(start, end, 10), cycle(voices)):
        home.hear(room, speech, now)
        shown.append(home.room(room))
    return shown


def minutes(shown, field="occupied"):
    return sum(bool(getattr(state, field)) for state in shown) / 6


@pytest.mark.parametrize("room", ["den", "hall"], ids=["motion sensor", "no sensor"])
@pytest.mark.parametrize(("residents", "limit"), [({}, 35.2), (FAMILY, 10)], ids=["none", "some"])
def test_a_radio_holds_a_room_for_a_bounded_time(home, room, residents, limit):
    home.set_residents(residents, 0)
    pass_by(home, 0)
    assert 5 < minutes(broadcast(home, room, [MAN, WOMAN], 10, 4 * 3600)) <= limit


@pytest.mark.parametrize("is_known", [False, True])
def test_a_host_who_sounds_like_a_member_is_never_placed(home, is_known):
    home.set_residents(FAMILY, 0)
    home.set_media_playing("den", is_known, 0)
    pass_by(home, 0)
    shown = broadcast(home, "den", LUCKY_HOST, 10, 4 * 3600)
    assert minutes(shown, "members") == 0
    assert minutes(shown) <= (5 if is_known else 10)


@pytest.mark.parametrize("room", ["den", "hall"])
def test_a_lucky_first_word_is_taken_back(home, room):
    home.set_media_playing(room, True, 0)
    assert broadcast(home, room, [ANA, ANA, MAN, WOMAN, MAN], 10, 60)[-1] == EMPTY


def test_a_name_that_follows_a_similar_stranger_must_be_repeated(home):
    shown = broadcast(home, "hall", [WOMAN, ANA, ANA], 10, 40)
    assert [bool(state.members) for state in shown] == [False, False, True]


def test_a_stranger_who_then_enrols_is_believed_at_once(home):
    broadcast(home, "hall", [WOMAN], 10, 60)
    home.set_residents(FAMILY, 100)
    home.hear("hall", ANA, 110)
    assert home.member_room("Ana") == "hall"


def test_a_member_is_believed_once_she_has_switched_the_radio_off(home):
    broadcast(home, "den", [WOMAN], 10, 600)
    move(home, True, 600)
    home.hear("den", ANA, 730)
    assert home.member_room("Ana") == "den"


def test_the_stranger_window_that_the_user_has_set_wins_in_an_enrolled_home(home):
    home.configure(ROOMS | {"den": RoomSettings(stranger_window_seconds=1800)}, 0)
    home.set_residents(FAMILY, 0)
    pass_by(home, 0)
    assert minutes(broadcast(home, "den", [MAN], 10, 3600)) > 34


def test_strangers_who_pause_now_and_then_hold_a_room_that_has_no_sensor(home):
    for start in range(0, 4 * 3600, 1200):
        assert all(state.occupied for state in broadcast(home, "hall", [MAN], start, start + 1100))


def test_a_guest_counts_for_as_long_as_a_member_talks_with_them(home):
    home.set_residents(FAMILY, 0)
    pass_by(home, 0)
    shown = broadcast(home, "den", [MAN, MAN, ZOE], 10, 2 * 3600)
    assert all(state.adult_present for state in shown)
    assert all(state.members == {"Zoë"} for state in shown[6:])


def test_a_radio_voice_that_is_misheard_is_no_child_and_a_visiting_child_is(home):
    home.set_residents(FAMILY, 0)
    move(home, True, 0)
    assert minutes(broadcast(home, "den", [WOMAN] * 7 + [CHILD], 10, 1800), "child_present") == 0
    assert broadcast(home, "den", [WOMAN, WOMAN, CHILD, CHILD], 3000, 3040)[-1].child_present


def test_children_on_television_are_nobody_even_with_her_name(home):
    move(home, True, 0)
    home.set_media_playing("den", True, 0)
    shown = broadcast(home, "den", [ZOE, ZOE, CHILD, MAN, CHILD, ZOE, CHILD], 10, 3600)
    assert minutes(shown, "child_present") == 0


@pytest.mark.parametrize("member", [ANA, ZOE])
def test_a_member_who_speaks_again_and_again_over_the_news_is_there(home, member):
    move(home, True, 0)
    home.set_media_playing("den", True, 0)
    shown = broadcast(home, "den", [MAN] * 5 + [member], 10, 130)
    assert [bool(state.members) for state in shown] == [False] * 11 + [True]


def test_music_is_no_programme_and_yet_fills_no_empty_room(home):
    home.read("hall", 0, media=Media.MUSIC)
    assert home.hear("hall", MAN, 10) is Outcome.IGNORED
    home.hear("hall", ZOE, 20)
    assert home.room("hall").only_children_heard
    home.hear("hall", MAN, 30)
    assert home.room("hall").adult_present


def test_speech_from_before_a_programme_began_counts(home):
    home.set_media_playing("hall", True, 100)
    assert home.hear("hall", replace(MAN, age_seconds=6), 105) is Outcome.ACCEPTED


@pytest.mark.parametrize("lag_seconds", [0, 2, 4])
@pytest.mark.parametrize("age_seconds", [0, 30])
def test_a_reply_is_nobody_however_late_it_is_heard(home, lag_seconds, age_seconds):
    home.set_satellite_speaking("hall", True, 10)
    home.set_satellite_speaking("hall", False, 13)
    now = 13 + lag_seconds + age_seconds
    if age_seconds:
        home.set_satellite_speaking("hall", True, now - 1)
    assert home.hear("hall", replace(MAN, age_seconds=age_seconds), now) is Outcome.OWN_VOICE


def test_a_reply_that_is_taken_for_a_command_is_nobody(home):
    home.set_satellite_speaking("hall", True, 10)
    home.set_satellite_speaking("hall", False, 13)
    assert home.hear("hall", replace(command(MAN), age_seconds=1), 15) is Outcome.OWN_VOICE
    assert home.room("hall") == EMPTY


def test_a_stuck_satellite_is_disbelieved_and_another_is_not(home):
    home.read("hall", 10, speaking_satellites=frozenset({"stuck"}))
    assert home.is_satellite_speaking("hall")
    home.advance(now := home.next_deadline)
    assert (now, home.is_satellite_speaking("hall")) == (70, False)
    assert home.hear("hall", MAN, 80) is Outcome.ACCEPTED
    home.read("hall", 100, speaking_satellites=frozenset({"stuck", "other"}))
    assert home.hear("hall", MAN, 103) is Outcome.OWN_VOICE
    assert ends_at(home, "occupied", "hall") == 380
