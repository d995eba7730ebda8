"""Judge each turn by all that its voice has said, and learn the household from that."""

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..classify.engines import Opinion
from ..classify.evidence import Evidence, Part, pool
from ..classify.verdict import CHILD, CLASSES, FEMALE, MALE, AgeGroup, Verdict
from .family import Family, FamilyMember, VoiceKind
from .learning import LESSON_SECONDS, Learner, is_surely
from .likeness import likeness
from .recent_voices import MIN_VOICE_SECONDS
from .recurring import HeardTurn, RecurringVoice, Sighting, VoiceBook, VoiceHabits
from .roles import child_chance
from .samples import Sample
from .splitting import split_if_two

JOIN_LOG_ODDS = 2.5
"""A turn must be this much likelier a voice's than anybody else's to be added to it.
It is high since a stray turn stays for good, while two halves of a voice merge later. This and the
other bars here were chosen on dev, with studies/household."""
DISTINCT_LOG_ODDS = -2.0
KNOWN_TURNS, ESTABLISHED_TURNS = 2, 4
"""A voice has an id from the first count on, and bears on other voices from the second."""
MOST_COMPARED = 3
SURE_MEMBER = 0.9
"""A turn or a voice must be this likely a member's by itself to be tried as a lesson."""
CHILDLIKE_FLOOR = 0.45
"""Nothing that is known of a voice makes a childlike sound less likely a child's than this."""
MOST_MALE = 0.05
"""A turn that is likelier than this to be a man's, or to hold one, keeps its own verdict."""
MISSED_LIKENESS = 0.25
"""An unnamed voice that has once been this like a member may be theirs, and changing. Names stop
at about 0.45."""
SAME_CLASS_CHANCE = 0.25
COUNTED_TURNS = 40


class Lesson(NamedTuple):
    """All that a member's profile should from now on hold as learned."""

    member_id: str
    samples: Sequence[Sample]


@dataclass(frozen=True, kw_only=True)
class Attribution:
    """A verdict, with the voice that it is from."""

    verdict: Verdict
    voice_id: str | None = None
    kind: VoiceKind | None = None


class Discovery:
    """The home's recurring voices. Only `is_known_by_ear` may be called from another thread."""

    def __init__(self, *, learning: bool = True) -> None:
        self.book = VoiceBook()
        self.learner = Learner()
        self.member_habits: dict[str, VoiceHabits] = defaultdict(VoiceHabits)
        self.outcomes: dict[str, deque[bool]] = defaultdict(lambda: deque(maxlen=COUNTED_TURNS))
        """For each member, whether each of the latest turns that seem theirs got their name."""
        self.learning = learning

    def judge(
        self, family: Family, evidence: Sequence[Evidence], verdict: Verdict, *, is_command: bool
    ) -> Attribution:
        """Return a verdict in the light of its voice. This changes nothing."""
        if (part := _speech(family, evidence)) is None:
            return Attribution(verdict=verdict)
        turn = RecurringVoice.of(part, family.voices.sound(part))
        voice, distinct = self._place(family, turn)
        if verdict.member_id and not _outweighs(family, voice, turn, verdict.member_id):
            voice_id = family.voice_id(verdict.member_id)
            return Attribution(verdict=verdict, voice_id=voice_id, kind=VoiceKind.MEMBER)
        if verdict.member_id:
            verdict = family.voices.decide(evidence, family.voices.engine.as_stranger(turn.sound))
        if voice and voice.kind and not voice.kind.is_person:
            verdict = _not_adult(verdict)
        elif turn.sound[MALE] < MOST_MALE and not _may_be_member(family, part):
            whole = voice.joined(turn) if voice else turn
            chance = child_chance(family, whole.as_high_voice, [v.as_high_voice for v in distinct])
            verdict = _with_child_chance(family, evidence, verdict, turn.sound, chance, is_command)
        if (
            voice
            and not voice.kind
            and (like := family.resident(voice.resembles))
            and like.is_child
        ):
            verdict = _not_adult(verdict)
        if voice and (voice.kind or voice.habits.turns + 1 >= KNOWN_TURNS):
            return Attribution(verdict=verdict, voice_id=voice.id, kind=voice.kind)
        return Attribution(verdict=verdict)

    def observe(
        self, family: Family, evidence: Sequence[Evidence], verdict: Verdict, sighting: Sighting
    ) -> Lesson | None:
        """Add a judged turn to its voice, and return what a member has learned from it."""
        if (part := _speech(family, evidence)) is None:
            return None
        is_clean = part.seconds >= MIN_VOICE_SECONDS and not sighting.overlapped
        may_teach = is_clean and sighting.may_teach
        if resident := family.resident(verdict.member_id):
            self.member_habits[resident.id].add(sighting)
            self.outcomes[resident.id].append(True)
            if may_teach and _member_chances(family, part).get(resident.id, 0) > SURE_MEMBER:
                return self._teach(family, resident, part)
            return None
        turn = RecurringVoice.of(part, family.voices.sound(part))
        turn.lesson = part if may_teach else None
        voice, _ = self._place(family, turn)
        if not is_clean or (voice and voice.kind):
            if voice:
                voice.habits.add(sighting)
            return None
        turn = replace(turn, turns=(HeardTurn(turn, sighting),))
        self.book.put(voice := voice.joined(turn) if voice else turn)
        voice.habits.add(sighting)
        is_steady = voice.habits.turns >= KNOWN_TURNS
        if is_steady and (closest := closest_member(family, voice.sample, MISSED_LIKENESS)):
            voice.resembles = closest.id
        if may_teach and voice.resembles:
            self.outcomes[voice.resembles].append(False)
        voice = self.book.merge_with_its_like(family, voice)
        return self._claim(family, split_if_two(self.book, family, voice))

    def is_known_by_ear(self, family: Family, part: Part, *, log_odds: float) -> bool:
        """Return whether the built-in print alone links speech to a well-known voice so surely."""
        known = [voice for voice in self.book if voice.part.speaker_seconds >= 2 * LESSON_SECONDS]
        found = RecurringVoice.of(part, family.voices.sound(part)).log_odds_of_being(family, known)
        return bool(found.max(initial=-np.inf) > log_odds)

    def follow(self, family: Family) -> None:
        """Take a change of the household, and fold in the voices that are now plainly members."""
        self.book.follow_labels(family)
        for member_id in {*self.member_habits, *self.outcomes}:
            if not family.resident(member_id):
                self.forget(member_id)
        for voice in self.book:
            if voice.kind is None:
                self._claim(family, replace(voice, lesson=None))

    def forget(self, member_id: str) -> None:
        """Drop what has been gathered and counted of a member."""
        self.learner.forget(member_id)
        self.member_habits.pop(member_id, None)
        self.outcomes.pop(member_id, None)

    def voice_of(self, utterance_id: str) -> RecurringVoice | None:
        """Return the voice that an utterance was added to."""
        return next((v for v in self.book if utterance_id in v.habits.utterance_ids), None)

    def others_than(self, family: Family, voice: RecurringVoice) -> list[RecurringVoice]:
        """Return the unnamed high voices that are surely other people, most heard first."""
        return self._place(family, voice)[1]

    def _place(
        self, family: Family, turn: RecurringVoice
    ) -> tuple[RecurringVoice | None, list[RecurringVoice]]:
        """Return the voice that spoke, if one surely did, and the high voices that did not."""
        voices = [v for v in self.book if v.kind is not VoiceKind.MEMBER and v.id != turn.id]
        log_odds = turn.log_odds_of_being(family, voices)
        # A voice that is often heard is likelier to speak, which also keeps scraps from growing.
        turns = np.array([ESTABLISHED_TURNS if v.kind else v.habits.turns for v in voices])
        weighted = log_odds + np.log(np.clip(turns, 1, ESTABLISHED_TURNS) / 2)
        is_joined = weighted.max(initial=-np.inf) > JOIN_LOG_ODDS
        distinct = [
            voice
            for voice, odds in zip(voices, log_odds, strict=True)
            if odds < DISTINCT_LOG_ODDS
            and voice.kind is None
            and voice.is_high
            and voice.habits.turns_without_media >= ESTABLISHED_TURNS - 1
        ]
        distinct.sort(key=lambda voice: -voice.habits.turns_without_media)
        return voices[weighted.argmax()] if is_joined else None, distinct[:MOST_COMPARED]

    def _claim(self, family: Family, voice: RecurringVoice) -> Lesson | None:
        """Give an unnamed voice to the member whom all its speech together shows it to be."""
        if voice.habits.turns <= 1 or voice.part.seconds < LESSON_SECONDS:
            return None
        chances = _member_chances(family, voice.part)
        resident = family.resident(max(chances, key=chances.__getitem__, default=None))
        if not resident or chances[resident.id] < SURE_MEMBER:
            return None
        if not is_surely(family, resident, voice.sample):
            return None
        self.book.remove(voice)
        self.member_habits[resident.id].take_over(voice.habits)
        return self._teach(family, resident, voice.lesson) if voice.lesson else None

    def _teach(self, family: Family, resident: FamilyMember, part: Part) -> Lesson | None:
        samples = self.learner.add(family, resident, part) if self.learning else None
        return Lesson(resident.id, samples) if samples else None


def closest_member(family: Family, sample: Sample, least: float) -> FamilyMember | None:
    """Return the member whom a sample is most like, in print and class, if at least so alike."""
    fits = {
        member: likeness(family.voices.engine, sample, [member.profile])
        for member in family.voiced
        if sample.probabilities @ member.profile.probabilities > SAME_CLASS_CHANCE
    }
    best = max(fits, key=fits.__getitem__, default=None)
    return best if best and fits[best] > least else None


def _speech(family: Family, evidence: Sequence[Evidence]) -> Part | None:
    engine = family.voices.engine
    parts = engine.speech_parts(evidence) if engine.gives_names else []
    return pool(parts) if parts else None


def _member_chances(family: Family, part: Part) -> dict[str | None, float]:
    chances = family.voices.chances(part)[len(CLASSES) :].tolist()
    return {each.id: chance for each, chance in zip(family.voices.profiles, chances, strict=True)}


def _outweighs(
    family: Family, voice: RecurringVoice | None, turn: RecurringVoice, member_id: str
) -> bool:
    """Return whether a turn that got a name is more like a voice that the user said is not theirs.

    An unnamed voice has no such right: it may hold the member's own missed turns.
    """
    if not (voice and voice.kind and (resident := family.resident(member_id))):
        return False
    member = RecurringVoice.stored(member_id, resident.profile)
    theirs, members = turn.log_odds_of_being(family, [voice, member])
    return bool(theirs > members)


def _may_be_member(family: Family, part: Part) -> bool:
    return sum(_member_chances(family, part).values()) > 0.5


def _with_child_chance(
    family: Family,
    evidence: Sequence[Evidence],
    verdict: Verdict,
    sound: np.ndarray,
    chance: float,
    is_command: bool,
) -> Verdict:
    """Share out a high voice between woman and child anew. Only sound makes a command adult."""
    was_adult = verdict.age_group is AgeGroup.ADULT
    if was_adult and chance < 0.5:
        return verdict
    if sound[CHILD] > 0.5:
        chance = max(chance, CHILDLIKE_FLOOR)
    probabilities = sound.copy()
    probabilities[[FEMALE, CHILD]] = (1 - sound[MALE]) * np.array([1 - chance, chance])
    verdict = family.voices.decide(evidence, Opinion(probabilities))
    return _not_adult(verdict) if is_command and not was_adult else verdict


def _not_adult(verdict: Verdict) -> Verdict:
    is_adult = verdict.age_group is AgeGroup.ADULT
    return replace(verdict, age_group=AgeGroup.UNCERTAIN) if is_adult else verdict
