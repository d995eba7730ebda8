"""A room learns how long its people keep still."""

import pytest

from custom_components.voice_presence.presence import RoomSettings

from .flat import FAMILY, ROOMS, ends_at, pass_by, restart
from .speech import ANA, MAN, ZOE


def fidget(home, gap_seconds, *, times=15, start=0):
    """Trip the sensor at even intervals, and return the last time."""
    for number in range(times):
        pass_by(home, now := start + number * gap_seconds)
    return now


def hold_after(home, now):
    return ends_at(home, "occupied") - now


@pytest.mark.parametrize(
    ("gap_seconds", "hold_seconds"), [(30, 120), (480, 510), (1400, 900), (3600, 120)]
)
def test_the_hold_follows_the_pauses_within_bounds(home, gap_seconds, hold_seconds):
    now = fidget(home, gap_seconds)
    assert home.times("den")["motion_hold_seconds"] == hold_seconds
    assert hold_after(home, now) == hold_seconds


def test_a_few_pauses_change_nothing(home):
    assert hold_after(home, fidget(home, 480, times=5)) == 120


@pytest.mark.parametrize("seconds", [0.5, 120, 3000])
def test_a_time_that_the_user_has_set_wins(home, seconds):
    home.configure(ROOMS | {"den": RoomSettings(motion_hold_seconds=seconds)}, 0)
    assert hold_after(home, fidget(home, 480)) == seconds


def test_a_speech_hold_that_the_user_has_set_outlasts_a_learned_motion_hold(home):
    home.configure(ROOMS | {"den": RoomSettings(speech_hold_seconds=2000)}, 0)
    now = fidget(home, 480)
    home.hear("den", ANA, now + 10)
    pass_by(home, now + 20)
    assert hold_after(home, now) == 2010


def test_habits_outlast_a_restart_and_clearing_the_room(home):
    now = fidget(home, 480)
    home.clear_room("den", now)
    home = restart(home, now, now + 5000)
    pass_by(home, now + 5000)
    assert hold_after(home, now + 5000) == 510


def test_a_change_of_habit_is_followed(home):
    now = fidget(home, 800, times=50)
    assert hold_after(home, fidget(home, 200, times=220, start=now)) == 240


def test_people_who_come_through_the_door_were_not_sitting_still(home):
    for now in range(0, 15 * 480, 480):
        home.set_door(True, now)
        pass_by(home, now + 1)
        home.set_door(False, now + 3)
    assert home.times("den")["motion_hold_seconds"] == 120


def test_stillness_after_a_bustle_clears_sooner_than_after_a_calm(home):
    now = fidget(home, 600)
    now = fidget(home, 65, times=40, start=now + 600)
    home.hear("den", ZOE, now + 1)
    pass_by(home, now := now + 5)
    assert hold_after(home, now) == 120
    assert ends_at(home, "child_present") == now + 150
    assert hold_after(home, fidget(home, 600, times=2, start=now + 7200)) >= 600


def test_the_hold_after_speech_is_learned_from_members_and_never_given_to_a_radio(home):
    home.set_residents(FAMILY, 0)
    for now in range(0, 15 * 700, 700):
        home.hear("den", ANA, now)
    assert hold_after(home, now) == 750
    pass_by(home, 20_000)
    home.hear("den", MAN, 20_060)
    assert hold_after(home, 20_060) == 300


def test_a_radio_teaches_nothing(home):
    before = home.times("den")
    for now in range(0, 20 * 3600, 100):
        if now % 3600 == 0:
            pass_by(home, now)
        home.hear("den", MAN, now)
    assert home.times("den") == before
