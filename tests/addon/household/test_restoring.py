"""Files put back from a backup, in any order and with any commands in between, lose no clip."""

import io
import random
import shutil
from contextlib import suppress

import pytest

from wyoming_voice_presence.cli import main
from wyoming_voice_presence.household.errors import HouseholdError
from wyoming_voice_presence.household.household import Household

from .home import contents, engine, names, said, sample_ids


@pytest.fixture
def folder(data_dir):
    return data_dir / "household"


@pytest.fixture
def backup(household, folder):
    return {name: data for name, data in contents(folder).items() if "derived" not in name}


def restore(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def only(files, prefix):
    return {name: data for name, data in files.items() if name.startswith(prefix)}


def codes(household):
    return [problem.code for problem in household.refresh().problems]


def read_in_every_way(data_dir, tmp_path):
    (tmp_path / "export.zip").unlink(missing_ok=True)
    options = ("--data-dir", str(data_dir), "--engine", "two_step")
    for action in (["list"], ["history"], ["export", str(tmp_path / "export.zip")]):
        assert main(["members", *action, *options]) == 0


def test_an_old_index_costs_neither_the_newer_clips_nor_the_newer_copy(
    household, backup, folder, data_dir, reopen, tmp_path
):
    household.enroll("Ann", "female", said("woman", 0, 2))
    newer = contents(folder)
    restore(folder, only(backup, "index.json"))
    before = contents(folder)
    read_in_every_way(data_dir, tmp_path)
    assert names(reopen()) == ["Tom", "Zoë"]
    assert contents(folder) == before
    assert codes(household) == ["unlisted_clips", "other_index"]
    assert "of Ann" in household.snapshot.as_dict()["problems"][1]

    household.update("Tom", new_name="Thomas")
    [kept] = folder.glob("damaged/*")
    assert kept.read_bytes() == newer["index.copy.json"]
    shutil.copy(kept, folder / "index.json")
    assert names(household) == ["Tom", "Zoë", "Ann"]
    assert len(household.snapshot.samples) == 6


def test_a_newer_copy_is_kept_also_for_a_member_without_clips(household, backup, folder):
    household.add_member("Ann", "female")
    restore(folder, only(backup, "index.json"))
    household.update("Tom", new_name="Thomas")
    assert [b"Ann" in path.read_bytes() for path in folder.glob("damaged/*")] == [True]


def test_clips_copied_beside_an_empty_index_are_kept(household, backup, folder, reopen):
    for name in names(household):
        household.forget(name)
    restore(folder, only(backup, "clips"))
    reopen().enroll("Ann", "female", said("woman"))
    reopen().forget("Ann")
    assert only(contents(folder), "clips") == only(backup, "clips")


def test_a_running_household_picks_up_clips_that_come_after_their_index(household, backup, folder):
    whole = household.snapshot.as_dict()
    shutil.rmtree(folder)
    assert names(household) == []
    restore(folder, only(backup, "index"))
    assert codes(household) == ["damaged_clip"] * 4
    restore(folder, {name: data[:1000] for name, data in only(backup, "clips").items()})
    assert codes(household) == ["damaged_clip"] * 4
    restore(folder, only(backup, "clips"))
    assert household.refresh().as_dict() == whole


@pytest.mark.parametrize("index_first", [True, False])
def test_clips_that_0_1_0_set_aside_are_found_and_never_discarded(
    household, backup, folder, reopen, index_first
):
    whole = household.snapshot.as_dict()
    (folder / "damaged").mkdir()
    (folder / "clips").rename(folder / "damaged/20270102-093000-1f2e-clips")
    if index_first:
        assert reopen().snapshot.as_dict()["members"] == whole["members"]
    else:
        for path in folder.glob("index*"):
            path.unlink()
    reopen().discard_damaged()
    restore(folder, only(backup, "index"))
    assert reopen().snapshot.as_dict() == whole


def test_stray_files_block_nothing_and_are_left_alone(household, folder):
    clip = f"{sample_ids(household, 'Zoë')[0]}.wav"
    strays = (f"clips/@eaDir/{clip}/thumb", f"clips/._{clip}", "derived/@eaDir/x", "notes.txt")
    restore(folder, dict.fromkeys(strays, b"x"))
    household.enroll("Ann", "female", said("woman"))
    household.forget("Zoë")
    assert (household.discard_unlisted(), codes(household)) == (0, [])
    assert contents(folder).keys() > set(strays)


def test_forgetting_deletes_the_clips_that_only_a_newer_index_gives_them(household, backup, folder):
    household.enroll("Zoë", None, said("child", 2, 4))
    restore(folder, only(backup, "index.json"))
    household.forget("Zoë")
    assert {path.stem for path in folder.glob("clips/*")} == {*sample_ids(household, "Tom")}


COMMANDS = (
    lambda household: household.enroll("Ann", "female", said("woman", 0, 2)),
    lambda household: household.enroll("Tom", "male", said("man", 1, 3)),
    lambda household: household.update("Tom", person="person.tom"),
    lambda household: household.delete_sample("Tom", sample_ids(household, "Tom")[0]),
    lambda household: household.undo_change(),
    lambda household: household.redo_change(),
    lambda household: household.discard_damaged(),
)


@pytest.mark.parametrize("seed", range(25))
def test_any_order_of_restoring_loses_no_clip(household, backup, folder, data_dir, reopen, seed):
    rng, whole = random.Random(seed), household.snapshot.as_dict()["members"]
    for path in folder.rglob("*.*") if seed % 3 else ():
        path.unlink()
    order = rng.sample(sorted(backup), len(backup))
    for count, name in enumerate(order, 1):
        restore(folder, {name: backup[name][: rng.randrange(len(backup[name]))]})
        household.refresh()
        restore(folder, {name: backup[name]})
        for command in rng.choices(COMMANDS, k=rng.randrange(4)):
            before = contents(folder)
            Household(data_dir, engine(), read_only=True).export_to(io.BytesIO())
            assert contents(folder) == before
            with suppress(HouseholdError, IndexError):
                command(rng.choice([household, reopen()]))
            assert only(before, "clips").items() <= contents(folder).items()
        restored = only({name: backup[name] for name in order[:count]}, "clips")
        assert restored.items() <= contents(folder).items()

    restore(folder, only(backup, "index.json"))
    assert household.refresh().as_dict()["members"] == whole
