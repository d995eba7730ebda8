"""The enrolled household: every change to it, and the voices that follow from it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from threading import Event
from typing import BinaryIO

from ..audio import Samples
from ..classify.engines import Engine
from ..voices.recognition import Voices
from ..voices.samples import Sample, make_sample
from . import formats
from .archive import Archive, write_archive
from .enrolling import Candidate, admit
from .errors import HouseholdError, stop_if_cancelled
from .formats import NewerFormatError
from .history import Index
from .loading import SnapshotLoader
from .members import Clip, Member, Roster, clean_class, clean_name, clean_person
from .merging import merge
from .recordings import Recording, excerpt
from .results import Edit, Enrolment, Import, Reversal
from .snapshot import Snapshot
from .store import Store


class Household:
    """The members in a data folder, which several threads and processes may share.

    Every method blocks. Only `snapshot` is safe on an event loop. Setting a method's `cancel`
    abandons it, up to the moment that it commits. With `read_only`, only a change writes, and
    loading does not even fill the cache.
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

    def enroll(
        self,
        name: str,
        speaker_class: str | None,
        recordings: Sequence[Recording],
        *,
        person: str | None = None,
        force: bool = False,
        replace_oldest: bool = False,
        cancel: Event | None = None,
    ) -> Enrolment:
        """Add the usable recordings to a member, who needs a class only if new."""
        self.refresh().roster.enrollee(name, speaker_class, person)
        now = datetime.now(UTC).strftime(formats.TIME_FORMAT)
        candidates = []
        for recording in recordings:
            data = formats.encode_clip(excerpt(recording.samples))
            clip = Clip(formats.clip_id(data), now, recording.origin, formats.clip_seconds(data))
            candidates.append(Candidate(recording.label, clip, data, self._analyse(data, cancel)))
        corrected = {each.clip.id for each in candidates if each.clip.origin == "correction"}

        with self._changing({each.clip.id: each.sample for each in candidates}) as snapshot:
            before = snapshot.roster.enrollee(name, speaker_class, person)
            member, skips = admit(
                snapshot, before, candidates, force=force, replace_oldest=replace_oldest
            )
            index, change = snapshot.index.changed(
                snapshot.roster.without_clips(corrected).put(member),
                "correct" if corrected else "enroll",
                member=member.name,
            )
            # A clip that the member has already is written too, which mends a damaged one.
            files = [each.data for each in candidates if each.clip.id in member.clip_ids]
            self._commit(snapshot, index, files, cancel)
        described = self.snapshot.describe(member)
        return Enrolment(
            member=member,
            change=change,
            added=len(member.clip_ids - before.clip_ids),
            displaced=len(before.clip_ids - member.clip_ids),
            skipped=[(each.label, s) for each, s in zip(candidates, skips, strict=True) if s],
            needs_samples=described["needs_samples"],
            sounds_like=described["sounds_like"],
            sounds_like_child=described["sounds_like_child"],
        )

    def correct(
        self,
        name: str,
        samples: Samples,
        *,
        speaker_class: str | None = None,
        force: bool = False,
        replace_oldest: bool = False,
        cancel: Event | None = None,
    ) -> Enrolment:
        """Learn that an utterance was this member's, and so nobody else's."""
        if speaker_class is None:
            self.refresh().roster.named(name)
        utterance = [Recording("the utterance", samples, "correction")]
        return self.enroll(
            name,
            speaker_class,
            utterance,
            force=force,
            replace_oldest=replace_oldest,
            cancel=cancel,
        )

    def update(
        self,
        name: str,
        *,
        new_name: str | None = None,
        speaker_class: str | None = None,
        person: str | None = None,
    ) -> Edit:
        """Change what is given. An empty `person` removes the link."""
        with self._changing({}) as snapshot:
            old = snapshot.roster.named(name)
            new = replace(
                old,
                name=old.name if new_name is None else clean_name(new_name),
                speaker_class=clean_class(speaker_class or old.speaker_class),
                person=old.person if person is None else clean_person(person),
            )
            index, change = snapshot.index.changed(
                snapshot.roster.put(new),
                "edit" if new.name == old.name else "rename",
                member=new.name,
                old_name=old.name,
            )
            self._commit(snapshot, index)
        return Edit(new, change)

    def delete_sample(self, name: str, sample_id: str) -> Edit:
        """Stop using a sample. Its clip goes once the change is too old to undo."""
        with self._changing({}) as snapshot:
            member = snapshot.roster.named(name)
            if sample_id not in member.clip_ids:
                message = f"{member.name!r} has no such sample: it may have been deleted already"
                raise HouseholdError("unknown_sample", message, member=member.name)
            member = member.without_clips({sample_id})
            roster = snapshot.roster.put(member)
            index, change = snapshot.index.changed(roster, "delete_sample", member=member.name)
            self._commit(snapshot, index)
        return Edit(member, change)

    def forget(self, name: str) -> Member:
        """Delete a member for good, even on a full disk.

        The whole undo history goes too: their voice may be in it under any name, because that
        is what corrections and deleted samples leave there.
        """
        with self._changing({}) as snapshot:
            member = snapshot.roster.named(name)
            index = Index(snapshot.roster.without({member.id}))
            clip_ids = snapshot.index.clip_ids | self._store.clips_ever_of(member.id)
            self._store.commit_deletion(index, delete=clip_ids - index.clip_ids)
        return member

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

    def undo(self) -> str:
        """Take back the last change, and say what it was."""
        return self.undo_change().change.text

    def import_from(self, file: BinaryIO) -> list[str]:
        """Merge an export, and return the names in it."""
        return [*self.import_archive(file).imported]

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

    def import_archive(self, file: BinaryIO, *, cancel: Event | None = None) -> Import:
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
        return Import(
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
