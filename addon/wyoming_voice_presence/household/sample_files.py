"""Samples on the disk: what a model made of each clip, and what it learned of each member."""

import io
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import astuple, fields
from pathlib import Path

import numpy as np

from .. import __version__
from ..voices.samples import Sample
from . import formats
from .files import DRAFT_SUFFIX, write_atomically


class SampleFiles:
    """A folder of files named `OWNER.KEY`, where the key stands for whatever made the samples."""

    def __init__(self, folder: Path, *recipe: str) -> None:
        self._folder = folder
        words = " ".join((*recipe, *(field.name for field in fields(Sample))))
        self._key = formats.clip_id(words.encode())[:12]

    def read(self, owner: str) -> list[Sample]:
        """Return an owner's samples, or none if their file is missing or damaged."""
        try:
            checksum, _, data = self._path(owner).read_bytes().partition(b"\n")
        except OSError:
            return []
        file, samples = io.BytesIO(data), []
        sound = checksum == formats.clip_id(data).encode()
        while sound and file.tell() < len(data):
            arrays = (np.load(file) for _ in fields(Sample))
            samples.append(Sample(*(array if array.ndim else array.item() for array in arrays)))
        return samples

    def write(self, owner: str, samples: Sequence[Sample]) -> None:
        """Keep an owner's samples, if the disk takes them. They can be made or learned again."""
        file = io.BytesIO()
        for value in (value for sample in samples for value in astuple(sample)):
            np.save(file, value)
        checksum = formats.clip_id(data := file.getvalue()).encode()
        with suppress(OSError):
            write_atomically({self._path(owner): checksum + b"\n" + data})

    def keep_only(self, owners: Collection[str]) -> None:
        """Delete every other owner's files, whatever their key, and all drafts."""
        for path in self._files():
            if path.name.partition(".")[0] not in owners or path.suffix == DRAFT_SUFFIX:
                path.unlink()

    def versions(self) -> list[tuple[str, int]]:
        """Return a value that changes whenever a file does."""
        return [(path.name, path.stat().st_ctime_ns) for path in self._files()]

    def _files(self) -> list[Path]:
        return sorted(path for path in self._folder.glob("[0-9a-f]" * 16 + "*.*") if path.is_file())

    def _path(self, owner: str) -> Path:
        return self._folder / f"{owner}.{self._key}"


def clip_cache(household: Path, model_id: str) -> SampleFiles:
    """Return the one sample of each clip. Each release makes them anew."""
    return SampleFiles(household / "derived", __version__, model_id)


def learned_prints(household: Path, model_id: str) -> SampleFiles:
    """Return what was learned of each member. Another model learns afresh."""
    return SampleFiles(household / "learned", model_id)
