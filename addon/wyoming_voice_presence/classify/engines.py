"""The engines: measure utterances, then give one verdict for them."""

import copy
import hashlib
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..audio import Samples
from ..errors import VoicePresenceError
from ..speech.utterances import Utterance, find_utterances
from .analysis import Analyser
from .calibration import Calibration
from .decision import Caution
from .evidence import Evidence, Part, pool
from .mixtures import Mixtures
from .network import Network
from .pitch_votes import PitchClasses
from .prints import Scales
from .speaker_model import SpeakerModel, load_speaker_model
from .verdict import CHILD, CLASSES, NO_SPEECH, AgeGroup, SpeakerClass, Verdict

ENGINES = ("fused", "two_step")
DEFAULT_ENGINE = "fused"
SHIPPED_WEIGHTS = Path(__file__).with_name("weights")
MIXTURES_FILE, NETWORK_FILE, WHITENING_FILE = "mixtures.npz", "network.onnx", "whitening.npy"
MIN_PART_SECONDS = 0.3
"""A shorter part, such as a breath or a word's end, is too little to be called a child."""


class Opinion(NamedTuple):
    """The chance of each class, and the member who surely spoke, if any."""

    probabilities: np.ndarray
    member: str | None = None
    member_id: str | None = None


class Engine:
    """An analyser with its calibration."""

    def __init__(
        self,
        name: str,
        analyser: Analyser,
        calibration: Calibration,
        *,
        caution: Caution = Caution.NORMAL,
        model_id: str = "",
    ) -> None:
        self.name = name
        self.model_id = model_id
        """Changes with whatever makes the prints. A speaker model adds its id after a plus."""
        self.calibration = calibration
        self.bars = caution.bars
        self.pitch_classes = PitchClasses(np.array(calibration.pitch_density, np.float32))
        self.speaker_model: SpeakerModel | None = None
        self._analyser = analyser

    @property
    def gives_names(self) -> bool:
        """Return whether the engine has a voice print, which a speaker model can add to."""
        return bool(self.calibration.match_weights and self.calibration.scales)

    @property
    def scales(self) -> Scales:
        """Return what the cosines of an engine that gives names mean."""
        assert self.calibration.scales
        return self.calibration.scales

    def with_speaker_model(self, path: Path | None) -> "Engine":
        """Return this engine with a model, loaded and checked. One that gives no names has none."""
        if path is None or not self.gives_names:
            return self
        engine = copy.copy(self)
        engine.speaker_model = load_speaker_model(path)
        engine.model_id = f"{self.model_id}+{engine.speaker_model.id}"
        return engine

    def analyse(self, utterance: Utterance) -> Evidence:
        """Measure an utterance. This is the expensive step, and is thread-safe."""
        return self._analyser.analyse(utterance)

    def analyse_recording(self, blocks: Iterable[Samples]) -> list[Evidence]:
        """Measure every utterance of a recording."""
        return [self.analyse(utterance) for utterance in find_utterances(blocks)]

    def speech_parts(self, evidence: Sequence[Evidence]) -> list[Part]:
        """Return the parts that are speech."""
        return [part for found in evidence for part in found.parts if self._is_speech(part)]

    def sound(self, part: Part) -> np.ndarray:
        """Return the chance of each class, by the sound alone."""
        return self.calibration.probabilities(part, self.pitch_classes)

    def judge(self, part: Part) -> Opinion:
        """Return the opinion of a stranger's speech."""
        return self.as_stranger(self.sound(part))

    def as_stranger(self, sound: np.ndarray) -> Opinion:
        """Return the opinion of a sound that is no member's."""
        return Opinion(self.calibration.doubt.tempered(sound))

    def decide(
        self,
        evidence: Sequence[Evidence],
        judge: Callable[[Part], Opinion] | None = None,
        *,
        opinion: Opinion | None = None,
        child_word: Callable[[], float] = float,
    ) -> Verdict:
        """Return one verdict for all the evidence. It is adult only if no part is a child.

        `opinion` replaces the judge's for the whole. `child_word` gives the chance that a child
        speaks for less than a part.
        """
        judge = judge or self.judge
        parts = self.speech_parts(evidence)
        if not parts:
            return NO_SPEECH
        whole = pool(parts)
        probabilities, member, member_id = opinion or judge(whole)
        probabilities = self.calibration.hedge(probabilities, whole)
        speaker_class, age_group = self._commit(probabilities)
        if probabilities.argmax() != CHILD:
            long_parts = [p for p in parts if len(parts) > 1 and p.seconds >= MIN_PART_SECONDS]
            word = child_word() if age_group is AgeGroup.ADULT else 0.0
            child = max([word, *(judge(part).probabilities[CHILD] for part in long_parts)])
            if 1 - child < self.bars.adult_part:
                age_group = AgeGroup.UNCERTAIN
            if child > 0.5:
                speaker_class = SpeakerClass.UNCERTAIN
        if age_group is AgeGroup.UNCERTAIN:
            member = member_id = (
                None  # An adult's name must not pass where the age group would not.
            )
        return Verdict(
            speaker_class=speaker_class,
            age_group=age_group,
            probabilities={
                str(name): round(float(chance), 4)
                for name, chance in zip(CLASSES, probabilities, strict=True)
            },
            member=member,
            member_id=member_id,
            pitch_hz=self._median_pitch_hz(evidence),
            speech_seconds=round(float(whole.seconds), 2),
        )

    def _commit(self, probabilities: np.ndarray) -> tuple[SpeakerClass, AgeGroup]:
        sure = probabilities.max() >= self.bars.speaker_class
        speaker_class = CLASSES[probabilities.argmax()] if sure else SpeakerClass.UNCERTAIN
        if speaker_class is SpeakerClass.CHILD:
            return speaker_class, AgeGroup.CHILD
        adult = 1 - probabilities[CHILD] >= self.bars.adult
        return speaker_class, AgeGroup.ADULT if adult else AgeGroup.UNCERTAIN

    def _is_speech(self, part: Part) -> bool:
        return part.speech_score > self.calibration.speech_bar

    def _median_pitch_hz(self, evidence: Sequence[Evidence]) -> float | None:
        spoken = [found.pitch_hz for found in evidence if any(map(self._is_speech, found.parts))]
        voiced = np.concatenate([pitch_hz[~np.isnan(pitch_hz)] for pitch_hz in spoken])
        voiced.sort()  # np.median would import numpy.ma while the first command waits.
        return round(float(voiced[len(voiced) // 2]), 1) if len(voiced) else None


def calibration_file(name: str) -> str:
    """Return the name of an engine's calibration in a weights folder."""
    return f"{name}.json"


def load_engine(
    name: str = DEFAULT_ENGINE, *, caution: Caution = Caution.NORMAL, weights: Path | None = None
) -> Engine:
    """Load an engine from the shipped weights, or from a folder that `train` wrote."""
    if name not in ENGINES:
        raise VoicePresenceError(f"no engine {name!r}: choose from {', '.join(ENGINES)}")
    folder = weights or SHIPPED_WEIGHTS
    digest = hashlib.sha256()

    def used(file: str) -> Path:
        digest.update((folder / file).read_bytes())
        return folder / file

    try:
        calibration = Calibration.load(folder / calibration_file(name))
        terms = calibration.first.weights.keys()
        mixtures = Mixtures.load(used(MIXTURES_FILE)) if terms - {"network"} else None
        network = None
        if "network" in terms:
            if not (folder / WHITENING_FILE).exists():
                raise ValueError(f"no {WHITENING_FILE}: run `train --calibrate-only` on the folder")
            network = Network(used(NETWORK_FILE), np.load(used(WHITENING_FILE)))
        analyser = Analyser(mixtures=mixtures, network=network)
    except Exception as error:  # ONNX Runtime's errors have no narrower base.
        raise VoicePresenceError(f"cannot load the {name} engine from {folder}: {error}") from error
    model_id = f"{name}-{digest.hexdigest()[:16]}"
    return Engine(name, analyser, calibration, caution=Caution(caution), model_id=model_id)
