from functools import cache

from tests.corpus import voice
from wyoming_voice_presence.audio.decode import read_audio
from wyoming_voice_presence.voices.recognition import Profile, Voices
from wyoming_voice_presence.voices.samples import derive_sample


@cache
def evidence(engine, person):
    return [engine.analyse_recording([read_audio(path)]) for path in voice(person)]


def samples(engine, person, span=slice(5)):
    return [derive_sample(engine, each) for each in evidence(engine, person)[span]]


def verdicts(engine, profiles, person):
    return [Voices(engine, profiles).decide(each) for each in evidence(engine, person)[5:]]


def test_with_nobody_enrolled_the_engine_decides(engine):
    heard = evidence(engine, "woman")[0]
    assert Voices(engine).decide(heard) == engine.decide(heard)


def test_a_member_gets_the_class_that_the_household_gave(fused):
    teen = [Profile("Teen", "child", samples(fused, "man"))]
    found = [(v.member, v.speaker_class, v.age_group) for v in verdicts(fused, teen, "man")]
    assert found.count(("Teen", "child", "child")) >= 13
    assert all(age_group != "adult" for _, _, age_group in found)


def test_a_tie_between_siblings_names_nobody(fused):
    twins = [Profile(name, "child", samples(fused, "child")) for name in ("One", "Two")]
    assert {(v.member, v.speaker_class) for v in verdicts(fused, twins, "child")} == {
        (None, "child")
    }


def test_a_voice_enrolled_twice_is_said_to_sound_alike(fused):
    voices = Voices(fused, [Profile("Mum", "female", samples(fused, "woman"))])
    assert voices.sounds_like(samples(fused, "woman", slice(5, 10))) == "Mum"
    assert voices.sounds_like(samples(fused, "woman", slice(5, 10)), other_than="Mum") is None
    assert voices.sounds_like(samples(fused, "guest")) is None
