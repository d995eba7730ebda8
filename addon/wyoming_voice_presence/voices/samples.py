"""What is derived from an enrolled clip."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..audio import Samples
from ..classify.calibration import FULL_SECONDS
from ..classify.engines import Engine
from ..classify.evidence import Evidence, Part, pool
from ..classify.pitch_votes import BINS_HZ, pitch_density
from ..classify.prints import no_print, unit
from ..speech.frames import Floats
from ..speech.utterances import find_utterances
from .excerpts import across_a_room, spoken_samples


@dataclass(frozen=True, eq=False)
class Sample:
    """All that is derived from one enrolled clip."""

    voice_print: Floats
    pitch_counts: Floats
    probabilities: Floats
    """How the clip sounds to the engine, whatever class the household gave the member."""
    speech_seconds: float
    speaker_print: Floats = field(default_factory=no_print)

    @classmethod
    def of(cls, part: Part, sound: np.ndarray) -> "Sample":
        """Return the prints of pooled speech, with the chance of each class by its sound."""
        chances = sound.astype(np.float32)
        return cls(part.voice_print, part.pitch_counts, chances, part.seconds, part.speaker_print)


def make_sample(engine: Engine, audio: Samples) -> Sample:
    """Return what a clip adds to a profile, with every print that is in use. This blocks."""
    heard = [(utterance, engine.analyse(utterance)) for utterance in find_utterances([audio])]
    sample = derive_sample(engine, [evidence for _, evidence in heard])
    near = [utterance for utterance, evidence in heard if engine.speech_parts([evidence])]
    if not near or not len(sample.voice_print):
        return sample
    far = [replace(utterance, samples=across_a_room(utterance.samples)) for utterance in near]
    far_print = pool([part for each in far for part in engine.analyse(each).parts]).voice_print
    sample = replace(sample, voice_print=unit(sample.voice_print + far_print))
    if not (model := engine.speaker_model):
        return sample
    prints = [len(spoken) * model.embed(spoken) for spoken in map(spoken_samples, near + far)]
    return replace(sample, speaker_print=unit(np.sum(prints, axis=0)))


def derive_sample(engine: Engine, evidence: Sequence[Evidence]) -> Sample:
    """Return what a clip adds to a profile. One without speech has no seconds."""
    parts = engine.speech_parts(evidence)
    if not parts:
        nothing = np.empty(0, np.float32)
        return Sample(nothing, np.zeros_like(BINS_HZ), nothing, 0.0)
    whole = pool(parts)
    return Sample.of(whole, engine.sound(whole))


def merge_samples(samples: Sequence[Sample]) -> Sample:
    """Join samples with speech into one. A long clip counts no more than one of a few seconds."""
    weights = np.array([min(sample.speech_seconds, FULL_SECONDS) for sample in samples], np.float32)
    weights /= weights.sum()
    return Sample(
        unit(weights @ np.stack([sample.voice_print for sample in samples])),
        weights @ np.stack([pitch_density(sample.pitch_counts) for sample in samples]),
        weights @ np.stack([sample.probabilities for sample in samples]),
        sum(sample.speech_seconds for sample in samples),
        unit(weights @ np.stack([sample.speaker_print for sample in samples])),
    )


def pitch_overlap(first_counts: Floats, second_counts: Floats) -> float:
    """Return the Bhattacharyya coefficient of two pitch histograms: 1 for the same, 0 for apart."""
    return float(np.sqrt(pitch_density(first_counts) * pitch_density(second_counts)).sum())
