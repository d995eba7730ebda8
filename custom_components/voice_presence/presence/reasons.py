"""Why each of a room's sensors is on."""

from collections.abc import Callable
from operator import attrgetter

from .model import FOREVER, NEVER, Reason
from .occupancy import Hold
from .occupants import STRANGERS, Occupant
from .room import RoomPresence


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
