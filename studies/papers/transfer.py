"""A dense network on handcrafted features, against an image network on spectrograms."""

from collections.abc import Callable, Mapping, Sequence
from math import ceil
from typing import NamedTuple

import librosa
import numpy as np
import torch
from torch import nn

from wyoming_voice_presence.audio import SAMPLE_RATE_HZ, Samples
from wyoming_voice_presence.classify.engines import DEFAULT_ENGINE
from wyoming_voice_presence.classify.verdict import CHILD, CLASSES
from wyoming_voice_presence.speech.features import log_mel, spectrogram
from wyoming_voice_presence.speech.frames import Floats
from wyoming_voice_presence.training.evaluation import Table
from wyoming_voice_presence.training.manifest import LabelledClip

from . import resnet
from .bench import Bench, Scores, answers, progress
from .report import Report, Rows, mean_recall, panels

PICTURE_FRAMES = 128
BATCH = 64
LEARNING_RATE = 1e-3
DENSE_EPOCHS, RESNET_EPOCHS = 50, 4
DENSE, RESNET = "dense network", "ResNet-18"
PAPER_ACCURACY = 98.57


class Experiment(NamedTuple):
    """Clips of one corpus to fit on, and named sets to score. The first is from that corpus."""

    title: str
    classes: Sequence[str]
    train: list[LabelledClip]
    tests: dict[str, list[LabelledClip]]


def handcrafted(samples: Samples) -> Floats:
    """Return the means of 12 chroma, 128 mel, 40 cepstral, 6 contrast and 6 tonnetz values."""
    magnitude = np.abs(librosa.stft(samples))
    chroma = librosa.feature.chroma_stft(S=magnitude**2, sr=SAMPLE_RATE_HZ, tuning=0)
    mel_db = librosa.power_to_db(librosa.feature.melspectrogram(S=magnitude**2, sr=SAMPLE_RATE_HZ))
    features = (
        chroma,
        mel_db,
        librosa.feature.mfcc(S=mel_db, n_mfcc=40),
        librosa.feature.spectral_contrast(S=magnitude, sr=SAMPLE_RATE_HZ, n_bands=5),
        librosa.feature.tonnetz(chroma=chroma),
    )
    return np.asarray(np.vstack(features).mean(axis=1), np.float32)


def picture(samples: Samples) -> Floats:
    """Return the loudest 1.28 s as a grey picture of 80 mel bands. A shorter clip is repeated."""
    frames = log_mel(spectrogram(samples))
    frames = np.resize(frames, (max(len(frames), PICTURE_FRAMES), frames.shape[1]))
    start = np.convolve(frames.mean(axis=1), np.ones(PICTURE_FRAMES), "valid").argmax()
    chosen = frames[start : start + PICTURE_FRAMES].T
    return np.asarray((chosen - chosen.mean()) / (chosen.std() + 1e-6), np.float32)


def run(bench: Bench) -> Report:
    """Fit both networks on one corpus, then score that corpus and others."""
    figure, plots = panels("Mean recall within the training corpus (first) and across corpora", 2)
    tables = []
    for axes, experiment in zip(plots, _experiments(bench), strict=True):
        rows: Rows = {
            method: {
                name: mean_recall(clips, answers(scores[name], experiment.classes))
                for name, clips in experiment.tests.items()
            }
            for method, scores in _scores(bench, experiment).items()
        }
        for offset, (method, row) in enumerate(rows.items()):
            places = np.arange(len(row)) + (offset - 1) / 4
            axes.bar(places, [x.percent for x in row.values()], 1 / 4, label=method.strip("`"))
        axes.set_xticks(range(len(experiment.tests)), experiment.tests, rotation=20, ha="right")
        axes.set(title=f"{len(experiment.classes)} classes")
        tables.append(Table(f"{experiment.title}, mean recall in percent", rows))
    within = next(iter(tables[0].rows[DENSE]))
    tables[0].rows["paper's ResNet-50"] = {
        name: PAPER_ACCURACY if name == within else None for name in tables[0].rows[DENSE]
    }
    figure.legend(*plots[0].get_legend_handles_labels(), loc="outside right center")
    return Report(tables, figure)


def _experiments(bench: Bench) -> list[Experiment]:
    def pick(
        split: str, per_speaker: int, wanted: Callable[[LabelledClip], bool]
    ) -> list[LabelledClip]:
        return bench.sample(filter(wanted, bench.scored(split)), per_speaker)

    def adults_of(*corpora: str) -> Callable[[LabelledClip], bool]:
        return lambda clip: clip.corpus in corpora and clip.label != CLASSES[CHILD]

    return [
        Experiment(
            "Men against women, fitted on Common Voice",
            CLASSES[:CHILD],
            pick("train", 1, adults_of("commonvoice")),
            {
                "Common Voice": pick("test", 1, adults_of("commonvoice")),
                "speechocean762": pick("test", 3, adults_of("speechocean762")),
                "read speech": pick("test", 2, adults_of("librispeech", "samromur")),
                "Hillenbrand": pick("unseen", 2, adults_of("hillenbrand")),
            },
        ),
        Experiment(
            "Three classes, fitted on speechocean762",
            CLASSES,
            bench.sample(bench.family("train"), 14),
            {
                "speechocean762": bench.sample(bench.family("test"), 4),
                "Common Voice": pick("test", 1, adults_of("commonvoice")),
                "Hillenbrand": pick("unseen", 2, lambda clip: clip.corpus == "hillenbrand"),
                "Kennedy": pick("unseen", 20, lambda clip: clip.corpus == "kennedy"),
            },
        ),
    ]


def _scores(bench: Bench, experiment: Experiment) -> dict[str, Scores]:
    key = f"{len(experiment.classes)}_classes"
    tests = [clip for clips in experiment.tests.values() for clip in clips]
    scores = bench.remember(key, experiment.train + tests, lambda: _networks(bench, experiment))
    shipped = {
        name: bench.shipped(DEFAULT_ENGINE, "close", clips, lambda clip: {"": clip.read()})[""]
        for name, clips in experiment.tests.items()
    }
    return scores | {f"`{DEFAULT_ENGINE}`": shipped}


def _networks(bench: Bench, experiment: Experiment) -> dict[str, Scores]:
    torch.set_num_threads(1)
    torch.manual_seed(0)
    labels = torch.tensor([experiment.classes.index(clip.label) for clip in experiment.train])
    frozen, upper = resnet.pretrained(len(experiment.classes))

    def inputs(clips: Sequence[LabelledClip]) -> dict[str, torch.Tensor]:
        heard = [(handcrafted(s), picture(s)) for s in map(LabelledClip.read, progress(clips))]
        vectors, pictures = (torch.tensor(np.array(column)) for column in zip(*heard, strict=True))
        return {DENSE: vectors, RESNET: _apply(frozen, pictures[:, None].expand(-1, 3, -1, -1))}

    train = inputs(experiment.train)
    models: Mapping[str, nn.Module] = {
        DENSE: _dense(train[DENSE].shape[1], len(experiment.classes)),
        RESNET: upper,
    }
    _fit(models[DENSE], train[DENSE], labels, epochs=DENSE_EPOCHS)
    _fit(models[RESNET], train[RESNET], labels, epochs=RESNET_EPOCHS * (1 + 2 * bench.small))
    tests = {name: inputs(clips) for name, clips in experiment.tests.items()}
    return {
        method: {name: _apply(model, test[method]).numpy() for name, test in tests.items()}
        for method, model in models.items()
    }


def _dense(features: int, classes: int) -> nn.Sequential:
    """Return three hidden layers with dropout, behind a layer that standardises."""
    layers = nn.Sequential(nn.BatchNorm1d(features, affine=False, momentum=None))
    for inputs, outputs in ((features, 256), (256, 128), (128, 64)):
        layers.extend([nn.Linear(inputs, outputs), nn.ReLU(), nn.Dropout(0.5)])
    return layers.append(nn.Linear(64, classes))


def _fit(model: nn.Module, inputs: torch.Tensor, labels: torch.Tensor, *, epochs: int) -> None:
    """Train with Adam and equal weight for each class. The rate falls to zero by the end."""
    batches = ceil(len(inputs) / BATCH)
    optimiser = torch.optim.Adam(model.parameters(), LEARNING_RATE)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, epochs * batches)
    loss = nn.CrossEntropyLoss(1 / labels.bincount())
    for _ in range(epochs):
        for batch in torch.randperm(len(inputs)).tensor_split(batches):
            optimiser.zero_grad()
            loss(model(inputs[batch]), labels[batch]).backward()
            optimiser.step()
            schedule.step()
    model.eval()


def _apply(model: nn.Module, inputs: torch.Tensor) -> torch.Tensor:
    with torch.no_grad():
        return torch.cat([model(batch) for batch in inputs.split(BATCH)])
