"""The add-on's verdicts, as the rules of presence take them."""

from dataclasses import fields

from custom_components.voice_presence.presence import Speech
from wyoming_voice_presence.classify.verdict import Verdict


def as_speech(verdict: Verdict) -> Speech:
    """Return a verdict as the rules of presence take it."""
    shared = vars(verdict).keys() & {field.name for field in fields(Speech)}
    return Speech(**{name: getattr(verdict, name) for name in shared})
