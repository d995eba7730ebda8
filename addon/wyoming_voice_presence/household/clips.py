"""The clip files of a household's folder.

A clip's place is `clips/ID.wav`. While a change adds or deletes it, it is the draft
`clips/ID.wav.tmp`, which is kept or deleted according to the index that ends up in force. Version
0.1.0 also moved clips to `damaged/`. A clip is read wherever it is, and no other file is touched.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from pathlib import Path

from ..audio import Samples
from . import formats
from .files import DRAFT_SUFFIX, draft_of, move, write_drafts
from .formats import DamagedError

_NAME = re.compile(rf"([0-9a-f]{{32}})\.wav({re.escape(DRAFT_SUFFIX)})?")


class ClipFiles:
    """The clips that are on the disk at one moment."""

    def __init__(self, household: Path) -> None:
        self.folder = household / "clips"
        self._found: defaultdict[str, list[Path]] = defaultdict(list)
        for path in (*sorted(self.folder.glob("*")), *household.glob("damaged/*-clips/*")):
            if (name := _NAME.fullmatch(path.name)) and path.is_file():
                self._found[name[1]].append(path)

    @property
    def ids(self) -> set[str]:
        """Return the clips that have a file other than a draft."""
        return {
            clip_id
            for clip_id, paths in self._found.items()
            if any(path.suffix != DRAFT_SUFFIX for path in paths)
        }

    def versions(self) -> dict[str, list[tuple[Path, int, int]]]:
        """Return for each clip a value that changes whenever one of its files does."""
        return {
            clip_id: [(path, (stat := path.stat()).st_size, stat.st_ctime_ns) for path in paths]
            for clip_id, paths in self._found.items()
        }

    def place(self, clip_id: str) -> Path:
        """Return where a clip belongs."""
        return self.folder / f"{clip_id}.wav"

    def read(self, clip_id: str) -> tuple[Path, Samples]:
        """Return a clip's undamaged file and its audio, or raise `DamagedError`."""
        cause = "it is missing"
        for path in self._found.get(clip_id, ()):
            try:
                return path, formats.decode_clip(path.read_bytes(), clip_id)
            except DamagedError as error:
                cause = str(error)
            except OSError as error:
                cause = str(error.strerror)
        raise DamagedError(cause)

    def write_drafts(self, files: Iterable[bytes]) -> None:
        """Write new clips as drafts."""
        for data in files:
            write_drafts({self.place(formats.clip_id(data)): data})

    def make_drafts(self, clip_ids: Collection[str]) -> None:
        """Turn clips into drafts, so that they go once the index no longer names them."""
        for clip_id in clip_ids:
            for path in self._found.get(clip_id, ()):
                move(path, draft_of(self.place(clip_id)))

    def delete(self, clip_ids: Collection[str]) -> None:
        """Delete every file of these clips."""
        for clip_id in clip_ids:
            for path in self._found.get(clip_id, ()):
                path.unlink()

    def settle(self, wanted: Collection[str]) -> None:
        """Put clips in their places, and delete the drafts of those that are not wanted."""
        for clip_id, paths in self._found.items():
            place = self.place(clip_id)
            if clip_id not in wanted and draft_of(place) in paths:
                draft_of(place).unlink()
                paths.remove(draft_of(place))
            if paths and paths != [place]:
                self._gather(clip_id)

    def _gather(self, clip_id: str) -> None:
        """Leave one file of a clip, undamaged if there is one, in its place."""
        paths = self._found[clip_id]
        try:
            best, _ = self.read(clip_id)
        except DamagedError:
            best = paths[0]
        move(best, self.place(clip_id))
        for path in {*paths} - {best, self.place(clip_id)}:
            path.unlink()
