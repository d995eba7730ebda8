"""Export and import."""

import io
import zipfile
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from wyoming_voice_presence.audio import SAMPLE_RATE_HZ
from wyoming_voice_presence.household import formats
from wyoming_voice_presence.household.archive import MAX_ARCHIVE_BYTES, Archive
from wyoming_voice_presence.household.errors import HouseholdError
from wyoming_voice_presence.household.history import Index
from wyoming_voice_presence.household.household import Household
from wyoming_voice_presence.household.members import (
    MAX_AUDIO_SECONDS,
    MAX_MEMBERS,
    MAX_SAMPLES,
    Roster,
)
from wyoming_voice_presence.household.recordings import Recording
from wyoming_voice_presence.protocol.limits import UPLOAD_BYTES

from .home import contents, engine, names, said, sample_ids


@pytest.fixture
def elsewhere(tmp_path):
    return Household(tmp_path / "elsewhere", engine())


def export(household):
    household.export_to(file := io.BytesIO())
    return file


def entries(household):
    with zipfile.ZipFile(export(household)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(entries, compression=zipfile.ZIP_STORED):
    with zipfile.ZipFile(file := io.BytesIO(), "w", compression) as archive:
        for name, data in entries.items():
            archive.writestr(name, data)
    return file


def test_an_export_brings_the_members_back_after_a_reinstall(household, elsewhere):
    household.update("Zoë", person="person.zoe")
    assert elsewhere.import_archive(export(household)).imported == ["Tom", "Zoë"]
    assert elsewhere.snapshot.as_dict()["members"] == household.snapshot.as_dict()["members"]


def test_an_export_holds_no_deleted_or_damaged_sample(household, elsewhere):
    household.delete_sample("Tom", sample_ids(household, "Tom")[0])
    household.clip_path(sample_ids(household, "Zoë")[0]).write_bytes(b"")
    assert len(entries(household)) == 3
    elsewhere.import_archive(export(household))
    assert [len(member.clips) for member in elsewhere.snapshot.roster] == [1, 1]


def test_an_import_merges_and_can_be_undone(household, elsewhere):
    elsewhere.enroll("zoë", "child", said("child", 1, 3))
    before = elsewhere.snapshot.roster
    elsewhere.import_archive(export(household))
    zoe, tom = elsewhere.snapshot.roster
    assert (zoe.name, zoe.speaker_class, len(zoe.clips), tom.name) == ("zoë", "child", 3, "Tom")
    elsewhere.undo_change()
    assert elsewhere.snapshot.roster == before


def test_a_member_renamed_since_the_export_is_not_doubled(household):
    file = export(household)
    household.update("Zoë", new_name="Zo")
    household.import_archive(file)
    assert names(household) == ["Tom", "Zo"]


def test_importing_again_says_that_nothing_was_new(household, elsewhere):
    first, second = (elsewhere.import_archive(export(household)) for _ in range(2))
    assert (first.joined, first.added) == (["Tom", "Zoë"], 4)
    assert first.change == elsewhere.snapshot.as_dict()["undo_change"]["id"]
    assert (second.joined, second.added, second.left_out, second.change) == ([], 0, 0, None)
    assert str(second).startswith("Nothing was imported")


def test_an_import_displaces_no_sample_and_counts_what_it_left_out(household, elsewhere):
    quieter = [Recording(each.label, each.samples / 2) for each in said("man", 0, 20)]
    for home, recordings in ((household, said("man", 0, 20)), (elsewhere, quieter)):
        home.enroll("Max", "male", recordings, force=True)
    before = sample_ids(elsewhere, "Max")
    household.forget("Tom")
    household.forget("Zoë")
    result = elsewhere.import_archive(export(household))
    assert (len(before), result.added, result.left_out) == (20, 10, 10)
    assert set(before) < set(sample_ids(elsewhere, "Max"))
    assert "Left out 10 samples" in str(result)


def test_an_old_export_does_not_give_a_corrected_clip_back_to_an_adult(household):
    [utterance] = said("child", 2)
    household.correct("Tom", utterance.samples, force=True)
    file = export(household)
    household.correct("Zoë", utterance.samples)
    before = household.snapshot.roster
    assert household.import_archive(file).left_out == 1
    assert household.snapshot.roster == before


@pytest.mark.parametrize(
    ("clash", "here", "incoming"),
    [
        ("class", ("Sam", "female", "woman", None), ("sam", "child", "child", None)),
        ("class", ("Sam", "child", "child", None), ("Sam", "female", "woman", None)),
        ("class", ("Ann", "female", "woman", "person.a"), ("Zoë", "child", "child", "person.a")),
        ("person", ("Sam", "child", "child", "person.a"), ("Sam", "child", "child", "person.b")),
        ("voice", ("Sam", "male", "man", None), ("Sam", "male", "child", None)),
        ("child", ("Zoë", "child", "child", None), ("Zo", "female", "child", None)),
    ],
)
def test_an_import_that_would_mix_two_people_is_refused_by_name(tmp_path, clash, here, incoming):
    def home(folder, first, name, speaker_class, voice, person):
        household = Household(tmp_path / folder, engine("fused"))
        household.enroll(name, speaker_class, said(voice, first, first + 5), person=person)
        return household

    file, household = export(home("there", 5, *incoming)), home("here", 0, *here)
    before = contents(tmp_path)
    with pytest.raises(HouseholdError, match=f"'{incoming[0]}'.*'{here[0]}'") as refusal:
        household.import_archive(file)
    assert (refusal.value.code, refusal.value.values["clash"]) == ("import_clash", clash)
    assert contents(tmp_path) == before


def test_the_largest_export_can_be_uploaded_and_imported():
    overhead_per_sample = 1000
    per_member = MAX_AUDIO_SECONDS * SAMPLE_RATE_HZ * 2 + MAX_SAMPLES * overhead_per_sample
    assert MAX_MEMBERS * per_member < min(MAX_ARCHIVE_BYTES, UPLOAD_BYTES)


def test_a_repacked_export_imports_and_its_other_entries_are_ignored(
    household, elsewhere, tmp_path
):
    extras = {"../../outside.txt": b"x", "clips/../index.copy.json": b"x"}
    elsewhere.import_archive(zipped(entries(household) | extras, zipfile.ZIP_DEFLATED))
    assert names(elsewhere) == ["Tom", "Zoë"]
    assert b"x" not in contents(tmp_path).values()


def with_last_clip(files, data):
    return files | {list(files)[-1]: data}


def with_first_member(files, change):
    tom, zoe = formats.decode_index(files["index.json"]).roster
    return files | {"index.json": formats.encode_index(Index(Roster((change(tom), zoe))))}


def with_first_clip(files, **fields):
    return with_first_member(files, lambda m: replace(m, clips=(replace(m.clips[0], **fields),)))


BAD = {
    "not a whole zip": lambda files: io.BytesIO(zipped(files).getvalue()[:-100]),
    "not a whole zip file": lambda files: io.BytesIO(),
    "over 64 MiB": lambda files: io.BytesIO(bytes(MAX_ARCHIVE_BYTES + 1)),
    "too many entries": lambda files: zipped(files | {f"{n:0200}": b"" for n in range(2000)}),
    "index.json is missing": lambda files: zipped({"holiday.jpg": b""}),
    "wav is missing": lambda files: zipped(dict(list(files.items())[:-1])),
    "not the clip": lambda files: zipped(with_last_clip(files, b"RIFF")),
    "too large": lambda files: zipped(with_last_clip(files, bytes(10**7)), zipfile.ZIP_DEFLATED),
    "unusual way": lambda files: zipped(files, zipfile.ZIP_BZIP2),
    "cannot import": lambda files: zipped(files | {"index.json": b"[" * 200_000}),
    "not match": lambda files: zipped(with_first_clip(files, id="../../token")),
    "wrong length": lambda files: zipped(with_first_clip(files, seconds=0.1)),
    "printable": lambda files: zipped(with_first_member(files, lambda m: replace(m, name="\0"))),
    "already": lambda files: zipped(with_first_member(files, lambda m: replace(m, name="zoë"))),
}


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_archive_is_refused_whole_with_the_cause(household, elsewhere, tmp_path, cause):
    with pytest.raises(HouseholdError, match=cause) as refusal:
        elsewhere.import_archive(BAD[cause](entries(household)))
    assert refusal.value.code == "bad_archive"
    assert not (tmp_path / "elsewhere").exists()


@pytest.fixture
def exported(household):
    return zipped(entries(household), zipfile.ZIP_DEFLATED).getvalue()


@settings(max_examples=200, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.dictionaries(st.integers(-450, 450), st.integers(0, 255), min_size=1, max_size=4))
def test_a_garbled_archive_is_refused_or_else_read_right(household, exported, changes):
    data = bytearray(exported)
    for offset, value in changes.items():
        data[offset] = value
    try:
        archive = Archive(io.BytesIO(data))
        outcome = (archive.roster, {formats.clip_id(clip) for clip in archive.clips()})
    except HouseholdError as error:
        outcome = error.code
    roster = household.snapshot.roster
    assert outcome in ("bad_archive", (roster, roster.clip_ids))
