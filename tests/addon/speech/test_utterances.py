from itertools import pairwise

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from tests.sounds import RATE, buzz, hiss, silence
from wyoming_voice_presence.speech.activity import WORD_SECONDS
from wyoming_voice_presence.speech.utterances import Segmenter

WORD = np.concatenate([buzz(150, 0.3), silence(0.2)])


def segment(chunks, max_seconds=8.0):
    segmenter = Segmenter(max_seconds=max_seconds)
    return [found for chunk in chunks for found in segmenter.feed(chunk)] + segmenter.finish()


def spans(*sounds, noise=0.001):
    samples = np.concatenate(sounds)
    found = segment([samples + hiss(len(samples) / RATE + 1, noise)[: len(samples)]])
    return [(each.start_seconds, each.start_seconds + each.seconds) for each in found]


def near(*edges):
    return pytest.approx(edges, abs=0.15)


def test_a_pause_ends_an_utterance_and_a_gap_between_words_does_not():
    found = spans(silence(2), WORD, WORD, silence(1), WORD, silence(2))
    assert found == [near(2, 2.8), near(4, 4.3)]


def test_speech_at_the_very_start_and_end_is_found():
    assert spans(WORD, silence(2), buzz(150, 0.3)) == [near(0, 0.3), near(2.5, 2.8)]


@pytest.mark.parametrize("offset", [0, 0.2])
def test_a_word_that_is_cut_tightly_is_found_and_given_margins(offset):
    (word,) = segment(np.split(buzz(150, 0.3) + np.float32(offset), 30))
    assert (word.start_seconds, word.seconds) == (0, 0.5)
    assert word.active.sum() == pytest.approx(30, abs=2)


@pytest.mark.parametrize("gain", [0.01, 1, 5])
def test_level_makes_no_difference(gain):
    assert spans(silence(2), WORD * gain, silence(1), noise=0.01 * gain) == [near(2, 2.3)]


@pytest.mark.parametrize(
    "sound", [silence(0), silence(0.005), silence(5), hiss(60), hiss(5, 0.2) + np.float32(0.3)]
)
def test_silence_and_steady_noise_give_nothing(sound):
    assert segment([sound]) == []


def test_a_fan_after_digital_silence_is_learned():
    fan = hiss(12, 0.01)
    fan[8 * RATE : 8 * RATE + len(WORD)] += WORD
    start, word = segment([silence(2), fan])
    assert start.seconds < 3.5
    assert word.start_seconds == pytest.approx(10, abs=0.15)


def test_endless_talk_is_cut_between_words():
    found = segment([np.tile(WORD, 60) + hiss(30)], max_seconds=4)
    assert all(2 <= each.seconds <= 4 for each in found[:-1])
    assert sum(each.active.sum() for each in found) >= 60 * 30
    assert not any(each.active[-1] for each in found)


def test_an_utterance_comes_as_soon_as_its_pause_is_over():
    segmenter = Segmenter()
    assert segmenter.feed(np.concatenate([silence(1), WORD])) == []
    assert segmenter.speaking
    assert len(segmenter.feed(silence(0.65))) == 1
    assert not segmenter.speaking


@settings(max_examples=40)
@given(
    st.lists(st.tuples(st.booleans(), st.floats(0.02, 1.5)), min_size=1, max_size=12),
    st.lists(st.integers(0, 10 * RATE), max_size=40),
)
def test_any_stream_in_any_chunks(plan, cuts):
    samples = np.concatenate([buzz(150, s) if loud else hiss(s) for loud, s in plan])
    assume(len(samples) >= WORD_SECONDS * RATE)
    whole = segment([samples], max_seconds=2)
    chunked = segment(np.split(samples, sorted(cuts)), max_seconds=2)
    assert [(u.start_seconds, u.seconds) for u in chunked] == [
        (u.start_seconds, u.seconds) for u in whole
    ]
    for found in whole:
        start = round(found.start_seconds * RATE)
        np.testing.assert_array_equal(found.samples, samples[start : start + len(found.samples)])
        assert found.seconds <= 2
        assert len(found.active) == len(found.envelope_db) == len(found.samples) / 160
    for earlier, later in pairwise(whole):
        assert earlier.start_seconds + earlier.seconds <= later.start_seconds + 1e-6
