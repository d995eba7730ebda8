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
from wyoming_voice_presence.household.household import Household
from wyoming_voice_presence.household.members import (
    MAX_AUDIO_SECONDS,
    MAX_MEMBERS,
    MAX_SAMPLES,
    Roster,
)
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
    assert elsewhere.import_from(export(household)) == ["Tom", "Zoë"]
    assert elsewhere.snapshot.as_dict()["members"] == household.snapshot.as_dict()["members"]


def test_an_export_holds_no_deleted_or_damaged_sample(household, elsewhere):
    household.delete_sample("Tom", sample_ids(household, "Tom")[0])
    household.clip_path(sample_ids(household, "Zoë")[0]).write_bytes(b"")
    assert len(entries(household)) == 3
    elsewhere.import_from(export(household))
    assert [len(member.clips) for member in elsewhere.snapshot.roster] == [1, 1]


def test_an_import_merges_and_can_be_undone(household, elsewhere):
    elsewhere.enroll("zoë", "female", said("child", 1, 3))
    before = elsewhere.snapshot.roster
    elsewhere.import_from(export(household))
    zoe, tom = elsewhere.snapshot.roster
    assert (zoe.name, zoe.speaker_class, len(zoe.clips), tom.name) == ("zoë", "female", 3, "Tom")
    elsewhere.undo()
    assert elsewhere.snapshot.roster == before


def test_a_member_renamed_since_the_export_is_not_doubled(household):
    file = export(household)
    household.update("Zoë", new_name="Zo")
    household.import_from(file)
    assert names(household) == ["Tom", "Zo"]


def test_the_largest_export_can_be_uploaded_and_imported():
    overhead_per_sample = 1000
    per_member = MAX_AUDIO_SECONDS * SAMPLE_RATE_HZ * 2 + MAX_SAMPLES * overhead_per_sample
    assert MAX_MEMBERS * per_member < min(MAX_ARCHIVE_BYTES, UPLOAD_BYTES)


def test_a_repacked_export_imports_and_its_other_entries_are_ignored(
    household, elsewhere, tmp_path
):
    extras = {"../../outside.txt": b"x", "clips/../index.copy.json": b"x"}
    elsewhere.import_from(zipped(entries(household) | extras, zipfile.ZIP_DEFLATED))
    assert names(elsewhere) == ["Tom", "Zoë"]
    assert b"x" not in contents(tmp_path).values()


def with_last_clip(files, data):
    return files | {list(files)[-1]: data}


def with_first_member(files, change):
    tom, zoe = formats.decode_index(files["index.json"]).roster
    return files | {"index.json": formats.encode_index(formats.Index(Roster((change(tom), zoe))))}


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
        elsewhere.import_from(BAD[cause](entries(household)))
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
