"""Tests that need PyTorch and the pretrained encoder. `scripts/test-training` runs them."""

import json

import numpy as np
import pytest
import torch

from tests.corpus import voice
from tests.sounds import buzz, hiss
from wyoming_voice_presence.audio.decode import read_audio
from wyoming_voice_presence.classify.engines import NETWORK_FILE, SHIPPED_WEIGHTS
from wyoming_voice_presence.classify.network import Network, open_session, steps_of
from wyoming_voice_presence.errors import VoicePresenceError
from wyoming_voice_presence.speech.features import log_mel, spectrogram
from wyoming_voice_presence.training.batches import Batch
from wyoming_voice_presence.training.exported import export, load_exported
from wyoming_voice_presence.training.fit_network import Trainer
from wyoming_voice_presence.training.network import VoiceNetwork

from .small_corpus import run, write_manifest

SHIPPED = SHIPPED_WEIGHTS / NETWORK_FILE


def spoken(person):
    power = spectrogram(read_audio(voice(person)[0]))[:400]
    return power[: len(power) // 4 * 4]


def halves(power):
    first = np.arange(len(power)) < len(power) // 2
    return np.array([first, ~first, first | ~first], np.float32)


def torch_prints(network, power):
    inputs = torch.tensor(log_mel(power))[None], torch.tensor(steps_of(halves(power)))
    return network.eval()(*inputs)[1].detach().numpy()


@pytest.mark.parametrize("seconds", [0.08, 1, 4])
def test_the_exported_network_agrees_with_pytorch(tmp_path, seconds):
    torch.manual_seed(0)
    network = VoiceNetwork()
    export(network, tmp_path / NETWORK_FILE)
    power = spectrogram(buzz(200, seconds) + hiss(seconds))
    _, _, prints = Network(tmp_path / NETWORK_FILE).run(power, halves(power))
    assert np.vecdot(prints, torch_prints(network, power)).min() > 0.99
    assert (tmp_path / NETWORK_FILE).stat().st_size < 10_000_000


def test_the_shipped_network_can_be_read_back():
    power = spoken("woman")
    _, _, prints = Network(SHIPPED).run(power, halves(power))
    assert np.vecdot(prints, torch_prints(load_exported(SHIPPED), power)).min() > 0.98


def test_reading_back_and_exporting_again_changes_nothing(tmp_path):
    export(load_exported(SHIPPED), tmp_path / NETWORK_FILE)
    power = spoken("child")
    old, new = (
        Network(each).run(power, halves(power)) for each in (SHIPPED, tmp_path / NETWORK_FILE)
    )
    assert new[0] == pytest.approx(old[0], abs=0.1)
    assert np.vecdot(old[2], new[2]).min() > 0.998


def test_a_network_of_the_first_release_is_given_its_spans(tmp_path):
    class WithoutSpans(VoiceNetwork):
        def forward(self, log_mel, spans):
            return super().forward(log_mel, torch.ones(1, log_mel.shape[1] // 4))

    old, folder = WithoutSpans(), tmp_path / "weights"
    old.load_state_dict(load_exported(SHIPPED).state_dict())
    folder.mkdir()
    export(old, folder / NETWORK_FILE)
    assert [each.name for each in open_session(folder / NETWORK_FILE).get_inputs()] == ["log_mel"]
    run("train", write_manifest(tmp_path), "--calibrate-only", "--examples", 20, "--output", folder)
    assert men_found(folder) >= 15


def test_another_file_is_no_network_to_fine_tune():
    with pytest.raises(VoicePresenceError, match="is not a network that `train` wrote"):
        load_exported(SHIPPED_WEIGHTS / "fused.json")


def test_a_checkpoint_resumes_where_it_stopped(tmp_path):
    pictures = np.random.default_rng(0).random((4, 48, 80), np.float32)
    answers = (np.eye(4, dtype=np.float32), np.array([0, 1, 2, -1]))
    spans = np.ones((4, 1, 12), np.float32)
    batch = Batch(pictures, spans, *(each[:, None] for each in answers))
    first, second = (Trainer(VoiceNetwork(), speakers=3, steps=50) for _ in range(2))
    first.step(batch)
    first.save(tmp_path / "checkpoint.pt")
    second.resume(tmp_path / "checkpoint.pt")
    losses = []
    for trainer in (first, second):
        torch.manual_seed(0)
        losses.append([float(trainer.step(batch)) for _ in range(2)])
    assert losses[0] == pytest.approx(losses[1])
    assert second.steps_done == 3


def men_found(weights):
    options = ("--json", "--weights", weights, "--data-dir", weights / "data")
    lines = run("classify", *options, *voice("man")).splitlines()
    return sum(json.loads(line)["speaker_class"] == "male" for line in lines)


@pytest.mark.timeout(900)
@pytest.mark.parametrize("steps", [("--steps", 120), ("--steps", 20, "--fine-tune")])
def test_one_command_trains_an_engine_that_works(tmp_path, steps):
    small = (*steps, "--batch-size", 16, "--examples", 20)
    run("train", write_manifest(tmp_path), *small, "--output", tmp_path / "weights")
    assert men_found(tmp_path / "weights") >= 15
