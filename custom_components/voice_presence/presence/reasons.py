"""Why each of a room's sensors is on."""

from collections import defaultdict
from collections.abc import Callable
from operator import attrgetter

from .model import FOREVER, NEVER, Reason
from .occupancy import Hold
from .occupants import STRANGERS, Occupant, Remark
from .room import RoomPresence

FEWEST_OF_A_GUEST = 3
"""Unnamed utterances that it takes to show a guest beside a member of the same class."""


class Reasons:
    """A room's reasons at one moment, with their times on the caller's clock."""

    def __init__(self, room: RoomPresence, now: float, lead_seconds: float) -> None:
        self._room, self._now, self._lead_seconds = room, now, lead_seconds
        self._stays = room.stays()

    def of_sensors(self) -> dict[str, Reason]:
        """Return a reason for each field of the room's state that is on."""
        room, stays, state = self._room, self._stays, self._room.state(self._now)
        found = {}
        if state.occupied:
            found["occupied"] = self._reason(room.hold(), state.members, room.roster.heard_at)
        if state.adult_present:
            found["adult_present"] = self._of_holders(stays.adult, attrgetter("adult.at"))
        if state.child_present:
            found["child_present"] = self._of_holders(stays.child, attrgetter("child.at"))
        if state.only_children_heard:
            found["only_children_heard"] = found["child_present"]
        return found

    def of_member(self, member: str) -> Reason:
        """Return why a member is in the room."""
        occupant = self._room.roster.occupants[member]
        return self._reason(self._stays.member(occupant), frozenset({member}), occupant.heard_at)

    def guests(self) -> dict[str, float]:
        """Return when a stranger of each class who is present was last heard.

        A member is not named in all that they say, so a few such strangers beside one are them.
        """
        occupants = self._room.roster.occupants
        found = {}
        for kind, remarks in self._by_class(occupants.get(STRANGERS, Occupant())).items():
            members = (self._by_class(occupants[key]) for key in self._room.roster.members)
            named = sum(len(each.get(kind, ())) for each in members)
            if not named or len(remarks) >= max(FEWEST_OF_A_GUEST, named / 2):
                found[kind] = remarks[-1].at - self._lead_seconds
        return found

    def _by_class(self, occupant: Occupant) -> dict[str, list[Remark]]:
        """Return the remarks that still show somebody, by class."""
        found = defaultdict(list)
        has_child = self._now < self._stays.child(occupant)[0]
        for remark in occupant.remarks:
            if remark.shows_child and has_child:
                found["child"].append(remark)
            elif remark.shows_adult and self._now < self._stays.heard(remark)[0]:
                found[remark.speaker_class].append(remark)
        return found

    def _of_holders(
        self, hold_of: Callable[[Occupant], Hold], heard_at: Callable[[Occupant], float]
    ) -> Reason:
        held = self._room.held(hold_of, self._now)
        last_at = max(heard_at(self._room.roster.occupants[key]) for key in held)
        return self._reason(max(held.values()), frozenset(held) - {STRANGERS}, last_at)

    def _reason(self, hold: Hold, members: frozenset[str], heard_at: float) -> Reason:
        until, cause = hold
        return Reason(
            cause=cause,
            members=members,
            sensors=self._room.occupancy.motion.on,
            last_heard_at=heard_at - self._lead_seconds if heard_at > NEVER else None,
            clears_at=until - self._lead_seconds if until < FOREVER else None,
        )
