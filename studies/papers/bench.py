"""What every study works with: the corpus, the shipped engines and a cache of results."""

import pickle
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import joblib
import numpy as np
from tqdm import tqdm

from wyoming_voice_presence.audio import Samples
from wyoming_voice_presence.classify.engines import Engine, load_engine
from wyoming_voice_presence.classify.verdict import CLASSES
from wyoming_voice_presence.errors import VoicePresenceError
from wyoming_voice_presence.training.manifest import Corpus, LabelledClip, corpora_with_children

SMALL_SPEAKERS = 4
MISSED = "missed"

T = TypeVar("T")
Hear = Callable[[LabelledClip], Mapping[str, Samples]]
"""Gives a clip as it sounds in each of some named ways."""
Scores = dict[str, np.ndarray]
"""For each way of hearing, one row a clip and one column a class. Missed clips are NaN."""


@dataclass(frozen=True)
class Bench:
    """A corpus to run studies on. A small bench runs all the code on very few clips."""

    corpus: Corpus
    cache: Path
    small: bool = False

    def family(self, split: str) -> list[LabelledClip]:
        """Return a split's scored clips from the corpora that have children as well as adults."""
        with_children = corpora_with_children(self.corpus.speech)
        return [clip for clip in self.scored(split) if clip.corpus in with_children]

    def scored(self, split: str) -> list[LabelledClip]:
        """Return a split's clips without teens and doubtful speakers."""
        return [clip for clip in self.corpus.split(split).speech if clip.scored]

    def sample(
        self,
        clips: Iterable[LabelledClip],
        per_speaker: int | None = None,
        group: Callable[[LabelledClip], str] = lambda clip: clip.label,
    ) -> list[LabelledClip]:
        """Return evenly spaced clips of each speaker. A small bench keeps few of each group."""
        groups: dict[str, dict[str, list[LabelledClip]]] = defaultdict(lambda: defaultdict(list))
        for clip in clips:
            groups[group(clip)][clip.speaker].append(clip)
        if not groups:
            raise VoicePresenceError("the corpus lacks a split or a label that this study needs")
        return [
            clip
            for speakers in groups.values()
            for own in spaced(list(speakers.values()), SMALL_SPEAKERS if self.small else None)
            for clip in spaced(own, 1 if self.small else per_speaker)
        ]

    def remember(self, name: str, clips: Sequence[LabelledClip], compute: Callable[[], T]) -> T:
        """Return a result, computed once for this name and these clips."""
        key = joblib.hash([self.small, [(str(clip.path), clip.label) for clip in clips]])
        path = self.cache / f"{name}-{key[:12]}.pickle"
        if path.exists():
            print(f"Reusing {path}", file=sys.stderr)
            result: T = pickle.loads(path.read_bytes())
            return result
        result = compute()
        self.cache.mkdir(parents=True, exist_ok=True)
        path.with_suffix(".part").write_bytes(pickle.dumps(result))
        path.with_suffix(".part").replace(path)
        return result

    def forget_unless_made_by(self, sources: Iterable[Path]) -> None:
        """Discard the cached results if this code has changed since they were computed."""
        stamp = self.cache / f"sources-{joblib.hash(sorted(map(Path.read_bytes, sources)))}"
        if not stamp.exists():
            for stale in (*self.cache.glob("*.pickle"), *self.cache.glob("sources-*")):
                stale.unlink()
            self.cache.mkdir(parents=True, exist_ok=True)
            stamp.touch()

    def shipped(
        self, engine_name: str, name: str, clips: Sequence[LabelledClip], hear: Hear
    ) -> Scores:
        """Return a shipped engine's probabilities. New weights make it listen again."""
        engine = load_engine(engine_name)
        return self.remember(
            f"{name}-{engine.model_id}",
            clips,
            lambda: listen(clips, hear, lambda _, samples: _probabilities(engine, samples)),
        )


def spaced(items: list[T], count: int | None) -> list[T]:
    """Return at most `count` items, evenly spaced."""
    count = min(len(items), count or len(items))
    return [items[index * len(items) // count] for index in range(count)]


def progress(clips: Sequence[LabelledClip]) -> Iterable[LabelledClip]:
    """Show a progress bar on a terminal."""
    return tqdm(clips, unit="clip", leave=False) if sys.stderr.isatty() else clips


def listen(
    clips: Sequence[LabelledClip], hear: Hear, score: Callable[[str, Samples], np.ndarray]
) -> Scores:
    """Score each clip in each way that it is heard."""
    rows = defaultdict(list)
    for clip in progress(clips):
        for way, samples in hear(clip).items():
            rows[way].append(score(way, samples))
    return {way: np.array(scores) for way, scores in rows.items()}


def answers(scores: np.ndarray, names: Sequence[str] = CLASSES) -> list[str]:
    """Return each row's best name. Columns beyond the names are out of the running."""
    return [
        MISSED if np.isnan(row).any() else str(names[row.argmax()])
        for row in scores[:, : len(names)]
    ]


def _probabilities(engine: Engine, samples: Samples) -> np.ndarray:
    verdict = engine.decide(engine.analyse_recording([samples]))
    return np.array(
        [verdict.probabilities[c] if verdict.speech_seconds else np.nan for c in CLASSES]
    )
