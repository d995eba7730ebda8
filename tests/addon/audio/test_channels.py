"""Mixing channels."""

import numpy as np
import pytest

from tests.corpus import voice
from wyoming_voice_presence.audio.channels import ChannelMixer
from wyoming_voice_presence.audio.decode import read_audio
from wyoming_voice_presence.audio.pcm import PcmDecoder, to_pcm16
from wyoming_voice_presence.classify.engines import load_engine


def hiss(level, length, seed=0):
    return np.random.default_rng(seed).normal(0, level, length).astype(np.float32)


def choose(channels, block_samples):
    blocks = np.split(np.array(channels), range(block_samples, len(channels[0]), block_samples), 1)
    mixer = ChannelMixer(len(channels))
    return np.concatenate([mixer.feed(block, last=block is blocks[-1]) for block in blocks])


def snr_db(heard, speech):
    """Compare after the first tenth of the speech, before which there is little to choose by."""
    first = np.searchsorted(np.cumsum(speech**2), np.sum(speech**2) / 10)
    return 10 * np.log10(speech[first:].var() / (heard - speech)[first:].var())


@pytest.fixture
def speech():
    return np.pad(read_audio(voice("woman")[0]), (16000, 0))


@pytest.mark.parametrize("block_samples", [160, 4000, 64000])
@pytest.mark.parametrize("rival", ["dead", "offset", "crosstalk", "loud noise", "loud but noisy"])
def test_the_clear_channel_wins(speech, rival, block_samples):
    clear = speech + hiss(3e-4, len(speech))
    other = {
        "dead": 0 * speech,
        "offset": 0 * speech + 0.5,
        "crosstalk": np.round(speech * 100) / 32768,
        "loud noise": hiss(0.1, len(speech), 1),
        "loud but noisy": 3 * speech + hiss(0.03, len(speech), 1),
    }[rival]
    heard = choose([other, clear], block_samples)
    assert snr_db(heard, speech) > 35


@pytest.mark.parametrize("polarity", [1, -1])
def test_equal_channels_add_up_whatever_their_polarity(speech, polarity):
    left, right = (speech + hiss(1e-3, len(speech), seed) for seed in range(2))
    assert snr_db(choose([left, polarity * right], 4000), speech) > snr_db(left, speech) + 2


def test_silence_stays_silence():
    assert not choose(np.zeros((2, 8000), np.float32), 4000).any()


def test_the_choice_follows_a_speaker_who_moves(speech):
    here = np.tile(speech, 2)
    there = 0.1 * np.roll(here, 200)
    one = np.r_[here, there] + hiss(1e-3, 2 * len(here))
    other = np.r_[there, here] + hiss(1e-3, 2 * len(here), 1)
    heard, turn = choose([one, other], 4000), len(speech)
    assert snr_db(heard[:turn], speech) > 20
    assert snr_db(heard[-turn:], speech) > 20


def decoded(stereo, chunk_bytes):
    data, decoder = to_pcm16(stereo.T.ravel()), PcmDecoder(rate_hz=16000, width=2, channels=2)
    chunks = [decoder.feed(data[at : at + chunk_bytes]) for at in range(0, len(data), chunk_bytes)]
    return np.concatenate([*chunks, decoder.finish()])


def man_left_and_child_right(index, *, overlap_seconds=0, crosstalk=0):
    man, child = (read_audio(voice(person)[index]) for person in ("man", "child"))
    man, child = (
        np.resize(man, 3 * 16000) * (0.05 / man.std()),
        child[: 2 * 16000] * (0.04 / child.std()),
    )
    length = max(len(man), len(man) + len(child) - overlap_seconds * 16000)
    left, right = np.pad(man, (0, length - len(man))), np.pad(child, (length - len(child), 0))
    noise = [hiss(3e-4, length), hiss(1e-3, length, 1)]
    return np.array([left + crosstalk * right, right + crosstalk * left]) + noise


@pytest.mark.parametrize("scene", [{}, {"crosstalk": 0.3}, {"overlap_seconds": 2}], ids=str)
def test_a_child_on_another_channel_is_heard_as_in_a_plain_mix(scene):
    engine = load_engine()

    def is_adult(samples):
        return engine.decide(engine.analyse_recording([samples])).age_group == "adult"

    for index in range(12):
        stereo = man_left_and_child_right(index, **scene)
        assert not is_adult(decoded(stereo, 640)) or is_adult(stereo.mean(axis=0))


@pytest.mark.parametrize("chunk_bytes", [321, 640, 16000])
def test_chunk_size_makes_no_difference(chunk_bytes):
    stereo = man_left_and_child_right(0)[:, :-77]
    whole = decoded(stereo, 10**6)
    assert len(whole) == stereo.shape[1]
    np.testing.assert_array_equal(decoded(stereo, chunk_bytes), whole)


@pytest.mark.parametrize("left", [0, -1], ids=["dead", "inverted"])
def test_a_command_that_starts_at_once_keeps_its_first_word(speech, left):
    word = speech[np.abs(speech).argmax() - 800 :]
    heard = choose([left * word + hiss(1e-4, len(word)), word], 160)
    assert heard[:1600].std() > 0.9 * word[:1600].std()
