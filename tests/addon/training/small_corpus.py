"""A few real speakers, as a manifest of their own."""

import csv
import subprocess

from harness.addon import cli
from tests.corpus import corpus_path, rows


def write_manifest(folder):
    """List three speakers a class in `train` and `dev`, and a `test` clip that cannot be read."""
    (folder / "broken.wav").write_text("fitting must not open this")
    speech = [{"path": "broken.wav", "label": "child", "split": "test", "speaker": "held back"}]
    for split in ("train", "dev"):
        for label in ("male", "female", "child"):
            found = rows(corpus="speechocean762", split=split, label=label, doubtful="")
            for speaker in sorted({row["speaker"] for row in found})[:3]:
                own = [row for row in found if row["speaker"] == speaker][:6]
                speech += [row | {"path": corpus_path(row["path"])} for row in own]
    with (folder / "speech.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, speech[-1])
        writer.writeheader()
        writer.writerows(speech)
    return folder / "speech.csv"


def run(*args):
    """Run the command line, and return what it prints."""
    result = subprocess.run(cli(*args), capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout
