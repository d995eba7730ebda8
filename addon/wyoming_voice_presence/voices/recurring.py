"""The voices that come back, across rooms and days. They are prints in memory, with no audio."""

import secrets
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from ..classify.calibration import FULL_SECONDS, softmax
from ..classify.evidence import Part, faded, pool
from ..classify.verdict import MALE
from .family import Family, VoiceKind
from .linking import link_log_odds
from .roles import HighVoice, childlikeness
from .samples import Sample

MAX_VOICES = 64
UNHEARD_SECONDS = 14 * 86_400
"""A voice that nobody has named is dropped after this long in silence."""
MAX_VOICE_SECONDS = 120.0
"""What a voice said earlier weighs no more than this, so that its print follows it."""
KEPT_UTTERANCES = 200
USUAL_SECONDS = 2.5
"""The speech in the utterances on which the spread of childlikeness was measured."""
MERGE_LOG_ODDS = 1.0
PARTED_LOG_ODDS = 4.0
"""The halves of a split voice need this much more to merge again."""
YOUNG_TURNS = 24
"""Until it has more, a voice keeps each turn's prints, and can be split."""


@dataclass(frozen=True, kw_only=True)
class Sighting:
    """Where, when and how a turn or a command was heard."""

    utterance_id: str
    room_id: str | None
    unix_time: float
    monotonic_time: float
    from_media: bool = False
    """Whether it was overheard while a player or a television in the room was on."""
    overlapped: bool = False
    may_teach: bool = True
    """False for the send-only token, and for anything over media."""


@dataclass(eq=False)
class VoiceHabits:
    """Where and when a voice speaks."""

    turns: int = 0
    turns_without_media: int = 0
    rooms: Counter[str] = field(default_factory=Counter)
    hours: Counter[int] = field(default_factory=Counter)
    """By the hour of the day, in UTC."""
    last: Sighting | None = None
    utterance_ids: deque[str] = field(default_factory=lambda: deque(maxlen=KEPT_UTTERANCES))

    def add(self, sighting: Sighting) -> None:
        """Count a turn."""
        self.turns += 1
        self.turns_without_media += not sighting.from_media
        self.rooms.update([sighting.room_id] if sighting.room_id else [])
        self.hours[int(sighting.unix_time // 3600 % 24)] += 1
        self.last = sighting
        self.utterance_ids.append(sighting.utterance_id)

    def take_over(self, other: "VoiceHabits") -> None:
        """Count another voice's turns too."""
        self.turns += other.turns
        self.turns_without_media += other.turns_without_media
        self.rooms += other.rooms
        self.hours += other.hours
        self.utterance_ids.extend(other.utterance_ids)
        self.last = max(self.last, other.last, key=lambda s: s.monotonic_time if s else -np.inf)


def new_voice_id() -> str:
    """Return an id that no voice has had."""
    return secrets.token_hex(8)


class HeardTurn(NamedTuple):
    """A turn as a voice of its own, and its occasion."""

    voice: "RecurringVoice"
    sighting: Sighting


@dataclass(eq=False, kw_only=True)
class RecurringVoice:
    """One speaker, as far as prints can tell."""

    id: str = field(default_factory=new_voice_id)
    part: Part
    log_sound: np.ndarray
    """The mean log chance of each class, which unlike a pooled score no one turn can swamp."""
    utterances: float
    """How many utterances of the usual length that mean is worth."""
    lesson: Part | None = None
    """Its speech that a profile may learn from, should it turn out to be a member's."""
    habits: VoiceHabits = field(default_factory=VoiceHabits)
    kind: VoiceKind | None = None
    member_id: str | None = None
    resembles: str | None = None
    """The id of the member whom it last sounded like without getting their name."""
    ask_after_turns: int = 0
    """The user said "not now", so it must speak this often before it is asked about again."""
    turns: tuple[HeardTurn, ...] = ()
    """All that it is made of while it is young, and else nothing."""
    parted_from: str | None = None
    """The id of the voice that it was split from."""

    @classmethod
    def of(cls, part: Part, sound: np.ndarray) -> "RecurringVoice":
        """Start a voice from one turn."""
        utterances = min(part.seconds, FULL_SECONDS) / USUAL_SECONDS
        return cls(part=part, log_sound=np.log(sound + 1e-6), utterances=utterances)

    @classmethod
    def stored(cls, voice_id: str, sample: Sample) -> "RecurringVoice":
        """Rebuild a labelled voice. Having no scores, its part can only be compared."""
        part = Part(
            seconds=sample.speech_seconds,
            speech_score=0.0,
            scores={},
            pitch_counts=sample.pitch_counts,
            voice_print=sample.voice_print,
            speaker_print=sample.speaker_print,
            speaker_seconds=sample.speech_seconds if sample.speaker_print.any() else 0.0,
        )
        return replace(cls.of(part, sample.probabilities), id=voice_id)

    @property
    def sound(self) -> np.ndarray:
        """Return the chance of each class, by the sound alone."""
        return softmax(self.log_sound)

    @property
    def is_high(self) -> bool:
        """Return whether it is a woman's or a child's."""
        return bool(self.sound[MALE] < 0.5)

    @property
    def as_high_voice(self) -> HighVoice:
        """Return what tells a woman from a child."""
        return HighVoice(childlikeness(self.sound), self.utterances)

    @property
    def sample(self) -> Sample:
        """Return its prints, as they are stored when it is labelled."""
        return Sample.of(self.part, self.sound)

    def log_odds_of_being(self, family: Family, others: Sequence["RecurringVoice"]) -> np.ndarray:
        """Return the log odds that this is each of the others, against somebody new."""
        return link_log_odds(family.voices, self.part, self.sound, others, any_day=True)

    def is_parted_from(self, other: "RecurringVoice") -> bool:
        """Return whether the two were one voice, until that was split."""
        return other.id == self.parted_from or self.id == other.parted_from

    def joined(self, other: "RecurringVoice") -> "RecurringVoice":
        """Return this voice with another's speech in it. Its habits stay shared."""
        total = self.utterances + other.utterances
        # A stored voice has no scores, and then the pool has none.
        parts = sorted((_capped(self.part), _capped(other.part)), key=lambda p: len(p.scores))
        lessons = [_capped(voice.lesson) for voice in (self, other) if voice.lesson]
        turns = self.turns and other.turns and self.turns + other.turns
        return replace(
            self,
            turns=turns if len(turns) <= YOUNG_TURNS else (),
            part=pool(parts),
            log_sound=(self.utterances * self.log_sound + other.utterances * other.log_sound)
            / total,
            utterances=total,
            resembles=self.resembles or other.resembles,
            lesson=pool(lessons) if lessons else None,
        )


class VoiceBook:
    """A bounded list of voices. Those that a user has labelled do not expire."""

    def __init__(self) -> None:
        self._voices: dict[str, RecurringVoice] = {}

    def __iter__(self) -> Iterator[RecurringVoice]:
        return iter([*self._voices.values()])

    def get(self, voice_id: str | None) -> RecurringVoice | None:
        """Return the voice with an id."""
        return self._voices.get(voice_id or "")

    def put(self, voice: RecurringVoice) -> None:
        """Add or replace a voice. If there are too many, the least heard of the older half goes."""
        self._voices.pop(voice.id, None)
        self._voices[voice.id] = voice
        unnamed = [each for each in self if each.kind is None]
        if len(unnamed) > MAX_VOICES:
            self.remove(
                min(unnamed[: -MAX_VOICES // 4], key=lambda v: v.habits.turns_without_media)
            )

    def remove(self, voice: RecurringVoice) -> None:
        """Drop a voice."""
        del self._voices[voice.id]

    def merge(self, voice: RecurringVoice, into: RecurringVoice) -> RecurringVoice:
        """Make two voices one, and return it."""
        self.remove(voice)
        into.habits.take_over(voice.habits)
        self.put(merged := into.joined(voice))
        return merged

    def merge_with_its_like(self, family: Family, voice: RecurringVoice) -> RecurringVoice:
        """Join an unnamed voice with another that more speech has shown to be the same."""
        others = [each for each in self if each.kind is None and each.id != voice.id]
        log_odds = voice.log_odds_of_being(family, others)
        log_odds -= PARTED_LOG_ODDS * np.array([voice.is_parted_from(each) for each in others])
        if log_odds.max(initial=-np.inf) < MERGE_LOG_ODDS:
            return voice
        pair = sorted((voice, others[log_odds.argmax()]), key=lambda each: each.habits.turns)
        return self.merge(*pair)

    def follow_labels(self, family: Family) -> None:
        """Take the household's answers, and forget those that were taken back."""
        labels = {label.id: label for label in family.labels}
        for voice in self:
            if voice.id not in labels and voice.kind:
                has_gone = voice.member_id and not family.resident(voice.member_id)
                voice.kind = voice.member_id = None
                if not voice.part.scores or (has_gone and not family.can_redo):
                    self.remove(voice)
        for label in labels.values():
            voice = self.get(label.id) or RecurringVoice.stored(label.id, label.sample)
            voice.kind, voice.member_id = label.kind, label.member_id
            self._voices[voice.id] = voice

    def expire(self, *, now: float) -> None:
        """Drop the unnamed voices that have been silent for long."""
        for voice in self:
            last = voice.habits.last
            if voice.kind is None and last and now - last.monotonic_time > UNHEARD_SECONDS:
                self.remove(voice)


def _capped(part: Part) -> Part:
    """Fade a part's pitch too, since a voice may gather it for weeks."""
    kept = faded(part, most_seconds=MAX_VOICE_SECONDS)
    return replace(kept, pitch_counts=np.float32(kept.seconds / part.seconds) * part.pitch_counts)
