"""The messages of a request, and of its answer. docs/reference/protocol.md describes each."""

from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, Self

import voluptuous as vol
from wyoming.event import Event

from ..household.members import MAX_SAMPLES
from .messages import Name
from .records import Message


@dataclass(frozen=True, kw_only=True)
class File(Message):
    """Names its payload, which is a file for the next request."""

    TYPE = "file"
    name: Name


@dataclass(frozen=True, kw_only=True)
class Progress(Message):
    """How far a room enrolment has come."""

    TYPE = "progress"
    heard: int
    wanted: int
    skipped: str | None = None
    seemed: str | None = None


@dataclass(frozen=True)
class HouseholdReport:
    """A message whose fields are the household's own description of itself, or of a change."""

    TYPE: ClassVar[str]
    data: dict[str, Any] = field(default_factory=dict)
    payload: bytes | None = None

    def event(self) -> Event:
        """Return the event that carries this message."""
        return Event(self.TYPE, self.data, self.payload)

    @classmethod
    def from_event(cls, event: Event) -> Self:
        """Read an event of this type."""
        return cls(event.data, event.payload)


class Result(HouseholdReport):
    """The answer to a request."""

    TYPE = "result"


class Members(HouseholdReport):
    """The listing, pushed whenever it changes."""

    TYPE = "members"


class Corrected(HouseholdReport):
    """The result of a correction, pushed so that presence can follow it."""

    TYPE = "corrected"


@dataclass(frozen=True, kw_only=True)
class ListMembers(Message):
    """Asks for the listing."""

    TYPE = "list-members"


@dataclass(frozen=True, kw_only=True)
class AddMember(Message):
    """Adds a member who has no voice yet."""

    TYPE = "add-member"
    name: str
    speaker_class: str
    person: str | None = None


@dataclass(frozen=True, kw_only=True)
class NewSamples(Message):
    """What every request that gives a member samples may say."""

    speaker_class: str | None = None
    force: bool = False
    replace_oldest: bool = False


@dataclass(frozen=True, kw_only=True)
class Enroll(NewSamples):
    """Enrols a member from the files before it."""

    TYPE = "enroll"
    name: str
    person: str | None = None


@dataclass(frozen=True, kw_only=True)
class EnrollRoom(Enroll):
    """Enrols a member from what is said next in a room."""

    TYPE = "enroll-room"
    room: str
    sender: str | None = None
    utterances: Annotated[int, vol.Range(1, MAX_SAMPLES)] = 5
    timeout_seconds: Annotated[float, vol.Range(0, 600)] = 120


@dataclass(frozen=True, kw_only=True)
class Correct(NewSamples):
    """Says whose a recent utterance was."""

    TYPE = "correct"
    member: str
    utterance_id: str | None = None
    room: str | None = None


@dataclass(frozen=True, kw_only=True)
class Forget(Message):
    """Deletes a member for good."""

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
    """Gives a member another class."""

    TYPE = "set-class"
    member: str
    speaker_class: str


@dataclass(frozen=True, kw_only=True)
class Update(Message):
    """Changes what is given of a member, as one change."""

    TYPE = "update"
    member: str
    name: str | None = None
    speaker_class: str | None = None
    person: str | None = None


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
    """Makes an undone change again."""

    TYPE = "redo"


@dataclass(frozen=True, kw_only=True)
class DiscardDamaged(Message):
    """Deletes the damaged files that were set aside."""

    TYPE = "discard-damaged"


@dataclass(frozen=True, kw_only=True)
class DiscardUnlisted(Message):
    """Deletes the clips that no member has."""

    TYPE = "discard-unlisted"


@dataclass(frozen=True, kw_only=True)
class Export(Message):
    """Asks for the household as an archive."""

    TYPE = "export"


@dataclass(frozen=True, kw_only=True)
class Import(Message):
    """Adds the members of the archive before it."""

    TYPE = "import"


@dataclass(frozen=True, kw_only=True)
class Classify(Message):
    """Asks for one verdict on the file before it."""

    TYPE = "classify"


@dataclass(frozen=True, kw_only=True)
class DismissSource(Message):
    """Stops waiting for a sender that has gone."""

    TYPE = "dismiss-source"
    room: str
    source: str
