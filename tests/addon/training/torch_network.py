"""Tests that need PyTorch and the pretrained encoder. `scripts/test-training` runs them."""

import json

import numpy as np
import pytest
import torch

from tests.corpus import voice
from tests.sounds import buzz, hiss
from wyoming_voice_presence.classify.network import Network
from wyoming_voice_presence.speech.features import log_mel, spectrogram
from wyoming_voice_presence.training.batches import Batch
from wyoming_voice_presence.training.fit_network import Trainer, export
from wyoming_voice_presence.training.network import VoiceNetwork
from wyoming_voice_presence.training.spans import pool_over_spans

from .small_corpus import run, write_manifest


@pytest.mark.parametrize("seconds", [0.08, 1, 4])
def test_the_exported_network_agrees_with_pytorch(tmp_path, seconds):
    torch.manual_seed(0)
    network = VoiceNetwork()
    export(network, tmp_path / "network.onnx")
    pool_over_spans(tmp_path / "network.onnx")
    power = spectrogram(buzz(200, seconds) + hiss(seconds))
    _, expected = network(torch.tensor(log_mel(power))[None])
    whole = np.ones((1, len(power)), np.float32)
    _, _, (voice_print,) = Network(tmp_path / "network.onnx").run(power, whole)
    assert voice_print @ expected[0].detach().numpy() > 0.99
    assert (tmp_path / "network.onnx").stat().st_size < 10_000_000


def test_a_checkpoint_resumes_where_it_stopped(tmp_path):
    pictures = np.random.default_rng(0).random((4, 48, 80), np.float32)
    batch = Batch(pictures, np.eye(4, dtype=np.float32), np.array([0, 1, 2, -1]))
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


@pytest.mark.timeout(900)
def test_one_command_trains_an_engine_that_works(tmp_path):
    small = ("--steps", 120, "--batch-size", 16, "--examples", 20)
    run("train", write_manifest(tmp_path), *small, "--output", tmp_path / "weights")
    options = ("--json", "--weights", tmp_path / "weights", "--data-dir", tmp_path)
    lines = run("classify", *options, *voice("man")).splitlines()
    assert sum(json.loads(line)["speaker_class"] == "male" for line in lines) >= 15
