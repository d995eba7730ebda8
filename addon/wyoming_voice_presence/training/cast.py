"""Speakers who can be enrolled, and put together into households and scenes."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import cycle, islice

from numpy.random import Generator

from ..audio import Samples
from ..classify.engines import Engine
from ..classify.verdict import SpeakerClass
from ..voices.matching import Profile
from ..voices.samples import make_sample
from .conditions import Conditions
from .conversations import Line, Scene, mix, turn_from
from .manifest import LabelledClip

ENROLLED_CLIPS = 5
Shape = Mapping[SpeakerClass, int]
FAMILY: Shape = {SpeakerClass.MALE: 1, SpeakerClass.FEMALE: 1, SpeakerClass.CHILD: 2}
Choice = Callable[[LabelledClip, LabelledClip], bool]


class Cast:
    """Each speaker enrols with five clips, and is heard in others. Their id is their name."""

    def __init__(
        self,
        clips: Sequence[LabelledClip],
        conditions: Conditions,
        *,
        enrols: Choice = lambda clip, first: True,
        is_heard: Choice = lambda clip, first: True,
    ) -> None:
        """`enrols` and `is_heard` choose among a speaker's clips, given their first."""
        self.conditions = conditions
        by_speaker = defaultdict(list)
        for clip in clips:
            by_speaker[clip.speaker].append(clip)
        self._enrolled: dict[str, list[LabelledClip]] = {}
        self.heard: dict[str, list[LabelledClip]] = {}
        self.labels: dict[str, SpeakerClass] = {}
        for speaker, own in by_speaker.items():
            enrolled = [clip for clip in own if enrols(clip, own[0])][:ENROLLED_CLIPS]
            heard = [clip for clip in own if clip not in enrolled and is_heard(clip, own[0])]
            if len(enrolled) == ENROLLED_CLIPS and heard:
                self._enrolled[speaker], self.heard[speaker] = enrolled, heard
                self.labels[speaker] = SpeakerClass(own[0].label)
        self.profile = cache(self._profile)

    def speakers(self, label: SpeakerClass) -> list[str]:
        """Return those of one class."""
        return [speaker for speaker, own in self.labels.items() if own is label]

    def can_fill(self, shape: Shape) -> bool:
        """Return whether a household of this shape leaves guests of each of its classes."""
        return all(len(self.speakers(label)) > size for label, size in shape.items())

    def household(self, shape: Shape, rng: Generator) -> list[str]:
        """Draw members, class by class."""
        drawn = (rng.choice(self.speakers(c), size, replace=False) for c, size in shape.items())
        return [str(speaker) for speakers in drawn for speaker in speakers]

    def clips(self, speaker: str, rng: Generator) -> Iterator[Samples]:
        """Yield a speaker's heard clips in a random order, without end."""
        order = rng.permutation(len(self.heard[speaker]))
        return (self.heard[speaker][index].read() for index in cycle(order))

    def conversation(self, speakers: Sequence[str], rng: Generator, *, turns: int) -> Scene:
        """Let speakers take turns."""
        clips = {speaker: self.clips(speaker, rng) for speaker in speakers}
        order = islice(cycle(speakers), turns)
        return self.scene([Line(each, turn_from(next(clips[each]), rng)) for each in order], rng)

    def scene(self, lines: Sequence[Line], rng: Generator, *, overlaps: bool = True) -> Scene:
        """Mix lines in a room with one of the noises."""
        rooms, noises = self.conditions.rooms, self.conditions.noises
        noise = noises[rng.integers(len(noises))]
        return mix(lines, rooms=rooms, noise=noise, rng=rng, overlaps=overlaps)

    def _profile(self, engine: Engine, speaker: str) -> Profile:
        samples = [make_sample(engine, clip.read()) for clip in self._enrolled[speaker]]
        return Profile(speaker, self.labels[speaker], samples)
