"""Members with no voice yet, labelled voices and learned prints."""

import io
import shutil
from dataclasses import replace

import pytest

from tests.corpus import speaker_model_path
from wyoming_voice_presence.classify.engines import load_engine
from wyoming_voice_presence.household import members
from wyoming_voice_presence.household.errors import HouseholdError
from wyoming_voice_presence.household.household import Household
from wyoming_voice_presence.voices.samples import make_sample, merge_samples

from .home import contents, engine, said, sample_ids
from .test_recognition import named

ONE, TWO, THREE = "1" * 16, "2" * 16, "3" * 16


def heard(person, start=5, stop=13, *, using=None):
    using = using or engine("fused")
    return merge_samples([make_sample(using, each.samples) for each in said(person, start, stop)])


def utterances(person, start, stop):
    return [replace(each, origin="correction") for each in said(person, start, stop)]


def labels(household):
    return {
        voice.id: (voice.kind, voice.member_id) for voice in household.refresh().labelled_voices
    }


@pytest.fixture
def reopen(data_dir):
    return lambda: Household(data_dir, engine("fused"))


def test_a_member_with_no_voice_is_added_once_and_named_from_prints_alone(reopen, data_dir):
    household = reopen()
    assert household.add_member("Tom", "male", "person.tom").change
    assert household.add_member("tom", "male").change is None
    with pytest.raises(HouseholdError, match="enrolled as male"):
        household.add_member("Tom", "child")
    assert not household.snapshot.as_dict()["members"][0]["has_voice"]

    result = household.name_voice(ONE, heard("man"), "Tom")
    assert (result.added, result.needs_samples) == (0, False)
    assert reopen().snapshot.as_dict()["members"][0]["has_voice"]
    assert named(reopen(), said("man", 13, 18)).count("Tom") >= 4
    assert not [*data_dir.rglob("*.wav")]


def test_a_label_moves_with_its_clips_and_each_step_is_undone_and_redone(family):
    states = [family.snapshot.roster]
    recordings = [*utterances("sibling", 0, 2), *utterances("man", 5, 6)]
    wrong = family.name_voice(ONE, heard("sibling"), "Zoë", recordings=recordings)
    assert (wrong.added, len(wrong.skipped)) == (2, 1)
    states.append(family.snapshot.roster)

    right = family.name_voice(ONE, heard("sibling"), "Max", speaker_class="child")
    assert (labels(family), len(sample_ids(family, "Zoë"))) == (
        {ONE: ("member", right.member.id)},
        5,
    )
    states.append(family.snapshot.roster)
    family.label_voice(ONE, heard("sibling"), "guest")
    assert labels(family) == {ONE: ("guest", None)}
    states.append(family.snapshot.roster)
    family.unlabel_voice(ONE)
    assert (labels(family), family.unlabel_voice(ONE).change) == ({}, None)

    for state in reversed(states):
        family.undo_change()
        assert family.snapshot.roster == state
    for state in states[1:]:
        family.redo_change()
        assert family.snapshot.roster == state


def test_an_undo_does_not_give_a_voice_two_labels(family):
    family.label_voice(ONE, heard("guest"), "media")
    change = family.unlabel_voice(ONE).change
    family.name_voice(ONE, heard("guest"), "Eve", speaker_class="female")
    with pytest.raises(HouseholdError, match="more has changed since"):
        family.undo_change(change)


@pytest.mark.parametrize("seemed", ["Zoë", None])
def test_a_childs_voice_is_named_as_an_adult_only_by_force(family, seemed):
    if not seemed:
        family.forget("Zoë")
    with pytest.raises(HouseholdError) as refusal:
        family.name_voice(ONE, heard("child"), "Ann")
    assert (refusal.value.code, refusal.value.values["seemed"]) == ("other_voice", seemed)
    assert family.name_voice(TWO, heard("woman"), "Ann").change
    assert family.name_voice(ONE, heard("child"), "Ann", force=True).change


def test_a_label_past_the_limit_is_refused_and_drops_none(family, monkeypatch):
    monkeypatch.setattr(members, "MAX_OTHER_VOICES", 2)
    for voice_id in (ONE, TWO):
        family.label_voice(voice_id, heard("guest"), "guest")
    with pytest.raises(HouseholdError, match="at most 2"):
        family.label_voice(THREE, heard("guest"), "media")
    assert labels(family).keys() == {ONE, TWO}


def test_labels_are_exported_and_learned_prints_are_not(family, tmp_path):
    tom = family.name_voice(ONE, heard("man"), "Tom").member
    family.label_voice(TWO, heard("guest"), "media")
    family.learn(tom.id, [heard("man", 13, 14)])
    family.export_to(file := io.BytesIO())
    elsewhere = Household(tmp_path / "elsewhere", engine("fused"))
    elsewhere.import_archive(file)
    assert (elsewhere.snapshot.roster, elsewhere.snapshot.learned(tom)) == (
        family.snapshot.roster,
        [],
    )
    assert elsewhere.import_archive(file).change is None


def test_forgetting_leaves_no_print_even_in_an_index_that_was_set_aside(family, data_dir):
    zoe = family.name_voice(ONE, heard("child"), "Zoë").member
    family.learn(zoe.id, [heard("child", 13, 14)])
    (aside := data_dir / "household/damaged").mkdir()
    shutil.copy(data_dir / "household/index.json", aside / "old-index.json")
    family.forget("Zoë")
    files = contents(data_dir)
    assert not any(zoe.id in name for name in files)
    assert not any(zoe.voices[0].prints.voice_print.encode() in data for data in files.values())
    assert b"Tom" in (aside / "old-index.json").read_bytes()


@pytest.mark.parametrize(
    ("kept", "change"),
    [
        (True, lambda h: h.update("Zoë", new_name="Zo")),
        (True, lambda h: h.enroll("Zoë", None, said("child", 5))),
        (True, lambda h: h.forget("Tom")),
        (False, lambda h: h.reset_learning("Zoë")),
        (False, lambda h: h.update("Zoë", speaker_class="female")),
        (False, lambda h: h.delete_sample("Zoë", sample_ids(h, "Zoë")[0])),
        (False, lambda h: h.unlabel_voice(ONE)),
        (False, lambda h: h.undo_change()),
    ],
)
def test_learned_prints_last_as_long_as_what_they_started_from(family, reopen, kept, change):
    zoe = family.name_voice(ONE, heard("child"), "Zoë").member
    family.learn(zoe.id, [heard("child", 13, 14), heard("child", 14, 15)])
    assert family.snapshot.describe(zoe)["learned"] == 2
    change(family)
    assert len(reopen().snapshot.learned(zoe)) == (2 if kept else 0)


def test_another_model_loses_no_labelled_voice_and_learns_afresh(reopen, data_dir):
    household = reopen()
    tom = household.name_voice(ONE, heard("man"), "Tom", speaker_class="male").member
    household.learn(tom.id, [heard("man", 13, 14)])

    with_model = Household(data_dir, load_engine("fused").with_speaker_model(speaker_model_path()))
    [voice] = with_model.snapshot.labelled_voices
    assert (voice.sample.speaker_print.tolist(), with_model.snapshot.learned(tom)) == (
        [0] * 192,
        [],
    )

    other_network = Household(data_dir, engine("fused", model_id="new"))
    other_network.update("Tom", new_name="Thomas")
    assert (labels(other_network), labels(household)) == ({}, {ONE: ("member", tom.id)})


def test_a_sample_that_fits_badly_is_pointed_out(family):
    family.enroll("Tom", None, said("woman", 5), force=True)
    samples = family.snapshot.as_dict()["members"][0]["samples"]
    assert [sample["fits_badly"] for sample in samples] == [False] * 5 + [True]
