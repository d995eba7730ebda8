"""Simulate households of two adults and two children, who enrol and are then heard."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..classify.engines import Engine
from ..classify.verdict import CLASSES, AgeGroup, Verdict
from ..voices.matching import Profile
from ..voices.recognition import Voices
from ..voices.samples import make_sample
from .cast import ENROLLED_CLIPS, FAMILY
from .conditions import AnalysedClip
from .manifest import LabelledClip
from .scoring import likeliest, percent

GUEST_CLIPS = 10
"""For each class, in each household."""


class Trial(NamedTuple):
    """One utterance in a household. A member's name is their speaker id."""

    clip: LabelledClip
    enrolled: bool
    verdict: Verdict
    unadapted: Verdict
    """What the engine says with nobody enrolled."""


def simulate(engine: Engine, heard: Sequence[AnalysedClip], *, count: int) -> Iterator[list[Trial]]:
    """Yield each household's trials, or none if the speakers are too few to leave guests.

    Members enrol with five of the clips as they were recorded. The rest are judged as heard.
    """
    clips = [clip for clip, _ in heard]
    rng = np.random.default_rng(0)
    speakers: dict[str, dict[str, list[int]]] = {label: defaultdict(list) for label in CLASSES}
    for index, clip in enumerate(clips):
        speakers[clip.label][clip.speaker].append(index)
    eligible = {
        label: [name for name, own in speakers[label].items() if len(own) > ENROLLED_CLIPS]
        for label in CLASSES
    }
    if any(len(eligible[label]) <= size for label, size in FAMILY.items()):
        return
    samples = [make_sample(engine, clip.read()) for clip in clips]
    unadapted = [Voices(engine).decide(evidence) for _, evidence in heard]
    for _ in range(count):
        profiles, asked = [], []
        for label, size in FAMILY.items():
            names = rng.choice(eligible[label], size, replace=False).tolist()
            for name in names:
                own = rng.permutation(speakers[label][name])
                profiles.append(Profile(name, label, [samples[i] for i in own[:ENROLLED_CLIPS]]))
                asked += [(index, True) for index in own[ENROLLED_CLIPS:]]
            guests = [
                i for name, own_ in speakers[label].items() if name not in names for i in own_
            ]
            asked += [(index, False) for index in rng.choice(guests, GUEST_CLIPS)]
        voices = Voices(engine, profiles)
        yield [
            Trial(
                heard[index].clip, enrolled, voices.decide(heard[index].evidence), unadapted[index]
            )
            for index, enrolled in asked
        ]


def summarise(households: Sequence[list[Trial]]) -> dict[str, float | None]:
    """Return the figures of all households together, as percentages."""
    trials = [trial for household in households for trial in household]
    members = [trial for trial in trials if trial.enrolled]
    guests = [trial for trial in trials if not trial.enrolled]
    adults = {trial.clip.speaker for trial in members if trial.clip.label != "child"}

    def of(label: str, group: list[Trial]) -> list[Trial]:
        return [trial for trial in group if trial.clip.label == label]

    def mean_recall(group: list[Trial], field: str) -> float:
        hits = ([likeliest(getattr(t, field)) == c for t in of(c, group)] for c in CLASSES)
        return 100 * float(np.mean([np.mean(each) for each in hits]))

    def called_adult(label: str) -> float | None:
        return percent([t.verdict.age_group is AgeGroup.ADULT for t in of(label, members)])

    return {
        "Members' mean recall": mean_recall(members, "verdict"),
        "Members' mean recall before enrolling": mean_recall(members, "unadapted"),
        "Guests' mean recall": mean_recall(guests, "verdict"),
        "Guests' mean recall with nobody enrolled": mean_recall(guests, "unadapted"),
        "Members given their name": percent([t.verdict.member == t.clip.speaker for t in members]),
        "Members given another's name": percent(
            [t.verdict.member not in (None, t.clip.speaker) for t in members]
        ),
        "Guests given a name": percent([t.verdict.member is not None for t in guests]),
        "Enrolled children named as an adult": percent(
            [t.verdict.member in adults for t in of("child", members)]
        ),
        "Guest children named as an adult": percent(
            [t.verdict.member in adults for t in of("child", guests)]
        ),
        "Enrolled children called adult": called_adult("child"),
        "Enrolled women called adult": called_adult("female"),
        "Enrolled men called adult": called_adult("male"),
    }
