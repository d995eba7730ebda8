"""What is wrong with the household's files."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from .store import Store, Survey

WORDING = {
    "unreadable": "{cause}",
    "damaged_index": "{path} is damaged, and is not used",
    "set_aside": "{path} could not be used, and has been kept",
    "damaged_clip": "{path}, a sample of {member!r}, is not used: {cause}",
    "unlisted_clips": (
        "{path} holds clips that the index does not list ({count}). They are kept: restore the "
        "index that lists them, or delete them with discard-unlisted"
    ),
    "other_index": (
        "{path} lists samples that index.json does not, of {members}. To go back to it, copy it "
        "over index.json"
    ),
}


@dataclass(frozen=True)
class FolderProblem:
    """One problem. Code and values let a client word it itself."""

    code: str
    values: Mapping[str, str | int]

    def __str__(self) -> str:
        return WORDING[self.code].format_map(self.values)


def folder_problems(store: Store, survey: Survey) -> Iterator[FolderProblem]:
    """Yield what a folder holds besides its members."""
    for code, paths in (("damaged_index", survey.damaged), ("set_aside", store.kept_aside())):
        for path in paths:
            yield FolderProblem(code, {"path": str(path)})
    clips = store.clips()
    if unlisted := clips.ids - survey.index.clip_ids:
        yield FolderProblem("unlisted_clips", {"path": str(clips.folder), "count": len(unlisted)})
    for path, other in survey.other.items():
        if names := [member.name for member in other.roster if member.clip_ids & unlisted]:
            yield FolderProblem("other_index", {"path": str(path), "members": ", ".join(names)})
