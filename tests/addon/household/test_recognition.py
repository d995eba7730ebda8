"""What enrolling does to verdicts, on real voices."""

from wyoming_voice_presence.household.household import Household
from wyoming_voice_presence.household.screening import Skip

from .home import FAMILY, engine, said


def verdicts(household, recordings):
    analyse = engine("fused").analyse_recording
    return [household.voices.decide(analyse([each.samples])) for each in recordings]


def named(household, recordings):
    return [verdict.member for verdict in verdicts(household, recordings)]


def test_members_are_recognised_after_a_restart_and_a_guest_is_not(family, data_dir):
    restarted = Household(data_dir, engine("fused"))
    for name, (person, _) in FAMILY.items():
        heard = named(restarted, said(person, 10, 15))
        assert heard.count(name) >= 4
        assert set(heard) <= {name, None}
    assert named(restarted, said("guest", 10, 15)) == [None] * 5


def test_a_daughter_is_not_taken_for_her_mother_even_unenrolled(family):
    family.forget("Zoë")
    heard = verdicts(family, said("child", 10, 15))
    assert [verdict.member for verdict in heard] == [None] * 5
    assert "adult" not in [verdict.age_group for verdict in heard]


def test_members_enrolled_under_one_engine_are_named_by_the_other(data_dir):
    Household(data_dir, engine("two_step")).enroll("Tom", "male", said("man", 0, 5))
    assert named(Household(data_dir, engine("fused")), said("man", 10, 15)).count("Tom") >= 4


def test_more_samples_really_change_the_profile(family):
    assert "Ann" not in named(family, said("guest", 10, 15))
    family.enroll("Ann", None, said("guest", 0, 10), force=True)
    assert named(family, said("guest", 10, 15)).count("Ann") >= 3


def test_renaming_keeps_the_profile_and_a_new_class_takes_effect(family):
    family.update("Zoë", new_name="Zo", speaker_class="female")
    [verdict] = verdicts(family, said("child", 0))
    assert (verdict.member, verdict.speaker_class) == ("Zo", "female")


def test_a_correction_fixes_a_sibling_named_as_the_other_and_can_be_undone(family):
    # Max's voice got into Zoë's samples, and Max has only one of his own.
    family.enroll("Zoë", None, said("sibling", 0, 10), force=True)
    family.enroll("Max", "child", said("sibling", 19), force=True)
    mistake = next(r for r in said("sibling", 10, 19) if named(family, [r]) == ["Zoë"])

    family.correct("Max", mistake.samples)
    assert named(family, [mistake]) == ["Max"]

    family.correct("Zoë", mistake.samples)
    assert named(family, [mistake]) == ["Zoë"]
    assert family.undo_change().change.text == "Label an utterance as Zoë"
    assert named(family, [mistake]) == ["Max"]


def test_another_voice_in_a_batch_is_skipped(family):
    [stray] = said("man", 5)
    enrolment = family.enroll("Max", "child", [*said("sibling", 0, 4), stray])
    assert (enrolment.added, enrolment.skipped) == (4, [(stray.label, Skip("other_voice", "Tom"))])


def test_an_enrolment_that_sounds_like_a_member_goes_ahead_and_says_so(family):
    assert [member["sounds_like"] for member in family.snapshot.as_dict()["members"]] == [None] * 3
    enrolment = family.enroll("Thomas", "male", said("man", 5, 10))
    assert (enrolment.added, enrolment.sounds_like) == (5, "Tom")
    assert "sounds like 'Tom'" in str(enrolment)
