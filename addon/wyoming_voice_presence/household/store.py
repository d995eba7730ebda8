"""The household's folder.

A change writes its clips, then replaces the index, then deletes what the index no longer names.
Replacing the index is the one step that counts, so a crash leaves the household as it was before
or after the change, and the next `save` clears up the rest.
"""

import fcntl
import io
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import astuple, fields
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from .. import __version__
from ..audio import Samples
from ..voices.recognition import Sample
from . import formats
from .files import opened_folder, write_atomically
from .formats import DamagedError, Index

_STAMP_BYTES = 64


class Store:
    """Files only. Apart from `stamp`, call everything inside `locked`."""

    def __init__(self, data_dir: Path) -> None:
        self.folder = data_dir / "household"
        self._indexes = (self.folder / "index.json", self.folder / "index.copy.json")
        self._clips = self.folder / "clips"
        self._derived = self.folder / "derived"
        self._damaged = self.folder / "damaged"

    def create(self) -> None:
        """Make the folder, if this is the first change."""
        self.folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.folder.mkdir(mode=0o700, exist_ok=True)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other threads and processes out. The lock dies with its holder."""
        with opened_folder(self.folder) as descriptor:
            fcntl.flock(descriptor, fcntl.LOCK_EX)
            yield

    def stamp(self) -> bytes:
        """Return a value that changes whenever the index does."""
        try:
            with self._indexes[0].open("rb") as file:
                return file.read(_STAMP_BYTES)
        except OSError:
            return b""

    def read(self) -> tuple[Index, list[Path]]:
        """Return the best index, and the files that `set_aside` must save before any change."""
        sound: dict[bytes, Index] = {}
        damaged = []
        for path in self._indexes:
            try:
                if (data := path.read_bytes()) not in sound:
                    sound[data] = formats.decode_index(data)
            except FileNotFoundError:
                pass
            except DamagedError:
                damaged.append(path)
        if not sound and _listing(self._clips):
            damaged.append(self._clips)
        return next(iter(sound.values()), formats.EMPTY), damaged

    def set_aside(self, damaged: list[Path]) -> None:
        """Move files to where no change will replace or delete them."""
        for path in damaged:
            self._damaged.mkdir(mode=0o700, exist_ok=True)
            when = f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"
            path.rename(self._damaged / f"{when}-{path.name}")

    def kept_aside(self) -> list[Path]:
        """Return what `set_aside` has kept."""
        return _listing(self._damaged)

    def discard_damaged(self) -> None:
        """Delete what `set_aside` has kept."""
        with suppress(FileNotFoundError):
            shutil.rmtree(self._damaged)

    def save(self, index: Index) -> None:
        """Make the folder hold this index and nothing that it does not name."""
        data = formats.encode_index(index)
        write_atomically({path: data for path in self._indexes if _contents(path) != data})
        wanted = index.clip_ids
        for path in (*_listing(self._clips), *_listing(self._derived), *self.folder.glob("*.tmp")):
            if path.suffix == ".tmp" or path.name.partition(".")[0] not in wanted:
                path.unlink()

    def clip_path(self, clip_id: str) -> Path:
        """Return where a clip is."""
        return self._clips / f"{clip_id}.wav"

    def write_clip(self, data: bytes) -> None:
        """Store the result of `encode_clip`."""
        write_atomically({self.clip_path(formats.clip_id(data)): data})

    def read_clip(self, clip_id: str) -> Samples:
        """Return a clip's audio, or raise `DamagedError`."""
        try:
            return formats.decode_clip(self.clip_path(clip_id).read_bytes(), clip_id)
        except OSError as error:
            raise DamagedError(error.strerror) from error

    def read_derived(self, clip_id: str, model_id: str) -> Sample | None:
        """Return what this model made of a clip, unless that is missing or damaged."""
        stored = _contents(self._derived_path(clip_id, model_id))
        checksum, _, data = stored.partition(b"\n")
        if checksum != formats.clip_id(data).encode():
            return None
        file = io.BytesIO(data)
        arrays = (np.load(file) for _ in fields(Sample))
        return Sample(*(array if array.ndim else array.item() for array in arrays))

    def write_derived(self, clip_id: str, model_id: str, sample: Sample) -> None:
        """Cache what a model made of a clip."""
        file = io.BytesIO()
        for value in astuple(sample):
            np.save(file, value)
        checksum = formats.clip_id(data := file.getvalue()).encode()
        write_atomically({self._derived_path(clip_id, model_id): checksum + b"\n" + data})

    def _derived_path(self, clip_id: str, model_id: str) -> Path:
        recipe = " ".join((__version__, model_id, *(field.name for field in fields(Sample))))
        return self._derived / f"{clip_id}.{formats.clip_id(recipe.encode())[:12]}"


def _contents(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError:
        return b""


def _listing(folder: Path) -> list[Path]:
    return sorted(folder.glob("*"))
