"""Level, gain and transients do not decide whether speech is found."""

import numpy as np
import pytest

from tests.corpus import clips, voice
from tests.sounds import RATE, buzz, hiss, silence
from wyoming_voice_presence.audio.decode import read_audio
from wyoming_voice_presence.classify.engines import ENGINES, load_engine
from wyoming_voice_presence.speech.utterances import find_utterances


@pytest.fixture(scope="module", params=ENGINES)
def classify(request):
    engine = load_engine(request.param)
    return lambda samples: engine.decide(engine.analyse_recording([samples]))


def transient(kind):
    click = hiss(0.005, 1)
    if kind == "slam":
        return np.convolve(click, read_audio(clips("rooms.csv", split="train")[0]))[: RATE // 2]
    if kind == "knock":
        return buzz(140, 0.25) * np.geomspace(1, 1e-3, RATE // 4)
    return click


@pytest.mark.parametrize("kind", ["click", "slam", "knock"])
@pytest.mark.parametrize("person", ["man", "child"])
def test_a_loud_transient_does_not_hide_quiet_speech(classify, person, kind):
    speech = read_audio(voice(person)[0])[: 3 * RATE]
    quiet = speech * (0.004 / np.abs(speech).max()) + hiss(4, 1e-5)[: len(speech)]
    loud = transient(kind)
    struck = quiet.copy()
    struck[RATE : RATE + len(loud)] += loud / np.abs(loud).max()
    plain, verdict = classify(quiet), classify(struck)
    assert verdict.speaker_class == plain.speaker_class == {"man": "male"}.get(person, person)
    assert verdict.speech_seconds == pytest.approx(plain.speech_seconds, abs=0.5)


@pytest.mark.parametrize("gain_db", [-50, 90])
def test_gain_changes_nothing(classify, gain_db):
    speech = read_audio(voice("man")[0])
    verdict = classify(speech * np.float32(10 ** (gain_db / 20)))
    assert verdict.probabilities == pytest.approx(classify(speech).probabilities, abs=0.02)


def test_a_loud_word_beside_a_quiet_one_is_no_transient():
    samples = np.concatenate([silence(1), buzz(150, 0.5, 0.002), buzz(250, 0.15, 0.3), silence(1)])
    (utterance,) = find_utterances([samples])
    assert utterance.samples.max() == samples.max()
