"""Give speech the speaker model's print where discovery needs one and naming did not."""

from dataclasses import replace

from ..audio import SAMPLE_RATE_HZ, Samples
from ..classify.evidence import Evidence, pool
from ..speech.utterances import Utterance
from .conversation import Conversation, Turn
from .discovery import Discovery
from .excerpts import spoken_samples
from .family import Family
from .recent_voices import MIN_VOICE_SECONDS

MOST_SECONDS = 3.0
"""More than this of one turn adds little to a voice."""
SURE_LOG_ODDS = 5.0


def with_speaker_print(
    discovery: Discovery, family: Family, evidence: Evidence, samples: Samples
) -> Evidence:
    """Return the evidence with a print, unless the built-in one leaves no doubt. This blocks."""
    engine = family.voices.engine
    if not engine.speaker_model or not (parts := engine.speech_parts([evidence])):
        return evidence
    whole = pool(parts)
    if whole.speaker_seconds or whole.seconds < MIN_VOICE_SECONDS:
        return evidence
    if discovery.is_known_by_ear(family, whole, log_odds=SURE_LOG_ODDS):
        return evidence
    spare = max(0, len(samples) - round(MOST_SECONDS * SAMPLE_RATE_HZ))
    middle = samples[spare // 2 : len(samples) - spare // 2]
    speaker_print, share = engine.speaker_model.embed(middle), len(middle) / len(samples)
    return replace(
        evidence,
        parts=[
            replace(part, speaker_print=speaker_print, speaker_seconds=share * part.seconds)
            for part in evidence.parts
        ],
    )


def hear_turns(
    discovery: Discovery,
    family: Family,
    conversation: Conversation,
    utterance: Utterance,
    *,
    at: float,
) -> list[Turn]:
    """Return an utterance's turns, with a print for each that is nobody's yet. This blocks."""
    return [
        turn
        if turn.verdict.member or turn.overlapped
        else replace(
            turn, evidence=with_speaker_print(discovery, family, turn.evidence, turn.samples)
        )
        for turn in conversation.hear(family.voices, utterance, at=at)
    ]


def refine_piece(
    discovery: Discovery, family: Family, utterance: Utterance, evidence: Evidence
) -> Evidence:
    """Return a piece of a command with every print that can bear on its verdict. This blocks."""
    evidence = family.voices.refine(utterance, evidence)
    return with_speaker_print(discovery, family, evidence, spoken_samples(utterance))
