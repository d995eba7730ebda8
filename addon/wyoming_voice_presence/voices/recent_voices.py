"""The voices of the last few minutes, which are the context of the next turn."""

import threading
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

import numpy as np

from ..classify.calibration import CLEAR_PROBABILITY
from ..classify.evidence import Part, faded, pool
from ..classify.verdict import CHILD, CLASSES
from .changes import Anchor
from .linking import link_log_odds
from .matching import GUEST_SHARE
from .recognition import ENOUGH_SPEAKER_SECONDS, Voices

MEMORY_SECONDS = 300.0
MAX_VOICES = 24
MAX_VOICE_SECONDS = 20.0
"""What a voice said earlier weighs no more than this, so that it follows a change of mood."""
MIN_VOICE_SECONDS = 0.7
"""Less speech makes too poor a print to start or change a voice."""
LIKELY, SURE, SETTLED = 0.75, 0.95, 0.98
"""The chances at which a part joins a voice, a voice takes a name, and the speaker model rests.
Like the other bars here, they were chosen on conversations of dev speakers."""
OVERHEARD_GUEST_SHARE = 0.7
"""With a speaker model, overheard names can afford a higher bar than those of commands."""
ORDINARY_STRANGERS = 2
"""More strangers than this in a few minutes are a radio or a party."""
MOST_TRIES = 8
"""Counting more strangers than this would cost the members their names."""
NEWCOMER_ODDS = 4.0
"""What each stranger of a sound's class adds to the odds that it is yet another new voice."""
MEMBER_LOG_ODDS, STRANGER_LOG_ODDS = 2.0, -1.0
"""The built-in print of a member's turn seldom fits them worse than the first, nor a stranger's
any member better than the second."""
CHECKABLE_LOG_ODDS = 1.0
"""A speaker model can settle a doubt, so with one a member's turn must fit this much better."""
CHECKED_SHARE = 0.12
"""The speaker model hears at least this much of a settled voice, so that no mistake lasts."""


@dataclass(frozen=True, kw_only=True, eq=False)
class RecentVoice:
    """All that one speaker has just said, pooled. It holds no audio."""

    number: int
    part: Part
    sound: np.ndarray
    member: str | None
    """The name of the member whom it surely is."""
    is_child: bool
    is_stranger: bool
    heard_at: float

    @property
    def is_known(self) -> bool:
        """Return whether it is sure to be a member, or sure to be none."""
        return bool(self.member) or self.is_stranger


class Judgement(NamedTuple):
    """Who may have spoken a part, given its context."""

    chances: np.ndarray
    voice: RecentVoice | None
    """The recent voice that is likeliest to have spoken it."""
    linked: float
    """The chance that it did."""
    is_settled: bool
    """Whether more from the speaker model could not change the answer."""


class RecentVoices:
    """A bounded list of voices. Threads can share it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._numbers = count()
        self._voices: tuple[RecentVoice, ...] = ()

    def forget(self) -> None:
        """Drop every voice."""
        with self._lock:
            self._voices = ()

    def anchors(self, *, at: float) -> list[Anchor]:
        """Return the voices, for finding turns."""
        return [
            Anchor(voice.part.voice_print, voice.part.seconds, voice.sound, voice.is_child)
            for voice in self._current(at)
        ]

    def guest_share(self, voices: Voices, *, at: float) -> float:
        """Return how likely a guest is. Each of many strangers is one more try at a lucky match."""
        strangers = sum(voice.is_stranger for voice in self._current(at))
        share = OVERHEARD_GUEST_SHARE if voices.engine.speaker_model else GUEST_SHARE
        return share * min(max(1, strangers - ORDINARY_STRANGERS + 1), MOST_TRIES)

    def judge(self, voices: Voices, part: Part, *, at: float, guest_share: float) -> Judgement:
        """Mix what a part shows alone with what it shows together with the likeliest voice."""
        sound = voices.sound(part)
        alone = voices.chances(part, guest_share=guest_share, sound=sound)
        if not (recent := self._current(at)):
            return Judgement(alone, None, 0.0, _is_settled(part, alone))
        odds = np.exp(link_log_odds(voices, part, sound, recent))
        voice = recent[int(odds.argmax())]
        pooled = pool([voice.part, part])
        together = voices.chances(pooled, guest_share=guest_share)
        agreement = _agreement(voices, part, alone, together)
        # A clear child does not become an adult by resembling one who has just spoken.
        if sound[CHILD] >= CLEAR_PROBABILITY and voices.opinion(alone).probabilities[CHILD] > 0.5:
            agreement *= voices.opinion(together).probabilities[CHILD] > 0.5
        rivals = odds @ [other.is_known and other.member != voice.member for other in recent]
        newcomer = 1 + NEWCOMER_ODDS * sum(o.sound @ sound for o in recent if o.is_stranger)
        linked = odds.max() * agreement / (odds.max() * agreement + rivals + newcomer)
        chances = linked * together + (1 - linked) * alone
        is_settled = _is_settled(part, chances) or (
            linked > LIKELY and _is_settled(pooled, together)
        )
        return Judgement(chances, voice, float(linked), is_settled)

    def remember(
        self, voices: Voices, part: Part, judgement: Judgement, *, at: float
    ) -> int | None:
        """Add a part to its voice, or start a voice with it. Return the likely voice's number."""
        members = judgement.chances[len(CLASSES) :]
        member = voices.profiles[members.argmax()].name if members.max(initial=0) > SURE else None
        likely = judgement.voice if judgement.linked > 0.5 else None

        def is_own(voice: RecentVoice) -> bool:
            if member and voice.member:
                return voice.member == member
            return voice is likely and judgement.linked > (LIKELY if voice.is_known else 0.5)

        with self._lock:
            current = self._current(at)
            own = [voice for voice in current if is_own(voice)]
            if not own and (
                likely or part.seconds < MIN_VOICE_SECONDS or not voices.engine.gives_names
            ):
                return likely.number if likely else None
            number = own[-1].number if own else next(self._numbers)
            part = pool([*(faded(v.part, most_seconds=MAX_VOICE_SECONDS) for v in own), part])
            chances = voices.chances(part) if own else judgement.chances
            members = chances[len(CLASSES) :]
            voice = RecentVoice(
                number=number,
                part=part,
                sound=voices.sound(part),
                member=member or next((voice.member for voice in own if voice.member), None),
                is_child=bool(voices.opinion(chances).probabilities[CHILD] > 0.5),
                is_stranger=bool(members.sum() < 1 - SURE),
                heard_at=at,
            )
            self._voices = (*(each for each in current if each not in own), voice)[-MAX_VOICES:]
        return number

    def _current(self, at: float) -> list[RecentVoice]:
        return [voice for voice in self._voices if at - voice.heard_at < MEMORY_SECONDS]


def _agreement(voices: Voices, part: Part, alone: np.ndarray, together: np.ndarray) -> float:
    """Return how far a part's own likeness to the members allows that a voice spoke it."""
    members = together[len(CLASSES) :]
    agreement = 1 - alone[len(CLASSES) :] @ (1 - members)
    if voices.matcher and not part.speaker_seconds:
        # One room and its noise make all built-in prints alike. The enrolled ones are from
        # elsewhere, so they are a second opinion.
        own = voices.matcher.log_odds(part)
        least = MEMBER_LOG_ODDS + CHECKABLE_LOG_ODDS * bool(voices.engine.speaker_model)
        unlike_member = members @ np.maximum(least - own, 0)
        unlike_stranger = (1 - members.sum()) * max(own.max() - STRANGER_LOG_ODDS, 0)
        agreement *= np.exp(-unlike_member - unlike_stranger)
    return float(agreement)


def _is_settled(part: Part, chances: np.ndarray) -> bool:
    members = chances[len(CLASSES) :]
    is_clear = members.max(initial=0) > SETTLED or members.sum() < 1 - SETTLED
    is_checked = part.speaker_seconds >= CHECKED_SHARE * part.seconds
    return is_checked and (is_clear or part.speaker_seconds >= ENOUGH_SPEAKER_SECONDS)
