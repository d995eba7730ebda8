"""What each change reports: as fields for programs, and as text for the command line."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from .history import Change, count_samples
from .members import Member
from .screening import Skip


@dataclass(frozen=True, kw_only=True)
class Enrolment:
    """What became of a batch of recordings."""

    member: Member
    change: str | None
    added: int
    displaced: int
    skipped: Sequence[tuple[str, Skip]]
    """By each recording's label."""
    needs_samples: bool
    sounds_like: str | None
    sounds_like_child: bool

    def as_dict(self) -> dict[str, Any]:
        """Return the fields as the protocol and `--json` give them."""
        return {
            "member": self.member.name,
            "member_id": self.member.id,
            "speaker_class": self.member.speaker_class.value,
            "change": self.change,
            "added": self.added,
            "samples": len(self.member.clips),
            "displaced": self.displaced,
            "skipped": [{"label": label, **asdict(skip)} for label, skip in self.skipped],
            "needs_samples": self.needs_samples,
            "sounds_like": self.sounds_like,
            "sounds_like_child": self.sounds_like_child,
        }

    def __str__(self) -> str:
        member = self.member
        lines = [f"Skipped {label!r}: {skip}." for label, skip in self.skipped]
        displaced = f", displacing the {self.displaced} oldest" if self.displaced else ""
        lines.append(
            f"Enrolled {member.name!r} ({member.speaker_class}): "
            f"added {self.added}{displaced}, and the samples now number {len(member.clips)}."
        )
        if self.needs_samples:
            lines.append("That is little speech so far. A few more sentences help.")
        if self.sounds_like:
            lines.append(f"This voice sounds like {self.sounds_like!r}. More samples of both help.")
        if self.sounds_like_child:
            lines.append("This voice sounds like a child's, but counts as an adult's.")
        return "\n".join(lines)


@dataclass(frozen=True)
class Edit:
    """A member after a change to their details or samples."""

    member: Member
    change: str | None

    def as_dict(self) -> dict[str, Any]:
        """Return the fields as the protocol gives them."""
        return {"member": self.member.name, "member_id": self.member.id, "change": self.change}


@dataclass(frozen=True)
class Labelling:
    """A label that was given to a voice, or taken from it."""

    change: str | None


@dataclass(frozen=True)
class Reversal:
    """A change that was `undone` or `redone`."""

    verb: str
    change: Change

    def as_dict(self) -> dict[str, Any]:
        """Return the fields as the protocol gives them."""
        fields = self.change.as_dict()
        return {self.verb: fields.pop("text"), "change": fields.pop("id"), **fields}

    def __str__(self) -> str:
        effects = map(str, self.change.effects)
        return "\n".join((f"{self.verb.capitalize()}: {self.change.text}.", *effects))


@dataclass(frozen=True, kw_only=True)
class ImportReport:
    """What became of an export's members and samples."""

    imported: Sequence[str]
    """All names in the file."""
    joined: Sequence[str]
    added: int
    left_out: int
    change: str | None

    def as_dict(self) -> dict[str, Any]:
        """Return the fields as the protocol gives them."""
        return asdict(self)

    def __str__(self) -> str:
        names = ", ".join(map(repr, self.imported))
        lines = [f"Imported {names}: added {count_samples(self.added)}."]
        if not self.change:
            lines = ["Nothing was imported: the file adds nothing to this household."]
        if self.left_out:
            lines.append(
                f"Left out {count_samples(self.left_out)}: their member has no room for more, "
                "or they are another member's now."
            )
        return "\n".join(lines)
