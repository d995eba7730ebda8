"""A command is analysed during the pause that ends it."""

import numpy as np
import pytest

from wyoming_voice_presence.classify.analysis import speech_frames
from wyoming_voice_presence.speech.utterances import find_utterances

from .conftest import quiet, speech


def words(person):
    """Return a person's speech, cut off at its last word."""
    [piece] = find_utterances([speech(person)])
    return piece.samples[: np.flatnonzero(speech_frames(piece))[-1] * 160]


async def say(app, client, samples):
    """Send audio to an add-on that keeps up with it."""
    for block in np.array_split(samples, len(samples) // 1600):
        await client.audio(block)
        await client.ping()
        await app.hearing.scheduler.in_turn(lambda: None)


async def test_a_short_pause_leaves_nothing_to_analyse_at_the_end(app, connect, analyses):
    client = await connect()
    command = np.concatenate([quiet(0.5), words("man"), quiet(0.5)])
    await client.start("command")
    await say(app, client, command)
    analysed = len(analyses.threads)

    [verdict] = await client.stop()

    assert len(analyses.threads) == analysed
    whole = app.engine.decide(app.engine.analyse_recording([command]))
    assert verdict["speaker_class"] == whole.speaker_class == "male"
    assert verdict["speech_seconds"] == pytest.approx(whole.speech_seconds, abs=0.02)


async def test_speech_after_the_pause_is_never_left_out(app, connect, analyses):
    client = await connect()
    before_the_child = np.concatenate([quiet(0.5), words("man")[:24_000], quiet(0.5)])
    await client.start("command")
    await say(app, client, before_the_child)
    analysed = len(analyses.threads)
    await say(app, client, words("child")[:28_000])

    [verdict] = await client.stop()

    assert len(analyses.threads) > analysed > 0
    command = np.concatenate([before_the_child, words("child")[:28_000]])
    whole = app.engine.decide(app.engine.analyse_recording([command]))
    assert verdict["probabilities"] == pytest.approx(whole.probabilities, abs=0.02)
    assert verdict["speech_seconds"] == pytest.approx(whole.speech_seconds, abs=0.02)
