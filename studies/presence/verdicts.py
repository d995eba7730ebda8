"""Real verdicts on real speakers in the room condition, arranged as families."""

import pickle
from argparse import Namespace
from collections import defaultdict
from dataclasses import dataclass, fields
from pathlib import Path

from custom_components.voice_presence.presence import Speech
from wyoming_voice_presence.classify.engines import Engine, load_engine
from wyoming_voice_presence.classify.verdict import Verdict
from wyoming_voice_presence.training.conditions import AnalysedClip
from wyoming_voice_presence.training.evaluation import Evaluation
from wyoming_voice_presence.training.households import simulate
from wyoming_voice_presence.training.manifest import read_corpus

from .schedule import CHILD, MAN, SIBLING, WOMAN

CACHE = Path("build/studies")
OLDEST_YOUNG_CHILD = 9


@dataclass(frozen=True)
class Family:
    """What each of four people, and adults from outside, are heard as."""

    speech: dict[str, list[Speech]]
    other_adults: list[Speech]
    ages: dict[str, float]


def families(args: Namespace, count: int, condition: str = "room") -> dict[str, list[Family]]:
    """Return the same families twice: as strangers, and after each enrolled five close clips."""
    engine = load_engine(args.engine)
    close, heard = (_hear(engine, args.corpus, args.split, name) for name in ("close", condition))
    found: dict[str, list[Family]] = {"unenrolled": [], "enrolled": []}
    for trials in simulate(engine, close, heard, count=count):
        members = {trial.clip.speaker: trial.clip for trial in trials if trial.enrolled}
        roles = dict(zip(members, (MAN, WOMAN, CHILD, SIBLING), strict=True))
        ages = {role: members[speaker].age or 0 for speaker, role in roles.items()}
        for kind, field in (("unenrolled", "unadapted"), ("enrolled", "verdict")):
            family = Family(defaultdict(list), [], ages)
            for trial in trials:
                speech = as_speech(getattr(trial, field))
                if trial.enrolled:
                    family.speech[roles[trial.clip.speaker]].append(speech)
                elif trial.clip.label != "child":
                    family.other_adults.append(speech)
            found[kind].append(family)
    return found


def _hear(engine: Engine, folder: Path, split: str, condition: str) -> list[AnalysedClip]:
    """Analyse a split, or read back what these weights made of it before."""
    cache = CACHE / f"{engine.model_id}-{split}-{condition}.pickle"
    if not cache.exists():
        evaluation = Evaluation(engine, read_corpus([folder]), split=split, folder=folder)
        CACHE.mkdir(parents=True, exist_ok=True)
        cache.write_bytes(pickle.dumps(evaluation.heard(condition)))
    heard: list[AnalysedClip] = pickle.loads(cache.read_bytes())
    return heard


def as_speech(verdict: Verdict) -> Speech:
    """Return a verdict as the rules of presence take it."""
    shared = vars(verdict).keys() & {field.name for field in fields(Speech)}
    return Speech(**{name: getattr(verdict, name) for name in shared})
