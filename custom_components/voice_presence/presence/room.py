"""The rules of presence in one room."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from math import inf

from .evidence import ENOUGH, add_adult_evidence, add_child_evidence, fade
from .model import Outcome, RoomSettings, RoomState, Speech
from .motion import Motion

STRANGERS = ""
"""The key of the one voice that all strangers share. No member has an empty name."""

VERDICT_DELAY_SECONDS = 2.0
"""How long after its utterance ends an overheard verdict may arrive."""

NAMES_TO_OUTWEIGH_A_PROGRAMME = 3
"""A programme has many voices, and now and then one gets a member's name. So once one talks, it
takes this many named utterances running to occupy an empty room."""


@dataclass(frozen=True, kw_only=True)
class Tally:
    """What a room has heard of one member, or of strangers."""

    heard_at: float
    child_score: float = 0.0
    adult_score: float = 0.0
    is_child: bool = False
    adult_at: float | None = None


@dataclass
class Loudspeaker:
    """Something in the room that talks and is no person."""

    sounded_until: float = -inf

    def update(self, is_sounding: bool, now: float) -> None:
        """Note whether it sounds from now on."""
        self.sounded_until = inf if is_sounding else min(self.sounded_until, now)

    def overlaps(self, speech: Speech, now: float) -> bool:
        """Return whether it may have sounded during an utterance whose verdict arrives now."""
        return speech.span(now)[0] - VERDICT_DELAY_SECONDS < self.sounded_until


@dataclass
class RoomPresence:
    """One room. Call `advance` before anything else that happens at a later time."""

    settings: RoomSettings
    motion: Motion = field(default_factory=Motion)
    speech_at: float | None = None
    voices: dict[str, Tally] = field(default_factory=dict)
    media: Loudspeaker = field(default_factory=Loudspeaker)
    satellite: Loudspeaker = field(default_factory=Loudspeaker)
    before_last_utterance: tuple[str, Tally | None] | None = None
    names_still_needed: int = 0

    @property
    def clears_at(self) -> float:
        """Return when the room clears, or cleared, if nothing more happens."""
        speech_at = -inf if self.speech_at is None else self.speech_at
        return max(
            self.motion.seen_until + self.settings.motion_hold_seconds,
            speech_at + self.settings.speech_hold_seconds,
        )

    def state(self, now: float) -> RoomState:
        """Return what the room shows."""
        return RoomState(
            occupied=now < self.clears_at,
            child_present=any(voice.is_child for voice in self.voices.values()),
            adult_present=any(now < self._adult_until(v.adult_at) for v in self.voices.values()),
            members=frozenset(self.voices) - {STRANGERS},
        )

    def deadlines(self) -> Iterator[float]:
        """Yield every time at which the state may change by itself, past ones included."""
        yield self.clears_at
        yield from self.motion.expiries(self.settings.sensor_grace_seconds).values()
        for key, voice in self.voices.items():
            yield self._kept_until(key, voice)
            yield self._adult_until(voice.adult_at)

    def advance(self, now: float) -> None:
        """Let go of whatever has run out."""
        self.motion.advance(now, self.settings.sensor_grace_seconds)
        if now >= self.clears_at:
            self.before_last_utterance = None
        self.voices = {
            key: voice if now < self._adult_until(voice.adult_at) else _without_adult(voice)
            for key, voice in self.voices.items()
            if now < self._kept_until(key, voice)
        }

    def hear(self, speech: Speech, now: float) -> Outcome:
        """Count an utterance for what it is worth here."""
        if speech.speaker_class == "no_speech":
            return Outcome.IGNORED
        outcome = self._judge(speech, now)
        if outcome is Outcome.OWN_VOICE:
            return outcome
        self.before_last_utterance = None
        said_at = speech.span(now)[1]
        if outcome is Outcome.ACCEPTED:
            self.speech_at = max(self.speech_at or said_at, said_at)
        if outcome is not Outcome.IGNORED:
            self._add_evidence(speech, said_at, may_be_adult=outcome is Outcome.ACCEPTED)
        return outcome

    def correct(self, speech: Speech, now: float) -> bool:
        """Count the last utterance as another's. Return False if it no longer counts at all."""
        if self.before_last_utterance is None:
            return False
        key, before = self.before_last_utterance
        mistaken = self.voices.pop(key, None)
        if mistaken is None:
            return False
        if before is not None:
            self.voices[key] = before
        self._add_evidence(speech, mistaken.heard_at, may_be_adult=True)
        self.advance(now)
        return True

    def forget(self, member: str) -> None:
        """Drop all evidence of a member."""
        self.voices.pop(member, None)
        if self.before_last_utterance and self.before_last_utterance[0] == member:
            self.before_last_utterance = None

    def _judge(self, speech: Speech, now: float) -> Outcome:
        if speech.is_command:
            return Outcome.ACCEPTED
        if self.satellite.overlaps(speech, now):
            return Outcome.OWN_VOICE
        is_over_media = self.media.overlaps(speech, now)
        if speech.member is not None:
            self.names_still_needed = max(self.names_still_needed - 1, 0) if is_over_media else 0
            return (
                Outcome.IGNORED
                if self.names_still_needed and now >= self.clears_at
                else Outcome.ACCEPTED
            )
        still_seconds = now - self.motion.seen_until
        if is_over_media:
            self.names_still_needed = NAMES_TO_OUTWEIGH_A_PROGRAMME
            is_recent = still_seconds <= self.settings.media_child_window_seconds
            return Outcome.CHILD_ONLY if is_recent else Outcome.IGNORED
        if not self.motion.sensors:
            return Outcome.ACCEPTED
        if now < self.clears_at and still_seconds <= self.settings.stranger_window_seconds:
            return Outcome.ACCEPTED
        return Outcome.IGNORED

    def _add_evidence(self, speech: Speech, now: float, *, may_be_adult: bool) -> None:
        key = speech.member or STRANGERS
        self.before_last_utterance = (key, self.voices.get(key))
        voice = self.voices.get(key, Tally(heard_at=now))
        silent_seconds = now - voice.heard_at
        child_score = add_child_evidence(fade(voice.child_score, silent_seconds), speech)
        adult_score = fade(voice.adult_score, silent_seconds)
        if may_be_adult:
            adult_score = add_adult_evidence(adult_score, speech, beside_child=voice.is_child)
        self.voices[key] = Tally(
            heard_at=now,
            child_score=child_score,
            adult_score=adult_score,
            # Strangers may be several people, while a member is one.
            is_child=child_score >= ENOUGH or (voice.is_child and key == STRANGERS),
            adult_at=now if may_be_adult and adult_score >= ENOUGH else voice.adult_at,
        )

    def _adult_until(self, heard_at: float | None) -> float:
        if heard_at is None:
            return -inf
        return min(heard_at + self.settings.adult_hold_seconds, self.clears_at)

    def _kept_until(self, key: str, voice: Tally) -> float:
        if voice.is_child or key == STRANGERS:
            return self.clears_at + self.settings.child_vacancy_seconds
        return self._adult_until(voice.heard_at)


def _without_adult(voice: Tally) -> Tally:
    return voice if voice.adult_at is None else replace(voice, adult_at=None, adult_score=0.0)
