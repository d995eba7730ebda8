"""Which voices to ask the user about, and who each probably is."""

from dataclasses import dataclass, replace

import numpy as np

from ..classify.pitch_votes import BIN_HZ, BINS_HZ
from ..classify.verdict import MALE, SpeakerClass
from .discovery import ESTABLISHED_TURNS, Discovery, closest_member
from .family import Family, FamilyMember, VoiceKind
from .recurring import RecurringVoice, VoiceHabits
from .roles import child_chance

FREQUENT_TURNS, FREQUENT_SECONDS = 8, 12.0
STRANGER_TURNS = 40
"""A voice that fits no member must speak this often, which a dinner guest hardly does."""
PUT_OFF_TURNS = 200
MOST_QUESTIONS, MOST_LISTED = 4, 12
SUGGESTED_LIKENESS = 0.6
SURE_CLASS = 0.75
FADING_TURNS, FADING_SHARE = 20, 0.25
"""A member is fading when so few of at least so many turns that seem theirs get their name."""


@dataclass(frozen=True, kw_only=True)
class Description:
    """What lets a user tell who a voice is, without hearing it."""

    id: str
    kind: VoiceKind | None
    member_id: str | None
    ask: bool = False
    suggestion: FamilyMember | None = None
    speaker_class: SpeakerClass
    pitch_hz: float | None
    habits: VoiceHabits


def describe_voices(discovery: Discovery, family: Family) -> list[Description]:
    """Describe the unnamed voices that are heard most, and then those that have an answer."""
    unnamed = [
        voice
        for voice in discovery.book
        if voice.kind is None and voice.habits.turns >= ESTABLISHED_TURNS
    ]
    unnamed.sort(key=lambda voice: -voice.habits.turns_without_media)
    classes = {voice: _class_of(discovery, family, voice) for voice in unnamed[:MOST_LISTED]}
    voiceless = family.voiceless
    described, questions = [], 0
    for voice, (speaker_class, likeliest) in classes.items():
        suggestion = closest_member(family, voice.sample, SUGGESTED_LIKENESS)
        is_offered = voice.habits.turns_without_media >= ESTABLISHED_TURNS
        if is_offered and (owner := _first_of(voiceless, likeliest)):
            voiceless.remove(suggestion := owner)
        is_expected = suggestion is not None or not family.is_known
        least = max(voice.ask_after_turns, FREQUENT_TURNS if is_expected else STRANGER_TURNS)
        ask = voice.habits.turns_without_media >= least and voice.part.seconds >= FREQUENT_SECONDS
        ask = ask and questions < MOST_QUESTIONS
        questions += ask
        described.append(_describe(voice, speaker_class, ask, suggestion if is_offered else None))
    for voice in discovery.book:
        if voice.kind:
            resident = family.resident(voice.member_id)
            own = resident.speaker_class if resident else _class_of(discovery, family, voice)[0]
            habits = discovery.member_habits.get(voice.member_id or "", voice.habits)
            described.append(replace(_describe(voice, own), habits=habits))
    return described


def put_off(voice: RecurringVoice) -> None:
    """Take "not now" for an answer: ask again only when the voice has said far more."""
    voice.ask_after_turns = voice.habits.turns_without_media + PUT_OFF_TURNS


def is_fading(discovery: Discovery, resident: FamilyMember) -> bool:
    """Return whether a member who used to be recognised is not any more."""
    outcomes = [*discovery.outcomes.get(resident.id, ())][-FADING_TURNS:]
    was_recognised = bool(resident.learned) or resident.id in discovery.member_habits
    return (
        was_recognised and len(outcomes) == FADING_TURNS and np.mean(outcomes).item() < FADING_SHARE
    )


def _class_of(
    discovery: Discovery, family: Family, voice: RecurringVoice
) -> tuple[SpeakerClass, SpeakerClass]:
    """Return a voice's class, which may be uncertain, and its likeliest."""
    if not voice.is_high:
        likeliest, chance = SpeakerClass.MALE, voice.sound[MALE]
    else:
        others = [other.as_high_voice for other in discovery.others_than(family, voice)]
        child = child_chance(family, voice.as_high_voice, others)
        # A tie suggests the child, since a wrong tap must not make a child an adult.
        likeliest = SpeakerClass.CHILD if child >= 0.5 else SpeakerClass.FEMALE
        chance = max(child, 1 - child)
    return likeliest if chance >= SURE_CLASS else SpeakerClass.UNCERTAIN, likeliest


def _first_of(residents: list[FamilyMember], speaker_class: SpeakerClass) -> FamilyMember | None:
    return next((each for each in residents if each.speaker_class is speaker_class), None)


def _describe(
    voice: RecurringVoice,
    speaker_class: SpeakerClass,
    ask: bool = False,
    suggestion: FamilyMember | None = None,
) -> Description:
    below = np.cumsum(voice.part.pitch_counts)
    median_hz = float(BINS_HZ[np.searchsorted(below, below[-1] / 2)]) + BIN_HZ / 2
    return Description(
        id=voice.id,
        kind=voice.kind,
        member_id=voice.member_id,
        ask=ask,
        suggestion=suggestion,
        speaker_class=speaker_class,
        pitch_hz=median_hz if below[-1] else None,
        habits=voice.habits,
    )
