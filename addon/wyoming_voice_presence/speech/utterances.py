"""Gather active frames into utterances of bounded length."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from ..audio import SAMPLE_RATE_HZ, Samples
from .activity import Activity, ActivityDetector
from .frames import FRAME_SECONDS, HOP, Floats, Mask
from .transients import without_transients

__all__ = [
    "COMMAND_SECONDS",
    "FRAME_SECONDS",
    "OVERHEARD_SECONDS",
    "Segmenter",
    "Utterance",
    "find_utterances",
]

OVERHEARD_SECONDS = 8.0
COMMAND_SECONDS = 4.0
"""Short enough that a slow computer analyses the last piece of a command in time."""

PAUSE_FRAMES = 70
PADDING_FRAMES = 10
MIN_ACTIVE_FRAMES = 8
_CUT_SMOOTHING = np.ones(9, np.float32)


@dataclass(frozen=True, eq=False)
class Utterance:
    """A stretch of sound that may be speech, with one level and one flag a frame."""

    samples: Samples
    start_seconds: float
    snr_db: float
    envelope_db: Floats
    active: Mask

    @property
    def seconds(self) -> float:
        """Return the length, padding included."""
        return len(self.samples) / SAMPLE_RATE_HZ


class Segmenter:
    """Turns a stream into utterances. Long talk is cut where it is quietest."""

    def __init__(self, *, max_seconds: float = OVERHEARD_SECONDS) -> None:
        self.level_db = -100.0
        """The loudest of the latest frames, in dB of full scale."""
        self.speaking = False
        """Whether an utterance is under way."""
        self._max_frames = round(max_seconds / FRAME_SECONDS)
        self._detector = ActivityDetector()
        none = np.empty(0, np.float32)
        self._held = Activity(none, none, none, np.empty(0, bool))
        self._held_from = 0

    def feed(self, samples: Samples) -> list[Utterance]:
        """Return the utterances that these samples end."""
        activity = self._detector.feed(samples)
        return [] if activity is None else self._advance(activity, ended=False)

    def finish(self) -> list[Utterance]:
        """Return what is left at the end of the stream."""
        return self._advance(self._detector.finish(), ended=True)

    def _advance(self, activity: Activity | None, *, ended: bool) -> list[Utterance]:
        if activity is not None:
            self.level_db = max(-100.0, float(activity.level_db[-PADDING_FRAMES:].max()))
            joined = (np.concatenate(pair) for pair in zip(self._held, activity, strict=True))
            self._held = Activity(*joined)
        utterances = []
        while (end := self._next_end(ended=ended)) is not None:
            start_seconds = self._held_from * FRAME_SECONDS
            frames = self._take(end)
            if np.count_nonzero(frames.active) >= MIN_ACTIVE_FRAMES:
                utterances.append(_utterance(frames, start_seconds))
        return utterances

    def _next_end(self, *, ended: bool) -> int | None:
        """Drop leading silence. Return the frame at which the first utterance ends, if it has."""
        active = np.flatnonzero(self._held.active)
        self.speaking = bool(len(active))
        silence = max(0, (active[0] if self.speaking else len(self._held.active)) - PADDING_FRAMES)
        self._take(int(silence))
        if not self.speaking:
            return None
        active -= silence
        held = len(self._held.active)
        pauses = np.flatnonzero(np.diff(active, append=held) > PAUSE_FRAMES)
        last = active[pauses[0] if len(pauses) else -1]
        end = min(held, int(last) + 1 + PADDING_FRAMES)
        if end > self._max_frames:
            return self._quietest_cut()
        return end if len(pauses) or ended else None

    def _quietest_cut(self) -> int:
        earliest, latest = self._max_frames // 2, self._max_frames * 7 // 8
        level = np.convolve(self._held.level_db[earliest:latest], _CUT_SMOOTHING, "valid")
        return earliest + len(_CUT_SMOOTHING) // 2 + int(level.argmin())

    def _take(self, count: int) -> Activity:
        """Remove and return the first held frames."""
        samples, level_db, noise_db, active = self._held
        self._held = Activity(
            samples[count * HOP :], level_db[count:], noise_db[count:], active[count:]
        )
        self._held_from += count
        return Activity(samples[: count * HOP], level_db[:count], noise_db[:count], active[:count])


def _utterance(frames: Activity, start_seconds: float) -> Utterance:
    samples, gain_db = without_transients(frames.samples.copy(), frames.active)
    level_db = frames.level_db + gain_db
    above_db = np.sort((level_db - frames.noise_db)[frames.active])
    snr_db = float(above_db[len(above_db) * 3 // 4])
    return Utterance(samples, start_seconds, snr_db, level_db, frames.active)


def find_utterances(blocks: Iterable[Samples]) -> Iterator[Utterance]:
    """Yield a recording's utterances, cut as those of a command are."""
    segmenter = Segmenter(max_seconds=COMMAND_SECONDS)
    for block in blocks:
        yield from segmenter.feed(block)
    yield from segmenter.finish()
