"""Who is in a room, and until when."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace

from .model import FOREVER, NEVER, Cause, RoomSettings
from .occupancy import Hold, Occupancy
from .occupants import STRANGERS, Occupant, Remark

TOGETHER_SECONDS = 120.0
"""A child who speaks this soon after an adult is talking with them."""
SILENT_CHILD_SECONDS = 2 * 3600.0
"""Motion alone keeps a child present for no longer, since it may by now be somebody else's."""
CHATTY_SILENCE_SECONDS = 180.0
"""A chatty member who has been silent for this long, with motion since, has probably left."""

NOT_HELD: Hold = (NEVER, Cause.SPEECH)


@dataclass
class RoomRoster:
    """A room's occupants. An adult stays on it, perhaps sitting silent, until the room clears."""

    occupants: dict[str, Occupant] = field(default_factory=dict)
    company_at: float = NEVER
    """When adults who have since gone unseen were last heard."""
    alone_after: float = NEVER
    """A child must be heard after this time to be heard alone."""

    @property
    def members(self) -> set[str]:
        """Return the members who are on it, whether or not they are still shown."""
        return self.occupants.keys() - {STRANGERS}

    @property
    def heard_at(self) -> float:
        """Return when anybody last spoke."""
        return max((each.heard_at for each in self.occupants.values()), default=NEVER)

    def found_at(self, member: str) -> float:
        """Return when a member was last heard here, or placed here."""
        occupant = self.occupants.get(member, Occupant())
        return max(occupant.heard_at, occupant.placement.at if occupant.placement else NEVER)

    def has_voice(self, voice: str, *, before: float) -> bool:
        """Return whether a stranger with this voice was last heard here before a time."""
        remarks = self.occupants.get(STRANGERS, Occupant()).remarks
        return NEVER < max((r.at for r in remarks if r.voice == voice), default=NEVER) < before

    def take_back(self, key: str, matches: Callable[[Remark], bool]) -> list[Remark]:
        """Remove some of an occupant's remarks, with all that they did, and return them."""
        occupant = self.occupants.get(key, Occupant())
        if taken := list(filter(matches, occupant.remarks)):
            self.put(key, occupant.without(taken))
        return taken

    def add(self, key: str, remarks: Iterable[Remark]) -> None:
        """Give an occupant remarks that already say what they show."""
        self.put(key, self.occupants.get(key, Occupant()).with_remarks(remarks))

    def put(self, key: str, occupant: Occupant) -> None:
        """Store an occupant, or drop one of whom nothing is left."""
        if occupant.remarks or occupant.placement:
            self.occupants[key] = occupant
        else:
            self.occupants.pop(key, None)

    def remove(self, member: str, now: float) -> None:
        """Drop a member who is known to have left."""
        self._note_departure(self.occupants.pop(member), now)

    def remove_voice(self, voice: str, now: float) -> None:
        """Drop a stranger who is known to have left."""
        remarks = self.take_back(STRANGERS, lambda remark: remark.voice == voice)
        self._note_departure(Occupant(remarks=tuple(remarks)), now)

    def _note_departure(self, occupant: Occupant, now: float) -> None:
        """Once an adult has left, a child who just had the last word is alone."""
        if occupant.placement and not occupant.placement.is_child:
            self.alone_after = now
        elif occupant.adult.shows_adult:
            self.alone_after = max(self.alone_after, occupant.adult.at, now - TOGETHER_SECONDS)


@dataclass(frozen=True)
class Stays:
    """Until when each occupant is shown, if nothing more happens."""

    roster: RoomRoster
    occupancy: Occupancy
    settings: RoomSettings
    clears_at: float

    def adult(self, occupant: Occupant) -> Hold:
        """Return until when an occupant makes Adult present."""
        return max(self.heard(occupant.adult), self._placed(occupant, is_child=False))

    def child(self, occupant: Occupant) -> Hold:
        """Return until when an occupant makes Child present."""
        return max(self.heard_child(occupant), self._placed(occupant, is_child=True))

    def member(self, occupant: Occupant) -> Hold:
        """Return until when a member is in the room."""
        remarks = occupant.remarks
        if not remarks or occupant.child.shows_child or remarks[-1].speaker_class == "child":
            return max(self.child(occupant), self.adult(occupant))
        until, cause = self.heard(remarks[-1])
        if cause is Cause.SPEECH and self._may_have_gone_quiet_by_leaving(occupant):
            until = min(until, occupant.heard_at + CHATTY_SILENCE_SECONDS)
        return max((until, cause), self.child(occupant), self._placed(occupant, is_child=False))

    def alone_from(self) -> float:
        """Return from when a child has been heard with no adult, or `FOREVER`."""
        occupants = self.roster.occupants.values()
        after = max([self.roster.alone_after, *(self.adult(each)[0] for each in occupants)])
        return min(
            (
                remark.answer_by
                for each in occupants
                if each.child.at >= after
                for remark in each.remarks
                if remark.shows_child and remark.at >= after
            ),
            default=FOREVER,
        )

    def deadlines(self) -> Iterator[float]:
        """Yield the times at which somebody stops being shown, or is let go of."""
        for each in self.roster.occupants.values():
            yield from (self.adult(each)[0], self.member(each)[0], self._vacancy_ends_at)
            yield from (self.heard_child(each)[0], self.child(each)[0])
            if self.occupancy.doors.are_shut:
                yield self._doors_keep_until

    def prune(self, now: float) -> None:
        """Let go of whoever has gone. Behind shut doors they may only be keeping still."""
        roster = self.roster
        for key, occupant in list(roster.occupants.items()):
            if (placement := occupant.placement) and now >= (
                until := self._placed(occupant, is_child=placement.is_child)[0]
            ):
                roster.put(key, replace(occupant, placement=None))
                if not placement.is_child:
                    roster.alone_after = max(roster.alone_after, until)
        if self.occupancy.doors.are_shut and now < self._doors_keep_until:
            return
        kept = {key: self._pruned(key, each, now) for key, each in roster.occupants.items()}
        for key, occupant in kept.items():
            roster.put(key, occupant)

    @property
    def _doors_keep_until(self) -> float:
        """Return until when motion behind shut doors is put down to those who were last there."""
        return self.clears_at + self.settings.still_limit_seconds

    def _pruned(self, key: str, occupant: Occupant, now: float) -> Occupant:
        if occupant.child.shows_child and now >= self.heard_child(occupant)[0]:
            occupant = occupant.without_child()
        if now < self.clears_at:
            return occupant
        if occupant.adult.shows_adult:
            roster = self.roster
            roster.company_at = max(roster.company_at, occupant.company.at)
            roster.alone_after = max(roster.alone_after, self.heard(occupant.adult)[0])
            occupant = occupant.without_adult()
        # Strangers' doubtful utterances go on adding up over a short vacancy.
        is_adding_up = key == STRANGERS and now < self._vacancy_ends_at
        return occupant if occupant.child.shows_child or is_adding_up else Occupant()

    @property
    def _vacancy_ends_at(self) -> float:
        return self.clears_at + self.occupancy.child_vacancy_seconds(self.settings)

    def heard(self, remark: Remark) -> Hold:
        """Return until when an adult's remark shows that they are here."""
        if remark.is_sure and self.occupancy.is_behind_doors(remark.began_at):
            until, cause = remark.at + self.settings.still_limit_seconds, Cause.SHUT_DOOR
        else:
            until, cause = remark.at + self.settings.adult_hold_seconds, Cause.SPEECH
        return min(until, self.clears_at), cause

    def heard_child(self, occupant: Occupant) -> Hold:
        """Return until when an occupant's remarks show that a child is here."""
        remark = occupant.child
        if not remark.shows_child:
            return NOT_HELD
        occupants = self.roster.occupants.values()
        # One utterance may be a parent's that was misheard, so it shuts no child in with them.
        sure = [each for each in occupant.remarks if each.shows_child and each.is_sure]
        if len(sure) > 1 and self.occupancy.is_behind_doors(sure[-2].began_at):
            return self._vacancy_ends_at, Cause.SHUT_DOOR
        company_at = max([self.roster.company_at, *(each.company.at for each in occupants)])
        if company_at > remark.at - TOGETHER_SECONDS:
            has_gone = remark.is_sure and self._may_have_gone_quiet_by_leaving(occupant)
            seconds = self.settings.seconds(
                "child_company_seconds", CHATTY_SILENCE_SECONDS if has_gone else None
            )
        elif self.occupancy.is_shut_in(occupants):
            return self._vacancy_ends_at, Cause.SHUT_DOOR
        else:
            seconds = SILENT_CHILD_SECONDS
        until = remark.at + seconds
        return until if until < self.clears_at else self._vacancy_ends_at, Cause.SPEECH

    def _may_have_gone_quiet_by_leaving(self, occupant: Occupant) -> bool:
        return occupant.is_chatty and self.occupancy.motion.on_until > occupant.heard_at

    def _placed(self, occupant: Occupant, *, is_child: bool) -> Hold:
        placement = occupant.placement
        if placement is None or placement.is_child != is_child:
            return NOT_HELD
        limit_seconds = self.settings.still_limit_seconds
        return self.occupancy.placed_until(occupant, placement, limit_seconds), placement.cause
