"""Bae, Kwak and Chi (2006): mixtures of several sizes, with the speaker 1 to 5 m away."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from wyoming_voice_presence.audio import Samples
from wyoming_voice_presence.classify.engines import ENGINES
from wyoming_voice_presence.classify.verdict import CLASSES
from wyoming_voice_presence.training.evaluation import Table
from wyoming_voice_presence.training.manifest import LabelledClip
from wyoming_voice_presence.training.scoring import Estimate

from . import likelihood
from .bench import Bench, Hear, Scores, listen, progress
from .report import Report, Rows, gender_recall, panels, share, three_class_recall
from .rooms import RoomAcoustics, seeded, steady_noises

ROOMS = {
    "furnished": RoomAcoustics(reverberation_seconds=0.4, snr_at_1_m_db=25),
    "bare": RoomAcoustics(reverberation_seconds=0.9, snr_at_1_m_db=25),
    "noisy": RoomAcoustics(reverberation_seconds=0.4, snr_at_1_m_db=5),
}
DISTANCES_M = (1, 2, 3, 4, 5)
TRAINING_DISTANCES_M = (1, 2, 3)
SIZES = (16, 64, 128, 256)
TRAIN_CLIPS, TEST_CLIPS = 6, 3
PAPER_ACCURACY = 94.9


def run(bench: Bench) -> Report:
    """Fit in the furnished room within 3 m, as the paper does, and score in every room."""
    train = bench.sample(bench.family("train"), TRAIN_CLIPS)
    test = bench.sample(bench.family("test"), TEST_CLIPS)
    sizes = SIZES[:2] if bench.small else SIZES
    hear = _in_every_place(steady_noises(bench, "test"))
    by_size = bench.remember(
        "mixtures", train + test, lambda: _mixture_scores(bench, train, test, hear, sizes)
    )
    scores = {
        **{
            f"{size} Gaussians": {place: found[:, index] for place, found in by_size.items()}
            for index, size in enumerate(sizes)
        },
        **{f"`{name}`": bench.shipped(name, "places", test, hear) for name in ENGINES},
    }

    def along(measure: Callable[[Sequence[LabelledClip], np.ndarray], Estimate], room: str) -> Rows:
        return {
            method: {f"{m} m": measure(test, found[_place(room, m)]) for m in DISTANCES_M}
            for method, found in scores.items()
        }

    paper = {f"{m} m": PAPER_ACCURACY if m in TRAINING_DISTANCES_M else None for m in DISTANCES_M}
    gender: Rows = along(gender_recall, "furnished") | {"paper, within 3 m as a whole": paper}
    classes = {room: along(three_class_recall, room) for room in ROOMS}
    missed: Rows = {
        f"{method}, {room}": {
            f"{m} m": share(test, np.isnan(found[_place(room, m)][:, 0])) for m in DISTANCES_M
        }
        for method, found in scores.items()
        for room in ("bare", "noisy")
        if method.strip("`") in ENGINES
    }
    figure, plots = panels("Three classes, by distance", len(ROOMS))
    for axes, (room, rows) in zip(plots, classes.items(), strict=True):
        for method, row in rows.items():
            style = "o-" if method.startswith("`") else ":"
            axes.plot(
                DISTANCES_M, [x.percent for x in row.values()], style, label=method.strip("`")
            )
        axes.set(title=room, xlabel="distance (m)", xticks=DISTANCES_M)
    plots[0].set(ylabel="mean recall (%)")
    figure.legend(*plots[0].get_legend_handles_labels(), loc="outside right center")
    tables = [
        Table("Men against women in the furnished room, mean recall in percent", gender),
        *(Table(f"Three classes in the {room} room", rows) for room, rows in classes.items()),
        Table("Percent of clips that an engine does not take for speech", missed),
    ]
    return Report(tables, figure)


def _place(room: str, distance_m: int) -> str:
    return f"{room}, {distance_m} m"


def _in_every_place(noises: Sequence[Samples]) -> Hear:
    """Give a clip the same noise and echoes everywhere, so that only the place differs."""

    def hear(clip: LabelledClip) -> dict[str, Samples]:
        speech = clip.read()
        return {
            _place(name, distance_m): room.hear(speech, distance_m, noises, seeded(clip))
            for name, room in ROOMS.items()
            for distance_m in DISTANCES_M
        }

    return hear


def _mixture_scores(
    bench: Bench,
    train: Sequence[LabelledClip],
    test: Sequence[LabelledClip],
    hear: Hear,
    sizes: Sequence[int],
) -> Scores:
    """Return scores of shape (clips, sizes, classes)."""
    noises, frames = steady_noises(bench, "train"), defaultdict(list)
    for clip in progress(train):
        speech, rng = clip.read(), seeded(clip)
        for distance_m in TRAINING_DISTANCES_M:
            heard = ROOMS["furnished"].hear(speech, distance_m, noises, rng)
            frames[clip.label].append(likelihood.speech_cepstra(heard))
    models = [likelihood.fit([frames[c] for c in CLASSES], components=size) for size in sizes]

    def score(_: str, samples: Samples) -> np.ndarray:
        features = likelihood.speech_cepstra(samples)
        return np.array([likelihood.summed(model, features) for model in models])

    return listen(test, hear, score)
