"""A family of real dev speakers, and scenes in which they talk."""

from functools import cache

import numpy as np

from tests.corpus import clips, speaker_model_path, voice
from tests.sounds import RATE, hiss
from wyoming_voice_presence.audio.decode import read_audio
from wyoming_voice_presence.classify.engines import load_engine
from wyoming_voice_presence.training.conversations import Line, mix, overheard, trimmed
from wyoming_voice_presence.training.naming import RememberingModel
from wyoming_voice_presence.voices.conversation import Conversation
from wyoming_voice_presence.voices.matching import Profile
from wyoming_voice_presence.voices.recognition import Voices
from wyoming_voice_presence.voices.samples import make_sample

RUMBLE = np.convolve(hiss(5), np.hanning(RATE // 400).astype(np.float32))
CLASSES = {"man": "male", "woman": "female", "child": "child", "sibling": "child"}


@cache
def engine(with_model=False):
    loaded = load_engine().with_speaker_model(speaker_model_path() if with_model else None)
    if with_model:
        loaded.speaker_model = RememberingModel(loaded.speaker_model)
    return loaded


@cache
def said(person, index):
    return trimmed(read_audio(voice(person)[index]))


@cache
def profile(engine, person):
    samples = [make_sample(engine, read_audio(path)) for path in voice(person)[:5]]
    return Profile(person, CLASSES[person], samples, id=f"id-{person}")


def home(engine, people=CLASSES):
    return Voices(engine, [profile(engine, person) for person in people])


@cache
def _rooms():
    return [read_audio(path) for path in clips("rooms.csv", split="train")[::12]]


def scene(*lines, seed=0):
    """Mix (person, samples) pairs, 0.1 to 0.5 s apart, in measured rooms over a fan's rumble."""
    lines = [Line(*line) for line in lines]
    return mix(lines, rooms=_rooms(), noise=RUMBLE, rng=np.random.default_rng(seed), overlaps=False)


def dialogue(first, second, turns=10):
    people = [first, second] * (turns // 2)
    return scene(*((person, said(person, 5 + i)[:40_000]) for i, person in enumerate(people)))


def overhear(voices, samples, conversation=None, at=0):
    conversation = conversation or Conversation()
    heard = (conversation.hear(voices, u, at=at + u.start_seconds) for u in overheard(samples))
    return [turn for turns in heard for turn in turns if turn.verdict.age_group]
