"""Somebody else's voice does not get into a member's samples."""

import numpy as np
import pytest

from wyoming_voice_presence.household.errors import HouseholdError
from wyoming_voice_presence.household.recordings import Recording

from .home import FAMILY, names, said, sample_ids


def outcome(enrolment):
    skipped = enrolment.as_dict()["skipped"]
    return enrolment.added, [(each["reason"], each["seemed"]) for each in skipped]


def test_members_own_voices_are_kept(family):
    for name, (person, _) in FAMILY.items():
        assert outcome(family.enroll(name, None, said(person, 5, 15))) == (10, [])


def test_one_word_is_too_short(family):
    [sentence] = said("man", 5)
    loudest = np.convolve(sentence.samples**2, np.ones(8000), "valid").argmax()
    word = Recording("word", np.pad(sentence.samples[loudest : loudest + 8000], 8000))
    assert outcome(family.enroll("Tom", None, [word, sentence])) == (1, [("too_short", None)])


def test_a_childs_clips_do_not_join_an_adult_even_as_the_majority(family):
    enrolment = family.enroll("Ann", None, [*said("child", 5, 9), *said("woman", 5)])
    assert outcome(enrolment) == (1, [("other_voice", "Zoë")] * 4)
    assert "it sounds like 'Zoë'" in str(enrolment)


def test_a_batch_of_nothing_but_a_childs_clips_is_refused_unless_forced(family):
    with pytest.raises(HouseholdError, match="sounds like 'Zoë'") as refusal:
        family.enroll("Ann", None, said("child", 5, 10))
    assert refusal.value.values == {"member": "Ann", "reason": "other_voice", "seemed": "Zoë"}
    assert family.enroll("Ann", None, said("child", 5, 10), force=True).added == 5


def test_a_child_who_is_no_member_and_a_television_do_not_join_an_adult(family):
    strangers = [*said("sibling", 0, 3), *said("guest", 0, 3)]
    enrolment = family.enroll("Tom", None, [*strangers, *said("man", 5)])
    assert enrolment.added == 1
    assert [label for label, _ in enrolment.skipped] == [each.label for each in strangers]


@pytest.mark.parametrize("mother_is_a_member", [True, False])
def test_when_a_mother_reads_the_sentences_out_the_childs_are_kept(family, mother_is_a_member):
    family.forget("Zoë")
    if not mother_is_a_member:
        family.forget("Ann")
    hers = said("woman", 5, 10)
    enrolment = family.enroll("Zoë", "child", [*hers, *said("child", 0, 2)])
    assert enrolment.added == 2
    assert [label for label, _ in enrolment.skipped] == [each.label for each in hers]
    assert {skip.seemed for _, skip in enrolment.skipped} == {"Ann" if mother_is_a_member else None}


@pytest.mark.parametrize("first", [0, 5])
def test_a_child_is_not_enrolled_again_as_an_adult_under_a_mistyped_name(family, first):
    with pytest.raises(HouseholdError, match="sounds like 'Zoë'"):
        family.enroll("Zoe", "female", said("child", first, first + 5))
    assert names(family) == [*FAMILY]


def test_a_new_adult_who_sounds_like_a_child_is_pointed_out(family):
    assert not family.enroll("Eve", "female", said("guest", 0, 5)).sounds_like_child
    assert family.enroll("Max", "male", said("sibling", 0, 5)).sounds_like_child


@pytest.mark.parametrize("seemed", ["Zoë", None])
def test_a_childs_utterance_is_labelled_as_an_adults_only_by_force(family, seemed):
    [utterance] = said("child", 5)
    if not seemed:
        family.forget("Zoë")
    with pytest.raises(HouseholdError, match="force it") as refusal:
        family.correct("Tom", utterance.samples)
    assert (refusal.value.code, refusal.value.values["seemed"]) == ("other_voice", seemed)
    assert family.correct("Tom", utterance.samples, force=True).added == 1


def test_a_wrong_label_is_put_right_without_force(family):
    [utterance] = said("woman", 5)
    family.correct("Zoë", utterance.samples)
    family.correct("Ann", utterance.samples)
    assert [len(sample_ids(family, name)) for name in FAMILY] == [5, 6, 5]


def test_without_voice_prints_a_childs_clips_still_do_not_join_a_man(household):
    batch = [*said("child", 0, 5), *said("man", 2)]
    assert household.enroll("Tom", None, batch).added == 1
