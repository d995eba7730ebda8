"""Time work within a process. It needs only Python."""

import time
from collections.abc import Callable, Sequence
from typing import TypeVar

_Clip = TypeVar("_Clip")

ROUNDS = 2


def time_each(work: Callable[[_Clip], object], clips: Sequence[_Clip]) -> list[float]:
    """Return the processor seconds for each clip: the best of a few rounds, after a warm-up."""

    def timed(clip: _Clip) -> float:
        start = time.process_time()
        work(clip)
        return time.process_time() - start

    work(clips[0])
    rounds = [[timed(clip) for clip in clips] for _ in range(ROUNDS)]
    return [min(times) for times in zip(*rounds, strict=True)]
