"""Keeping a snapshot in step with the household's folder."""

import logging
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from ..classify.engines import Engine
from ..voices.samples import Sample, make_sample
from .errors import HouseholdError
from .formats import DamagedError, NewerFormatError
from .problems import FolderProblem, folder_problems
from .snapshot import Snapshot
from .store import Store

_LOGGER = logging.getLogger(__name__)


class SnapshotLoader:
    """Reads the folder. It writes to the cache and clears up after a crash, unless `read_only`."""

    def __init__(self, store: Store, engine: Engine, *, read_only: bool) -> None:
        self._store, self._engine, self._read_only = store, engine, read_only
        self._stamp: object = None
        self._versions: Mapping[str, object] = {}
        self.snapshot = Snapshot(engine)
        self.paths: Mapping[str, Path] = {}
        """The file of each sample in the snapshot."""

    def refresh(self) -> Snapshot:
        """Load what has changed. Trouble is reported in the snapshot, not raised."""
        if (stamp := self._store.stamp()) != self._stamp:
            try:
                with self._store.locked():
                    self.load({})
            except (OSError, NewerFormatError) as error:
                if isinstance(error, FileNotFoundError) and not self._store.folder.exists():
                    self._publish(stamp, Snapshot(self._engine))
                    return self.snapshot
                # This may pass, so keep the members that are loaded, and try again next time.
                problem = FolderProblem("unreadable", {"cause": str(self.failure("read", error))})
                if (kept := self.snapshot).problems != (problem,):
                    self._publish(None, kept.with_problem(problem))
        return self.snapshot

    def load(self, analysed: Mapping[str, Sample]) -> Snapshot:
        """Read the folder, whose lock the caller holds, given the samples of any new clips."""
        store = self._store
        if not self._read_only and store.was_interrupted():
            with suppress(OSError):
                store.settle()
        stamp, survey, clips = store.stamp(), store.survey(), store.clips()
        if stamp == self._stamp:
            return self.snapshot
        versions, problems = clips.versions(), [*folder_problems(store, survey)]
        samples, paths = {}, {}
        for member in survey.index.roster:
            for clip_id in (clip.id for clip in member.clips):
                unchanged = versions.get(clip_id) == self._versions.get(clip_id)
                if unchanged and (loaded := self.snapshot.samples.get(clip_id)):
                    samples[clip_id], paths[clip_id] = loaded, self.paths[clip_id]
                    continue
                try:
                    paths[clip_id], audio = clips.read(clip_id)
                except DamagedError as error:
                    values = {"path": str(clips.place(clip_id)), "member": member.name}
                    problems.append(FolderProblem("damaged_clip", {**values, "cause": str(error)}))
                    continue
                cached = next(iter(store.cache.read(clip_id)), None)
                sample = cached or analysed.get(clip_id) or make_sample(self._engine, audio)
                if not cached and (clip_id in analysed or not self._read_only):
                    store.cache.write(clip_id, [sample])
                samples[clip_id] = sample
        self._versions, self.paths = versions, paths
        learned = {member.id: store.learned.read(member.id) for member in survey.index.roster}
        self._publish(stamp, Snapshot(self._engine, survey.index, samples, learned, problems))
        return self.snapshot

    def failure(self, action: str, error: Exception) -> HouseholdError:
        """Word an error of the disk."""
        cause = str(getattr(error, "strerror", None) or error)
        message = f"cannot {action} the household in {self._store.folder}: {cause}"
        return HouseholdError("storage", message, cause=cause)

    def _publish(self, stamp: object, snapshot: Snapshot) -> None:
        for problem in snapshot.problems:
            if problem not in self.snapshot.problems:
                _LOGGER.warning("%s", problem)
        self.snapshot, self._stamp = snapshot, stamp
