import json
import subprocess

import pytest

from harness.addon import cli
from tests.corpus import voice
from tests.sounds import encode, silence


def classify(tmp_path, *args):
    command = cli("classify", "--data-dir", tmp_path / "data", *args)
    return subprocess.run(command, capture_output=True, text=True)


def test_json_has_one_line_a_file(tmp_path, engine):
    files = [voice("man")[0], encode(silence(1), tmp_path / "quiet.wav")]
    result = classify(tmp_path, "--engine", engine.name, "--json", *files)
    man, quiet = map(json.loads, result.stdout.splitlines())
    assert (result.returncode, result.stderr) == (0, "")
    assert (man["file"], man["speaker_class"], man["member"]) == (str(files[0]), "male", None)
    assert sum(man["probabilities"].values()) == pytest.approx(1, abs=1e-3)
    assert man["confidence"] == man["probabilities"]["male"]
    assert 80 < man["pitch_hz"] < 170
    assert quiet == {
        "file": str(files[1]),
        "speaker_class": "no_speech",
        "age_group": None,
        "probabilities": {"male": 0, "female": 0, "child": 0},
        "confidence": 0,
        "member": None,
        "pitch_hz": None,
        "speech_seconds": 0,
    }
    assert not (tmp_path / "data").exists()


def test_a_bad_file_gets_one_line_and_the_rest_are_classified(tmp_path):
    bad = tmp_path / "two\nlines.wav"
    bad.write_text("not sound")
    good = encode(silence(1), tmp_path / "quiet.wav")
    result = classify(tmp_path, bad, tmp_path / "missing.wav", good)
    unreadable, missing = result.stderr.splitlines()
    assert result.returncode == 1
    assert "two\\nlines.wav: not readable as audio" in unreadable
    assert missing.endswith("missing.wav: No such file or directory")
    assert result.stdout == f"{good}: no speech\n"
