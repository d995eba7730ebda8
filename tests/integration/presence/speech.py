"""Verdicts for tests of the rules."""

from dataclasses import replace

from custom_components.voice_presence.presence import Relabelling, Speech


def speech(speaker_class, age_group, male, female, child):
    probabilities = {"male": male, "female": female, "child": child}
    return Speech(
        speaker_class=speaker_class,
        age_group=age_group,
        probabilities=probabilities,
        seconds=2,
    )


def command(overheard):
    return replace(overheard, is_command=True)


def as_ana(*utterance_ids, **fields):
    return Relabelling(utterance_ids=utterance_ids, member="Ana", speaker_class="female", **fields)


MAN = speech("male", "adult", 0.99, 0.01, 0.0)
WOMAN = speech("female", "adult", 0.01, 0.98, 0.01)
CHILD = speech("child", "child", 0.0, 0.005, 0.995)
PERHAPS_CHILD = speech("child", "child", 0.0, 0.2, 0.8)
PERHAPS_WOMAN = speech("female", "uncertain", 0.0, 0.93, 0.07)
UNCLEAR = speech("uncertain", "uncertain", 0.1, 0.45, 0.45)
NOISE = speech("no_speech", None, 0.0, 0.0, 0.0)
ANA = replace(WOMAN, member="Ana")
ZOE = replace(CHILD, member="Zoë")
