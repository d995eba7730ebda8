"""The enrolled household: every change to it, and the voices that follow from it."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO

from ..audio import Samples
from ..classify.engines import Engine
from ..voices.recognition import Sample, Voices, derive_sample
from . import formats
from .archive import Archive, write_archive
from .errors import HouseholdError
from .formats import DamagedError, Index, NewerFormatError
from .members import Clip, Member, clean_class, clean_name, clean_person
from .recordings import Recording, excerpt
from .screening import screen
from .snapshot import SKIP_REASONS, Enrolment, Snapshot
from .store import Store

_LOGGER = logging.getLogger(__name__)


class Household:
    """The members in a data folder, which several threads and processes may share.

    Every method blocks. Only `snapshot` is safe on an event loop.
    """

    def __init__(self, data_dir: Path, engine: Engine) -> None:
        self._store = Store(data_dir)
        self._engine = engine
        self._stamp: bytes | None = None
        self.snapshot = Snapshot(engine, formats.EMPTY, {}, ())
        """What was loaded last."""
        self.refresh()

    @property
    def voices(self) -> Voices:
        """Return the current voices."""
        return self.refresh().voices

    def refresh(self) -> Snapshot:
        """Load what another process changed. Trouble is reported in the snapshot, not raised."""
        if (stamp := self._store.stamp()) != self._stamp:
            try:
                with self._store.locked():
                    self._load({})
            except FileNotFoundError:
                self._publish(stamp, formats.EMPTY, {}, [])
            except (OSError, NewerFormatError) as error:
                # This may pass, so keep the members that are loaded, and try again next time.
                kept, problems = self.snapshot, [str(self._failure("read", error))]
                if problems != [*kept.problems]:
                    self._publish(None, kept.index, kept.samples, problems)
        return self.snapshot

    def enroll(
        self,
        name: str,
        speaker_class: str | None,
        recordings: Sequence[Recording],
        *,
        person: str | None = None,
    ) -> Enrolment:
        """Add the usable recordings to a member, who needs a class only if new."""
        self.refresh().roster.enrollee(name, speaker_class, person)
        now = datetime.now(UTC).strftime(formats.TIME_FORMAT)
        files = [formats.encode_clip(excerpt(recording.samples)) for recording in recordings]
        clips = [
            Clip(formats.clip_id(data), now, recording.origin, formats.clip_seconds(data))
            for data, recording in zip(files, recordings, strict=True)
        ]
        samples = dict(map(self._analyse, files))
        reasons = screen([samples[clip.id] for clip in clips]) if clips else []
        if all(reasons):
            why = "; ".join(
                f"{recording.label!r} has {SKIP_REASONS[str(reason)]}"
                for recording, reason in zip(recordings, reasons, strict=True)
            )
            raise HouseholdError("no_usable_sample", f"nothing to enrol: {why or 'no audio'}")

        with self._changing(samples) as index:
            roster = index.roster
            before = roster.enrollee(name, speaker_class, person)
            known = before.clip_ids
            added, skipped = [], []
            for recording, clip, data, reason in zip(
                recordings, clips, files, reasons, strict=True
            ):
                if not reason:
                    self._store.write_clip(data)  # A repeat mends a damaged clip.
                if reason or clip.id in known:
                    skipped.append((recording.label, reason or "duplicate"))
                else:
                    known.add(clip.id)
                    added.append(clip)
            member = before.with_clips(added)
            corrected = {clip.id for clip in clips if clip.origin == "correction"}
            change = f"Label an utterance as {member.name}" if corrected else f"Enrol {member.name}"
            self._store.save(index.changed(change, roster.without_clips(corrected).put(member)))
        return Enrolment(
            member=member,
            added=len(added),
            displaced=len(known) - len(member.clips),
            skipped=skipped,
            sounds_like=self.snapshot.sounds_like(member),
        )

    def correct(
        self, name: str, samples: Samples, *, speaker_class: str | None = None
    ) -> Enrolment:
        """Learn that an utterance was this member's, and so nobody else's."""
        if speaker_class is None:
            self.refresh().roster.named(name)
        return self.enroll(name, speaker_class, [Recording("the utterance", samples, "correction")])

    def update(
        self,
        name: str,
        *,
        new_name: str | None = None,
        speaker_class: str | None = None,
        person: str | None = None,
    ) -> Member:
        """Change what is given. An empty `person` removes the link."""
        with self._changing({}) as index:
            old = index.roster.named(name)
            new = replace(
                old,
                name=old.name if new_name is None else clean_name(new_name),
                speaker_class=clean_class(speaker_class or old.speaker_class),
                person=old.person if person is None else clean_person(person),
            )
            renamed = new.name != old.name
            change = f"Rename {old.name} to {new.name}" if renamed else f"Edit {old.name}"
            self._store.save(index.changed(change, index.roster.put(new)))
        return new

    def delete_sample(self, name: str, sample_id: str) -> Member:
        """Stop using a sample. Its clip goes once the change is too old to undo."""
        with self._changing({}) as index:
            member = index.roster.named(name)
            if sample_id not in member.clip_ids:
                message = f"{member.name!r} has no sample {sample_id[:80]!r}"
                raise HouseholdError("unknown_sample", message)
            member = member.without_clips({sample_id})
            change = f"Delete a sample of {member.name}"
            self._store.save(index.changed(change, index.roster.put(member)))
        return member

    def forget(self, name: str) -> Member:
        """Delete a member for good.

        The whole undo history goes too: their voice may be in it under any name, because that
        is what corrections and deleted samples leave there.
        """
        with self._changing({}) as index:
            member = index.roster.named(name)
            self._store.save(Index(index.roster.without(member)))
        return member

    def undo(self) -> str:
        """Take back the last change, and say what it was."""
        with self._changing({}) as index:
            if not index.history:
                raise HouseholdError("nothing_to_undo", "there is no change to undo")
            *earlier, last = index.history
            self._store.save(Index(last.before, tuple(earlier)))
        return last.change

    def discard_damaged(self) -> None:
        """Delete the damaged files that were set aside."""
        with self._changing({}):
            self._store.discard_damaged()

    def clip_path(self, clip_id: str) -> Path:
        """Return the WAV file of a sample in `snapshot`."""
        return self._store.clip_path(clip_id)

    def export_to(self, file: BinaryIO) -> None:
        """Write the members and their undamaged clips as a zip."""
        try:
            self._store.create()
            with self._store.locked():
                self._load({}, recheck=True)
                roster, sound = self.snapshot.roster, self.snapshot.samples.keys()
                clips = {clip_id: self._store.clip_path(clip_id) for clip_id in sound}
                write_archive(file, roster.without_clips(roster.clip_ids - sound), clips)
        except (OSError, NewerFormatError) as error:
            raise self._failure("export", error) from error

    def import_from(self, file: BinaryIO) -> list[str]:
        """Merge an export into the household, all or nothing, and return the names in it."""
        archive = Archive(file)
        self.refresh().roster.merge(archive.roster)
        with self._changing(dict(map(self._analyse, archive.clips()))) as index:
            roster = index.roster.merge(archive.roster)
            for data in archive.clips():
                self._store.write_clip(data)
            self._store.save(index.changed("Import a household", roster))
        return [member.name for member in archive.roster]

    @contextmanager
    def _changing(self, analysed: Mapping[str, Sample]) -> Iterator[Index]:
        """Yield the index under the lock, and afterwards load whatever the folder then holds."""
        try:
            self._store.create()
            with self._store.locked():
                index, damaged = self._store.read()
                self._store.set_aside(damaged)
                self._store.save(index)
                try:
                    yield index
                finally:
                    self._load(analysed)
        except (OSError, NewerFormatError) as error:
            raise self._failure("change", error) from error

    def _load(self, analysed: Mapping[str, Sample], *, recheck: bool = False) -> None:
        """Read the folder, clearing up after any crash if it can be written."""
        store = self._store
        index, damaged = store.read()
        with suppress(OSError):
            store.set_aside(damaged)
            damaged = []
            store.save(index)
        problems = [
            f"{path} could not be used, and has been kept"
            for path in (*damaged, *store.kept_aside())
        ]
        samples = {}
        for member in index.roster:
            for clip in member.clips:
                loaded = None if recheck else self.snapshot.samples.get(clip.id)
                try:
                    samples[clip.id] = loaded or self._sample(clip.id, analysed.get(clip.id))
                except DamagedError as error:
                    path = store.clip_path(clip.id)
                    problems.append(f"{path}, a sample of {member.name!r}, is not used: {error}")
        self._publish(store.stamp(), index, samples, problems)

    def _sample(self, clip_id: str, analysed: Sample | None) -> Sample:
        audio = self._store.read_clip(clip_id)
        if cached := self._store.read_derived(clip_id, self._engine.model_id):
            return cached
        sample = analysed or self._derive(audio)
        with suppress(OSError):
            self._store.write_derived(clip_id, self._engine.model_id, sample)
        return sample

    def _analyse(self, clip: bytes) -> tuple[str, Sample]:
        """Analyse a clip as it will be stored, so that a rebuild gives the very same sample."""
        clip_id = formats.clip_id(clip)
        return clip_id, self._derive(formats.decode_clip(clip, clip_id))

    def _derive(self, audio: Samples) -> Sample:
        return derive_sample(self._engine, self._engine.analyse_recording([audio]))

    def _publish(
        self, stamp: bytes | None, index: Index, samples: Mapping[str, Sample], problems: list[str]
    ) -> None:
        for problem in problems:
            if problem not in self.snapshot.problems:
                _LOGGER.warning("%s", problem)
        self.snapshot = Snapshot(self._engine, index, samples, problems)
        self._stamp = stamp

    def _failure(self, action: str, error: Exception) -> HouseholdError:
        cause = getattr(error, "strerror", None) or error
        message = f"cannot {action} the household in {self._store.folder}: {cause}"
        return HouseholdError("storage", message)
