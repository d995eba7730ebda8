"""Measure names and `adult` in households: alone, in conversation, and among strangers."""

import copy
import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
from numpy.random import Generator
from tqdm import trange

from ..audio import Samples
from ..classify.engines import Engine
from ..classify.evidence import Evidence
from ..classify.speaker_model import SpeakerModel
from ..classify.verdict import AgeGroup, SpeakerClass, Verdict
from ..speech.frames import Floats
from ..speech.utterances import Utterance, find_utterances
from ..voices.conversation import Conversation, Turn
from ..voices.recognition import Voices
from .cast import FAMILY, Cast, Shape
from .conversations import Line, SpokenTurn, loudest, overheard, trimmed
from .manifest import LabelledClip

MAN, WOMAN, CHILD = SpeakerClass.MALE, SpeakerClass.FEMALE, SpeakerClass.CHILD
GUEST_CLIPS = 10
"""For each class, in each household."""
TURNS, LONG_TURN_SECONDS = 12, 1.0
STRANGERS, STRANGER_CLIPS, STRANGER_SECONDS = 12, 4, 5.0
WORD_SECONDS = 0.6

Heard = list[tuple[Utterance, Evidence]]
Outcomes = Iterator[tuple[str, Engine, bool]]
"""The name of a figure, the engine that was tried, and whether this case counts towards it."""


class RememberingModel(SpeakerModel):
    """Hears the same audio only once, though many households ask about it."""

    def __init__(self, model: SpeakerModel) -> None:
        vars(self).update(vars(model))
        self._prints: dict[bytes, Floats] = {}

    def embed(self, samples: Samples) -> Floats:
        """Return the print of one person's speech."""
        key = hashlib.sha256(samples.tobytes()).digest()
        if key not in self._prints:
            self._prints[key] = super().embed(samples)
        return self._prints[key]


class Naming:
    """Tries an engine with and without its speaker model, on the very same audio."""

    def __init__(self, engine: Engine, *, households: int) -> None:
        self._households = households
        built_in = copy.copy(engine)
        built_in.speaker_model = None
        self.engines = {"built-in": built_in}
        if engine.speaker_model:
            both = self.engines["with the speaker model"] = copy.copy(engine)
            both.speaker_model = RememberingModel(engine.speaker_model)
        self._analyse = engine.analyse
        self._in_a_room = cache(self._hear_clip)

    def figures(self, outcomes: Outcomes) -> dict[str, dict[str, float | int]]:
        """Return each figure in percent for each engine, and the number of its cases."""
        flags: dict[str, dict[Engine, list[bool]]] = defaultdict(lambda: defaultdict(list))
        for name, engine, flag in outcomes:
            flags[name][engine].append(flag)
        return {
            name: {title: 100 * float(np.mean(own[each])) for title, each in self.engines.items()}
            | {"cases": len(own[self.engines["built-in"]])}
            for name, own in flags.items()
        }

    def utterances(self, cast: Cast, shape: Shape) -> Outcomes:
        """Judge members' and guests' clips one at a time, as commands."""
        for rng, members, homes in self._homes(cast, shape, "Utterances"):
            clips = [clip for member in members for clip in cast.heard[member]]
            for label in shape:
                guests = [
                    c for s in cast.speakers(label) if s not in members for c in cast.heard[s]
                ]
                clips += [guests[index] for index in rng.integers(len(guests), size=GUEST_CLIPS)]
            for clip, voices in ((clip, voices) for clip in clips for voices in homes):
                verdict, engine = _command(voices, self._in_a_room(cast, clip)), voices.engine
                if clip.speaker not in members:
                    yield "Guests given a name", engine, verdict.member is not None
                    continue
                yield "Members named", engine, verdict.member == clip.speaker
                yield "Members given another's name", engine, _is_wrong(verdict, clip.speaker)
                who = {MAN: "men", WOMAN: "women", CHILD: "children"}[cast.labels[clip.speaker]]
                yield f"Enrolled {who} called adult", engine, verdict.age_group is AgeGroup.ADULT

    def conversations(self, cast: Cast) -> Outcomes:
        """Overhear a parent and a child, or two children, and now and then one person alone."""
        for index, (rng, members, homes) in enumerate(self._homes(cast, FAMILY, "Conversations")):
            talkers = [members[rng.integers(2) if index % 2 else 2], members[3]]
            scene = cast.conversation(talkers, rng, turns=TURNS)
            heard = self._heard(overheard(scene.samples))
            pair = "parent with child" if index % 2 else "child with child"
            for voices in homes:
                turns = [turn for each in _overhear(voices, heard) for turn in each]
                for spoken in scene.turns:
                    verdict = verdict_on(spoken, turns)
                    if cast.labels[spoken.speaker] is CHILD:
                        is_adult = bool(verdict and verdict.age_group is AgeGroup.ADULT)
                        yield "Children's turns called adult", voices.engine, is_adult
                    named = bool(verdict and verdict.member == spoken.speaker)
                    if spoken.seconds < LONG_TURN_SECONDS:
                        yield "Turns under 1 s named", voices.engine, named
                        continue
                    yield f"Turns of 1 s or more named, {pair}", voices.engine, named
                    wrong = bool(verdict and _is_wrong(verdict, spoken.speaker))
                    yield "Turns of 1 s or more given another's name", voices.engine, wrong
            if index % 3 == 0:
                alone = cast.conversation([members[rng.integers(4)]], rng, turns=TURNS)
                heard = self._heard(overheard(alone.samples))
                for voices in homes:
                    for turns in _overhear(voices, heard):
                        yield "One person's utterances split", voices.engine, len(turns) > 1

    def strangers(self, cast: Cast) -> Outcomes:
        """Overhear the members, then strangers of every class, then the members again."""
        for rng, members, homes in self._homes(cast, FAMILY, "Strangers"):
            others = rng.permutation([each for each in cast.heard if each not in members])
            talks = [cast.heard[speaker][:STRANGER_CLIPS] for speaker in others[:STRANGERS]]
            before, after = ([cast.heard[each][index] for each in members] for index in (0, -1))
            clips = [*before, *(clip for talk in talks for clip in talk), *after]
            for voices in homes:
                conversation = Conversation()
                for index, clip in enumerate(clips):
                    heard = self._in_a_room(cast, clip)
                    turns = _overhear(voices, heard, conversation, index * STRANGER_SECONDS)
                    names = {turn.verdict.member for each in turns for turn in each} - {None}
                    if clip.speaker not in members:
                        age = "children" if clip.label == CHILD else "adults"
                        for who in ("strangers", f"strangers who are {age}"):
                            yield f"Utterances named, of {who}", voices.engine, bool(names)
                    elif index >= len(before):
                        named = names == {clip.speaker}
                        yield "Members named just after those strangers", voices.engine, named

    def shared_commands(self, cast: Cast) -> Outcomes:
        """Judge commands in which a child says a word before or after an adult."""
        for rng, members, homes in self._homes(cast, FAMILY, "Shared commands"):
            guest = rng.choice([each for each in cast.speakers(CHILD) if each not in members])
            for adult in members[:2]:
                for name, child in (("an enrolled", members[3]), ("a guest", str(guest))):
                    lines = [Line(adult, trimmed(next(cast.clips(adult, rng))))]
                    word = loudest(next(cast.clips(child, rng)), seconds=WORD_SECONDS)
                    lines.insert(rng.integers(2), Line(child, word))
                    scene = cast.scene(lines, rng, overlaps=False)
                    heard = self._heard(list(find_utterances([scene.samples])))
                    for voices in homes:
                        is_adult = _command(voices, heard).age_group is AgeGroup.ADULT
                        yield (
                            f"Commands called adult, with {name} child's word",
                            voices.engine,
                            is_adult,
                        )

    def overlapped_commands(self, cast: Cast) -> Outcomes:
        """Judge commands over which an enrolled child says a word, or talks throughout."""
        for rng, members, homes in self._homes(cast, FAMILY, "Overlapped commands"):
            for adult, who in zip(members, ("man", "woman"), strict=False):
                command, talk = (trimmed(next(cast.clips(s, rng))) for s in (adult, members[3]))
                word = loudest(talk, seconds=WORD_SECONDS)
                for what, said in (("word", word), ("talk", talk[: len(command)])):
                    lines = [Line(adult, command), Line(members[3], said, at_once=True)]
                    heard = self._heard(list(find_utterances([cast.scene(lines, rng).samples])))
                    name = f"Commands called adult, with a child's {what} over a {who}'s"
                    for voices in homes:
                        is_adult = _command(voices, heard).age_group is AgeGroup.ADULT
                        yield name, voices.engine, is_adult

    def _homes(
        self, cast: Cast, shape: Shape, title: str
    ) -> Iterator[tuple[Generator, list[str], list[Voices]]]:
        rng = np.random.default_rng(0)
        count = min(self._households, 3 * len(cast.heard)) if cast.can_fill(shape) else 0
        for _ in trange(count, desc=title, disable=None, leave=False):
            members = cast.household(shape, rng)
            homes = [
                Voices(engine, [cast.profile(engine, member) for member in members])
                for engine in self.engines.values()
            ]
            yield rng, members, homes

    def _hear_clip(self, cast: Cast, clip: LabelledClip) -> Heard:
        return self._heard(
            list(find_utterances([cast.conditions.apply("room", clip, clip.read())]))
        )

    def _heard(self, utterances: list[Utterance]) -> Heard:
        return [(utterance, self._analyse(utterance)) for utterance in utterances]


def _command(voices: Voices, heard: Heard) -> Verdict:
    return voices.decide([voices.refine(*piece) for piece in heard])


def _overhear(
    voices: Voices, heard: Heard, conversation: Conversation | None = None, at: float = 0.0
) -> list[list[Turn]]:
    conversation = conversation or Conversation()
    return [conversation.follow(voices, u, found, at=at + u.start_seconds) for u, found in heard]


def verdict_on(spoken: SpokenTurn, turns: Sequence[Turn]) -> Verdict | None:
    """Return the verdict that covers most of a real turn, if that is at least half of it."""
    covered = [spoken.overlap(t.start_seconds, t.start_seconds + t.seconds) for t in turns]
    if not turns or max(covered) < spoken.seconds / 2:
        return None
    return turns[int(np.argmax(covered))].verdict


def _is_wrong(verdict: Verdict, speaker: str) -> bool:
    return verdict.member not in (None, speaker)
