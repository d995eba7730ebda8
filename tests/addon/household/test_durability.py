"""Crashes, full and read-only disks, damage, other models and other releases lose nobody."""

import errno
import itertools
import json
import os
import shutil
import subprocess
import sys
from dataclasses import astuple
from pathlib import Path

import numpy as np
import pytest

from wyoming_voice_presence.household import clips, formats, sample_files, store
from wyoming_voice_presence.household.errors import HouseholdError
from wyoming_voice_presence.household.history import Index
from wyoming_voice_presence.household.household import Household

from .home import contents, engine, names, said, sample_ids

FORMAT_1 = Path(__file__).parent / "format_1"


def outcomes_of_killing(change, data_dir, tmp_path):
    """Return the members and sample counts that each point of death leaves."""
    out = tmp_path / "killed"
    command = [sys.executable, "-m", f"{__package__}.killer", change, data_dir, out]
    subprocess.run(command, check=True, cwd=Path(__file__).parents[3])
    outcomes = []
    for folder in sorted(out.iterdir()):
        snapshot = Household(folder, engine()).snapshot
        assert snapshot.problems == ()
        stems = {path.stem for path in folder.glob("household/*/*")}
        assert stems == snapshot.roster.clip_ids == snapshot.samples.keys()
        assert not list(folder.rglob("*.tmp"))
        outcomes.append({member.name: len(member.clips) for member in snapshot.roster})
    assert len(outcomes) > 10
    return [outcome for outcome, _ in itertools.groupby(outcomes)]


def test_a_kill_at_any_point_of_an_enrolment_loses_nothing(household, data_dir, tmp_path):
    outcomes = outcomes_of_killing("enroll", data_dir, tmp_path)
    assert outcomes == [{"Tom": 2, "Zoë": 2}, {"Tom": 2, "Zoë": 2, "Ann": 2}]


def test_a_kill_at_any_point_of_the_first_enrolment_is_not_taken_for_damage(data_dir, tmp_path):
    said("woman")  # Skips without the corpus.
    data_dir.mkdir()
    assert outcomes_of_killing("enroll", data_dir, tmp_path) == [{}, {"Ann": 2}]


def test_a_kill_while_forgetting_leaves_all_or_nothing(household, data_dir, tmp_path):
    assert outcomes_of_killing("forget", data_dir, tmp_path) == [{"Tom": 2, "Zoë": 2}, {"Tom": 2}]


def test_a_disk_that_fills_at_any_point_gives_a_clear_error(household, data_dir, monkeypatch):
    before, fsync = contents(data_dir), os.fsync

    def fill_after(files):
        def flush(descriptor):
            if os.path.isfile(descriptor) and next(written) >= files:  # noqa: PTH113
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            fsync(descriptor)

        written = itertools.count()
        monkeypatch.setattr(os, "fsync", flush)

    for files in range(4):  # Two clips and two indexes.
        fill_after(files)
        with pytest.raises(HouseholdError, match=r"cannot change .* No space left on device"):
            household.enroll("Ann", "female", said("woman", 0, 2))
        assert contents(data_dir) == before
        assert names(household) == ["Tom", "Zoë"]

    fill_after(4)  # No room for the cache, which is no reason to fail.
    assert household.enroll("Ann", "female", said("woman", 0, 2)).added == 2
    assert len(household.snapshot.samples) == 6


def test_a_full_disk_does_not_stop_forgetting(household, data_dir, monkeypatch):
    def used():
        return sum(path.stat().st_size for path in data_dir.rglob("*") if path.is_file())

    def flush(descriptor):
        if used() > size:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    size = used()
    monkeypatch.setattr(os, "fsync", flush)
    with pytest.raises(HouseholdError, match="No space left"):
        household.update("Zoë", new_name="Zo")
    household.forget("Zoë")
    assert (names(household), household.snapshot.problems) == (["Tom"], ())
    assert {path.stem for path in data_dir.glob("household/*/*")} == {*sample_ids(household, "Tom")}


def test_a_read_only_disk_still_serves_even_a_new_model(household, data_dir, monkeypatch):
    def refuse(files):
        if files:
            raise OSError(errno.EROFS, os.strerror(errno.EROFS))

    for module, name in (
        (store, "write_drafts"),
        (clips, "write_drafts"),
        (sample_files, "write_atomically"),
    ):
        monkeypatch.setattr(module, name, refuse)
    reader = Household(data_dir, engine(model_id="new"))
    assert reader.snapshot.as_dict() == household.snapshot.as_dict()
    with pytest.raises(HouseholdError, match="Read-only file system"):
        reader.forget("Tom")
    assert names(reader) == ["Tom", "Zoë"]


def test_a_passing_fault_in_reading_loses_no_member_meanwhile(household, monkeypatch):
    def refuse(*args, **kwargs):
        raise OSError(errno.EMFILE, os.strerror(errno.EMFILE))

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", refuse)
        patch.setattr(os, "open", refuse)
        during = household.refresh()
        assert household.refresh() is during
    assert [member.name for member in during.roster] == ["Tom", "Zoë"]
    assert "Too many open files" in str(during.problems[0])
    assert household.refresh().problems == ()


def test_a_file_in_place_of_the_data_folder_is_reported(data_dir, reopen):
    data_dir.touch()
    assert "Not a directory" in str(reopen().snapshot.problems[0])
    with pytest.raises(HouseholdError, match="cannot change the household in"):
        reopen().enroll("Tom", "male", said("man"))


def test_a_new_model_rebuilds_once_from_the_clips(household, data_dir):
    same, new, again = engine(), engine(model_id="new"), engine(model_id="new")
    snapshots = [Household(data_dir, each).snapshot for each in (same, new, again)]
    assert (same.analyses, new.analyses, again.analyses) == (0, 4, 0)
    for snapshot in snapshots:
        assert snapshot.as_dict() == household.snapshot.as_dict()
        for clip_id, sample in household.snapshot.samples.items():
            np.testing.assert_equal(astuple(snapshot.samples[clip_id]), astuple(sample))

    household.forget("Zoë")
    cached = {path.stem for path in data_dir.glob("household/derived/*")}
    assert cached == set(sample_ids(household, "Tom"))


DAMAGE = {
    "emptied": lambda data: b"",
    "cut": lambda data: data[: len(data) // 2],
    "zeroed": lambda data: bytes(len(data)),
    "one bit": lambda data: data[:150] + bytes([data[150] ^ 1]) + data[151:],
    "other JSON": lambda data: b"[]",
}


@pytest.fixture(params=DAMAGE)
def damage(request):
    def damage(path):
        path.write_bytes(damaged := DAMAGE[request.param](path.read_bytes()))
        return damaged

    return damage


def test_a_damaged_clip_is_kept_and_reported_until_it_is_mended(household, reopen, damage):
    path = household.clip_path(sample_ids(household, "Zoë")[0])
    damaged = damage(path)
    household = reopen()
    household.enroll("Ann", "female", said("woman"))

    listing = household.snapshot.as_dict()
    flags = [[sample["damaged"] for sample in member["samples"]] for member in listing["members"]]
    assert flags == [[False, False], [True, False], [False]]
    [problem] = listing["problems"]
    assert f"{path}, a sample of 'Zoë'" in problem
    assert path.read_bytes() == damaged

    household.enroll("Zoë", None, said("child"))
    assert household.snapshot.problems == ()


@pytest.mark.parametrize("name", ["index.json", "index.copy.json"])
def test_a_damaged_index_is_kept_and_its_twin_used(household, reopen, data_dir, damage, name):
    damaged = damage(data_dir / "household" / name)
    listing = reopen().snapshot.as_dict()
    assert listing["members"] == household.snapshot.as_dict()["members"]
    assert listing["problems"] == [f"{data_dir}/household/{name} is damaged, and is not used"]

    changed = shutil.copytree(data_dir, data_dir.with_name("changed"))
    (other := Household(changed, engine())).update("Tom", new_name="Thomas")
    [kept] = changed.glob(f"household/damaged/*{name}")
    assert kept.read_bytes() == damaged
    assert [str(kept) in str(problem) for problem in other.snapshot.problems] == [True]
    other.discard_damaged()
    assert (other.snapshot.problems, kept.exists()) == ((), False)

    reopen().discard_damaged()
    assert reopen().snapshot.as_dict() == household.snapshot.as_dict()


@pytest.mark.parametrize("lose", [Path.unlink, lambda path: path.write_text("{")])
def test_with_both_indexes_lost_the_clips_are_kept(household, reopen, data_dir, lose):
    before = contents(data_dir / "household/clips")
    for path in data_dir.glob("household/index*"):
        lose(path)
    reopen().enroll("Ann", "female", said("woman"))
    reopen().discard_damaged()
    assert contents(data_dir / "household/clips").items() > before.items()
    [problem] = household.refresh().problems
    assert (problem.code, problem.values["count"]) == ("unlisted_clips", 4)
    assert names(household) == ["Ann"]

    assert household.discard_unlisted() == 4
    assert household.snapshot.problems == ()
    assert {path.stem for path in data_dir.glob("household/*/*")} == {*sample_ids(household, "Ann")}


def test_a_damaged_cache_is_rebuilt_without_a_word(household, reopen, data_dir, damage):
    before = contents(data_dir)
    for path in data_dir.glob("household/derived/*"):
        damage(path)
    assert reopen().snapshot.as_dict() == household.snapshot.as_dict()
    assert contents(data_dir) == before


def test_the_folder_of_a_later_release_is_left_alone(household, reopen, data_dir, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(formats, "FORMAT", 3)
        (data_dir / "household/index.json").write_bytes(formats.encode_index(Index()))
    before = contents(data_dir)
    assert "format 3: update Voice Presence" in str(reopen().snapshot.problems[0])
    with pytest.raises(HouseholdError, match="format 3"):
        reopen().enroll("Ann", "female", said("woman"))
    assert contents(data_dir) == before


def summary(household):
    listing = household.snapshot.as_dict()
    assert listing["problems"] == []
    keys = ("name", "speaker_class", "person")
    return [(*map(member.get, keys), len(member["samples"])) for member in listing["members"]]


def test_format_1_opens(data_dir, reopen):
    """Never regenerate this folder: it is what 0.1.0 wrote. Its voices are synthetic."""
    assert json.loads((FORMAT_1 / "household/index.json").read_text())["format"] == 1
    shutil.copytree(FORMAT_1, data_dir)
    before = contents(data_dir)
    household = Household(data_dir, engine(), read_only=True)
    assert summary(household) == [("Tom", "male", None, 1), ("Zoë", "child", "person.zoe", 1)]
    assert contents(data_dir) == before
    assert reopen().snapshot.as_dict() == household.snapshot.as_dict()
    assert household.undo_change().change.text == "Rename Zo to Zoë"
    assert names(household) == ["Tom", "Zo"]
    assert [reopen().undo_change().change.text for _ in range(2)] == ["Enrol Zo", "Enrol Tom"]
    for _ in range(3):
        household.redo_change()
    assert summary(reopen()) == [("Tom", "male", None, 1), ("Zoë", "child", "person.zoe", 1)]


def test_clips_are_stored_with_the_bytes_that_0_1_0_gave_them():
    paths = [*FORMAT_1.glob("household/clips/*")]
    files = [path.read_bytes() for path in paths]
    audio = [formats.decode_clip(data, path.stem) for data, path in zip(files, paths, strict=True)]
    assert len(files) == 2
    assert [formats.encode_clip(samples) for samples in audio] == files


def test_a_format_1_export_imports(reopen):
    household = reopen()
    with (FORMAT_1 / "export.zip").open("rb") as file:
        household.import_archive(file)
    assert summary(household) == [("Tom", "male", None, 1), ("Zoë", "child", "person.zoe", 1)]
