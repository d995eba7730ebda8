"""The messages that ask the add-on for one thing, and its answers."""

from dataclasses import dataclass, field
from typing import Any, Self

from wyoming.event import Event

from .messages import Message


@dataclass(frozen=True, kw_only=True)
class File(Message):
    """A recording or an archive for the request that follows."""

    TYPE = "file"
    name: str
    payload: bytes = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class Progress(Message):
    """How far an enrolment in a room has come."""

    TYPE = "progress"
    heard: int
    wanted: int
    skipped: str | None = None
    seemed: str | None = None


@dataclass(frozen=True, kw_only=True)
class Result(Message):
    """The answer to a request. Actions return all of its fields, known or not."""

    TYPE = "result"
    data: dict[str, Any]
    payload: bytes = field(default=b"", repr=False)

    @classmethod
    def from_event(cls, event: Event) -> Self:
        """Keep the whole event."""
        return cls(data=event.data, payload=event.payload or b"")

    def event(self) -> Event:
        """Return the event."""
        return Event(self.TYPE, self.data, self.payload or None)


@dataclass(frozen=True, kw_only=True)
class NewSamples(Message):
    """The fields of every request that gives a member samples."""

    speaker_class: str | None = None
    force: bool | None = None
    replace_oldest: bool | None = None


@dataclass(frozen=True, kw_only=True)
class Enroll(NewSamples):
    """Enrols the files that were sent."""

    TYPE = "enroll"
    name: str
    person: str | None = None


@dataclass(frozen=True, kw_only=True)
class EnrollRoom(Enroll):
    """Enrols a room's next utterances."""

    TYPE = "enroll-room"
    room: str
    utterances: int
    timeout_seconds: float
    sender: str | None = None


@dataclass(frozen=True, kw_only=True)
class AddMember(Message):
    """Adds a member who has no voice yet."""

    TYPE = "add-member"
    name: str
    speaker_class: str
    person: str | None = None


@dataclass(frozen=True, kw_only=True)
class Correct(NewSamples):
    """Says who spoke an utterance, or a room's last one."""

    TYPE = "correct"
    member: str
    utterance_id: str | None = None
    room: str | None = None


@dataclass(frozen=True, kw_only=True)
class Forget(Message):
    """Deletes a member."""

    TYPE = "forget"
    member: str


@dataclass(frozen=True, kw_only=True)
class Rename(Message):
    """Gives a member another name."""

    TYPE = "rename"
    member: str
    name: str


@dataclass(frozen=True, kw_only=True)
class SetClass(Message):
    """Changes what a member counts as."""

    TYPE = "set-class"
    member: str
    speaker_class: str


@dataclass(frozen=True, kw_only=True)
class DeleteSample(Message):
    """Deletes one of a member's samples."""

    TYPE = "delete-sample"
    member: str
    sample: str


@dataclass(frozen=True, kw_only=True)
class Undo(Message):
    """Takes back a change, by default the last."""

    TYPE = "undo"
    change: str | None = None


@dataclass(frozen=True, kw_only=True)
class Redo(Undo):
    """Takes back an undo."""

    TYPE = "redo"


@dataclass(frozen=True, kw_only=True)
class ListMembers(Message):
    """Asks for the members and their samples."""

    TYPE = "list-members"


@dataclass(frozen=True, kw_only=True)
class Export(Message):
    """Asks for the household's archive."""

    TYPE = "export"


@dataclass(frozen=True, kw_only=True)
class Import(Message):
    """Adds the members of the archive that was sent."""

    TYPE = "import"


@dataclass(frozen=True, kw_only=True)
class Classify(Message):
    """Asks for the verdict on the file that was sent."""

    TYPE = "classify"


@dataclass(frozen=True, kw_only=True)
class DismissSource(Message):
    """Stops waiting for a sender that has gone."""

    TYPE = "dismiss-source"
    room: str
    source: str
