"""Turns what the add-on says of speech into what the rules of presence take."""

from dataclasses import dataclass

from ..addon.messages import Corrected, Verdict
from ..presence import Relabelling, Speech


@dataclass(frozen=True, kw_only=True)
class CommandOrigin:
    """The satellite of a command, and when its audio began and ended, in Unix seconds."""

    satellite_id: str
    began_at: float
    ended_at: float


@dataclass(frozen=True, kw_only=True, eq=False)
class SpeechReport:
    """A verdict, and what the room made of it. Each one is one Speech event."""

    verdict: Verdict
    person: str | None
    accepted: bool
    satellite_id: str | None


def speech_of(verdict: Verdict, command: CommandOrigin | None, now: float) -> Speech:
    """Return an overheard utterance as the add-on timed it, and a command as Assist did.

    A satellite may send a command faster than it was spoken, and that must not date it back into
    the reply before it.
    """
    if command:
        seconds = max(command.ended_at - command.began_at - (verdict.start or 0), 0)
        age_seconds = now - command.ended_at
    else:
        seconds, age_seconds = verdict.seconds or verdict.speech_seconds, verdict.age_seconds
    return Speech(
        speaker_class=verdict.speaker_class,
        age_group=verdict.age_group,
        probabilities=verdict.probabilities,
        member=verdict.member_id,
        voice=verdict.voice,
        voice_kind=verdict.voice_kind,
        seconds=seconds,
        age_seconds=age_seconds,
        utterance_id=verdict.utterance_id,
        is_command=command is not None,
    )


def relabelling(correction: Corrected, member_id: str | None) -> Relabelling:
    """Return a correction as the rules take it."""
    return Relabelling(
        utterance_ids={key for key in (correction.utterance_id, *correction.utterance_ids) if key},
        voice=correction.voice,
        voice_kind=correction.voice_kind,
        member=member_id,
        speaker_class=correction.speaker_class,
    )
