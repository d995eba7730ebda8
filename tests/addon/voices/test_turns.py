"""Overheard talk, split where the speaker changes."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.corpus import PEOPLE, clips, rows
from tests.sounds import RATE, buzz, hiss
from wyoming_voice_presence.audio.decode import read_audio
from wyoming_voice_presence.classify.engines import load_engine
from wyoming_voice_presence.training.conversations import overheard, trimmed
from wyoming_voice_presence.training.naming import verdict_on
from wyoming_voice_presence.voices.conversation import Conversation
from wyoming_voice_presence.voices.recent_voices import MEMORY_SECONDS
from wyoming_voice_presence.voices.recognition import Voices

from .family import dialogue, engine, home, overhear, said, scene


def verdicts(voices, talk):
    turns = overhear(voices, talk.samples)
    return [(spoken.speaker, verdict_on(spoken, turns)) for spoken in talk.turns]


@pytest.mark.parametrize("with_model", [False, True])
@pytest.mark.parametrize("other", ["man", "woman", "sibling"])
def test_each_turn_gets_its_speakers_name(other, with_model):
    found = verdicts(home(engine(with_model)), dialogue(other, "child"))
    named = [v.member_id == f"id-{speaker}" for speaker, v in found if v and v.member]
    assert all(named)
    assert len(named) >= (9 if with_model else 7)


@pytest.mark.parametrize("name", ["fused", "two_step"])
def test_a_father_and_child_are_both_heard_with_nobody_enrolled(name):
    found = verdicts(Voices(load_engine(name)), dialogue("man", "sibling"))
    groups = [(speaker, verdict and verdict.age_group) for speaker, verdict in found]
    assert groups.count(("man", "adult")) >= 4
    assert groups.count(("sibling", "child")) >= 2
    assert ("sibling", "adult") not in groups


@pytest.mark.parametrize("people", [(), ("man", "woman", "child")])
@pytest.mark.parametrize("person", ["man", "woman", "child"])
def test_one_persons_long_talk_is_not_chopped(person, people):
    talk = scene(*((person, said(person, index)) for index in range(5, 15))).samples
    assert len(overhear(home(engine(), people), talk)) <= len(overheard(talk)) + 1


def test_a_man_and_a_child_at_once_are_both_shown():
    voices, both = Voices(engine()), []
    for index in range(5, 17):
        man, child = said("man", index), said("sibling", index)
        length = min(len(man), len(child))
        mixed = man[:length] / man.std() + child[:length] / child.std()
        turns = overhear(voices, scene(("both", mixed), seed=index).samples)
        if {"adult", "child"} <= {turn.verdict.age_group for turn in turns}:
            both.append(turns)
    assert len(both) >= 2
    assert any(a.start_seconds == b.start_seconds and a.overlapped for a, b, *_ in both)


def test_a_short_turn_is_named_from_what_was_just_said_in_another_room():
    voices = home(engine())

    def named(*, before, at=0):
        count = 0
        for index in range(10, 20):
            conversation = Conversation()
            overhear(voices, before, conversation)
            word = scene(("child", said("child", index)[:12_000]), seed=index).samples
            turns = overhear(voices, word, conversation, at=at)
            count += [turn.verdict.member for turn in turns] == ["child"]
        return count

    earlier = scene(("child", said("child", 5)), ("child", said("child", 6)), seed=99).samples
    alone = named(before=hiss(1))
    assert named(before=earlier, at=20) >= alone + 2
    assert named(before=earlier, at=20 + MEMORY_SECONDS) == alone


def test_the_speaker_model_rests_once_the_voices_are_known(monkeypatch):
    voices, talk = home(engine(True)), dialogue("man", "child", turns=14).samples
    model, heard = voices.engine.speaker_model, []
    embed = model.embed
    monkeypatch.setattr(model, "embed", lambda audio: heard.append(len(audio)) or embed(audio))
    overhear(voices, talk)
    assert 0 < sum(heard) < len(talk) / 3
    heard.clear()
    overhear(home(engine(True), ()), talk)
    assert not heard


def test_a_radios_many_voices_get_no_name():
    by_speaker = {}
    for path in clips("sittings.csv", split="dev"):
        by_speaker.setdefault(path.name.partition("-")[0], []).append(path)
    voices, conversation = home(engine(True)), Conversation()
    paths = [path for own in by_speaker.values() for path in own[:2]]
    turns = [
        turn
        for index, path in enumerate(paths)
        for turn in overhear(voices, read_audio(path), conversation, at=4 * index)
    ]
    assert len(turns) >= len(paths)
    assert {turn.verdict.member for turn in turns} == {None}
    reply = scene(("woman", said("woman", 9))).samples
    [turn] = overhear(voices, reply, conversation, at=4 * len(paths))
    assert turn.verdict.member == "woman"


def test_children_on_the_radio_do_not_inherit_the_name_of_a_child_who_just_spoke():
    others = {row["speaker"] for row in rows(split="dev", label="child", corpus="speechocean762")}
    others = sorted(others - set(PEOPLE.values()))
    voices, conversation = home(engine(True)), Conversation()
    overhear(voices, dialogue("sibling", "child", turns=6).samples, conversation)
    lines = [(each, trimmed(read_audio(clips(speaker=each)[7]))) for each in others]
    # One noise and one place in the room make their built-in prints like the family's.
    heard = [overhear(voices, scene(line).samples, conversation, at=30) for line in lines]
    assert len(heard) == 8
    verdicts = [turn.verdict for turns in heard for turn in turns]
    named_seconds = sum(verdict.speech_seconds for verdict in verdicts if verdict.member)
    assert named_seconds < sum(verdict.speech_seconds for verdict in verdicts) / 8


SOUNDS = st.tuples(st.sampled_from(["man", "child", "buzz", "pause"]), st.floats(0.05, 2.5))


@settings(max_examples=25)
@given(st.lists(SOUNDS, min_size=1, max_size=6))
def test_turns_lie_in_order_within_their_utterance(sounds):
    made = {"buzz": buzz(300, 2.5), "pause": np.zeros(40_000, np.float32)}
    audio = [made[name] if name in made else said(name, 7) for name, _ in sounds]
    cut = [samples[: int(s * RATE)] for samples, (_, s) in zip(audio, sounds, strict=True)]
    samples = np.concatenate([np.zeros(RATE, np.float32), *cut])
    voices, conversation = home(engine()), Conversation()
    for utterance in overheard(samples + np.resize(hiss(1), len(samples))):
        turns = conversation.hear(voices, utterance, at=utterance.start_seconds)
        assert turns[0].start_seconds >= utterance.start_seconds
        assert turns[-1].start_seconds + turns[-1].seconds <= (
            utterance.start_seconds + utterance.seconds + 1e-6
        )
        for first, second in pairwise(turns):
            at_once = first.overlapped and first.start_seconds == second.start_seconds
            assert at_once or first.start_seconds + first.seconds <= second.start_seconds + 1e-6
