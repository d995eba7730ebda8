"""Run a speaker model: any ONNX file in sherpa-onnx's convention."""

import hashlib
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import soxr

from ..audio import SAMPLE_RATE_HZ, Samples
from ..errors import VoicePresenceError
from ..speech.frames import Floats
from .network import open_session
from .prints import unit

KNOWN_VOICES = Path(__file__).with_name("weights") / "known_voices.npy"
"""Synthetic speech as 16-bit samples, of shape (voices, 2 sentences, samples): 1.5 s of the demo's
man, woman and child. The child is made from the woman, so only the man is unlike the others."""
MEL_BANDS = 80
MIN_SAMPLES = SAMPLE_RATE_HZ // 2
"""Shorter sound is repeated up to this, since the models pool over many frames."""
AGREEMENT_COSINE = 0.99
"""Two ways of running one model differ only by rounding, which leaves far more than this."""


class SpeakerModelError(VoicePresenceError):
    """A speaker model that cannot be used."""


class SpeakerModel:
    """Turns speech into a unit vector. It keeps no state, so threads can share it."""

    def __init__(self, path: Path, *, optimised: bool = True) -> None:
        self._session = open_session(path, optimised=optimised)
        metadata = self._session.get_modelmeta().custom_metadata_map
        inputs = self._session.get_inputs()
        if missing := {"sample_rate", "output_dim"} - metadata.keys():
            raise ValueError(f"its metadata has no {' or '.join(sorted(missing))}")
        if len(inputs) != 1 or metadata.get("feature_normalize_type", "") not in (
            "",
            "global-mean",
        ):
            raise ValueError("it does not take Kaldi filter banks alone")
        self._input = inputs[0].name
        self._rate_hz = int(metadata["sample_rate"])
        self._gain = 1 if int(metadata.get("normalize_samples", 1)) else 2**15
        with path.open("rb") as file:
            self.id = hashlib.file_digest(file, "sha256").hexdigest()[:16]
        self.unlike_cosine = 0.0
        """What this model gives two voices that have nothing in common."""
        self.seconds_per_second = 0.0
        """How long this machine takes over a second of speech, at best."""

    def embed(self, samples: Samples) -> Floats:
        """Return the print of one person's speech."""
        samples = np.resize(samples, max(len(samples), MIN_SAMPLES))
        if self._rate_hz != SAMPLE_RATE_HZ:
            samples = soxr.resample(samples, SAMPLE_RATE_HZ, self._rate_hz)
        # At one level, the floor under the logarithm is the same for quiet and loud microphones.
        level = self._gain / (np.abs(samples).max() + 1e-9)
        banks = _filter_banks(samples * level, rate_hz=self._rate_hz)
        outputs = self._session.run(None, {self._input: (banks - banks.mean(axis=0))[None]})
        return unit(outputs[0].ravel())


def _filter_banks(samples: Samples, *, rate_hz: int) -> Floats:
    """Return Kaldi's log filter banks, of shape (frames, 80)."""
    import kaldi_native_fbank

    options = kaldi_native_fbank.FbankOptions()
    options.frame_opts.samp_freq, options.frame_opts.dither = rate_hz, 0
    options.mel_opts.num_bins = MEL_BANDS
    banks = kaldi_native_fbank.OnlineFbank(options)
    banks.accept_waveform(rate_hz, samples.tolist())
    banks.input_finished()
    return np.array([banks.get_frame(index) for index in range(banks.num_frames_ready)])


def load_speaker_model(path: Path) -> SpeakerModel:
    """Load a model, and check it on known voices. It takes about a second on a server."""
    if not path.is_file():
        raise SpeakerModelError(f"the speaker model {path} is not a file")
    try:
        return _checked(lambda optimised: SpeakerModel(path, optimised=optimised))
    except Exception as error:  # ONNX Runtime's errors have no narrower base.
        reason = " ".join(str(error).split())
        raise SpeakerModelError(f"cannot use {path} as a speaker model: {reason}") from error


def _checked(load: Callable[[bool], SpeakerModel]) -> SpeakerModel:
    """Return the model, optimised unless that changes its results, as on some Arm processors."""
    known = np.load(KNOWN_VOICES).astype(np.float32)
    plain_print = load(False).embed(known[0, 0])
    model = load(True)
    if not model.embed(known[0, 0]) @ plain_print > AGREEMENT_COSINE:
        model = load(False)
    timed = [_timed_print(model, sentence) for voice in known for sentence in voice]
    model.seconds_per_second = min(taken for _, taken in timed) * SAMPLE_RATE_HZ / known.shape[2]
    prints = np.array([voice_print for voice_print, _ in timed]).reshape(*known.shape[:2], -1)
    cosines = prints[:, 0] @ prints[:, 1].T
    model.unlike_cosine = float(np.mean([cosines[0, 1:], cosines[1:, 0]]))
    # Each voice must be at most two thirds as far from itself as from the others, on average.
    if not 1 - cosines.diagonal().min() < (1 - model.unlike_cosine) * 2 / 3 - 1e-3:
        raise ValueError(
            "it does not tell known voices apart: the file is damaged or of another kind, "
            "or this processor runs it wrongly"
        )
    return model


def _timed_print(model: SpeakerModel, samples: Samples) -> tuple[Floats, float]:
    started = time.perf_counter()
    return model.embed(samples), time.perf_counter() - started
