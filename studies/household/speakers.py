"""The real voices of one split, as the trials need them."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from numpy.random import Generator

from wyoming_voice_presence.audio import Samples
from wyoming_voice_presence.training.cast import ENROLLED_CLIPS, Cast
from wyoming_voice_presence.training.conditions import Conditions
from wyoming_voice_presence.training.conversations import Line, Scene, turn_from
from wyoming_voice_presence.training.manifest import (
    LabelledClip,
    corpora_with_children,
    read_corpus,
)

SITTINGS = 3


class Speakers:
    """Families come from the corpora with children, and the radio from all the others."""

    def __init__(self, folder: Path, split: str) -> None:
        corpus = read_corpus([folder])
        rooms = corpus.split(*(("test",) if split == "test" else ("train", "dev"))).rooms
        self._conditions = Conditions(rooms=rooms, noise=corpus.split(split).noise)
        speech = [clip for clip in corpus.split(split).speech if clip.scored]
        with_children = corpora_with_children(speech)
        families = [clip for clip in speech if clip.corpus in with_children]
        self.cast = Cast(families, self._conditions)
        self.clips = _by_speaker(families)
        self.radio = [clip for clip in speech if clip.corpus not in with_children]
        self.presenters = _by_speaker(read_corpus([folder / "sittings.csv"]).split(split).speech)
        self.in_a_room = cache(self.as_heard)

    def as_heard(self, clip: LabelledClip, samples: Samples | None = None) -> Samples:
        """Return a clip, or a changed copy of it, across a noisy room."""
        return self._conditions.apply("room", clip, clip.read() if samples is None else samples)

    def scene(self, clips: Sequence[LabelledClip], rng: Generator) -> Scene:
        """Let the clips' speakers say them in turn, in a new room."""
        return self.cast.scene([Line(c.speaker, turn_from(c.read(), rng)) for c in clips], rng)

    def enrolled(self, speaker: str) -> list[LabelledClip]:
        """Return the clips that a speaker enrols with."""
        return self.clips[speaker][:ENROLLED_CLIPS]

    def sittings(self) -> list[list[list[LabelledClip]]]:
        """Return the first three sittings of each speaker who has as many."""
        found = []
        for clips in self.presenters.values():
            by_sitting = defaultdict(list)
            for clip in clips:
                by_sitting[clip.columns["sitting"]].append(clip)
            found.append([*by_sitting.values()][:SITTINGS])
        return [each for each in found if len(each) == SITTINGS]


def _by_speaker(clips: Sequence[LabelledClip]) -> dict[str, list[LabelledClip]]:
    by_speaker = defaultdict(list)
    for clip in clips:
        by_speaker[clip.speaker].append(clip)
    return by_speaker
