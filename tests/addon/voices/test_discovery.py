"""The rules of discovery and learning, on made-up prints whose likeness is known."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wyoming_voice_presence.classify.engines import load_engine
from wyoming_voice_presence.classify.evidence import Evidence, Part
from wyoming_voice_presence.classify.pitch_votes import BINS_HZ
from wyoming_voice_presence.classify.prints import unit
from wyoming_voice_presence.classify.verdict import SpeakerClass
from wyoming_voice_presence.voices.discovery import Discovery
from wyoming_voice_presence.voices.family import Family, FamilyMember
from wyoming_voice_presence.voices.learning import is_surely, sample_of
from wyoming_voice_presence.voices.likeness import likeness
from wyoming_voice_presence.voices.matching import Profile
from wyoming_voice_presence.voices.questions import describe_voices, is_fading
from wyoming_voice_presence.voices.recognition import Voices
from wyoming_voice_presence.voices.recurring import MAX_VOICES, Sighting
from wyoming_voice_presence.voices.roles import HighVoice, child_chance

ENGINE = load_engine()
NOBODY = Family(voices=Voices(ENGINE))


def print_of(seed):
    return unit(np.random.default_rng(seed).standard_normal(128).astype(np.float32))


def part(voice_print, childlike=0.0):
    scores = np.array([-8, -childlike / 2, childlike / 2], np.float32)
    return Part(
        seconds=3.0,
        speech_score=9.0,
        scores={"network": scores},
        pitch_counts=np.float32(100) * (BINS_HZ == 240),
        voice_print=unit(voice_print),
    )


def member(name, speaker_class, anchor=None):
    anchors = [sample_of(NOBODY, anchor)] * 5 if anchor else []
    return FamilyMember(
        id=name, name=name, speaker_class=SpeakerClass(speaker_class), anchors=anchors
    )


def family_of(*members, is_known=True):
    profiles = [
        Profile(each.name, each.speaker_class, [*each.anchors, *each.learned], id=each.id)
        for each in members
        if each.anchors
    ]
    return Family(voices=Voices(ENGINE, profiles), residents=members, is_known=is_known)


class Home:
    def __init__(self, *members):
        self.family, self.discovery = family_of(*members), Discovery()

    def hear(self, spoken, *, is_command=False):
        evidence = [Evidence([spoken], np.full(10, 240, np.float32))]
        self.alone = self.family.voices.decide(evidence)
        found = self.discovery.judge(self.family, evidence, self.alone, is_command=is_command)
        sighting = Sighting(utterance_id="", room_id="hall", unix_time=0, monotonic_time=0)
        if lesson := self.discovery.observe(self.family, evidence, found.verdict, sighting):
            self.family = family_of(
                *(
                    replace(each, learned=lesson.samples) if each.id == lesson.member_id else each
                    for each in self.family.residents
                )
            )
        return found.verdict


MOTHER_AND_SON = family_of(member("Ana", "female"), member("Tom", "child"))


def test_a_lone_voice_that_either_could_own_is_uncertain_until_the_other_is_heard():
    doubtful = HighVoice(2.0, 10)
    assert child_chance(MOTHER_AND_SON, doubtful, []) == pytest.approx(0.5)
    assert child_chance(MOTHER_AND_SON, doubtful, [HighVoice(-1.0, 10)]) > 0.95
    assert child_chance(MOTHER_AND_SON, doubtful, [HighVoice(5.0, 10)]) < 0.1


def test_a_visiting_child_takes_strong_evidence_only_where_the_home_is_known():
    couple = (member("Ana", "female", part(print_of(0), -4)), member("Sam", "male"))
    assert child_chance(family_of(*couple), HighVoice(2.5, 10), []) < 0.5
    assert child_chance(family_of(*couple), HighVoice(6.0, 10), []) > 0.9
    assert child_chance(family_of(*couple, is_known=False), HighVoice(2.5, 10), []) > 0.8


@given(st.lists(st.tuples(st.integers(0, 3), st.floats(-8, 8), st.booleans()), max_size=15))
def test_no_history_makes_a_command_or_a_childlike_sound_an_adults(turns):
    home = Home(member("Ana", "female"))
    for speaker, childlike, is_command in turns:
        verdict = home.hear(part(print_of(speaker), childlike), is_command=is_command)
        assert sum(verdict.probabilities.values()) == pytest.approx(1, abs=0.01)
        if verdict.age_group == "adult":
            assert home.alone.probabilities["child"] <= 0.5
            assert home.alone.age_group == "adult" or not is_command


def test_passing_voices_are_bounded_and_do_not_push_out_a_frequent_one():
    home = Home()
    for seed in [0] * 8 + [*range(1, 3 * MAX_VOICES)]:
        home.hear(part(print_of(seed)))
    assert len([*home.discovery.book]) == MAX_VOICES
    [frequent] = describe_voices(home.discovery, home.family)
    assert frequent.habits.turns == 8


def test_a_child_who_edges_towards_a_parent_every_day_never_becomes_them():
    parent, child = print_of(0), print_of(1)
    home = Home(member("Ana", "female", part(parent, -4)), member("Tom", "child", part(child, 5)))
    # The worst case: it starts as a perfect likeness, and leads the profile back step by step.
    for share in np.linspace(0, 1, 150):
        home.hear(part((1 - share) * parent + share * child, -4 + 9 * share))
    assert home.hear(part(child, 5)).member == "Tom"
    assert home.hear(part(parent, -4)).member == "Ana"
    assert home.hear(part(child + 0.5 * parent, 5)).age_group != "adult"


def test_a_child_is_followed_as_they_grow_and_fades_without_learning():
    young, grown = print_of(0), print_of(1)
    for learning in (True, False):
        home = Home(member("Tom", "child", part(young, 5)))
        home.discovery.learning = learning
        for share in [*np.linspace(0, 0.75, 150), *[0.75] * 20]:
            noise = 0.5 * print_of(round(1000 * share) + 2)
            last = home.hear(part(unit((1 - share) * young + share * grown) + noise, 5))
        assert (last.member == "Tom") == learning
        assert is_fading(home.discovery, home.family.residents[0]) != learning


def voices_heard(children, speakers):
    """Let children who sound much alike talk in turns, and count each voice's turns."""
    home = Home(*(member(name, "child") for name in children))
    for turn, speaker in enumerate(speakers):
        home.hear(part(print_of(9) + 0.85 * print_of(speaker) + 0.7 * print_of(10 + turn), 5))
    return sorted(voice.habits.turns for voice in home.discovery.book)


def test_siblings_who_grew_into_one_voice_are_parted_and_stay_apart():
    assert voices_heard(["Tom"], [0, 1] * 8) == [16]
    assert voices_heard(["Tom", "Zoë"], [0, 1] * 8) == [8, 8]


def test_a_child_whose_sibling_is_silent_keeps_one_voice():
    assert voices_heard(["Tom", "Zoë"], [0] * 16) == [16]


def test_a_stranger_who_is_heard_often_never_costs_a_member_their_name():
    room, own = 0.9 * print_of(2), print_of(0)
    home = Home(member("Ana", "female", part(own, -4)))
    for _ in range(10):
        assert home.hear(part(0.3 * own + room, -4)).member is None
    assert home.hear(part(own + room, -4)).member == "Ana"


def test_a_voice_that_is_only_like_a_member_teaches_only_a_child_who_has_grown_towards_it():
    def is_lesson(resident, childlike):
        family = family_of(resident)
        return is_surely(family, resident, sample_of(family, part(like, childlike)))

    own = print_of(0)
    like = next(
        each
        for each in (own + share * print_of(1) for share in np.linspace(0, 3, 100))
        if likeness(ENGINE, sample_of(NOBODY, part(each)), [sample_of(NOBODY, part(own))] * 5) < 0.9
    )
    child = member("Tom", "child", part(own, 5))
    assert not is_lesson(member("Ana", "female", part(own, -4)), -4)
    assert not is_lesson(child, 5)
    assert is_lesson(replace(child, learned=[sample_of(NOBODY, part(like + 0.3 * own, 5))]), 5)


def test_one_long_talk_does_not_push_out_what_an_adults_profile_learned_before():
    own = print_of(0)
    earlier = [sample_of(NOBODY, part(own + 0.3 * print_of(day), -4)) for day in range(1, 11)]
    home = Home(replace(member("Ana", "female", part(own, -4)), learned=earlier))
    for _ in range(60):
        home.hear(part(own, -4))
    assert [each in earlier for each in home.family.residents[0].learned].count(True) == 7
