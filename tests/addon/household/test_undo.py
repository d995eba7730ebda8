"""An undo names its change, says what it removes, and can be taken back."""

import pytest

from wyoming_voice_presence.household.errors import HouseholdError
from wyoming_voice_presence.household.history import UNDO_STEPS

from .home import names, said, sample_ids


def refusal(action, *arguments):
    with pytest.raises(HouseholdError) as error:
        action(*arguments)
    return error.value.code


def test_a_second_click_takes_back_nothing_more(household):
    change = household.enroll("Zoë", None, said("child", 2)).change
    household.undo_change(change)
    assert refusal(household.undo_change, change) == "stale_change"
    assert (names(household), len(sample_ids(household, "Zoë"))) == (["Tom", "Zoë"], 2)


def test_an_undo_takes_back_its_own_change_and_not_somebody_elses(household, reopen):
    change = household.update("Tom", new_name="Thomas").change
    reopen().enroll("Ann", "female", said("woman"))
    household.undo_change(change)
    assert names(household) == ["Tom", "Zoë", "Ann"]


def test_an_undo_that_would_remove_later_work_is_refused(household, reopen):
    change = household.enroll("Ann", "female", said("woman")).change
    reopen().enroll("Ann", None, said("woman", 1))
    assert refusal(household.undo_change, change) == "stale_change"
    assert len(sample_ids(household, "Ann")) == 2


def test_the_listing_says_beforehand_what_an_undo_removes(household):
    offered = household.snapshot.as_dict()["undo_change"]
    assert (offered["kind"], offered["values"]) == ("enroll", {"member": "Zoë"})
    [effect] = offered["effects"]
    assert {key: value for key, value in effect.items() if value} == {
        "member": "Zoë",
        "leaves": True,
        "samples_removed": 2,
    }
    done = household.undo_change().as_dict()
    assert (done["undone"], done["change"], done["effects"]) == (
        "Enrol Zoë",
        offered["id"],
        [effect],
    )


def test_a_member_who_was_undone_comes_back_after_a_restart_and_other_changes(household, reopen):
    zoe = household.snapshot.as_dict()["members"][1]
    household.undo_change()
    for number in range(UNDO_STEPS + 1):
        household.update("Tom", person=f"person.tom_{number}")
    reopen().redo_change()
    assert household.refresh().as_dict()["members"][1] == zoe
    assert refusal(household.redo_change) == "nothing_to_redo"


def test_only_a_named_undo_or_redo_makes_a_child_an_adult(household):
    grown = household.update("Zoë", speaker_class="female").change
    household.undo_change()
    assert refusal(household.redo_change) == "change_required"
    household.redo_change(grown)

    mended = household.update("Zoë", speaker_class="child").change
    assert refusal(household.undo_change) == "change_required"
    assert household.snapshot.roster.named("Zoë").speaker_class == "child"
    assert "counts as female" in str(household.undo_change(mended))


def test_only_a_named_undo_gives_a_childs_clip_back_to_an_adult(household):
    [utterance] = said("child", 2)
    household.correct("Tom", utterance.samples, force=True)
    household.correct("Zoë", utterance.samples)
    assert refusal(household.undo_change) == "change_required"
