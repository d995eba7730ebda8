"""What a room has accepted of each member, and of strangers."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from .evidence import ENOUGH, add_adult_evidence, add_child_evidence, fade
from .model import ADULT_CLASSES, FOREVER, NEVER, Cause, Relabelling, Speech

STRANGERS = ""
"""The key of the one occupant that stands for all strangers. No member has an empty id."""

MOST_REMARKS = 40
"""Of one occupant, besides the last that showed a child and the last that showed an adult."""
CHAT_SECONDS = 600.0
CHATTY_MINUTES = 4
"""Somebody who has spoken in this many of their last ten minutes is chatty."""


@dataclass(frozen=True, kw_only=True)
class Remark:
    """One accepted utterance, with all that it does to the room. Removing it takes that back."""

    at: float
    began_at: float
    speaker_class: str = "uncertain"
    utterance_id: str | None = None
    voice: str | None = None
    is_command: bool = False
    is_sure: bool = False
    """Whether it is known to come from a person: a command, or a name that was believed."""
    is_company: bool = False
    """Whether an adult who said it may be staying with a child."""
    answer_by: float = NEVER
    """If a child said it, until when an adult who sits there in silence may still answer."""
    shows_child: bool = False
    shows_adult: bool = False

    def relabelled(self, change: Relabelling, *, was_named: bool) -> Remark:
        """Return the remark as a user has labelled it. Only naming a member makes it an adult's."""
        is_child, is_adult = change.speaker_class == "child", change.speaker_class in ADULT_CLASSES
        remark = replace(self, speaker_class=change.speaker_class or self.speaker_class)
        if change.member:
            return replace(remark, is_sure=True, shows_child=is_child, shows_adult=is_adult)
        return replace(
            remark,
            shows_child=is_child or (self.shows_child and not is_adult),
            shows_adult=self.shows_adult and not (was_named or is_child),
        )


@dataclass(frozen=True, kw_only=True)
class Placement:
    """An area sensor's or a user's word that a member is in a room."""

    cause: Cause
    at: float
    is_child: bool
    lapses_at: float = FOREVER


@dataclass(frozen=True, kw_only=True)
class Occupant:
    """One member, or all strangers."""

    remarks: tuple[Remark, ...] = ()
    child_score: float = 0.0
    adult_score: float = 0.0
    placement: Placement | None = None

    @property
    def heard_at(self) -> float:
        """Return when they last spoke."""
        return self.remarks[-1].at if self.remarks else NEVER

    @cached_property
    def sure(self) -> Remark:
        """Return the last remark that surely came from a person."""
        return self._last(lambda remark: remark.is_sure)

    @cached_property
    def child(self) -> Remark:
        """Return the last remark that showed a child."""
        return self._last(lambda remark: remark.shows_child)

    @cached_property
    def adult(self) -> Remark:
        """Return the last remark that showed an adult."""
        return self._last(lambda remark: remark.shows_adult)

    @cached_property
    def company(self) -> Remark:
        """Return the last remark of an adult who may be staying with a child."""
        return self._last(lambda remark: remark.shows_adult and remark.is_company)

    @cached_property
    def is_chatty(self) -> bool:
        """Return whether they spoke so often up to their last remark that silence is telling."""
        recent = (each.at for each in self.remarks if each.at > self.heard_at - CHAT_SECONDS)
        return len({at // 60 for at in recent}) >= CHATTY_MINUTES

    def with_remark(self, remark: Remark, speech: Speech) -> Occupant:
        """Return the occupant after an utterance, whose remark is told what it shows."""
        silent_seconds = max(remark.at - self.heard_at, 0)
        child_score = add_child_evidence(fade(self.child_score, silent_seconds), speech)
        adult_score = add_adult_evidence(
            fade(self.adult_score, silent_seconds), speech, beside_child=self.child.shows_child
        )
        remark = replace(
            remark,
            shows_child=child_score >= ENOUGH and speech.speaker_class != "male",
            shows_adult=adult_score >= ENOUGH,
        )
        return replace(
            self.with_remarks([remark]), child_score=child_score, adult_score=adult_score
        )

    def with_remarks(self, remarks: Iterable[Remark]) -> Occupant:
        """Return the occupant with more remarks, which already say what they show."""
        merged = sorted((*self.remarks, *remarks), key=lambda each: each.at)
        old = (each for each in merged[:-MOST_REMARKS] if each in (self.child, self.adult))
        return replace(self, remarks=(*old, *merged[-MOST_REMARKS:]))

    def without(self, remarks: Collection[Remark]) -> Occupant:
        """Return the occupant as if some remarks had been another's."""
        kept = tuple(each for each in self.remarks if each not in remarks)
        return Occupant(remarks=kept, placement=self.placement)

    def without_child(self) -> Occupant:
        """Return the occupant once the child that they showed has gone."""
        remarks = tuple(replace(each, shows_child=False) for each in self.remarks)
        return replace(self, remarks=remarks, child_score=0.0)

    def without_adult(self) -> Occupant:
        """Return the occupant once the adult that they showed has gone."""
        remarks = tuple(replace(each, shows_adult=False) for each in self.remarks)
        return replace(self, remarks=remarks, adult_score=0.0)

    def _last(self, matches: Callable[[Remark], bool]) -> Remark:
        return next(filter(matches, reversed(self.remarks)), NO_REMARK)


NO_REMARK = Remark(at=NEVER, began_at=NEVER)
