"""Fit an engine's few remaining numbers on speakers that its parts have not heard."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from ..classify.analysis import Analyser
from ..classify.calibration import Calibration, Step, is_close_call, second_step_terms
from ..classify.engines import SHIPPED_WEIGHTS, Engine, calibration_file
from ..classify.evidence import Part, pool
from ..classify.pitch_votes import PitchClasses
from ..classify.verdict import CLASSES, SpeakerClass
from ..speech.frames import Floats
from ..voices.matching import match_cues
from ..voices.samples import derive_sample, make_sample, merge_samples, pitch_overlap
from .cast import ENROLLED_CLIPS, Cast
from .conditions import CONDITIONS, AnalysedClip, Conditions
from .logistic import fit_log_odds
from .manifest import Corpus, LabelledClip, ManifestError, corpora_with_children

MISSED_SPEECH_COST = 8.0
"""How much worse it is to miss an utterance than to give a class to a noise."""
MAX_MISSED_SHARE, DOUBTFUL_SHARE = 0.001, 0.03
SHRINKAGE, MATCH_SHRINKAGE = 2e-3, 1e-5
"""Keeps the numbers small, since the held-out speakers are few."""


def dev_speech(corpus: Corpus) -> list[LabelledClip]:
    """Return the clips to calibrate on. A corpus with none of some class is refused."""
    speech = [clip for clip in corpus.split("dev").speech if clip.scored]
    if missing := set(CLASSES) - {clip.label for clip in speech}:
        raise ManifestError(
            f"no {' or '.join(sorted(missing))} speaker is held out for calibration: "
            "add speakers, or put one in the dev split"
        )
    return speech


@dataclass(frozen=True)
class HeldOut:
    """Speech and noise, as heard by analysers that were not fitted on them."""

    speech: Mapping[str, list[AnalysedClip]]
    noise: list[AnalysedClip]

    @classmethod
    def hear(cls, analyser: Analyser, corpus: Corpus) -> "HeldOut":
        """Hear the dev speakers in every condition, and the dev noises."""
        noise = _conditions(corpus).hear(analyser.analyse, corpus.split("dev").noise, ["close"])
        held_out = cls({condition: [] for condition in CONDITIONS}, noise["close"])
        held_out.add(analyser, corpus, dev_speech(corpus))
        return held_out

    def add(self, analyser: Analyser, corpus: Corpus, clips: Sequence[LabelledClip]) -> None:
        """Hear more speakers, with an analyser that was not fitted on them."""
        heard = _conditions(corpus).hear(analyser.analyse, clips, CONDITIONS, "Calibrating")
        for condition, results in heard.items():
            self.speech[condition].extend(results)

    @property
    def all_speech(self) -> list[AnalysedClip]:
        """Return the speech of all conditions."""
        return [heard for results in self.speech.values() for heard in results]


def _conditions(corpus: Corpus) -> Conditions:
    return Conditions(rooms=corpus.split("train", "dev").rooms, noise=corpus.split("dev").noise)


def dev_cast(corpus: Corpus) -> Cast:
    """Return the dev speakers who share their microphones with children."""
    speech = dev_speech(corpus)
    families = corpora_with_children(speech)
    return Cast([clip for clip in speech if clip.corpus in families], _conditions(corpus))


def fit_calibration(
    held_out: HeldOut, pitch_density: Sequence[Floats], *, terms: Sequence[str]
) -> Calibration:
    """Fit the bar for speech, the first step over the named terms, and the second step."""
    speech_scores = _best_scores(held_out.all_speech)
    speech_bar = _speech_bar(speech_scores, _best_scores(held_out.noise))
    found = [
        (clip, pool(parts))
        for clip, evidence in held_out.all_speech
        if (parts := [p for e in evidence for p in e.parts if p.speech_score > speech_bar])
    ]
    clips, parts = [clip for clip, _ in found], [part for _, part in found]
    labels = np.array([CLASSES.index(SpeakerClass(clip.label)) for clip in clips])
    weights = _balance(clips)
    first = _fit_step(
        [{n: part.scores[n] for n in terms} for part in parts], parts, labels, weights
    )

    pitch_classes = PitchClasses(np.array(pitch_density))
    logits = [first.logits(dict(part.scores), part.seconds) for part in parts]
    close = [index for index, part in enumerate(parts) if is_close_call(logits[index], part)]
    votes = [second_step_terms(logits[index], parts[index], pitch_classes) for index in close]
    close_parts = [parts[index] for index in close]
    return Calibration(
        speech_bar=speech_bar,
        speech_sure=round(max(speech_bar, float(np.quantile(speech_scores, DOUBTFUL_SHARE))), 3),
        first=first,
        second=_fit_step(votes, close_parts, labels[close], weights[close]) if close else None,
        pitch_density=np.round(pitch_classes.density.astype(float), 5).tolist(),
    )


def _best_scores(results: list[AnalysedClip]) -> np.ndarray:
    scores = ([part.speech_score for e in found for part in e.parts] for _, found in results)
    return np.array([max(each) for each in scores if each])


def _speech_bar(speech: np.ndarray, noise: np.ndarray) -> float:
    """Return the bar with the least cost in missed speech and accepted noise."""
    highest = float(np.quantile(speech, MAX_MISSED_SHARE))
    if not len(noise):
        return round(min(0.0, highest), 3)
    bars = np.linspace(-8, 8, 161)[:, None]
    cost = MISSED_SPEECH_COST * (speech <= bars).mean(axis=1) + (noise > bars).mean(axis=1)
    smooth = np.convolve(np.pad(cost, 5, "edge"), np.hanning(11), "valid")
    return round(min(float(bars[smooth.argmin(), 0]), highest), 3)


def _balance(clips: list[LabelledClip]) -> np.ndarray:
    """Weigh the classes equally, and within each, corpora with children equally with the rest."""
    with_children = corpora_with_children(clips)
    groups = [(clip.label, clip.corpus in with_children) for clip in clips]
    sizes = Counter(groups)
    groups_of_label = Counter(label for label, _ in sizes)
    return np.array([1 / sizes[group] / groups_of_label[group[0]] for group in groups])


def _fit_step(
    rows: Sequence[Mapping[str, np.ndarray]],
    parts: Sequence[Part],
    labels: np.ndarray,
    weights: np.ndarray,
) -> Step:
    """Minimise the weighted log loss. No term may count against the class that it favours."""
    terms = {name: np.array([row[name] for row in rows], float) for name in rows[0]}
    seconds = np.array([part.seconds for part in parts])

    def step(numbers: np.ndarray) -> Step:
        *term_weights, male, child, power = numbers.tolist()
        named = dict(zip(terms, term_weights, strict=True))
        return Step(weights=named, bias=[male, 0.0, child], length_power=power)

    def loss(numbers: np.ndarray) -> float:
        logs = log_softmax(step(numbers).logits(terms, seconds), axis=1)
        mean = -np.average(logs[np.arange(len(labels)), labels], weights=weights)
        return float(mean + SHRINKAGE * numbers @ numbers)

    bounds = [(0, None)] * len(terms) + [(None, None), (None, None), (0, 1)]
    start = np.array([0.5] * len(terms) + [0, 0, 0.1])
    return step(minimize(loss, start, bounds=bounds).x.round(4))


def with_match_weights(engine: Engine, held_out: HeldOut) -> Calibration:
    """Add the odds of a name: close enrolment against short and noisy speech of the same class.

    Without two such speakers of a class, each with clips to spare, the engine gives no names.
    """
    indices = defaultdict(list)
    close = held_out.speech["close"]
    for index, (clip, _) in enumerate(close):
        indices[clip.speaker, clip.label, clip.corpus].append(index)
    speakers = {key: own for key, own in indices.items() if len(own) > ENROLLED_CLIPS}
    trials = [
        [derive_sample(engine, evidence) for _, evidence in held_out.speech[condition]]
        for condition in ("close", "room", "far", "short")
    ]
    cues, same = [], []
    for key, own in speakers.items():
        peers = [index for other in speakers if other[1:] == key[1:] for index in speakers[other]]
        for enrolled in (own[:ENROLLED_CLIPS], own[-ENROLLED_CLIPS:]):
            samples = (make_sample(engine, close[index].clip.read()) for index in enrolled)
            if not (spoken := [sample for sample in samples if sample.speech_seconds]):
                continue
            voice = merge_samples(spoken)
            for index in set(peers) - set(enrolled):
                for trial in (each[index] for each in trials if each[index].speech_seconds):
                    cosine = np.array(voice.voice_print @ trial.voice_print)
                    overlap = np.array(pitch_overlap(voice.pitch_counts, trial.pitch_counts))
                    cues.append(match_cues(cosine, overlap, trial.speech_seconds))
                    same.append(index in own)
    if len(set(same)) < 2:
        return engine.calibration
    balance = np.where(same, 1 / sum(same), 1 / (len(same) - sum(same)))
    fitted = fit_log_odds(np.array(cues), np.array(same), balance, shrinkage=MATCH_SHRINKAGE)
    # Prints that were trained in the same way spread in the same way.
    scales = Calibration.load(SHIPPED_WEIGHTS / calibration_file("fused")).scales
    return replace(engine.calibration, match_weights=fitted.round(4).tolist(), scales=scales)
