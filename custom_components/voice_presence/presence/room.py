"""The rules of presence in one room."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from .admission import NAMES_WHILE_AWAY, Admission
from .chatter import Chatter
from .loudspeakers import Loudspeakers
from .model import (
    FOREVER,
    NO_PERSON,
    Cause,
    Media,
    Outcome,
    Readings,
    Relabelling,
    RoomSettings,
    RoomState,
    Speech,
)
from .occupancy import LEAVING_SECONDS, Hold, Occupancy
from .occupants import STRANGERS, Occupant, Placement, Remark
from .roster import RoomRoster, Stays

ANSWER_SECONDS = 20.0
"""The time for an adult to answer a child, and for the verdict on that to arrive."""
SETTLED_SECONDS = 60.0
"""In a room that has been occupied for this long, a child may not be the first to come."""


@dataclass
class RoomPresence:
    """One room. Call `advance` before and after everything that happens."""

    settings: RoomSettings
    occupancy: Occupancy = field(default_factory=Occupancy)
    roster: RoomRoster = field(default_factory=RoomRoster)
    chatter: Chatter = field(default_factory=Chatter)
    loudspeakers: Loudspeakers = field(default_factory=Loudspeakers)
    presence_sensors: frozenset[str] = frozenset()

    def hold(self) -> Hold:
        """Return when the room clears, or cleared, if nothing more happens, and what holds it."""
        return self.occupancy.hold(list(self.roster.occupants.values()), self.settings)

    def stays(self) -> Stays:
        """Return until when each occupant is shown."""
        return Stays(self.roster, self.occupancy, self.settings, self.hold()[0])

    def state(self, now: float) -> RoomState:
        """Return what the room shows."""
        stays = self.stays()
        has_child = bool(self.held(stays.child, now))
        return RoomState(
            occupied=now < stays.clears_at,
            child_present=has_child,
            adult_present=bool(self.held(stays.adult, now)),
            only_children_heard=has_child and now >= stays.alone_from(),
            members=frozenset(self.held(stays.member, now)) - {STRANGERS},
        )

    def held(self, hold_of: Callable[[Occupant], Hold], now: float) -> dict[str, Hold]:
        """Return the occupants whose hold of one kind has not run out."""
        holds = ((key, hold_of(each)) for key, each in self.roster.occupants.items())
        return {key: hold for key, hold in holds if now < hold[0]}

    def deadlines(self) -> Iterator[float]:
        """Yield every time at which anything may change by itself, past ones included."""
        stays, grace_seconds = self.stays(), self.settings.sensor_grace_seconds
        yield from (stays.clears_at, stays.alone_from(), *self.loudspeakers.replies_end_at)
        yield from self.occupancy.motion.expiries(grace_seconds).values()
        yield from self.occupancy.doors.contacts.expiries(grace_seconds).values()
        yield from stays.deadlines()

    def advance(self, now: float) -> None:
        """Let go of whatever has run out. No deadline may lie between the last call and this."""
        occupancy, grace_seconds = self.occupancy, self.settings.sensor_grace_seconds
        was_shut_in = self._is_shut_in()
        occupancy.motion.advance(now, grace_seconds)
        occupancy.doors.advance(now, grace_seconds)
        self._release(now, was_shut_in=was_shut_in)
        hold = self.hold()
        if now < hold[0]:
            occupancy.fill(now, self.roster.heard_at)
        elif occupancy.occupied_since < FOREVER:
            occupancy.clear(hold, self.roster.heard_at)
        Stays(self.roster, occupancy, self.settings, hold[0]).prune(now)

    def update(self, readings: Readings, now: float) -> None:
        """Take the states of all equipment."""
        was_shut_in = self._is_shut_in()
        self.occupancy.update(readings, now)
        self._release(now, was_shut_in=was_shut_in)
        self.loudspeakers.update(readings, now)
        self.presence_sensors = readings.presence_sensors

    def judge(
        self, speech: Speech, now: float, *, is_away: bool, is_enrolled: bool
    ) -> tuple[Outcome, str | None]:
        """Return whether an utterance is accepted, and its member if that name is believed."""
        if speech.voice_kind == "assistant" or self.loudspeakers.is_reply(speech, now):
            return Outcome.OWN_VOICE, None
        at, media = speech.span(now)[1], self.loudspeakers.media_during(speech, now)
        self.chatter.add(speech, at, is_over_programme=media is Media.PROGRAMME)
        if speech.voice_kind in NO_PERSON:
            return Outcome.IGNORED, None
        member = speech.member
        if member and is_away and self.chatter.names(member) < NAMES_WHILE_AWAY:
            member = None
        if speech.is_command:
            return Outcome.ACCEPTED, member
        admission = Admission(
            at=at,
            media=media,
            is_occupied=at < self.hold()[0],
            chatter=self.chatter,
            occupancy=self.occupancy,
            roster=self.roster,
            settings=self.settings,
        )
        if member and admission.believes(member, speech.speaker_class):
            return Outcome.ACCEPTED, member
        is_accepted = admission.accepts_stranger(speech, is_enrolled=is_enrolled)
        for lucky in admission.lucky_matches():
            self.take_out(lucky, now, hold_seconds=0)
        return Outcome.ACCEPTED if is_accepted else Outcome.IGNORED, None

    def accept(self, speech: Speech, now: float) -> None:
        """Count an utterance toward who is here."""
        began_at, at = speech.span(now)
        is_over_programme = self.loudspeakers.media_during(speech, now) is Media.PROGRAMME
        sees_the_still = bool(self.presence_sensors & self.occupancy.motion.on)
        may_be_answered = not speech.is_command and (
            sees_the_still or self.occupancy.occupied_since < at - SETTLED_SECONDS
        )
        remark = Remark(
            at=at,
            began_at=began_at,
            speaker_class=speech.speaker_class,
            utterance_id=speech.utterance_id,
            voice=speech.voice,
            is_command=speech.is_command,
            is_sure=speech.is_command or (bool(speech.member) and not is_over_programme),
            is_company=sees_the_still or not speech.is_command,
            answer_by=now + ANSWER_SECONDS * may_be_answered,
        )
        if remark.is_sure:
            self.occupancy.note_speech(at)
        key = speech.member or STRANGERS
        self.roster.put(key, self.roster.occupants.get(key, Occupant()).with_remark(remark, speech))

    def take_back(self, change: Relabelling, now: float) -> list[Remark]:
        """Undo what some utterances did, and return their remarks as a user has labelled them."""
        self.chatter.relabel(change)
        until, cause = self.hold()
        remarks = [
            remark.relabelled(change, was_named=key != STRANGERS)
            for key in list(self.roster.occupants)
            for remark in self.roster.take_back(
                key, lambda each: change.concerns(each.utterance_id, each.voice)
            )
        ]
        if remarks:
            # Whoever it was may have been heard in another room since, and this one must wait.
            wait_seconds = 0 if change.voice_kind in NO_PERSON else LEAVING_SECONDS
            floor = (min(until, now + wait_seconds), cause)
            self.occupancy.floor = max(self.occupancy.floor, floor)
        return remarks

    def place(self, member: str, placement: Placement) -> None:
        """Keep a member here without hearing them."""
        occupant = self.roster.occupants.get(member, Occupant())
        self.roster.put(member, replace(occupant, placement=placement))

    def lose_area_sensor(self, member: str, now: float) -> None:
        """Keep a member's placement for a while, since their sensor may soon be back."""
        placement = self.roster.occupants.get(member, Occupant()).placement
        if placement and placement.cause is Cause.AREA_SENSOR:
            lapses_at = now + self.settings.sensor_grace_seconds
            self.place(member, replace(placement, lapses_at=lapses_at))

    def take_out(self, member: str, now: float, *, hold_seconds: float = LEAVING_SECONDS) -> None:
        """Drop a member. The room waits a little, since somebody silent may still be there."""
        if member in self.roster.occupants:
            self.keep_until(now + hold_seconds)
            self.roster.remove(member, now)

    def keep_until(self, time: float) -> None:
        """Keep the room from clearing before a time, unless it would as things stand."""
        until, cause = self.hold()
        self.occupancy.floor = max(self.occupancy.floor, (min(until, time), cause))

    def clear(self) -> None:
        """Forget everybody and every hold. What was learned stays."""
        self.roster = RoomRoster()
        self.occupancy.motion.disregard()
        self.occupancy = Occupancy(
            self.occupancy.motion, self.occupancy.doors, self.occupancy.habits
        )

    def _is_shut_in(self) -> bool:
        return self.occupancy.occupied_since < FOREVER and self.occupancy.is_shut_in(
            self.roster.occupants.values()
        )

    def _release(self, now: float, *, was_shut_in: bool) -> None:
        """Give whoever was shut in an ordinary hold, once a door opens or its contact fails."""
        if was_shut_in and not self.occupancy.doors.are_shut:
            until = now + self.occupancy.motion_hold_seconds(self.settings)
            self.occupancy.floor = max(self.occupancy.floor, (until, Cause.SHUT_DOOR))
