"""The prints of a labelled voice, as text for the index. No audio is kept to rebuild them."""

import base64
from dataclasses import dataclass
from functools import cache

import numpy as np

from ..audio import SAMPLE_RATE_HZ
from ..classify.engines import Engine
from ..classify.speaker_model import SpeakerModel
from ..speech.frames import Floats
from ..voices.samples import Sample


@dataclass(frozen=True, kw_only=True)
class StoredPrints:
    """A sample, with the models that made it. Each array is little-endian float32 in base64."""

    model: str
    speaker_model: str | None
    voice_print: str
    speaker_print: str
    pitch_counts: str
    probabilities: str
    speech_seconds: float

    @classmethod
    def of(cls, engine: Engine, sample: Sample) -> "StoredPrints":
        """Store what this engine made of a voice."""
        speaker_model = engine.speaker_model if sample.speaker_print.any() else None
        return cls(
            model=_built_in_id(engine),
            speaker_model=speaker_model.id if speaker_model else None,
            voice_print=_encode(sample.voice_print),
            speaker_print=_encode(sample.speaker_print),
            pitch_counts=_encode(sample.pitch_counts),
            probabilities=_encode(sample.probabilities),
            speech_seconds=float(sample.speech_seconds),
        )

    def sample(self, engine: Engine) -> Sample | None:
        """Return what this engine can use. Another speaker model's print becomes zeros."""
        if self.model != _built_in_id(engine):
            return None
        speaker_print = np.empty(0, np.float32)
        if model := engine.speaker_model:
            same = model.id == self.speaker_model
            speaker_print = decode_floats(self.speaker_print) if same else _zero_print(model)
        arrays = map(decode_floats, (self.voice_print, self.pitch_counts, self.probabilities))
        voice_print, pitch_counts, probabilities = arrays
        return Sample(voice_print, pitch_counts, probabilities, self.speech_seconds, speaker_print)


def decode_floats(text: str) -> Floats:
    """Read an array, or raise ValueError."""
    floats = np.frombuffer(base64.b64decode(text, validate=True), "<f4").astype(np.float32)
    return np.asarray_chkfinite(floats)


def _encode(floats: Floats) -> str:
    return base64.b64encode(floats.astype("<f4").tobytes()).decode()


def _built_in_id(engine: Engine) -> str:
    return engine.model_id.partition("+")[0]


@cache
def _zero_print(model: SpeakerModel) -> Floats:
    return np.zeros_like(model.embed(np.zeros(SAMPLE_RATE_HZ, np.float32)))
