"""Part a young voice in two, where the home says that somebody's voice is still missing.

Turns join a voice one at a time, so two siblings who sound alike can grow into one. Seen all
together, its turns then fall into two groups.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from itertools import compress

import numpy as np

from ..classify.prints import Scales
from ..classify.verdict import SpeakerClass
from ..speech.frames import Floats
from .family import Family
from .recurring import HeardTurn, RecurringVoice, VoiceBook, VoiceHabits, new_voice_id

LEAST_TURNS = 3
"""Of each half, and of a voice that counts as somebody's."""
SPLIT_LOG_ODDS = 4.0
"""On dev, two siblings' halves are mostly less alike than this, and one person's 1 time in 25."""


def split_if_two(book: VoiceBook, family: Family, voice: RecurringVoice) -> RecurringVoice:
    """Return a voice, or its larger half if the book now has two in its place."""
    if len(voice.turns) < 2 * LEAST_TURNS or not _is_one_missing(book, family, voice):
        return voice
    groups = sorted(_two_groups(voice.turns, family.voices.engine.scales), key=len)
    if len(groups[0]) < LEAST_TURNS:
        return voice
    smaller, larger = (
        replace(_voice_of(each), resembles=voice.resembles, ask_after_turns=voice.ask_after_turns)
        for each in groups
    )
    if smaller.log_odds_of_being(family, [larger])[0] > SPLIT_LOG_ODDS:
        return voice
    book.put(replace(smaller, parted_from=voice.id))
    book.put(larger := replace(larger, id=voice.id))
    return larger


def _is_one_missing(book: VoiceBook, family: Family, voice: RecurringVoice) -> bool:
    """Return whether more members lack a voice as high or low as this than there are such."""
    voiceless = sum(
        (each.speaker_class is not SpeakerClass.MALE) == voice.is_high for each in family.voiceless
    )
    others = sum(
        each.is_high == voice.is_high and each.habits.turns_without_media >= LEAST_TURNS
        for each in book
        if each.kind is None and each.id != voice.id
    )
    return voiceless > others + 1


def _two_groups(turns: Sequence[HeardTurn], scales: Scales) -> list[list[HeardTurn]]:
    """Divide turns along the direction in which their prints differ most."""
    parts = [turn.voice.part for turn in turns]
    seconds, share = np.array([part.seconds for part in parts]), scales.speaker_model_share
    products = (1 - share) * _products([part.voice_print for part in parts], seconds)
    if printed := [row for row, part in enumerate(parts) if part.speaker_seconds]:
        prints = [parts[row].speaker_print for row in printed]
        products[np.ix_(printed, printed)] += share * _products(prints, seconds[printed])
    sides = np.linalg.eigh(products)[1][:, -1] > 0
    return [list(compress(turns, sides)), list(compress(turns, ~sides))]


def _products(prints: Sequence[Floats], seconds: np.ndarray) -> np.ndarray:
    """Return how far every two prints lie to one side of the mean. Longer turns count more."""
    spread = (prints - np.average(prints, axis=0, weights=seconds)) * np.sqrt(seconds)[:, None]
    return np.asarray(spread @ spread.T)


def _voice_of(turns: Sequence[HeardTurn]) -> RecurringVoice:
    habits = VoiceHabits()
    for turn in sorted(turns, key=lambda each: each.sighting.monotonic_time):
        habits.add(turn.sighting)
    voice = reduce(RecurringVoice.joined, (turn.voice for turn in turns))
    return replace(voice, id=new_voice_id(), habits=habits, turns=tuple(turns))
