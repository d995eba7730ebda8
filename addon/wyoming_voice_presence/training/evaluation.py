"""Measure an engine, with the whole pipeline in front, on speakers that it has not heard."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain
from pathlib import Path

import numpy as np

from ..classify.engines import Engine
from ..classify.verdict import CLASSES, AgeGroup, SpeakerClass, Verdict
from ..voices.conversation import Conversation
from ..voices.recognition import Voices
from . import households, meetings
from .cast import FAMILY, Cast, Shape
from .conditions import CONDITIONS, AnalysedClip, Conditions
from .conversations import loudest
from .manifest import Corpus, LabelledClip, corpora_with_children, read_corpus
from .naming import Naming, Outcomes
from .scoring import Estimate, likeliest, percent, recalls

HOUSEHOLDS, NAMING_HOUSEHOLDS = 200, 80
ADULTS: Shape = {SpeakerClass.MALE: 2, SpeakerClass.FEMALE: 2}
COUPLE: Shape = {SpeakerClass.MALE: 1, SpeakerClass.FEMALE: 1}
Row = dict[str, Estimate | float | int | None]
Judged = list[tuple[LabelledClip, Verdict]]


@dataclass(frozen=True)
class Table:
    """Named rows of figures. Floats are percentages, and integers are counts."""

    title: str
    rows: dict[str, Row]


class Evaluation:
    """The tables for one engine and split. Each clip is heard only when a table needs it."""

    def __init__(self, engine: Engine, corpus: Corpus, *, split: str, folder: Path) -> None:
        self._engine, self._folder = engine, folder
        part = corpus.split(split)
        with_children = corpora_with_children(part.speech)
        scored = [clip for clip in part.speech if clip.scored]
        family = [clip for clip in scored if clip.corpus in with_children]
        unseen = corpus.split("unseen").speech if split == "test" else []
        self._sets: dict[str, tuple[list[LabelledClip], str]] = {
            **{condition: (family, condition) for condition in CONDITIONS},
            "adults": ([clip for clip in scored if clip.corpus not in with_children], "close"),
            "unseen": ([clip for clip in unseen if clip.scored], "close"),
            "doubtful": ([c for c in part.speech if c.doubtful and c.label in CLASSES], "close"),
            "teens": ([clip for clip in part.speech if clip.label == "teen"], "room"),
            "noise": (part.noise, "close"),
        }
        rooms = part.rooms if split == "test" else corpus.split("train", split).rooms
        self._conditions = Conditions(rooms=rooms, noise=part.noise)
        self._corpus, self._split, self._family = corpus, split, family
        self._voices = Voices(engine)
        self._naming = Naming(engine, households=NAMING_HOUSEHOLDS)
        self.heard = cache(self._heard)
        self.judged = cache(self._judged)

    def tables(self, sections: Sequence[str]) -> Iterator[Table]:
        """Yield the tables of these sections for which the corpus has material."""
        makers: dict[str, Callable[[], Table]] = {
            "ages": self._ages,
            "noise": self._noise,
            "commands": self._commands,
            "words": self._words,
            "meetings": self._meetings,
            "households": self._households,
            "names": self._names,
            "sittings": self._sittings,
            "moods": self._moods,
            "conversations": self._conversations,
        }
        if sets := [name for name in sections if name not in makers]:
            makers = {"recall": lambda: self._recall(sets)} | makers
        tables = (make() for name, make in makers.items() if name in ("recall", *sections))
        yield from (table for table in tables if table.rows)

    def _heard(self, name: str) -> list[AnalysedClip]:
        clips, condition = self._sets[name]
        return self._conditions.hear(self._engine.analyse, clips, [condition], name)[condition]

    def _judged(self, name: str) -> Judged:
        return [(clip, self._voices.decide(evidence)) for clip, evidence in self.heard(name)]

    def _recall(self, names: Sequence[str]) -> Table:
        sets = {name: self.judged(name) for name in names if self.judged(name)}
        if "doubtful" in sets:
            sets["close, with doubtful speakers"] = sets.pop("doubtful") + self.judged("close")
        rows = {name: recall_row(judged) for name, judged in sets.items()}
        return Table("Recall in percent, with 95% intervals over speakers", rows)

    def _ages(self) -> Table:
        rows = age_rows(self.judged("room") + self.judged("teens"))
        return Table("Age group given in the room condition, in percent", rows)

    def _noise(self) -> Table:
        kinds = defaultdict(list)
        for clip, verdict in self.judged("noise"):
            for kind in ("all", clip.label):
                kinds[kind].append(verdict.speaker_class is SpeakerClass.NO_SPEECH)
        rows: dict[str, Row] = {
            kind: {"no_speech": percent(silent), "clips": len(silent)}
            for kind, silent in kinds.items()
            if len(silent) >= 15 or not all(silent) or kind == "all"
        }
        return Table(
            "Other sounds called no_speech, in percent (small, faultless kinds omitted)", rows
        )

    def _commands(self) -> Table:
        files = sorted(self._folder.glob("commands/*"))
        recordings = ([LabelledClip(path=file, label="", split="test").read()] for file in files)
        found = [self._engine.speech_parts(self._engine.analyse_recording(r)) for r in recordings]
        row: Row = {"found as speech": sum(map(bool, found)), "clips": len(files)}
        return Table("Real commands", {"commands": row} if files else {})

    def _words(self) -> Table:
        rng = np.random.default_rng(0)
        high = [clip for clip in self._family if clip.label != SpeakerClass.MALE]
        sets = {
            "words.csv": (clip.read() for clip in self._corpus.split(self._split).words),
            "0.3 to 0.6 s cut tightly from women and children": (
                loudest(clip.read(), seconds=rng.uniform(0.3, 0.6)) for clip in high[::3]
            ),
        }
        figures: dict[str, Row] = {}
        for name, words in sets.items():
            if heard := [self._engine.analyse_recording([word]) for word in words]:
                commands = (Conversation().decide_command(self._voices, e, at=0) for e in heard)
                figures[name] = {
                    "in a file": percent([bool(self._engine.speech_parts(e)) for e in heard]),
                    "in a command": percent([bool(each.age_group) for each in commands]),
                    "clips": len(heard),
                }
        return Table("Single words found as speech, in percent", figures)

    def _meetings(self) -> Table:
        table = self._folder / "meetings.csv"
        figures = meetings.score(self._engine, table) if table.exists() else {}
        return Table("Real meetings, heard as a stream", _column(figures))

    def _households(self) -> Table:
        built_in = self._naming.engines["built-in"]
        homes = list(households.simulate(built_in, self.heard("room"), count=HOUSEHOLDS))
        title = f"{HOUSEHOLDS} households with no speaker model, heard in the room condition"
        return Table(title, _column(households.summarise(homes) if homes else {}))

    @cached_property
    def _families(self) -> Cast:
        return Cast(self._family, self._conditions)

    def _named(self, title: str, *outcomes: Outcomes) -> Table:
        figures = self._naming.figures(chain(*outcomes)) if self._engine.gives_names else {}
        rows: dict[str, Row] = {name: dict(row) for name, row in figures.items()}
        return Table(f"{title}, in the room condition, in percent", rows)

    def _names(self) -> Table:
        naming, cast = self._naming, self._families
        title = "Commands in households of a man, a woman and two children"
        shared = naming.shared_commands(cast), naming.overlapped_commands(cast)
        return self._named(title, naming.utterances(cast, FAMILY), *shared)

    def _conversations(self) -> Table:
        naming, cast = self._naming, self._families
        title = "Overheard speech in households of a man, a woman and two children"
        return self._named(title, naming.conversations(cast), naming.strangers(cast))

    def _sittings(self) -> Table:
        table = self._folder / "sittings.csv"
        cast = Cast(
            read_corpus([table]).split(self._split).speech if table.exists() else [],
            self._conditions,
            enrols=lambda clip, first: clip.columns["sitting"] == first.columns["sitting"],
            is_heard=lambda clip, first: clip.columns["sitting"] != first.columns["sitting"],
        )
        title = "Four adults, heard in other sittings than they enrolled in"
        return self._named(title, self._naming.utterances(cast, ADULTS))

    def _moods(self) -> Table:
        """Use EmoDB, whose file names give the mood. Its test speakers alone are too few."""
        speech = (
            self._corpus.speech
            if self._split == "test"
            else self._corpus.split("train", "dev").speech
        )
        cast = Cast(
            [clip for clip in speech if clip.corpus == "emodb"],
            self._conditions,
            enrols=lambda clip, _: clip.path.name[5] == "N",
            is_heard=lambda clip, _: clip.path.name[5] in "WFA",
        )
        title = "Couples who enrolled calm and are angry, happy or afraid (EmoDB, any split)"
        return self._named(title, self._naming.utterances(cast, COUPLE))


def _column(figures: dict[str, float | None]) -> dict[str, Row]:
    return {name: {"percent": figure} for name, figure in figures.items()}


def recall_row(judged: Judged) -> Row:
    """Return the recall of each class, and how far confidence can be trusted."""
    labels = [clip.label for clip, _ in judged]
    answers = [likeliest(verdict) for _, verdict in judged]
    scores = recalls(labels, answers, [clip.speaker for clip, _ in judged])
    return {
        **{name: scores.get(name) for name in (*map(str, CLASSES), "mean")},
        "uncertain": percent([v.speaker_class is SpeakerClass.UNCERTAIN for _, v in judged]),
        "missed": percent([answer == SpeakerClass.NO_SPEECH for answer in answers]),
        "calibration error": _calibration_error(judged),
        "clips": len(judged),
    }


def age_rows(judged: Judged) -> dict[str, Row]:
    """Return the share of each age group that each kind of speaker is given."""
    groups = defaultdict(list)
    for clip, verdict in judged:
        groups[_age_band(clip)].append(verdict)
    return {
        band: {
            **{str(age): percent([v.age_group is age for v in verdicts]) for age in AgeGroup},
            "clips": len(verdicts),
        }
        for band, verdicts in sorted(groups.items())
    }


def _calibration_error(judged: Judged) -> float | None:
    """Return the mean gap between confidence and accuracy, over ten bins, classes equal."""
    spoken = [(clip.label, verdict) for clip, verdict in judged if verdict.speech_seconds]
    if not spoken:
        return None
    _, label, sizes = np.unique(
        [name for name, _ in spoken], return_inverse=True, return_counts=True
    )
    confidence = np.array([verdict.confidence for _, verdict in spoken])
    right = np.array([likeliest(verdict) == name for name, verdict in spoken])
    gaps = np.bincount((confidence * 9.999).astype(int), (confidence - right) / sizes[label])
    return 100 * float(np.abs(gaps).sum()) / len(sizes)


def _age_band(clip: LabelledClip) -> str:
    if clip.label != "child" or clip.age is None:
        return clip.label
    return "child under 10" if clip.age < 10 else "child, 10 to 12"
