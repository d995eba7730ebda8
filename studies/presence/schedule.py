"""A simulated day of a family. Every rate here is an assumption, not a measurement."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import inf
from random import Random

ROOMS = KITCHEN, LIVING_ROOM, PLAYROOM, BEDROOM = ("kitchen", "living room", "playroom", "bedroom")
FAMILY = MAN, WOMAN, CHILD, SIBLING = ("man", "woman", "child", "sibling")
CHILDREN = (CHILD, SIBLING)
GUEST = "guest"
ADULT_VOICES, CHILD_VOICES, MUSIC = ("adult voices", "child voices", "music")
DAY_SECONDS = 24 * 3600
SCORED_SECONDS = (6 * 3600 + 1800, 23 * 3600)
"""The night is left out, since a sleeper behind a shut door would outweigh the whole day."""

SENSOR_ON_SECONDS = 10
DOOR_OPEN_SECONDS = 5
SHUTS_DOOR = {LIVING_ROOM: 0.5, PLAYROOM: 0.3, BEDROOM: 0.9}
"""How often whoever passes a room's door shuts it behind them. The kitchen has none."""
COMMAND_GAP_SECONDS = 3600
TURNS = 3
"""In company, one person speaks, another answers and the first speaks again."""
BRIEF_VISITS = 24
SHIFT_SECONDS = 240
"""Each time of the plan moves by up to this much, from day to day."""
STRAGGLE_SECONDS = 20
"""People who come or go together do so within this time."""
FLAT_PHONE_SHARE = 0.2
"""On this share of days the man's phone goes flat, and he stays `away` all evening."""


@dataclass(frozen=True)
class Pastime:
    """The mean time between one person's movements that a sensor sees, and their utterances."""

    name: str
    motion_gap_seconds: float
    speech_gap_seconds: float


PASSING = Pastime("passing through", 10, inf)
CHORES = Pastime("chores", 30, 600)
MEAL = Pastime("meal", 240, 40)
CHAT = Pastime("chat", 600, 30)
PLAY = Pastime("play", 120, 90)
STORY = Pastime("reading aloud", 900, 40)
READING = Pastime("silent reading", 900, 1800)
WATCHING = Pastime("watching television", 900, 300)
GOOD_NIGHT = Pastime("saying good night", 20, 20)
SLEEP = Pastime("sleep", 1800, inf)

PLAN = [
    ("07:00", "07:20", KITCHEN, CHORES, [MAN]),
    ("07:20", "07:50", KITCHEN, MEAL, FAMILY),
    ("08:00", "08:20", PLAYROOM, PLAY, [WOMAN]),
    ("08:00", "09:20", PLAYROOM, PLAY, [CHILD]),
    ("08:30", "09:30", LIVING_ROOM, READING, [WOMAN]),
    ("12:00", "12:30", KITCHEN, CHORES, [WOMAN]),
    ("12:30", "13:10", KITCHEN, MEAL, FAMILY),
    ("13:20", "14:10", LIVING_ROOM, CHAT, [MAN, WOMAN]),
    ("13:20", "14:30", PLAYROOM, PLAY, CHILDREN),
    ("15:00", "15:45", LIVING_ROOM, CHAT, [WOMAN, GUEST]),
    ("16:30", "17:20", LIVING_ROOM, WATCHING, CHILDREN),
    ("17:20", "18:00", KITCHEN, CHORES, [MAN]),
    ("18:00", "18:45", KITCHEN, MEAL, FAMILY),
    ("19:00", "19:40", BEDROOM, STORY, [MAN, CHILD]),
    ("19:40", "23:30", BEDROOM, SLEEP, [CHILD]),
    ("19:00", "19:40", LIVING_ROOM, READING, [SIBLING]),
    ("19:40", "20:00", LIVING_ROOM, CHAT, [MAN, SIBLING]),
    ("20:00", "20:40", LIVING_ROOM, CHAT, [MAN, WOMAN]),
    ("20:40", "22:10", LIVING_ROOM, WATCHING, [MAN, WOMAN]),
    ("22:10", "22:50", LIVING_ROOM, READING, [MAN]),
]
GOOD_NIGHT_PLAN = ("20:20", LIVING_ROOM, SIBLING, 60)
"""When, where and who comes back to say good night, and for how many seconds."""
AWAY_PLAN = [("08:00", "12:20", MAN), ("14:20", "17:10", MAN), ("09:45", "11:45", WOMAN)]
MEDIA_PLAN = [
    ("07:00", "11:00", KITCHEN, ADULT_VOICES, False),
    ("13:20", "14:30", PLAYROOM, MUSIC, True),
    ("16:30", "18:45", LIVING_ROOM, CHILD_VOICES, True),
    ("20:40", "22:10", LIVING_ROOM, ADULT_VOICES, True),
]
"""A radio that Home Assistant does not know, music, and television. Two are left on."""


@dataclass(frozen=True)
class Stay:
    """One person in one room."""

    start: float
    end: float
    room: str
    pastime: Pastime
    person: str


@dataclass(frozen=True)
class Talk:
    """One person's utterance, or an exchange in which a second one answers."""

    time: float
    room: str
    speakers: tuple[str, ...]
    is_command: bool = False


@dataclass(frozen=True)
class Broadcast:
    """What a loudspeaker plays, and whether Home Assistant knows that it does."""

    start: float
    end: float
    room: str
    content: str
    is_known: bool


class Day:
    """The truth of one day, and the movements, doors and speech that follow from it."""

    def __init__(self, random: Random) -> None:
        self._random = random
        self._times: dict[str, float] = {}
        self._straggles: dict[tuple[str, str], float] = {}
        self.stays = [
            Stay(self._time_of(person, start), self._time_of(person, end), room, pastime, person)
            for start, end, room, pastime, people in PLAN
            for person in people
        ]
        clock, room, person, seconds = GOOD_NIGHT_PLAN
        start = self._time(clock)
        self.stays.append(Stay(start, start + seconds, room, GOOD_NIGHT, person))
        self.away = [(self._time(start), self._time(end), who) for start, end, who in AWAY_PLAN]
        self.stays += self._brief_visits()
        if random.random() < FLAT_PHONE_SHARE:
            self.away[1] = (self.away[1][0], DAY_SECONDS - 1, MAN)
        self.broadcasts = [
            Broadcast(self._time(start), self._time(end), room, content, is_known)
            for start, end, room, content, is_known in MEDIA_PLAN
        ]
        self.movements = sorted(
            (time, stay.room)
            for stay in self.stays
            for time in (
                stay.start,
                *self._during(stay, stay.pastime.motion_gap_seconds),
                stay.end,
            )
        )
        self.doors = [change for room in SHUTS_DOOR for change in self._door_changes(room)]
        self.talk = list(self._talk())

    def _brief_visits(self) -> list[Stay]:
        """Return visits by adults who are at home and in no other room."""
        busy = [(stay.start, stay.end, stay.person) for stay in self.stays] + self.away
        visits: list[Stay] = []
        while len(visits) < BRIEF_VISITS:
            start = self._random.uniform(7 * 3600, 22 * 3600)
            end, person = start + self._random.uniform(10, 90), self._random.choice((MAN, WOMAN))
            if not any(who == person and since < end and start < to for since, to, who in busy):
                visits.append(Stay(start, end, self._random.choice(ROOMS), PASSING, person))
                busy.append((start, end, person))
        return visits

    def _door_changes(self, room: str) -> Iterator[tuple[float, str, bool]]:
        """Yield the time, the room and whether its door is open from then on."""
        starts = {(stay.start, stay.person) for stay in self.stays if stay.room == room}
        ends = {(stay.end, stay.person) for stay in self.stays if stay.room == room}
        passages = sorted(time for time, _ in starts ^ ends)
        for time, following in zip(passages, [*passages[1:], inf], strict=True):
            yield time - 1, room, True
            is_last = following - time > STRAGGLE_SECONDS
            if is_last and self._random.random() < SHUTS_DOOR[room]:
                yield time - 1 + DOOR_OPEN_SECONDS, room, False

    def _talk(self) -> Iterator[Talk]:
        for stay in self.stays:
            for time in self._during(stay, stay.pastime.speech_gap_seconds):
                company = [
                    other.person
                    for other in self.stays
                    if other.room == stay.room
                    and other.start < time < other.end
                    and other.person != stay.person
                    and other.pastime.speech_gap_seconds < inf
                ]
                if not company:
                    yield Talk(time, stay.room, (stay.person,))
                elif self._random.random() < 1 / TURNS:
                    yield Talk(time, stay.room, (stay.person, self._random.choice(company)))
            if stay.pastime is not SLEEP and stay.person != GUEST:
                for time in self._during(stay, COMMAND_GAP_SECONDS):
                    yield Talk(time, stay.room, (stay.person,), is_command=True)

    def _time(self, clock: str) -> float:
        hours, minutes = map(int, clock.split(":"))
        shift = self._random.uniform(-SHIFT_SECONDS, SHIFT_SECONDS)
        return self._times.setdefault(clock, hours * 3600 + minutes * 60 + shift)

    def _time_of(self, person: str, clock: str) -> float:
        straggle = self._random.uniform(0, STRAGGLE_SECONDS)
        return self._time(clock) + self._straggles.setdefault((person, clock), straggle)

    def _during(self, stay: Stay, gap_seconds: float) -> Iterator[float]:
        time = stay.start
        while (time := time + gap_seconds * self._random.expovariate(1)) < stay.end:
            yield time
