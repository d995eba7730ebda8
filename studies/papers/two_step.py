"""Tables 2 to 4 of Vlaj and Zgank (2023), with the method as printed."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wyoming_voice_presence.classify.mixtures import frame_counts
from wyoming_voice_presence.classify.pitch_votes import (
    BIN_HZ,
    BINS_HZ,
    PitchClasses,
    count_pitches,
    pitch_density,
)
from wyoming_voice_presence.classify.verdict import CLASSES
from wyoming_voice_presence.errors import VoicePresenceError
from wyoming_voice_presence.speech.frames import Floats
from wyoming_voice_presence.training.conditions import Conditions
from wyoming_voice_presence.training.evaluation import Table
from wyoming_voice_presence.training.fit_mixtures import COMPONENTS, fit_to_frames
from wyoming_voice_presence.training.manifest import LabelledClip

from . import printed, universal
from .bench import MISSED, Bench, progress
from .hmm import fit_hmm
from .report import Report, Rows, accuracy, mean_recall, panels, share

HMM_ITERATIONS = 12
UNSEEN_CLIPS = 4
ERROR_BANDS = {"never wrong": 0, "up to 13%": 10 / 77, "up to 26%": 20 / 77, "more": 1}
"""The paper's bands are 0, 10, 20 and 77 errors in a speaker's 77 recordings."""


class Method(NamedTuple):
    """A row of the tables, with the paper's figures on TIDIGITS."""

    title: str
    accuracy: float
    recalls: tuple[float, float, float]
    speakers: tuple[int, int, int, int]


METHODS = {
    "a": Method("pitch counts", 78.02, (97.8, 69.1, 66.0), (53, 39, 24, 47)),
    "b": Method("pitch sums", 80.98, (98.9, 81.4, 60.5), (62, 46, 16, 39)),
    "c": Method("3-state HMMs", 90.44, (99.0, 91.4, 79.7), (64, 67, 17, 15)),
    "d": Method("16-state HMMs", 87.18, (99.3, 71.5, 91.5), (75, 35, 22, 31)),
    "e": Method("universal models", 93.32, (99.3, 93.0, 87.1), (72, 67, 10, 14)),
    "f": Method("mixtures without pitch", 89.32, (95.3, 86.8, 85.5), (52, 69, 20, 22)),
    "g": Method("mixtures with pitch", 91.38, (98.9, 91.5, 82.9), (65, 62, 19, 17)),
    "h": Method("two steps", 91.46, (99.1, 91.7, 82.6), (67, 60, 21, 15)),
    "i": Method("two steps, adapted", 92.25, (99.2, 93.1, 83.5), (71, 68, 10, 14)),
}


class Judgements(NamedTuple):
    """Each method's answer to each clip, and whether the clip reached the second step."""

    clips: list[LabelledClip]
    answers: dict[str, list[str]]
    close_calls: list[bool]


class Classifiers:
    """All the paper's methods, fitted on the same clips."""

    def __init__(self, clips: Sequence[LabelledClip], *, iterations: int) -> None:
        classes = [_voiced_frames(clips, label) for label in CLASSES]
        self.curves = _curves([count_pitches(own.pitch_hz) for own in classes])
        self._plain = fit_to_frames(own.plain for own in classes)
        self._with_pitch = fit_to_frames(own.with_pitch for own in classes)
        self._hmms = {
            row: [fit_hmm(own.with_pitch, states=states, iterations=iterations) for own in classes]
            for row, states in (("c", 3), ("d", 16))
        }
        self._universal = universal.UniversalModels(
            [[universal.measure(c.read()) for c in clips if c.label == label] for label in CLASSES]
        )

    def judge(
        self, clips: list[LabelledClip], conditions: Conditions, condition: str
    ) -> Judgements:
        """Classify clips as heard in a condition."""
        measured, universal_scores = [], []
        for clip in progress(clips):
            samples = conditions.apply(condition, clip, clip.read())
            measured.append(printed.measure(samples))
            universal_scores.append(self._universal.scores(universal.measure(samples)))
        pitches = [count_pitches(frames.pitch_hz) for frames in measured]
        outcome = Judgements(clips, {row: [] for row in METHODS}, [])
        each = zip(measured, pitches, _adapted(clips, pitches), universal_scores, strict=True)
        for frames, pitch, adapted, scores in each:
            first = frame_counts(self._with_pitch.log_likelihoods(frames.with_pitch))
            winners = {}
            if first.any():
                winners = self._winners(frames, first, pitch, adapted) | {"e": int(scores.argmax())}
            for row, given in outcome.answers.items():
                given.append(str(CLASSES[winners[row]]) if row in winners else MISSED)
            outcome.close_calls.append(bool(first.any()) and printed.is_close_call(first))
        return outcome

    def _winners(
        self, frames: printed.Frames, first: Floats, pitch: Floats, adapted: PitchClasses
    ) -> dict[str, int]:
        counts, sums = printed.area_counts(pitch), self.curves.sums(pitch)
        votes = {
            **({"a": counts, "b": sums} if pitch.any() else {}),
            **{
                row: np.array([model.score(frames.with_pitch) for model in models])
                for row, models in self._hmms.items()
            },
            "f": frame_counts(self._plain.log_likelihoods(frames.plain)),
            "g": first,
        }
        return {row: int(vote.argmax()) for row, vote in votes.items()} | {
            "h": printed.two_steps(first, counts, sums),
            "i": printed.two_steps(first, adapted.counts(pitch), adapted.sums(pitch)),
        }


def _voiced_frames(clips: Sequence[LabelledClip], label: str) -> printed.Frames:
    own = [clip for clip in clips if clip.label == label]
    measured = [printed.measure(clip.read()) for clip in progress(own)]
    if sum(len(frames.plain) for frames in measured) < COMPONENTS:
        raise VoicePresenceError(f"too little voiced speech of class {label} in the train split")
    return printed.Frames(*map(np.concatenate, zip(*measured, strict=True)))


def _curves(pitch_counts: Sequence[Floats]) -> PitchClasses:
    return PitchClasses(np.stack([pitch_density(counts) for counts in pitch_counts]))


def _adapted(clips: Sequence[LabelledClip], pitches: Sequence[Floats]) -> list[PitchClasses]:
    """Return for each clip the users' own curves, from the other half of their clips."""
    halves = np.zeros((2, len(CLASSES), len(BINS_HZ)), np.float32)
    for index, (clip, pitch) in enumerate(zip(clips, pitches, strict=True)):
        halves[index % 2, CLASSES.index(clip.label)] += pitch
    curves = [_curves(list(half)) for half in halves]
    return [curves[1 - index % 2] for index in range(len(clips))]


def run(bench: Bench) -> Report:
    """Fit on `train`, and score `test` close, `test` in a room and `unseen`, if there is one."""
    train, test = bench.sample(bench.family("train")), bench.sample(bench.family("test"))
    sets = {"close": (test, "close"), "room": (test, "room")}
    if unseen := bench.scored("unseen"):
        sets["unseen"] = (bench.sample(unseen, UNSEEN_CLIPS), "close")
    iterations = 2 if bench.small else HMM_ITERATIONS
    fitted = bench.remember("fitted", train, lambda: Classifiers(train, iterations=iterations))
    part = bench.corpus.split("test")
    conditions = Conditions(rooms=part.rooms, noise=part.noise[: 5 if bench.small else None])

    def judged(name: str, clips: list[LabelledClip], condition: str) -> Judgements:
        return bench.remember(
            name, train + clips, lambda: fitted.judge(clips, conditions, condition)
        )

    outcomes = {name: judged(name, *chosen) for name, chosen in sets.items()}
    figure, (axes,) = panels("Pitch of the training clips by the printed picker", 1)
    axes.plot(BINS_HZ + BIN_HZ / 2, 100 * fitted.curves.density.T, label=list(CLASSES))
    for edge_hz in printed.COUNT_AREAS_HZ:
        axes.axvline(edge_hz, color="grey", linestyle=":")
    axes.set(
        xlabel="pitch (Hz), with the paper's count areas", ylabel="% of frames", xlim=(60, 450)
    )
    axes.legend()
    close = outcomes["close"]
    return Report(
        [_scores(outcomes), _confusion(close), _speakers(close), _paths(outcomes)], figure
    )


def _name(row: str) -> str:
    return f"({row}) {METHODS[row].title}"


def _scores(outcomes: dict[str, Judgements]) -> Table:
    close = outcomes["close"]
    rows: Rows = {
        _name(row): {
            "paper's accuracy": method.accuracy,
            "accuracy, close": accuracy(close.clips, close.answers[row]),
            **{
                f"mean recall, {name}": mean_recall(outcome.clips, outcome.answers[row])
                for name, outcome in outcomes.items()
            },
        }
        for row, method in METHODS.items()
    }
    return Table("Table 2: scores in percent", rows)


def _confusion(outcome: Judgements) -> Table:
    rows: Rows = {}
    for row, method in METHODS.items():
        cells = rows[_name(row)] = {}
        for label in CLASSES:
            pairs = zip(outcome.clips, outcome.answers[row], strict=True)
            given = Counter(answer for clip, answer in pairs if clip.label == label)
            shares = (100 * given[answer] / max(1, given.total()) for answer in (*CLASSES, MISSED))
            cells[str(label)] = " / ".join(f"{percent:.0f}" for percent in shares)
        cells["paper's recalls"] = " / ".join(f"{recall:.0f}" for recall in method.recalls)
    return Table("Table 3: percent of close clips called male / female / child / missed", rows)


def _speakers(outcome: Judgements) -> Table:
    _, first, speaker = np.unique(
        [clip.speaker for clip in outcome.clips], return_index=True, return_inverse=True
    )
    labels = np.array([clip.label for clip in outcome.clips])
    rows: Rows = {}
    for row, method in METHODS.items():
        errors = np.bincount(speaker, labels != outcome.answers[row]) / np.bincount(speaker)
        bands = np.searchsorted(list(ERROR_BANDS.values()), errors)
        rows[_name(row)] = {
            name: " / ".join(str(sum(bands[labels[first] == label] == band)) for label in CLASSES)
            for band, name in enumerate(ERROR_BANDS)
        } | {"paper's 163, by band": ", ".join(map(str, method.speakers))}
    title = f"Table 4: {len(first)} speakers by their share of wrong clips, men / women / children"
    return Table(title, rows)


def _paths(outcomes: dict[str, Judgements]) -> Table:
    rows: Rows = {
        name: {
            "clips": len(clips),
            "no frame passes the detector": share(clips, [a == MISSED for a in answers["h"]]),
            "second step runs": share(clips, close_calls),
        }
        for name, (clips, answers, close_calls) in outcomes.items()
    }
    return Table("How far clips get, in percent", rows)
