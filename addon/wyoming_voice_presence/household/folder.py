"""A household's folder as a whole: loading, locking, undoing, exporting and importing."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from threading import Event
from typing import BinaryIO

from ..classify.engines import Engine
from ..voices.recognition import Voices
from ..voices.samples import Sample, make_sample
from . import formats
from .archive import Archive, write_archive
from .errors import stop_if_cancelled
from .formats import NewerFormatError
from .history import Index, Kind
from .loading import SnapshotLoader
from .members import Roster
from .merging import merge
from .results import ImportReport, Reversal
from .snapshot import Snapshot
from .store import Store


class HouseholdFolder:
    """A data folder's household, which several threads and processes may share.

    Every method blocks. Only `snapshot` is safe on an event loop. With `read_only`, only a change
    writes, and loading does not even fill the cache.
    """

    def __init__(self, data_dir: Path, engine: Engine, *, read_only: bool = False) -> None:
        self._store = Store(data_dir, engine.model_id)
        self._engine = engine
        self._loader = SnapshotLoader(self._store, engine, read_only=read_only)
        self.refresh()

    @property
    def snapshot(self) -> Snapshot:
        """Return what was loaded last."""
        return self._loader.snapshot

    @property
    def voices(self) -> Voices:
        """Return the current voices."""
        return self.refresh().voices

    def refresh(self) -> Snapshot:
        """Load what another process changed. Trouble is reported in the snapshot, not raised."""
        return self._loader.refresh()

    def clip_path(self, clip_id: str) -> Path:
        """Return the WAV file of a sample in `snapshot`."""
        return self._loader.paths.get(clip_id) or self._store.clips().place(clip_id)

    def undo_change(self, change: str | None = None) -> Reversal:
        """Take back the change with this id, or else the last one."""
        with self._changing({}) as snapshot:
            index, undone = snapshot.index.undo(change)
            self._commit(snapshot, index)
        return Reversal("undone", undone)

    def redo_change(self, change: str | None = None) -> Reversal:
        """Make again the undone change with this id, or else the last one."""
        with self._changing({}) as snapshot:
            index, redone = snapshot.index.redo(change)
            self._commit(snapshot, index)
        return Reversal("redone", redone)

    def discard_damaged(self) -> None:
        """Delete the damaged indexes and the files that were set aside, but no clip."""
        with self._changing({}):
            self._store.discard_damaged()

    def discard_unlisted(self) -> int:
        """Delete the clips that the index does not list, and return how many."""
        with self._changing({}) as snapshot:
            clips = self._store.clips()
            clips.delete(unlisted := clips.ids - snapshot.index.clip_ids)
            self._store.settle()
        return len(unlisted)

    def export_to(self, file: BinaryIO) -> None:
        """Write the members and their undamaged clips as a zip."""
        try:
            if not self._store.folder.exists():
                write_archive(file, Roster(), {})
                return
            with self._store.locked():
                roster, paths = self._loader.load({}).roster, self._loader.paths
                write_archive(file, roster.without_clips(roster.clip_ids - paths.keys()), paths)
        except (OSError, NewerFormatError) as error:
            raise self._loader.failure("export", error) from error

    def import_archive(self, file: BinaryIO, *, cancel: Event | None = None) -> ImportReport:
        """Merge an export into the household, all or nothing."""
        archive, known = Archive(file), self.refresh().samples
        samples = {}
        for data in archive.clips():
            clip_id = formats.clip_id(data)
            samples[clip_id] = known.get(clip_id) or self._analyse(data, cancel)
        with self._changing(samples) as snapshot:
            roster, added, left_out = merge(snapshot, archive.roster, samples)
            index, change = snapshot.index.changed(roster, "import")
            lacking = roster.clip_ids - snapshot.samples.keys()
            files = (data for data in archive.clips() if formats.clip_id(data) in lacking)
            self._commit(snapshot, index, files if lacking else (), cancel)
        return ImportReport(
            imported=[member.name for member in archive.roster],
            joined=[member.name for member in roster if not snapshot.roster.get(member.id)],
            added=added,
            left_out=left_out,
            change=change,
        )

    @contextmanager
    def _changing(self, analysed: Mapping[str, Sample]) -> Iterator[Snapshot]:
        """Yield the household under the lock, and afterwards load whatever the folder holds."""
        try:
            self._store.create()
            with self._store.locked():
                try:
                    yield self._loader.load({})
                finally:
                    self._loader.load(analysed)
        except (OSError, NewerFormatError) as error:
            raise self._loader.failure("change", error) from error

    def _commit(
        self, old: Snapshot, index: Index, files: Iterable[bytes] = (), cancel: Event | None = None
    ) -> None:
        """Store an index. The only clips that go are those that it drops from the one before."""
        if files or index != old.index:
            dropped = old.index.clip_ids - index.clip_ids
            self._store.commit(index, add=files, delete=dropped, cancel=cancel)

    def _analyse(self, data: bytes, cancel: Event | None) -> Sample:
        """Analyse a clip as it will be stored, so that a rebuild gives the very same sample."""
        stop_if_cancelled(cancel)
        return make_sample(self._engine, formats.decode_clip(data, formats.clip_id(data)))

    def _record(self, old: Snapshot, roster: Roster, kind: Kind, **values: str) -> str | None:
        """Store a change that adds no clip, and return its id."""
        index, change = old.index.changed(roster, kind, **values)
        self._commit(old, index)
        return change
