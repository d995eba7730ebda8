"""Which source an utterance belongs to, on a simulated clock."""

import numpy as np
import pytest

from wyoming_voice_presence.hearing.arbiter import Arbiter, Trace

from .conftest import speech

LEAD_SECONDS = 3


def hear(arbiter, samples, *, room="a", hiss=3e-4, late=0.0, command=False):
    """Stream a few quiet seconds and the samples, and return a function that claims them."""
    trace = Trace(room, command=command)
    sound = np.pad(samples, (LEAD_SECONDS * 16000, 16000))
    sound += np.random.default_rng(len(arbiter.traces)).normal(0, hiss, len(sound))
    for first in range(0, len(sound), 4000):
        block = sound[first : first + 4000]
        arbiter.add(trace, block, now=late + (first + len(block)) / 16000)
    start = late + LEAD_SECONDS
    return lambda: arbiter.claim(trace, start, start + len(samples) / 16000)()


@pytest.mark.parametrize("late", [-0.9, 0, 0.9])
@pytest.mark.parametrize("order", [1, -1])
def test_the_clearer_source_wins_whatever_its_gain_or_delay(late, order):
    arbiter = Arbiter()
    claims = {
        "clear": hear(arbiter, speech("child") * 0.1, hiss=3e-5, late=late),
        "loud": hear(arbiter, speech("child") * 3, room="b", hiss=0.03),
    }
    assert [name for name in list(claims)[::order] if claims[name]()] == ["clear"]


@pytest.mark.parametrize("hiss", [0, 1e-3])
def test_a_tie_between_many_sources_gives_exactly_one_verdict(hiss):
    arbiter = Arbiter()
    claims = [hear(arbiter, speech("woman"), hiss=hiss, late=index / 10) for index in range(5)]
    assert sum(claim() for claim in claims) == 1


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seconds", [0.08, 0.2])
def test_the_shortest_sounds_can_be_compared(seconds):
    arbiter, loudest = Arbiter(), np.argmax(speech("man"))
    blip = speech("man")[loudest:][: round(seconds * 16000)]
    claims = [hear(arbiter, blip, hiss=hiss) for hiss in (1e-4, 1e-2)]
    assert claims[0]()


def test_the_room_with_the_second_echo_loses_although_it_is_quieter():
    def echo(samples, seed):
        tail = np.random.default_rng(seed).normal(0, 1, 6400) * 10 ** -np.linspace(0, 3, 6400)
        return np.convolve(samples, tail / np.linalg.norm(tail)).astype(np.float32)

    arbiter, near = Arbiter(), echo(speech("woman"), 0)
    leak = hear(arbiter, echo(near, 1) / 4, room="b", hiss=2e-4)
    spoken = hear(arbiter, near, hiss=1e-3)
    assert (leak(), spoken()) == (False, True)


def test_different_speech_at_once_all_counts():
    arbiter = Arbiter()
    people = ("man", "woman", "child", "sibling", "guest")
    claims = [hear(arbiter, speech(who, index)) for who in people for index in range(2)]
    assert all(claim() for claim in claims)


def test_the_same_words_a_little_later_count_again():
    arbiter = Arbiter()
    claims = [hear(arbiter, speech("man"), late=late) for late in (0, 3)]
    assert all(claim() for claim in claims)


def test_a_source_that_died_before_reporting_wins_nothing():
    arbiter = Arbiter()
    hear(arbiter, speech("man"))
    arbiter.traces[0].closed_at = 5.0
    assert hear(arbiter, speech("man"), hiss=0.01)()


def test_a_command_takes_its_echo_and_wake_word_but_not_another_rooms_talk():
    arbiter = Arbiter()
    hear(arbiter, speech("man"), hiss=0.01, command=True)
    assert not hear(arbiter, speech("man"), room="b")()
    assert not hear(arbiter, speech("woman")[8000:24000], late=-LEAD_SECONDS - 1.5)()
    assert hear(arbiter, speech("child"), room="c")()


def test_a_trace_is_bounded_and_its_clock_recovers_from_a_gap():
    arbiter, trace = Arbiter(), Trace("a")
    for second in range(1, 121):
        jitter, gap = second % 3 * 0.2, 7 * (second > 60)
        arbiter.add(trace, np.zeros(16000, np.float32), now=second + jitter + gap)
    assert trace.origin == pytest.approx(7)
    assert trace.covers(115, 120)
    assert not trace.covers(0, 100)
    trace.closed_at = 127
    arbiter.expire(now=200)
    assert arbiter.traces == []
