"""Run the spectrogram network."""

from pathlib import Path
from typing import Any

import numpy as np

from ..speech.features import log_mel
from ..speech.frames import Floats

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


class Network:
    """One pass gives the class, whether it is speech at all, and the voice print."""

    def __init__(self, path: Path) -> None:
        self._session = open_session(path)

    def run(self, power: Floats) -> tuple[Floats, float, Floats]:
        """Return class logits, the log odds of speech and the voice print of a spectrogram."""
        picture = log_mel(power[: len(power) - len(power) % FRAME_MULTIPLE])
        (logits,), (voice_print,) = self._session.run(None, {"log_mel": picture[None]})
        classes, other = logits[:-1], logits[-1]
        return classes - classes.mean(), float(np.logaddexp.reduce(classes) - other), voice_print
