"""The household's folder.

Replacing `index.json` is the one step of a change that counts, so a crash leaves the household as
it was before the change or after it. A clip is deleted only by the change that drops it, never
because an index does not name it: files may be restored in any order.
"""

import errno
import fcntl
import secrets
import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from threading import Event

from . import formats
from .clips import ClipFiles
from .errors import stop_if_cancelled
from .files import (
    DRAFT_SUFFIX,
    draft_of,
    move,
    opened_folder,
    read_if_present,
    write_atomically,
    write_drafts,
)
from .formats import DamagedError, NewerFormatError
from .history import Index
from .members import Roster
from .sample_files import clip_cache, learned_prints

_CHECKSUM_BYTES = 64
"""The head of an index, which holds its checksum."""


@dataclass(frozen=True)
class Survey:
    """What a folder holds."""

    index: Index
    damaged: list[Path]
    """The index files that cannot be read."""
    other: dict[Path, Index]
    """The copy of the index, if it names clips, members or voices that the index does not."""


class Store:
    """Files only. Apart from `stamp` and `create`, call everything inside `locked`."""

    def __init__(self, data_dir: Path, model_id: str) -> None:
        self.folder = data_dir / "household"
        self.cache = clip_cache(self.folder, model_id)
        self.learned = learned_prints(self.folder, model_id)
        self._indexes = (self.folder / "index.json", self.folder / "index.copy.json")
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

    def stamp(self) -> object:
        """Return a value that changes whenever anything but the cache does."""
        try:
            files = (self.clips().versions(), self.learned.versions(), self.kept_aside())
            return [*map(_version, self._indexes), *files]
        except OSError:
            return object()

    def clips(self) -> ClipFiles:
        """Return the clips as they are now."""
        return ClipFiles(self.folder)

    def kept_aside(self) -> list[Path]:
        """Return the files that a change did not dare to overwrite."""
        return sorted(self._damaged.glob("*"))

    def survey(self) -> Survey:
        """Read the index, or failing that its copy."""
        sound: dict[bytes, tuple[Path, Index]] = {}
        damaged = []
        for path in self._indexes:
            try:
                if (data := read_if_present(path)) is not None and data not in sound:
                    sound[data] = path, formats.decode_index(data)
            except DamagedError:
                damaged.append(path)
        index = next((index for _, index in sound.values()), Index())
        other = {path: each for path, each in sound.values() if _ids(each) - _ids(index)}
        return Survey(index, damaged, other)

    def clips_ever_of(self, member_id: str) -> set[str]:
        """Return a member's clips according to every index, in force or not."""
        clip_ids = set()
        for path in (*self._indexes, *self._damaged.glob("*.json")):
            with suppress(OSError, DamagedError, NewerFormatError):
                if member := formats.decode_index(path.read_bytes()).roster.get(member_id):
                    clip_ids |= member.clip_ids
        return clip_ids

    def erase_from_kept_aside(self, member_id: str) -> None:
        """Take a member, with any prints of theirs, out of the indexes that were set aside."""
        for path in self._damaged.glob("*.json"):
            if member_id.encode() in (data := path.read_bytes()):
                path.unlink()
                with suppress(OSError, DamagedError, NewerFormatError):
                    rest = formats.decode_index(data).roster.without({member_id})
                    write_atomically({path: formats.encode_index(Index(rest))})

    def commit(
        self,
        index: Index,
        *,
        add: Iterable[bytes] = (),
        delete: Collection[str] = (),
        cancel: Event | None = None,
    ) -> None:
        """Put an index in force, adding and deleting these clips, all or nothing."""
        if self.was_interrupted():
            self.settle()
        survey, data = self.survey(), formats.encode_index(index)
        try:
            self.clips().write_drafts(add)
            write_drafts(dict.fromkeys(self._indexes, data))
            stop_if_cancelled(cancel)
            for path in (*survey.damaged, *survey.other):
                when = f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"
                move(path, self._damaged / f"{when}-{path.name}")
            self.learned.keep_only(_still_anchored(survey.index.roster, index.roster))
            self.clips().make_drafts(delete)
            move(draft_of(self._indexes[0]), self._indexes[0])
        finally:
            self.settle()

    def commit_deletion(self, index: Index, *, delete: Collection[str]) -> None:
        """Commit a deletion. If there is no room for the new index, the clips go first."""
        try:
            self.commit(index, delete=delete)
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT):
                raise
            self.cache.keep_only(())
            self.clips().delete(delete)
            self.commit(index)

    def was_interrupted(self) -> bool:
        """Return whether a change left drafts behind."""
        return any(any(self.folder.glob(f"{depth}{DRAFT_SUFFIX}")) for depth in ("*", "*/*"))

    def settle(self) -> None:
        """Finish or take back the change whose drafts are in the folder."""
        index = self.survey().index
        self.cache.keep_only(index.clip_ids)
        self.learned.keep_only({member.id for member in index.roster})
        self.clips().settle(index.clip_ids)
        first, copy = self._indexes
        draft = read_if_present(draft_of(copy))
        if draft and draft == read_if_present(first):
            move(draft_of(copy), copy)
        for path in self._indexes:
            if draft_of(path).exists():
                draft_of(path).unlink()

    def discard_damaged(self) -> None:
        """Delete the damaged indexes and all that was set aside, but no clip."""
        survey = self.survey()
        self.settle()
        with suppress(FileNotFoundError):
            shutil.rmtree(self._damaged)
        for path in survey.damaged:
            path.unlink()
        if survey.damaged and survey.index != Index():
            self.commit(survey.index)


def _ids(index: Index) -> set[str]:
    return {*index.clip_ids, *index.roster.labels, *(member.id for member in index.roster)}


def _still_anchored(old: Roster, new: Roster) -> set[str]:
    """Return the members who keep their class and all that their learning started from."""
    return {
        before.id
        for before in old
        if (after := new.get(before.id))
        and after.speaker_class is before.speaker_class
        and after.clip_ids >= before.clip_ids
        and after.voice_ids >= before.voice_ids
    }


def _version(index: Path) -> tuple[bytes, int] | None:
    with suppress(FileNotFoundError), index.open("rb") as file:
        return file.read(_CHECKSUM_BYTES), index.stat().st_size
    return None
