"""Private files that survive a crash or a power cut."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

DRAFT_SUFFIX = ".tmp"


def open_private(path: str | Path, flags: int) -> int:
    """Open a file that only its owner can read: an `opener` for `open`."""
    return os.open(path, flags, 0o600)


def write_atomically(files: Mapping[Path, bytes]) -> None:
    """Replace files, each in one step, and none until the disk has taken them all."""
    write_drafts(files)
    for path in files:
        move(draft_of(path), path)


def draft_of(path: Path) -> Path:
    """Return where a file is written before it takes its place."""
    return path.with_name(path.name + DRAFT_SUFFIX)


def write_drafts(files: Mapping[Path, bytes]) -> None:
    """Write each file's draft through to the disk."""
    for path, data in files.items():
        path.parent.mkdir(mode=0o700, exist_ok=True)
        with open(draft_of(path), "wb", opener=open_private) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        _flush(path.parent)


def move(source: Path, target: Path) -> None:
    """Put a file in another's place, for good."""
    target.parent.mkdir(mode=0o700, exist_ok=True)
    source.replace(target)
    _flush(target.parent)


def read_if_present(path: Path) -> bytes | None:
    """Return a file's bytes, or None if there is no such file."""
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None


@contextmanager
def opened_folder(folder: Path) -> Iterator[int]:
    """Yield a folder's file descriptor."""
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def _flush(folder: Path) -> None:
    with opened_folder(folder) as descriptor:
        os.fsync(descriptor)
