"""Real speech for tests."""

import csv
import os
from functools import cache
from pathlib import Path

import pytest

CORPUS = Path(os.environ.get("VOICE_PRESENCE_CORPUS", Path(__file__).parents[2] / "shared/corpus"))


def corpus_path(relative=""):
    """Return a path in the corpus. Without a corpus the test skips, except in CI."""
    _required(CORPUS / "speech.csv", "CORPUS")
    return CORPUS / relative


def speaker_model_path():
    """Return the speaker model that lies beside the corpus. Without it the test skips too."""
    path = corpus_path().parent / "models/campplus-for-tests.onnx"
    return _required(Path(os.environ.get("VOICE_PRESENCE_TEST_MODEL", path)), "TEST_MODEL")


def _required(path, variable):
    if not path.exists():
        message = f"there is no {path}: set VOICE_PRESENCE_{variable}"
        if os.environ.get("CI"):
            pytest.fail(message)
        pytest.skip(message)
    return path


@cache
def _table(name):
    with corpus_path(name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def rows(table="speech.csv", **columns):
    """Return the rows of a corpus table that have these values."""
    return [row for row in _table(table) if columns.items() <= row.items()]


def clips(table="speech.csv", **columns):
    """Return the files of the rows that have these values."""
    return [corpus_path(row["path"]) for row in rows(table, **columns)]


def voice(person):
    """Return the twenty clips of one of `PEOPLE`."""
    return clips(speaker=PEOPLE[person])


PEOPLE = {
    "man": "speechocean762-0482",
    "woman": "speechocean762-9616",
    "child": "speechocean762-0006",
    "sibling": "speechocean762-1197",
    "guest": "speechocean762-2129",
}
"""Speakers of the dev split, for tests of behaviour. The guest is a woman."""
