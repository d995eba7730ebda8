"""An exported household: a zip of an index and its clips."""

import io
import struct
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from . import formats
from .errors import HouseholdError
from .formats import DamagedError, NewerFormatError
from .history import Index
from .members import Roster

_MAX_INDEX_BYTES = 2 * 1024 * 1024
_MAX_LISTING_BYTES = 256 * 1024
MAX_ARCHIVE_BYTES = 64 * 1024 * 1024
"""More than the export of a household that is at every limit. It holds for every way in."""

_INDEX_NAME = "index.json"
# The end of a zip: where zip64 would announce itself, the end mark, and the size of the listing.
_TAIL = struct.Struct("<4s16x4s8xI6x")
_UNREADABLE = (
    DamagedError,
    EOFError,
    NewerFormatError,
    OSError,
    RuntimeError,
    ValueError,
    struct.error,
    zipfile.BadZipFile,
    zlib.error,
)


def write_archive(file: BinaryIO, roster: Roster, clips: Mapping[str, Path]) -> None:
    """Write members, without their undo history, and the clip files that they name."""
    with zipfile.ZipFile(file, "w", strict_timestamps=False) as archive:
        archive.writestr(_INDEX_NAME, formats.encode_index(Index(roster)))
        for clip_id, path in clips.items():
            archive.write(path, _clip_name(clip_id))


class Archive:
    """A file that claims to be an export.

    Nothing is unpacked: entries are fetched by the names that the index implies, each up to a
    limit, so a name or size in the zip decides nothing.
    """

    def __init__(self, file: BinaryIO) -> None:
        with _refusing():
            _check_size(file)
            self._zip = zipfile.ZipFile(file)
            self.roster = formats.decode_index(self._read(_INDEX_NAME, _MAX_INDEX_BYTES)).roster

    def clips(self) -> Iterator[bytes]:
        """Yield each of the members' clips, checked."""
        for clip in (clip for member in self.roster for clip in member.clips):
            with _refusing():
                data = self._read(_clip_name(clip.id), formats.MAX_CLIP_BYTES)
                formats.decode_clip(data, clip.id)
                if formats.clip_seconds(data) != clip.seconds:
                    raise DamagedError(f"{_clip_name(clip.id)} has the wrong length")
            yield data

    def _read(self, name: str, max_bytes: int) -> bytes:
        try:
            entry = self._zip.getinfo(name)
        except KeyError:
            raise DamagedError(f"{name} is missing") from None
        # zipfile inflates the other methods without bound, however little is asked for.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise DamagedError(f"{name} is compressed in an unusual way")
        with self._zip.open(entry) as file:
            data = file.read(max_bytes + 1)
        if len(data) > max_bytes:
            raise DamagedError(f"{name} is too large")
        return data


def _check_size(file: BinaryIO) -> None:
    """Refuse a huge file, or a huge listing, which zipfile would load whole."""
    size = file.seek(0, io.SEEK_END)
    if size > MAX_ARCHIVE_BYTES:
        raise DamagedError(f"it is over {MAX_ARCHIVE_BYTES // 2**20} MiB")
    file.seek(max(0, size - _TAIL.size))
    zip64, mark, listing_bytes = _TAIL.unpack(file.read().rjust(_TAIL.size, b"\0"))
    if mark != b"PK\5\6":
        raise DamagedError("it is not a whole zip file")
    if zip64 == b"PK\6\7" or listing_bytes > _MAX_LISTING_BYTES:
        raise DamagedError("it has too many entries")


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except _UNREADABLE as error:
        raise HouseholdError(
            "bad_archive", f"cannot import this file: {error}", cause=str(error)
        ) from error


def _clip_name(clip_id: str) -> str:
    return f"clips/{clip_id}.wav"
