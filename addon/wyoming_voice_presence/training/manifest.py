"""Read the tables, or folders, that list recordings and their labels."""

import csv
import io
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..audio import AudioError, Samples
from ..audio.decode import read_audio
from ..classify.verdict import CLASSES
from ..errors import VoicePresenceError

LABELS = (*map(str, CLASSES), "teen")
SPLITS = ("train", "dev", "test", "unseen")
MAX_CLIP_SECONDS = 600
_LABEL_ALIASES = {
    **dict.fromkeys(("man", "men"), "male"),
    **dict.fromkeys(("woman", "women"), "female"),
    "children": "child",
    "teens": "teen",
}
_YES, _NO = ("yes", "y", "true", "1", "x"), ("", "no", "n", "false", "0")
_UNKNOWN = ("", "-", "?", "n/a", "na", "nan")
_FILE_NAME = re.compile(r"(?!# ).*\.\w{2,4}")
_NOT_AUDIO = {".csv", ".txt", ".md", ".json", ".db", ".ini"}


class ManifestError(VoicePresenceError):
    """A manifest that cannot be used."""


@dataclass(frozen=True, kw_only=True)
class LabelledClip:
    """One recording: speech, a noise or a room response."""

    path: Path
    label: str
    """One of `LABELS` for speech, the kind of sound for a noise, and empty for a word."""
    split: str
    """One of `SPLITS`."""
    speaker: str = ""
    corpus: str = ""
    age: float | None = None
    doubtful: bool = False
    columns: Mapping[str, str] = field(default_factory=dict, compare=False)

    @property
    def scored(self) -> bool:
        """Return whether the clip counts in three-class fitting and scores."""
        return self.label in CLASSES and not self.doubtful

    def read(self) -> Samples:
        """Decode the clip."""
        try:
            return read_audio(self.path, max_seconds=MAX_CLIP_SECONDS)
        except AudioError as error:
            raise ManifestError(f"{self.path}: {error}") from error


@dataclass(frozen=True)
class Corpus:
    """Speech, with the noises and room responses that go with it."""

    speech: list[LabelledClip]
    noise: list[LabelledClip]
    rooms: list[LabelledClip]
    words: list[LabelledClip] = field(default_factory=list)
    """Single words, whose speakers have no class."""

    def split(self, *names: str) -> "Corpus":
        """Return the part in these splits."""
        parts = (self.speech, self.noise, self.rooms, self.words)
        return Corpus(*([clip for clip in part if clip.split in names] for part in parts))


def corpora_with_children(clips: Iterable[LabelledClip]) -> set[str]:
    """Return the corpora in which adults and children share microphones and prompts."""
    return {clip.corpus for clip in clips if clip.label == "child"}


def read_corpus(paths: Iterable[Path], *, for_fitting: bool = False) -> Corpus:
    """Read and join manifests.

    Each is a CSV file, a folder holding `speech.csv`, or a folder with a folder per class.
    Any `noise.csv`, `rooms.csv` and `words.csv` in the same folder are read too. Speakers without
    a split are `test`, or, for fitting, one in five `dev` and the rest `train`.
    """
    corpus = Corpus([], [], [])
    spellings: dict[str, str] = {}
    folders = {}
    for path in paths:
        folder = path if path.is_dir() else path.parent
        folders[folder.resolve()] = folder
        table = path / "speech.csv" if path.is_dir() else path
        rows = _folder_rows(path) if path.is_dir() and not table.exists() else read_table(table)
        speech = [_speech_clip(folder, place, row, spellings) for place, row in rows]
        if not speech:
            raise ManifestError(f"{path}: lists no recordings")
        corpus.speech.extend(_hold_out(speech) if for_fitting else speech)
    sounds = {"noise.csv": corpus.noise, "rooms.csv": corpus.rooms, "words.csv": corpus.words}
    for folder in folders.values():
        for name, clips in sounds.items():
            if (folder / name).exists():
                clips.extend(_sound_clip(folder, *found) for found in read_table(folder / name))
    _check_speakers(corpus.speech)
    return corpus


def read_table(path: Path) -> Iterator[tuple[str, dict[str, str]]]:
    """Yield each row of a CSV file with a `path` column, after where it stands."""
    try:
        text = path.read_text("utf-8-sig")
    except OSError as error:
        raise ManifestError(f"{path}: {error.strerror}") from error
    except UnicodeError as error:
        raise ManifestError(f"{path}: not UTF-8 text; save it as 'CSV UTF-8'") from error
    try:
        yield from _rows(path, text)
    except csv.Error as error:
        raise ManifestError(f"{path}: {error}") from error


def _rows(path: Path, text: str) -> Iterator[tuple[str, dict[str, str]]]:
    for delimiter in ",;\t":
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        lines = ([cell.strip() for cell in cells] for cells in reader)
        header = next((cells for cells in lines if "path" in map(str.lower, cells)), None)
        if header:
            break
    else:
        raise ManifestError(f"{path}: no header with a 'path' column")
    for cells in lines:
        row = dict(zip(map(str.lower, header), cells, strict=False))
        if any(cells) and cells != header and not _is_comment(path.parent, cells[0], row):
            yield f"{path}, line {reader.line_num}", row


def _is_comment(folder: Path, first_cell: str, row: dict[str, str]) -> bool:
    """Tell a remark from a recording whose first cell, such as its number, starts with `#`."""
    if not first_cell.startswith("#"):
        return False
    name = row.get("path", "")
    # Unlike Path.is_file before Python 3.14, this takes a remark of any length.
    return not (_FILE_NAME.fullmatch(name) or os.path.isfile(folder / name))  # noqa: PTH113


def _folder_rows(folder: Path) -> Iterator[tuple[str, dict[str, str]]]:
    """Yield rows for CLASS/FILE and CLASS/SPEAKER/FILE."""
    for file in sorted(folder.glob("*/**/*")):
        parts = file.relative_to(folder).parts
        hidden = any(part.startswith((".", "__")) for part in parts)
        if file.is_file() and not hidden and file.suffix.lower() not in _NOT_AUDIO:
            row = {"path": "/".join(parts), "label": parts[0], "speaker": "/".join(parts[:2])}
            yield str(file), row


def _speech_clip(
    folder: Path, place: str, row: dict[str, str], spellings: dict[str, str]
) -> LabelledClip:
    """Return a row's clip. `spellings` collects how each speaker's name was first written."""
    path = _path(folder, place, row)
    label = row.get("label", "").lower()
    speaker = row.get("speaker") or row["path"]
    return LabelledClip(
        path=path,
        label=_one_of(LABELS, _LABEL_ALIASES.get(label, label), "label", place),
        split=_one_of(SPLITS, row.get("split") or "test", "split", place),
        speaker=spellings.setdefault(_folded(speaker), speaker),
        corpus=row.get("corpus") or folder.resolve().name,
        age=_age(row.get("age", ""), place),
        doubtful=_one_of(_YES + _NO, row.get("doubtful", ""), "doubtful", place) in _YES,
        columns=row,
    )


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _age(text: str, place: str) -> float | None:
    if text.lower() in _UNKNOWN:
        return None
    if not re.fullmatch(r"[0-9]+([.,][0-9]*)?", text):
        raise ManifestError(f"{place}: age {text!r} is not a number")
    return float(text.replace(",", "."))


def _hold_out(speech: list[LabelledClip]) -> list[LabelledClip]:
    """Share the speakers that have no split between `train` and `dev`, class by class."""
    held_out = set()
    for label in LABELS:
        own = (clip for clip in speech if clip.label == label and not clip.columns.get("split"))
        held_out.update(sorted({clip.speaker for clip in own})[::5])
    return [
        clip
        if clip.columns.get("split")
        else replace(clip, split="dev" if clip.speaker in held_out else "train")
        for clip in speech
    ]


def _sound_clip(folder: Path, place: str, row: dict[str, str]) -> LabelledClip:
    split = _one_of(SPLITS, row.get("split", ""), "split", place)
    return LabelledClip(
        path=_path(folder, place, row),
        label=row.get("kind", ""),
        split=split,
        speaker=row.get("speaker") or row["path"],
        columns=row,
    )


def _path(folder: Path, place: str, row: dict[str, str]) -> Path:
    path = folder / row.get("path", "").replace("\\", "/")
    if not path.is_file():
        raise ManifestError(f"{place}: no file {row.get('path', '')!r}")
    return path


def _one_of(allowed: tuple[str, ...], value: str, column: str, place: str) -> str:
    if value.lower() not in allowed:
        choices = ", ".join(filter(None, allowed))
        raise ManifestError(f"{place}: {column} {value!r} is not one of {choices}")
    return value.lower()


def _check_speakers(speech: list[LabelledClip]) -> None:
    """Refuse a speaker in two splits, or a file under two speakers, which would flatter scores."""
    splits: dict[str, str] = {}
    speakers: dict[tuple[int, int], str] = {}
    for clip in speech:
        file = clip.path.stat()
        if (
            speaker := speakers.setdefault((file.st_dev, file.st_ino), clip.speaker)
        ) != clip.speaker:
            raise ManifestError(
                f"{clip.path} is listed under both {speaker!r} and {clip.speaker!r}"
            )
        if (split := splits.setdefault(clip.speaker, clip.split)) != clip.split:
            raise ManifestError(f"speaker {clip.speaker!r} is in both {split} and {clip.split}")
