"""Keeps the home's recurring voices in step with the household, and tells the subscribers."""

import asyncio
import logging
from collections.abc import Sequence

from ..classify.evidence import Evidence
from ..classify.verdict import Verdict
from ..errors import VoicePresenceError
from ..household.household import Household
from ..household.snapshot import Snapshot
from ..protocol.voices import Recognition, VoiceList, VoiceReport
from ..voices.discovery import Discovery, Lesson
from ..voices.family import Family, FamilyMember, VoiceAnswer, VoiceKind
from ..voices.questions import Description, describe_voices, is_fading
from ..voices.recurring import Sighting
from .subscribers import Subscribers

_LOGGER = logging.getLogger(__name__)

_PUSH_SECONDS = 1.0
"""Describing the voices costs more than hearing a turn, so it is done at most this often."""


class VoiceWatch:
    """Owns the discovery of voices, and stores what is learned."""

    def __init__(self, household: Household, subscribers: Subscribers, *, learning: bool) -> None:
        self.discovery = Discovery(learning=learning)
        self.household_known = False
        self._household = household
        self._subscribers = subscribers
        self._followed: tuple[Snapshot, bool] | None = None
        self._family = Family(voices=household.snapshot.voices)
        self._listing: VoiceList | None = None
        self._changed = asyncio.Event()
        self.lessons: asyncio.Queue[Lesson] = asyncio.Queue()

    @property
    def family(self) -> Family:
        """Return the household as it is now."""
        latest = (self._household.snapshot, self.household_known)
        if latest != self._followed:
            self._followed, self._family = latest, family_of(*latest)
            self.discovery.follow(self._family)
            self.changed()
        return self._family

    def observe(self, evidence: Sequence[Evidence], verdict: Verdict, sighting: Sighting) -> None:
        """Add a judged turn to its voice."""
        if lesson := self.discovery.observe(self.family, evidence, verdict, sighting):
            self.lessons.put_nowait(lesson)
        self.changed()

    def changed(self) -> None:
        """Note that the voices must be described anew."""
        self._listing = None
        self._changed.set()

    def listing(self) -> VoiceList:
        """Return the `voices` message."""
        family, outcomes = self.family, self.discovery.outcomes
        self._listing = self._listing or VoiceList(
            voices=[_report(each) for each in describe_voices(self.discovery, family)],
            recognition=[
                Recognition(
                    member_id=member.id,
                    named=sum(own := [*outcomes.get(member.id, ())]),
                    missed=own.count(False),
                    fading=is_fading(self.discovery, member),
                )
                for member in family.voiced
            ],
        )
        return self._listing

    def push(self) -> None:
        """Push the voices now, if they have changed."""
        self._subscribers.push_state(self.listing().event())

    async def keep_pushing(self) -> None:
        """Push the voices after each change, for ever."""
        while await self._changed.wait():
            self._changed.clear()
            if self._subscribers:
                self.push()
            await asyncio.sleep(_PUSH_SECONDS)

    async def keep_learning(self) -> None:
        """Store each lesson, for ever. One that the disk refuses is lost, and no harm."""
        while True:
            lesson = await self.lessons.get()
            try:
                await asyncio.to_thread(self._household.learn, *lesson)
            except VoicePresenceError as error:
                _LOGGER.debug("Could not store what was learned: %s", error)
            self.lessons.task_done()


def family_of(snapshot: Snapshot, is_known: bool) -> Family:
    """Return what discovery needs of a household."""
    residents = [
        FamilyMember(
            id=member.id,
            name=member.name,
            speaker_class=member.speaker_class,
            anchors=snapshot.anchors(member),
            learned=snapshot.learned(member),
        )
        for member in snapshot.roster
    ]
    labels = [
        VoiceAnswer(id=v.id, kind=VoiceKind(v.kind), member_id=v.member_id, sample=v.sample)
        for v in snapshot.labelled_voices
    ]
    return Family(
        voices=snapshot.voices,
        residents=residents,
        labels=labels,
        is_known=is_known,
        can_redo=bool(snapshot.index.next_redo),
    )


def _report(voice: Description) -> VoiceReport:
    habits, last = voice.habits, voice.habits.last
    return VoiceReport(
        id=voice.id,
        kind=voice.kind,
        member_id=voice.member_id,
        ask=voice.ask,
        suggestion=voice.suggestion.name if voice.suggestion else None,
        suggestion_id=voice.suggestion.id if voice.suggestion else None,
        speaker_class=voice.speaker_class,
        pitch_hz=voice.pitch_hz,
        turns=habits.turns,
        rooms=[room_id for room_id, _ in habits.rooms.most_common()],
        hours=[habits.hours[hour] for hour in range(24)],
        last_heard=round(last.unix_time, 1) if last else None,
        last_room=last.room_id if last else None,
    )
