import json
import shutil

from tests.corpus import speaker_model_path, voice
from wyoming_voice_presence.classify.engines import NETWORK_FILE, SHIPPED_WEIGHTS
from wyoming_voice_presence.cli import main

from .small_corpus import run, write_manifest


def evaluate(manifest, *options):
    lines = run("evaluate", manifest, "--split", "dev", "--json", *options).splitlines()
    return [json.loads(line)["rows"] for line in lines]


def test_train_two_step_and_evaluate_it(tmp_path):
    manifest, weights = write_manifest(tmp_path), tmp_path / "weights"
    run("train", manifest, "--engine", "two_step", "--examples", 40, "--output", weights)
    options = ("--engine", "two_step", "--weights", weights, "--plots", tmp_path / "plots")
    (recall,) = evaluate(manifest, *options, "--only", "close", "--only", "room")
    assert list(recall) == ["close", "room"]
    percent, low, high = recall["close"]["mean"]
    assert 60 < percent <= high
    assert low <= percent
    for name in ("confusion.png", "pitch.png"):
        assert (tmp_path / "plots" / name).read_bytes().startswith(b"\x89PNG")


def test_calibrate_a_network_and_simulate_households(tmp_path):
    manifest = write_manifest(tmp_path)
    shutil.copy(SHIPPED_WEIGHTS / NETWORK_FILE, tmp_path)
    run("train", manifest, "--calibrate-only", "--examples", 20, "--output", tmp_path)
    (households,) = evaluate(manifest, "--weights", tmp_path, "--only", "households")
    assert households["Members given their name"]["percent"] > 60
    assert households["Guests given a name"]["percent"] < 20


def test_evaluate_names_and_turns_with_and_without_a_speaker_model(tmp_path):
    sections = ("--only", "conversations", "--speaker-model", speaker_model_path())
    (talk,) = evaluate(write_manifest(tmp_path), *sections)
    named = talk["Turns of 1 s or more named, parent with child"]
    assert named["with the speaker model"] >= named["built-in"] > 50
    assert named["cases"] > 50


def test_evaluate_a_folder_per_class(tmp_path):
    for person in ("man", "woman", "child"):
        (tmp_path / person).mkdir()
        for path in voice(person)[:3]:
            shutil.copy(path, tmp_path / person)
    table = [line.split("|") for line in run("evaluate", tmp_path).splitlines()]
    close = next(cells for cells in table if cells[1:] and cells[1].strip() == "close")
    assert float(close[5].split()[0]) > 85


def test_too_few_speakers_is_a_clear_error(tmp_path, capsys):
    (tmp_path / "male").mkdir()
    (tmp_path / "male/a.wav").touch()
    assert main(["train", str(tmp_path), "--output", str(tmp_path / ".out")]) == 1
    assert "no child or female speaker is held out" in capsys.readouterr().err
