"""What holds after any sequence of events."""

import json
from dataclasses import fields, replace

from hypothesis import given, settings
from hypothesis import strategies as st

from custom_components.voice_presence.presence import (
    Home,
    Media,
    Readings,
    Relabelling,
    Resident,
    RoomSettings,
    RoomState,
)

from .speech import ANA, CHILD, MAN, NOISE, PERHAPS_CHILD, PERHAPS_WOMAN, UNCLEAR, ZOE

ROOMS = {
    "den": RoomSettings(),
    "hall": RoomSettings(motion_hold_seconds=0, adult_hold_seconds=60, sensor_grace_seconds=0),
}
CHILDREN = {"Zoë": Resident(is_child=True), "Max": Resident(is_child=True)}
FAMILY = CHILDREN | {"Ana": Resident(is_child=False)}
NOT_ADULTS = [CHILD, PERHAPS_CHILD, UNCLEAR, NOISE, ZOE, replace(ZOE, member="Max")]
EVERYBODY = [*NOT_ADULTS, MAN, PERHAPS_WOMAN, ANA]
SENSORS = [field.name for field in fields(RoomState) if field.name != "members"]

rooms = st.sampled_from(sorted(ROOMS))
pauses = st.sampled_from([0, 1, 6, 30, 119, 120, 121, 299, 300, 601, 2000])
sensors = st.dictionaries(st.sampled_from("ab"), st.sampled_from([True, False, None]))
utterance_ids = st.sampled_from("123")
voice_ids = st.sampled_from([None, "v", "w"])


def histories(voices=EVERYBODY, *, placed=FAMILY, hold_still=True):
    """Return sequences of events. Without `hold_still` there is no door and nobody is placed."""
    readings = st.builds(
        Readings,
        motion=sensors,
        presence_sensors=st.frozensets(st.just("a")),
        doors=st.sampled_from([{}, {"a": False}]) | sensors if hold_still else st.just({}),
        media=st.sampled_from([Media.SILENT, *Media]),
        speaking_satellites=st.sampled_from([frozenset()] * 3 + [frozenset("a")]),
    )
    speech = st.builds(
        replace,
        st.sampled_from(voices),
        is_command=st.booleans(),
        age_seconds=st.sampled_from([0, 0, 6, 200]),
        utterance_id=utterance_ids,
        voice=voice_ids,
    )
    labels = [
        *(Relabelling(member=v.member, speaker_class=v.speaker_class) for v in voices if v.member),
        Relabelling(voice_kind="guest", speaker_class="female"),
        Relabelling(voice_kind="media"),
    ]
    relabellings = st.builds(
        replace,
        st.sampled_from(labels),
        utterance_ids=st.frozensets(utterance_ids),
        voice=voice_ids,
    )
    residents = {
        member: st.builds(
            replace,
            st.just(resident),
            is_away=st.booleans(),
            room_id=st.sampled_from([None, "garden", *ROOMS] if hold_still else [None]),
        )
        for member, resident in placed.items()
    }
    events = [
        *[st.tuples(st.just("hear"), rooms, speech)] * 2,
        st.tuples(st.just("set_readings"), rooms, readings),
        st.tuples(st.just("relabel"), relabellings),
        st.tuples(st.just("set_residents"), st.fixed_dictionaries(residents)),
        st.tuples(st.just("clear_room"), rooms),
        st.tuples(
            st.just("place_member"),
            st.sampled_from(sorted(placed)),
            st.none() | rooms if hold_still else st.none(),
        ),
    ]
    weighted = st.sampled_from([0, 0, 1, 1, 2, 2, 2, *range(len(events))])
    return st.lists(
        st.tuples(pauses, weighted.flatmap(events.__getitem__)), min_size=10, max_size=30
    )


def new_home():
    home = Home(ROOMS, 0)
    home.set_residents(FAMILY, 0)
    return home


def replay(history, after_each=lambda home, now: None):
    home, now = new_home(), 0
    for pause, (method, *values) in history:
        now += pause
        getattr(home, method)(*values, now)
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


def copy_of(home, now):
    return Home(ROOMS, now, json.loads(json.dumps(home.to_dict(now), allow_nan=False)))


def stop_motion(home, history, now, state=False):
    """Let the motion sensors go off or fail, and leave the doors as they are."""
    last = {event[1]: event[2] for _, event in history if event[0] == "set_readings"}
    for room in ROOMS:
        readings = replace(last.get(room, Readings()), motion=dict.fromkeys("ab", state))
        home.set_readings(room, readings, now)
    return last


quick = settings(max_examples=60)


@quick
@given(histories(hold_still=False), st.sampled_from([False, None]))
def test_silence_and_stillness_clear_every_room_in_bounded_time(history, sensor_state):
    home, now = replay(history)
    stop_motion(home, history, now, sensor_state)
    assert all(time <= now + 600 for time, _ in future(home))
    assert shown(home) == [RoomState()] * len(ROOMS)


@quick
@given(histories(), st.sampled_from([False, None]))
def test_doors_and_placements_hold_no_room_past_the_limit(history, sensor_state):
    home, now = replay(history)
    stop_motion(home, history, now, sensor_state)
    assert all(time <= now + ROOMS["den"].still_limit_seconds + 600 for time, _ in future(home))
    assert shown(home) == [RoomState()] * len(ROOMS)
    assert not any(room["roster"]["occupants"] for room in home.to_dict(now)["rooms"].values())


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
def test_without_evidence_nobody_appears(history):
    home, _ = replay(history)
    before = shown(home)
    for _, after in future(home):
        for old, new in zip(before, after, strict=True):
            assert new.members <= old.members
            assert all(getattr(new, name) <= getattr(old, name) for name in SENSORS[:3])
        before = after


@quick
@given(histories())
def test_neither_a_late_timer_nor_saving_changes_anything(history):
    punctual, now = new_home(), 0
    for pause, (method, *values) in history:
        now += pause
        deadline = punctual.next_deadline
        punctual.to_dict(now)
        assert punctual.next_deadline == deadline
        while (deadline := punctual.next_deadline) is not None and deadline <= now:
            punctual.advance(deadline)
        getattr(punctual, method)(*values, now)
    assert punctual.to_dict(now) == replay(history)[0].to_dict(now)


@quick
@given(histories())
def test_a_restart_keeps_the_state_and_its_deadlines(history):
    home, now = replay(history)
    # A contact that may not be unavailable for a moment is not relied on across a restart.
    home.set_readings("hall", Readings(), now)
    history = [event for event in history if event[1][:2] != ("set_readings", "hall")]
    stop_motion(home, history, now)
    restarted = copy_of(home, now)
    stop_motion(restarted, history, now)
    assert shown(restarted) == shown(home)
    assert future(restarted) == future(home)


@quick
@given(histories())
def test_the_sensors_agree_with_each_other_and_with_their_reasons(history):
    def check(home, now):
        den, hall = shown(home)
        assert not den.members & hall.members
        for key, room in zip(ROOMS, (den, hall), strict=True):
            assert room.occupied >= room.adult_present
            assert room.only_children_heard <= (room.child_present and not room.adult_present)
            reasons = home.reasons(key)
            assert set(reasons) == {name for name in SENSORS if getattr(room, name)}
            assert all(why.clears_at is None or why.clears_at > now for why in reasons.values())

    replay(history, check)


@quick
@given(histories(NOT_ADULTS, placed=CHILDREN))
def test_children_and_unclear_voices_never_add_up_to_an_adult(history):
    def check(home, now):
        assert not any(room.adult_present for room in shown(home))

    home, _ = replay(history, check)
    assert not any(room.adult_present for _, rooms in future(home) for room in rooms)
