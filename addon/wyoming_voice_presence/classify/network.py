"""Run the spectrogram network."""

from pathlib import Path
from typing import Any

import numpy as np

from ..speech.features import log_mel
from ..speech.frames import Floats
from .prints import unit

FRAME_MULTIPLE = 4


def open_session(path: Path, *, optimised: bool = True) -> Any:
    """Return an ONNX Runtime session that runs in the thread that calls it."""
    import onnxruntime  # `two_step` does without its start-up time and memory.

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False
    options.log_severity_level = 4  # Errors are raised, and need not be printed too.
    if not optimised:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])


def steps_of(frames: np.ndarray) -> np.ndarray:
    """Return a value for each of the network's steps, from those for frames on the last axis."""
    whole = frames.shape[-1] - frames.shape[-1] % FRAME_MULTIPLE
    return np.ascontiguousarray(frames[..., FRAME_MULTIPLE // 2 : whole : FRAME_MULTIPLE])


class Network:
    """One pass gives the class, whether it is speech at all, and the voice print."""

    def __init__(self, path: Path, whitening: Floats | None = None) -> None:
        """`whitening` has the mean print in its first row, and then a matrix."""
        self._whitening = whitening
        self._session = open_session(path)

    def run(self, power: Floats, spans: Floats) -> tuple[Floats, Floats, Floats]:
        """Return class logits, the log odds of speech and the voice print for each span.

        `spans` has shape (spans, frames), with ones where each lies in the spectrogram. The
        encoder runs once, and only the pooling and the heads run for each span.
        """
        steps = steps_of(spans)
        inputs = {
            "log_mel": log_mel(power[: steps.shape[1] * FRAME_MULTIPLE])[None],
            "spans": steps,
        }
        logits, voice_prints = self._session.run(None, inputs)
        if self._whitening is not None:
            voice_prints = unit((voice_prints - self._whitening[0]) @ self._whitening[1:])
        classes, other = logits[:, :-1], logits[:, -1]
        speech_scores = np.logaddexp.reduce(classes, axis=1) - other
        return classes - classes.mean(axis=1, keepdims=True), speech_scores, voice_prints
