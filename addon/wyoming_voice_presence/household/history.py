"""The changes that can be undone and redone.

A change holds the members whom it touched, as they were and as it left them. It can be taken back
while they are still as it left them, whatever has happened to the others.
"""

import secrets
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

from .errors import HouseholdError
from .members import Member, Roster

UNDO_STEPS = 10

Kind = Literal[
    "enroll",
    "correct",
    "rename",
    "edit",
    "delete_sample",
    "import",
    "add",
    "name_voice",
    "label_voice",
    "unlabel_voice",
]
WORDING: Mapping[Kind, str] = {
    "enroll": "Enrol {member}",
    "correct": "Label an utterance as {member}",
    "rename": "Rename {old_name} to {member}",
    "edit": "Edit {member}",
    "delete_sample": "Delete a sample of {member}",
    "import": "Import a household",
    "add": "Add {member}",
    "name_voice": "Name a voice as {member}",
    "label_voice": "Label a voice as {label}",
    "unlabel_voice": "Take back the label of a voice",
}


@dataclass(frozen=True, kw_only=True)
class Effect:
    """What undoing or redoing does to one member. A detail that stays as it is, is None."""

    member: str
    joins: bool = False
    leaves: bool = False
    samples_added: int = 0
    samples_removed: int = 0
    voices_added: int = 0
    voices_removed: int = 0
    name: str | None = None
    speaker_class: str | None = None
    person: str | None = None

    @classmethod
    def between(cls, old: Member, new: Member | None) -> "Effect":
        """Compare a member with what they will be."""
        if new is None:
            return cls(member=old.name, leaves=True, samples_removed=len(old.clips))
        return cls(
            member=old.name,
            samples_added=len(new.clip_ids - old.clip_ids),
            samples_removed=len(old.clip_ids - new.clip_ids),
            voices_added=len(new.voice_ids - old.voice_ids),
            voices_removed=len(old.voice_ids - new.voice_ids),
            name=new.name if new.name != old.name else None,
            speaker_class=new.speaker_class if new.speaker_class != old.speaker_class else None,
            person=(new.person or "") if new.person != old.person else None,
        )

    def __str__(self) -> str:
        if not self.samples_added + self.samples_removed and (self.leaves or self.joins):
            return f"{self.member!r} is {'removed' if self.leaves else 'back'}."
        if self.leaves:
            return f"{self.member!r} is removed, with {count_samples(self.samples_removed)}."
        if self.joins:
            return f"{self.member!r} is back, with {count_samples(self.samples_added)}."
        phrases = (
            self.samples_removed and f"loses {count_samples(self.samples_removed)}",
            self.samples_added and f"gets {count_samples(self.samples_added)} back",
            self.voices_removed and "loses a labelled voice",
            self.voices_added and "gets a labelled voice back",
            self.name and f"is named {self.name!r}",
            self.speaker_class and f"counts as {self.speaker_class}",
            self.person is not None and f"is linked to {self.person or 'no person'}",
        )
        changes = " and ".join(phrase for phrase in phrases if phrase)
        return f"{self.member!r} {changes or 'is as before'}."


@dataclass(frozen=True)
class Change:
    """One request's work. Once undone, `before` and `after` are swapped, so redoing undoes that."""

    id: str
    kind: Kind
    values: Mapping[str, str]
    before: Roster
    after: Roster

    @classmethod
    def between(cls, old: Roster, new: Roster, kind: Kind, values: Mapping[str, str]) -> "Change":
        """Record the difference between two rosters."""
        untouched = {member.id for member in old if new.get(member.id) == member}
        untouched |= {label.id for label in old.others if label in new.others}
        change_id = secrets.token_hex(4)
        return cls(change_id, kind, values, old.without(untouched), new.without(untouched))

    @property
    def text(self) -> str:
        """Return what the change was, in English."""
        return WORDING[self.kind].format_map(self.values)

    @property
    def effects(self) -> list[Effect]:
        """Return what taking it back does."""
        return [Effect.between(member, self.before.get(member.id)) for member in self.after] + [
            Effect(member=member.name, joins=True, samples_added=len(member.clips))
            for member in self.before
            if not self.after.get(member.id)
        ]

    @property
    def makes_a_child_an_adult(self) -> bool:
        """Return whether taking it back gives an adult's class to a child or a child's voice."""
        return any(
            adult.id == child.id
            or adult.clip_ids & child.clip_ids
            or adult.voice_ids & child.voice_ids
            for adult in self.before
            for child in self.after
            if adult.is_adult and not child.is_adult
        )

    def still_stands(self, roster: Roster) -> bool:
        """Return whether its members and voices are as it left them."""
        members, voice_ids = (*self.before, *self.after), (*self.before.labels, *self.after.labels)
        now, then = roster.labels, self.after.labels
        return all(roster.get(each.id) == self.after.get(each.id) for each in members) and all(
            now.get(each) == then.get(each) for each in voice_ids
        )

    def taken_back(self, roster: Roster) -> Roster:
        """Return the roster without this change."""
        leaving = {member.id for member in self.after if not self.before.get(member.id)}
        leaving |= {label.id for label in self.after.others}
        return roster.without(leaving).put(*self.before).put_others(*self.before.others)

    def as_dict(self) -> dict[str, Any]:
        """Return the fields as the listing gives them."""
        return {
            "id": self.id,
            "kind": self.kind,
            "values": dict(self.values),
            "text": self.text,
            "effects": [asdict(effect) for effect in self.effects],
        }


@dataclass(frozen=True)
class Index:
    """The members, and the changes that were done and undone, newest last."""

    roster: Roster = Roster()  # noqa: RUF009  (it is frozen)
    done: tuple[Change, ...] = ()
    undone: tuple[Change, ...] = ()

    @property
    def clip_ids(self) -> set[str]:
        """Return every clip that is in use, or that undoing or redoing would bring back."""
        changes = (*self.done, *self.undone)
        return self.roster.clip_ids.union(*(change.before.clip_ids for change in changes))

    @property
    def next_undo(self) -> Change | None:
        """Return the change that undoing takes back when none is named."""
        return self._newest(self.done)

    @property
    def next_redo(self) -> Change | None:
        """Return the change that redoing makes again when none is named."""
        return self._newest(self.undone)

    def changed(self, roster: Roster, kind: Kind, **values: str) -> tuple["Index", str | None]:
        """Move on to a roster. Also return the change's id, or None if nothing differs."""
        if roster == self.roster:
            return self, None
        change = Change.between(self.roster, roster, kind, values)
        return Index(roster, (*self.done, change)[-UNDO_STEPS:], self.undone), change.id

    def undo(self, change_id: str | None) -> tuple["Index", Change]:
        """Take a change back, and return it too."""
        if not (change_id or self.next_undo):
            raise HouseholdError("nothing_to_undo", "there is no change to undo")
        return self._take_back(change_id, "undo")

    def redo(self, change_id: str | None) -> tuple["Index", Change]:
        """Make an undone change again, and return it too."""
        if not (change_id or self.next_redo):
            raise HouseholdError("nothing_to_redo", "there is no change to redo")
        index, change = Index(self.roster, self.undone, self.done)._take_back(change_id, "redo")
        return Index(index.roster, index.undone, index.done), change

    def _take_back(self, change_id: str | None, verb: str) -> tuple["Index", Change]:
        change = self._newest(tuple(each for each in self.done if change_id in (None, each.id)))
        if change is None:
            message = f"cannot {verb} that change: that was done already, or more has changed since"
            raise HouseholdError("stale_change", message)
        if change_id is None and change.makes_a_child_an_adult:
            raise HouseholdError(
                "change_required",
                f"to {verb} “{change.text}” makes a child's voice an adult's: "
                f"if you mean that, give the change's id, {change.id}",
                change=change.id,
            )
        swapped = replace(change, before=change.after, after=change.before)
        rest = tuple(each for each in self.done if each is not change)
        undone = (*self.undone, swapped)[-UNDO_STEPS:]
        return Index(change.taken_back(self.roster), rest, undone), change

    def _newest(self, changes: tuple[Change, ...]) -> Change | None:
        return next((each for each in reversed(changes) if each.still_stands(self.roster)), None)


def count_samples(count: int) -> str:
    """Return "1 sample" or "2 samples"."""
    return f"{count} sample{'' if count == 1 else 's'}"
