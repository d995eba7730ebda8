"""What holds after any sequence of events."""

import json
from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from custom_components.voice_presence.presence import Home, RoomSettings, RoomState

from .flat import Flat
from .speech import ANA, CHILD, MAN, NOISE, PERHAPS_CHILD, PERHAPS_WOMAN, UNCLEAR, ZOE, command

ROOMS = {
    "den": RoomSettings(),
    "hall": RoomSettings(motion_hold_seconds=0, adult_hold_seconds=60, sensor_grace_seconds=0),
}
LONGEST_HOLD_SECONDS = 600
NOT_ADULTS = [CHILD, PERHAPS_CHILD, UNCLEAR, NOISE, ZOE, replace(ZOE, member="Max")]

rooms = st.sampled_from(sorted(ROOMS))
pauses = st.sampled_from([0, 1, 30, 119, 120, 121, 299, 300, 601, 2000])


def histories(voices=(*NOT_ADULTS, MAN, PERHAPS_WOMAN, ANA), corrections=(ANA, ZOE)):
    sensors = st.dictionaries(st.sampled_from("ab"), st.sampled_from([True, False, None]))
    speech = st.sampled_from([*voices, *map(command, voices)])
    events = st.one_of(
        st.tuples(st.just("set_motion"), rooms, sensors),
        st.tuples(st.just("hear"), rooms, speech),
        st.tuples(st.just("correct"), rooms, st.sampled_from(corrections)),
        st.tuples(st.just("set_media_playing"), rooms, st.booleans()),
        st.tuples(st.just("set_satellite_speaking"), rooms, st.booleans()),
    )
    return st.lists(st.tuples(pauses, events), min_size=5, max_size=30)


def replay(history, after_each=lambda home, now: None):
    home, now = Flat(rooms=ROOMS), 0
    for pause, (method, room, value) in history:
        now += pause
        getattr(home, method)(room, value, now)
        after_each(home, now)
    return home, now


def shown(home):
    return [home.room(room) for room in ROOMS]


def future(home):
    """Return each change, with its time, that comes if the deadlines alone are followed."""
    changes, last = [], shown(home)
    while (deadline := home.next_deadline) is not None:
        home.advance(deadline)
        if shown(home) != last:
            changes.append((deadline, last := shown(home)))
    return changes


def stop_motion(home, now, state=False):
    for room in ROOMS:
        home.set_motion(room, dict.fromkeys("ab", state), now)


quick = settings(max_examples=60)


@quick
@given(histories(), st.sampled_from([False, None]))
def test_silence_and_stillness_clear_every_room_in_bounded_time(history, sensor_state):
    home, now = replay(history)
    stop_motion(home, now, sensor_state)
    assert all(time <= now + LONGEST_HOLD_SECONDS for time, _ in future(home))
    assert shown(home) == [RoomState()] * len(ROOMS)


@quick
@given(histories())
def test_nothing_changes_between_deadlines(history):
    home, now = replay(history)
    while (deadline := home.next_deadline) is not None:
        assert deadline > now
        before = shown(home)
        home.advance(deadline - 0.5)
        assert shown(home) == before
        home.advance(now := deadline)
    before = shown(home)
    home.advance(now + 1e6)
    assert shown(home) == before


@quick
@given(histories())
def test_a_late_timer_changes_nothing(history):
    punctual, now = Flat(rooms=ROOMS), 0
    for pause, (method, room, value) in history:
        now += pause
        while (deadline := punctual.next_deadline) is not None and deadline <= now:
            punctual.advance(deadline)
        getattr(punctual, method)(room, value, now)
    assert punctual.to_dict(now) == replay(history)[0].to_dict(now)


@quick
@given(histories())
def test_a_restart_keeps_the_state_and_its_deadlines(history):
    home, now = replay(history)
    stop_motion(home, now)
    restarted = Home(ROOMS, now, json.loads(json.dumps(home.to_dict(now), allow_nan=False)))
    assert shown(restarted) == shown(home)
    assert future(restarted) == future(home)


@quick
@given(histories())
def test_an_adult_is_in_an_occupied_room_and_a_member_is_in_one_room(history):
    def check(home, now):
        den, hall = shown(home)
        assert not den.members & hall.members
        assert all(room.occupied for room in (den, hall) if room.adult_present)

    replay(history, check)


@quick
@given(histories(NOT_ADULTS, corrections=[ZOE]))
def test_children_and_unclear_voices_never_add_up_to_an_adult(history):
    def check(home, now):
        assert not any(room.adult_present for room in shown(home))

    replay(history, check)
