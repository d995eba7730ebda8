"""Recurring voices, and corrections that take back all that they did."""

from dataclasses import replace

import pytest

from custom_components.voice_presence.presence import Outcome, Relabelling, RoomState

from .flat import EMPTY, FAMILY, ends_at, pass_by
from .speech import ANA, CHILD, MAN, WOMAN, ZOE, as_ana, command

ANA_ALONE = RoomState(occupied=True, adult_present=True, members=frozenset({"Ana"}))


def said(speech, utterance_id=None, **fields):
    return replace(speech, utterance_id=utterance_id, **fields)


def test_correcting_every_utterance_takes_back_all_that_they_did(home):
    for number in "012345":
        home.hear("den", said(command(CHILD), number), 10 * int(number))
    for number in "305142":
        assert home.room("den").child_present
        home.relabel(as_ana(number), 100)
    assert home.room("den") == ANA_ALONE


def test_naming_a_voice_corrects_more_than_the_utterances_that_are_listed(home):
    home.hear("hall", said(CHILD, "first", voice="v"), 0)
    for now in range(1, 300):
        home.hear("hall", said(WOMAN, str(now), voice="v"), now)
    home.relabel(as_ana("299", voice="v"), 300)
    assert home.room("hall") == ANA_ALONE


def test_a_correction_reaches_every_room_and_leaves_her_in_the_last(home):
    home.hear("den", said(command(CHILD), "1"), 0)
    home.hear("hall", said(CHILD, "2"), 50)
    home.relabel(as_ana("1", "2"), 60)
    assert (home.room("den"), home.room("hall")) == (RoomState(occupied=True), ANA_ALONE)
    assert ends_at(home, "occupied") == 90


def test_a_correction_does_not_fetch_back_a_member_who_has_moved_on(home):
    home.hear("den", said(command(CHILD), "1"), 0)
    home.hear("hall", ANA, 50)
    home.relabel(as_ana("1"), 60)
    assert home.member_room("Ana") == "hall"
    assert not home.room("den").child_present


def test_a_child_who_was_taken_for_her_mother_is_alone_after_all(home):
    home.hear("hall", said(ANA, "1"), 0)
    home.relabel(Relabelling(utterance_ids=["1"], member="Zoë", speaker_class="child"), 60)
    assert home.room("hall") == RoomState(
        occupied=True, child_present=True, only_children_heard=True, members=frozenset({"Zoë"})
    )


@pytest.mark.parametrize("kind", ["media", "assistant"])
def test_a_voice_that_is_no_person_is_taken_back_and_counts_no_more(home, kind):
    home.set_door(False, 0)
    home.hear("den", said(command(MAN), voice="v"), 100)
    home.hear("hall", ZOE, 100)
    home.hear("hall", said(MAN, "1"), 110)
    home.relabel(Relabelling(utterance_ids=["1"], voice="v", voice_kind=kind), 120)
    assert home.room("den") == EMPTY
    assert home.room("hall").only_children_heard
    for speech in (MAN, command(MAN)):
        assert home.hear("den", said(speech, voice_kind=kind), 130) is not Outcome.ACCEPTED
    assert home.room("den") == EMPTY


def test_taking_a_name_back_leaves_no_adult(home):
    home.hear("hall", said(ANA, voice="v"), 0)
    home.relabel(Relabelling(voice="v"), 10)
    assert home.room("hall") == RoomState(occupied=True)


def test_a_guest_is_no_child_once_her_voice_is_known_as_a_womans(home):
    home.hear("hall", said(CHILD, voice="v"), 0)
    home.relabel(Relabelling(voice="v", voice_kind="guest", speaker_class="female"), 10)
    assert home.room("hall") == RoomState(occupied=True)


def test_a_known_guest_holds_a_room_for_as_long_as_they_talk(home):
    home.set_residents(FAMILY, 0)
    pass_by(home, 0)
    for now in range(60, 3601, 60):
        home.hear("den", said(MAN, voice="v", voice_kind="guest"), now)
    assert ends_at(home, "adult_present") == 3900


def test_a_voice_that_nobody_has_named_leaves_a_room_by_speaking_in_another(home):
    pass_by(home, 0)
    home.hear("den", said(MAN, voice="his"), 10)
    home.hear("den", said(CHILD, voice="hers"), 20)
    home.hear("hall", said(MAN, voice="his"), 60)
    assert home.room("den") == RoomState(
        occupied=True, child_present=True, only_children_heard=True
    )
