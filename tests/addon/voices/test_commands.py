"""A command has one verdict, and no child may get an adult's."""

from dataclasses import replace

import numpy as np
import pytest

from wyoming_voice_presence.classify.evidence import Evidence, Part
from wyoming_voice_presence.classify.pitch_votes import count_pitches
from wyoming_voice_presence.speech.utterances import find_utterances
from wyoming_voice_presence.training.conversations import loudest
from wyoming_voice_presence.voices.conversation import Conversation
from wyoming_voice_presence.voices.matching import Profile
from wyoming_voice_presence.voices.recognition import Voices
from wyoming_voice_presence.voices.samples import Sample

from .family import engine, home, overhear, said, scene

CLIPS = range(5, 15)


@pytest.mark.parametrize("with_model", [False, True])
@pytest.mark.parametrize("adult", ["man", "woman"])
def test_a_childs_word_takes_the_adult_out_of_a_command(adult, with_model):
    voices, alone, shared = home(engine(with_model)), [], []
    for index in CLIPS:
        lines = [(adult, said(adult, index))]
        alone.append(voices.decide_recording([scene(*lines, seed=index).samples]))
        lines.insert(index % 2, ("child", loudest(said("child", index), seconds=0.6)))
        shared.append(voices.decide_recording([scene(*lines, seed=index).samples]))
    assert sum(verdict.age_group == "adult" for verdict in alone) >= 8
    assert sum(verdict.age_group == "adult" or verdict.member == adult for verdict in shared) <= 1


@pytest.mark.parametrize("with_model", [False, True])
def test_a_mans_print_does_not_vouch_for_a_child_who_talks_over_him(with_model):
    voices, as_adult = home(engine(with_model)), 0
    for index in range(5, 20):
        command = said("man", index)
        over = ("sibling", said("sibling", index)[: len(command)], 0.0, True)
        verdict = voices.decide_recording([scene(("man", command), over, seed=index).samples])
        as_adult += verdict.age_group == "adult"
    assert as_adult <= 3


def test_a_childs_word_is_not_forgotten_in_a_long_file():
    voices = home(engine())
    talk = [scene(("man", said("man", index))).samples for index in range(5, 10)] * 4
    order = scene(("child", loudest(said("child", 6), seconds=0.6)), ("man", said("man", 12)))
    assert voices.decide_recording(talk).member == "man"
    assert voices.decide_recording([order.samples, *talk]).age_group == "uncertain"


def test_context_alone_never_makes_a_command_an_adults():
    voices, conversation = home(engine()), Conversation()
    talk = scene(*(("woman", said("woman", index)) for index in range(5, 9))).samples
    assert "woman" in [turn.verdict.member for turn in overhear(voices, talk, conversation)]
    doubted = lifted = 0
    for index in range(9, 20):
        word = scene(("woman", said("woman", index)[:9_000]), seed=index).samples
        evidence = [engine().analyse(each) for each in find_utterances([word])]
        if voices.decide(evidence).age_group == "uncertain":
            doubted += 1
            verdict = conversation.decide_command(voices, evidence, at=30)
            assert (verdict.age_group == "adult", verdict.member == "woman") == (False, False)
            turns = overhear(voices, word, conversation, at=30)
            lifted += "adult" in [turn.verdict.age_group for turn in turns]
    assert doubted >= lifted > 0


def test_a_late_speaker_model_leaves_the_built_in_verdict():
    pieces = find_utterances([scene(("woman", said("woman", 8))).samples])
    evidence = [engine().analyse(piece) for piece in pieces]
    assert home(engine(True)).decide(evidence) == home(engine()).decide(evidence)


def sounding(child_chance, cosine, with_model):
    """Return a mother's sample, and speech that is 99.5% a child's yet has this cosine to her."""
    axes, pitch_hz = np.eye(2, dtype=np.float32), np.full(200, 250, np.float32)
    near = cosine * axes[0] + np.sqrt(1 - cosine**2, dtype=np.float32) * axes[1]
    sound = np.array([0, 1 - child_chance, child_chance], np.float32)
    sample = Sample(axes[0], count_pitches(pitch_hz), sound, 15.0)
    first = engine().calibration.first
    logits = (np.log([1e-5, 0.005, 0.995]) - first.bias) / first.weights["network"]
    part = Part(
        seconds=4.0,
        speech_score=9.0,
        scores={"network": logits},
        pitch_counts=sample.pitch_counts,
        voice_print=near,
    )
    if with_model:
        sample = replace(sample, speaker_print=axes[0])
        part = replace(part, speaker_print=near, speaker_seconds=4.0)
    voices = Voices(engine(with_model), [Profile("Mum", "female", [sample])])
    return voices.decide([Evidence([part], pitch_hz)])


@pytest.mark.parametrize("with_model", [False, True])
@pytest.mark.parametrize("cosine", [0.7, 1.0])
def test_a_print_never_overrides_a_clear_child(cosine, with_model):
    verdict = sounding(0.1, cosine, with_model)
    assert (verdict.member, verdict.age_group) == (None, "child")


@pytest.mark.parametrize("with_model", [False, True])
def test_a_woman_whose_own_samples_sound_like_a_child_keeps_her_name(with_model):
    verdict = sounding(0.8, 0.7, with_model)
    assert (verdict.member, verdict.age_group) == ("Mum", "adult")
