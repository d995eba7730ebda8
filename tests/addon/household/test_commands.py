"""`voice-presence enroll` and `members`."""

import json
import os
import resource
import shutil
import subprocess

import pytest

from harness.addon import AddonProcess, cli
from harness.waiting import until
from tests.corpus import voice
from wyoming_voice_presence.cli import main

from .home import contents, names, sample_ids


@pytest.fixture
def run(data_dir, capsys):
    """Return a function that runs a command, and returns its output or else its error."""

    def run(*args, status=0):
        options = ["--data-dir", str(data_dir), "--engine", "two_step"]
        assert main([*map(str, args), *options]) == status
        out, err = capsys.readouterr()
        return err if status else out

    return run


def test_enroll_says_what_it_took_and_what_it_skipped(run):
    first, second = voice("child")[:2]
    assert run("enroll", "Zoë", "--class", "child", first, second, first).splitlines() == [
        f"Skipped {str(first)!r}: already enrolled.",
        "Enrolled 'Zoë' (child): added 2, and the samples now number 2.",
        "That is little speech so far. A few more sentences help.",
    ]
    assert json.loads(run("enroll", "zoë", "--json", voice("child")[2]))["samples"] == 3


def test_a_file_that_cannot_be_read_is_named_and_nothing_is_enrolled(run, data_dir, tmp_path):
    missing = tmp_path / "missing.wav"
    error = run("enroll", "Zoë", "--class", "child", voice("child")[0], missing, status=1)
    assert f"{str(missing)!r}: No such file" in error
    assert not data_dir.exists()


def test_members_are_listed_changed_and_forgotten(household, run):
    assert run("members").splitlines()[0].startswith("Tom: male, 2 samples, ")
    assert json.loads(run("members", "list", "--json")) == household.snapshot.as_dict()
    first, second = sample_ids(household, "Zoë")

    run("members", "rename", "Zoë", "Zo")
    run("members", "set-class", "Zo", "female")
    run("members", "set-person", "Zo", "person.zoe")
    run("members", "delete-sample", "Zo", first)
    assert [line.split()[0] for line in run("members", "samples", "Zo").splitlines()] == [second]
    assert run("members", "undo") == "Undone: Delete a sample of Zo.\n'Zo' gets 1 sample back.\n"
    run("members", "forget", "Tom")
    assert run("members", "list").startswith("Zo: female, person.zoe, 2 samples, ")
    assert "no member is named 'Tom' (enrolled: 'Zo')" in run("members", "forget", "Tom", status=1)


def test_an_undo_is_named_says_what_it_removes_and_is_redone(household, run):
    newest, oldest = run("members", "history").splitlines()
    assert oldest.endswith("  Enrol Tom: 'Tom' is removed, with 2 samples.")
    change = oldest.split()[1]
    assert run("members", "undo", change).startswith("Undone: Enrol Tom.\n'Tom' is removed")
    assert "done already" in run("members", "undo", change, status=1)
    assert run("members", "history").splitlines()[0] == newest
    assert run("members", "redo") == "Redone: Enrol Tom.\n'Tom' is back, with 2 samples.\n"
    assert names(household) == ["Zoë", "Tom"]


def test_the_data_folder_may_come_before_the_action(household, data_dir, capsys):
    assert main(["members", "--data-dir", str(data_dir), "--json", "list"]) == 0
    assert len(json.loads(capsys.readouterr().out)["members"]) == 2


def test_an_export_is_private_and_replaces_no_file(household, run, tmp_path):
    path = tmp_path / "household.zip"
    run("members", "export", path)
    assert path.stat().st_mode & 0o777 == 0o600
    run("members", "forget", "Zoë")
    assert "File exists" in run("members", "export", path, status=1)
    assert run("members", "import", path) == "Imported 'Tom', 'Zoë': added 2 samples.\n"
    assert names(household) == ["Tom", "Zoë"]


def test_a_disk_that_takes_no_more_is_one_clear_line(household, data_dir):
    before = contents(data_dir)
    result = subprocess.run(
        cli("enroll", "Tom", "--data-dir", data_dir, "--engine", "two_step", voice("man")[5]),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        capture_output=True,
        text=True,
    )
    [line] = result.stderr.splitlines()
    assert result.returncode == 1
    assert line.endswith(f"cannot change the household in {data_dir}/household: File too large")
    assert contents(data_dir) == before


def test_a_running_add_on_follows_the_command_line(run, data_dir):
    clips = voice("man")
    with AddonProcess(data_dir, "--engine", "fused") as addon:
        run("enroll", "Tom", "--class", "male", *clips[:5])
        assert {verdict["member"] for verdict in addon.send("hall", clips[10])} == {"Tom"}
        run("members", "forget", "Tom")
        assert {verdict["member"] for verdict in addon.send("hall", clips[10])} == {None}
    assert list(data_dir.glob("household/*/*")) == []


async def test_a_running_add_on_takes_a_backup_whose_index_comes_first(run, data_dir):
    clips, folder = voice("man"), data_dir / "household"
    run("enroll", "Tom", "--class", "male", *clips[:5])
    backup = folder.rename(data_dir / "backup")
    with AddonProcess(data_dir, "--engine", "fused") as addon:
        shutil.copytree(backup, folder, ignore=shutil.ignore_patterns("clips"))
        await until(lambda: "it is missing" in addon.log)
        shutil.copytree(backup / "clips", folder / "clips")
        await until(lambda: addon.send("hall", clips[10])[0]["member"] == "Tom")
