"""Bagged back-propagation networks for gender, age band and accent, split by speaker."""

import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import BaggingClassifier, RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import GroupKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from wyoming_voice_presence.classify.engines import Engine, load_engine
from wyoming_voice_presence.classify.evidence import pool
from wyoming_voice_presence.speech.frames import Floats
from wyoming_voice_presence.training.evaluation import Table
from wyoming_voice_presence.training.manifest import LabelledClip

from .bench import Bench, progress
from .report import Report, Rows, accuracy, mean_recall
from .utterance_statistics import describe

CLIPS = 2
FOLDS = 5
EPOCHS, BAGS, HIDDEN_UNITS = 600, 10, 22
OLDEST_BANDS = ("sixties", "seventies+")
BALANCED = "linear, classes balanced"


class Task(NamedTuple):
    """What to tell, with the paper's accuracy for each method that its text gives."""

    truth: Callable[[LabelledClip], str]
    """Empty for a clip that has no such label."""
    paper: Mapping[str, float]
    cross_validate: bool = False
    """Score the speakers outside `test` too, each by a model that has not heard them."""


def _gender(clip: LabelledClip) -> str:
    return clip.label if clip.scored and clip.label != "child" else ""


def _age_band(clip: LabelledClip) -> str:
    """Keep to one corpus, or the microphone would give the age away."""
    band = clip.columns.get("age_band", "") if clip.corpus == "commonvoice" else ""
    return "sixty and over" if band in OLDEST_BANDS else band


TASKS = {
    "Gender": Task(_gender, {"tree": 96.42, "one network": 98.0, "bagged networks": 98.10}),
    "Age band": Task(
        _age_band,
        {"forest": 54.5, "nearest neighbours": 54.0, "one network": 46.5, "bagged networks": 55.39},
    ),
    "Accent": Task(
        lambda clip: clip.columns.get("accent", ""),
        {"tree": 69.59, "forest": 77.0, "nearest neighbours": 63.74, "bagged networks": 78.94},
        cross_validate=True,
    ),
}


def _methods(*, small: bool) -> dict[str, Any]:
    """Return the paper's methods, and one that aims at mean recall."""
    network = MLPClassifier(
        (HIDDEN_UNITS,),
        "logistic",
        solver="sgd",
        learning_rate_init=0.1,
        momentum=0.1,
        nesterovs_momentum=False,
        max_iter=EPOCHS // 10 if small else EPOCHS,
        random_state=0,
    )
    return {
        "majority class": DummyClassifier(),
        "tree": DecisionTreeClassifier(min_samples_leaf=2, random_state=0),
        "forest": RandomForestClassifier(10 if small else 100, random_state=0),
        "nearest neighbours": KNeighborsClassifier(),
        "one network": network,
        "bagged networks": BaggingClassifier(network, 2 if small else BAGS, random_state=0),
        BALANCED: RidgeClassifier(alpha=100, class_weight="balanced"),
    }


def run(bench: Bench) -> Report:
    """Fit on `train` and `dev`, and score `test`."""
    return Report([_table(bench, name, task) for name, task in TASKS.items()])


def _table(bench: Bench, name: str, task: Task) -> Table:
    def labelled(*splits: str) -> list[LabelledClip]:
        return bench.sample(
            filter(task.truth, bench.corpus.split(*splits).speech), CLIPS, task.truth
        )

    clips = labelled("train", "dev") + labelled("test")
    folds = list(_folds(clips, cross_validate=task.cross_validate))
    labels = np.array([task.truth(clip) for clip in clips])
    key, methods = name.lower().replace(" ", "_"), _methods(small=bench.small)

    def predict(method: Any, features: np.ndarray) -> list[str]:
        model = make_pipeline(StandardScaler(), method)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            return [
                str(answer)
                for fitted, held in folds
                for answer in clone(model)
                .fit(features[fitted], labels[fitted])
                .predict(features[held])
            ]

    def from_statistics() -> dict[str, list[str]]:
        features = np.array([describe(clip.read()) for clip in progress(clips)])
        return {title: predict(method, features) for title, method in methods.items()}

    given = bench.remember(key, clips, from_statistics)
    if task.truth is _age_band:
        engine = load_engine()
        prints = bench.remember(f"prints-{engine.model_id}", clips, lambda: _prints(engine, clips))
        given["the same on the shipped voice print"] = predict(methods[BALANCED], prints)
    scored = [clips[index] for _, held in folds for index in held]
    rows: Rows = {
        title: {
            "accuracy": accuracy(scored, answers, task.truth),
            "mean recall": mean_recall(scored, answers, task.truth),
            "paper's accuracy": task.paper.get(title),
        }
        for title, answers in given.items()
    }
    speakers = len({clip.speaker for clip in scored})
    return Table(
        f"{name}: {len(set(labels))} classes, {speakers} speakers scored, in percent", rows
    )


def _folds(
    clips: Sequence[LabelledClip], *, cross_validate: bool
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield the indices to fit on and to score. No `test` clip is ever fitted on."""
    is_test = np.array([clip.split == "test" for clip in clips])
    rest = np.flatnonzero(~is_test)
    yield rest, np.flatnonzero(is_test)
    if cross_validate:
        speakers = [clips[index].speaker for index in rest]
        for fitted, held in GroupKFold(FOLDS).split(rest, groups=speakers):
            yield rest[fitted], rest[held]


def _prints(engine: Engine, clips: Sequence[LabelledClip]) -> Floats:
    """Return each clip's voice print, or zeros where it has no speech."""
    parts = (engine.speech_parts(engine.analyse_recording([c.read()])) for c in progress(clips))
    prints = [pool(own).voice_print if own else np.float32(0) for own in parts]
    return np.array(np.broadcast_arrays(*prints))
