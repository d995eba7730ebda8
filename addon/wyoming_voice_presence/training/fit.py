"""Fit a whole engine and write its weights folder."""

from collections import defaultdict
from pathlib import Path

import numpy as np

from ..classify.analysis import Analyser
from ..classify.engines import MIXTURES_FILE, NETWORK_FILE, WHITENING_FILE, Engine, calibration_file
from ..classify.network import Network, open_session
from .examples import MIXTURE_RECIPES, Examples
from .fit_calibration import HeldOut, dev_cast, dev_speech, fit_calibration, with_match_weights
from .fit_mixtures import fit_mixtures, fit_pitch_density
from .fit_turns import with_turn_weights
from .fit_whitening import fit_whitening
from .manifest import Corpus, LabelledClip

MIXTURE_TERMS = ("frame_counts",)
NETWORK_TERMS = ("network",)
FOLDS, FOLD_SPEAKERS, FOLD_CLIPS = 3, 20, 8


def fit_two_step(corpus: Corpus, output: Path, *, count: int) -> None:
    """Fit the mixtures on `train`, and calibrate on `dev` and by cross-validation."""
    dev_speech(corpus)
    examples = Examples(corpus.split("train"), MIXTURE_RECIPES)
    mixtures = fit_mixtures(examples, count=count)
    analyser = Analyser(mixtures=mixtures, network=None)
    held_out = HeldOut.hear(analyser, corpus)
    for fold in _folds(corpus):
        others = fit_mixtures(examples.without({clip.speaker for clip in fold}), count=count // 2)
        held_out.add(Analyser(mixtures=others, network=None), corpus, fold)
    density = fit_pitch_density(examples, count=count)
    calibration = fit_calibration(held_out, density, terms=MIXTURE_TERMS)
    mixtures.save(output / MIXTURES_FILE)
    engine = Engine("two_step", analyser, calibration)
    with_turn_weights(engine, dev_cast(corpus)).save(output / calibration_file("two_step"))


def _folds(corpus: Corpus) -> list[list[LabelledClip]]:
    """Deal the training speakers into folds, with a bounded number of each corpus and class.

    A dev split holds too few women and children to say how far pitch can be trusted.
    """
    groups: dict[tuple[str, str], dict[str, list[LabelledClip]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for clip in corpus.split("train").speech:
        if clip.scored:
            groups[clip.corpus, clip.label][clip.speaker].append(clip)
    folds: list[list[LabelledClip]] = [[] for _ in range(FOLDS)]
    for speakers in groups.values():
        if len(speakers) >= FOLDS:
            for index, clips in enumerate(list(speakers.values())[: FOLDS * FOLD_SPEAKERS]):
                folds[index % FOLDS] += clips[:FOLD_CLIPS]
    return [fold for fold in folds if fold]


def fit_fused(
    corpus: Corpus, output: Path, *, start: Path | None, count: int, steps: int, batch_size: int
) -> None:
    """Train the network on `train` and calibrate it on `dev`. With no steps, only calibrate.

    `start` is a weights folder whose network is to be fine-tuned.
    """
    dev_speech(corpus)
    examples = Examples(corpus.split("train"))
    if steps:
        from .fit_network import fit_network

        earlier, network = start / NETWORK_FILE if start else None, output / NETWORK_FILE
        fit_network(examples, network, start=earlier, steps=steps, batch_size=batch_size)
    if "spans" not in [each.name for each in open_session(output / NETWORK_FILE).get_inputs()]:
        from .exported import export, load_exported

        export(load_exported(output / NETWORK_FILE), output / NETWORK_FILE)  # It is from 0.1.0.
    whitening = fit_whitening(Network(output / NETWORK_FILE), corpus, examples, count=count)
    np.save(output / WHITENING_FILE, whitening)
    analyser = Analyser(mixtures=None, network=Network(output / NETWORK_FILE, whitening))
    held_out = HeldOut.hear(analyser, corpus)
    density = fit_pitch_density(examples, count=count)
    engine = Engine("fused", analyser, fit_calibration(held_out, density, terms=NETWORK_TERMS))
    engine = Engine("fused", analyser, with_match_weights(engine, held_out))
    with_turn_weights(engine, dev_cast(corpus)).save(output / calibration_file("fused"))
