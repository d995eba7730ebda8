"""What a model made of each clip. All of it can be made again from the clips."""

import io
from collections.abc import Collection
from contextlib import suppress
from dataclasses import astuple, fields
from pathlib import Path

import numpy as np

from .. import __version__
from ..voices.samples import Sample
from . import formats
from .files import DRAFT_SUFFIX, write_atomically


class SampleCache:
    """The files in `derived/`. One that cannot be read or written costs only time."""

    def __init__(self, household: Path, model_id: str) -> None:
        self._folder = household / "derived"
        recipe = " ".join((__version__, model_id, *(field.name for field in fields(Sample))))
        self._key = formats.clip_id(recipe.encode())[:12]

    def read(self, clip_id: str) -> Sample | None:
        """Return a clip's sample, unless that is missing or damaged."""
        try:
            checksum, _, data = self._path(clip_id).read_bytes().partition(b"\n")
        except OSError:
            return None
        if checksum != formats.clip_id(data).encode():
            return None
        file = io.BytesIO(data)
        arrays = (np.load(file) for _ in fields(Sample))
        return Sample(*(array if array.ndim else array.item() for array in arrays))

    def write(self, clip_id: str, sample: Sample) -> None:
        """Keep a clip's sample, if the disk takes it."""
        file = io.BytesIO()
        for value in astuple(sample):
            np.save(file, value)
        checksum = formats.clip_id(data := file.getvalue()).encode()
        with suppress(OSError):
            write_atomically({self._path(clip_id): checksum + b"\n" + data})

    def keep_only(self, clip_ids: Collection[str]) -> None:
        """Delete what any model made of any other clip."""
        for path in self._folder.glob("[0-9a-f]" * 32 + ".*"):
            wanted = path.name.partition(".")[0] in clip_ids and path.suffix != DRAFT_SUFFIX
            if path.is_file() and not wanted:
                path.unlink()

    def _path(self, clip_id: str) -> Path:
        return self._folder / f"{clip_id}.{self._key}"
