"""Gives speech that several sources hear to the one that heard it best.

Each live stream leaves a trace of its spectrum. An utterance is compared with the other traces,
not with their utterances, so nobody waits for another room to stop talking, and it does not matter
that two sources cut the same speech differently. Times are of the monotonic clock, in seconds.
"""

import copy
import math
from collections import deque
from collections.abc import Callable
from functools import partial

import numpy as np

from ..audio import SAMPLE_RATE_HZ, Samples, matching
from ..audio.matching import FRAMES_PER_SECOND, HOP, Spectra

MAX_LAG_SECONDS = 1.0
"""How much later one source may deliver a sound than another, and so how long a verdict waits."""

_KEPT_SECONDS = 20
_CLOCK_SECONDS = 5
_SAME_CORRELATION = 0.44
_CHANCE_SECONDS = 0.1
"""Short utterances are alike by chance, so their bar is higher by this over their length."""


class Trace:
    """The recent spectrum of one stream, and when its audio arrived."""

    def __init__(self, room_id: str | None, *, command: bool = False) -> None:
        self.room_id = room_id
        self.command = command
        self.closed_at: float | None = None
        self.outcomes: deque[tuple[float, float, bool]] = deque(maxlen=32)
        self.seconds = 0.0
        self._blocks: deque[Spectra] = deque()
        self._first_frame = 0
        self._rest = np.zeros(HOP // 2, np.float32)
        self._origins = deque([math.inf], maxlen=2)

    def add(self, samples: Samples, *, now: float) -> None:
        """Extend the trace with audio that has just arrived."""
        before, self.seconds = self.seconds, self.seconds + len(samples) / SAMPLE_RATE_HZ
        # Audio can only be late, so the earliest recent arrival is the best clock.
        if before // _CLOCK_SECONDS != self.seconds // _CLOCK_SECONDS:
            self._origins.append(math.inf)
        self._origins[-1] = min(self._origins[-1], now - self.seconds)

        samples = np.concatenate((self._rest, samples))
        whole = len(samples) - len(samples) % HOP
        self._rest = samples[max(0, whole - HOP) :]
        if whole > HOP:
            self._blocks.append(matching.spectra(samples[:whole]))
        while self.seconds - self._first_frame / FRAMES_PER_SECOND > _KEPT_SECONDS:
            self._first_frame += len(self._blocks.popleft())

    def copy(self) -> "Trace":
        """Return the trace as it is now. Its outcomes stay shared."""
        still = copy.copy(self)
        still._blocks, still._origins = self._blocks.copy(), self._origins.copy()
        return still

    @property
    def origin(self) -> float:
        """Return the time of the stream's first sample."""
        return min(self._origins)

    @property
    def end(self) -> float:
        """Return the time of the stream's latest sample."""
        return self.origin + self.seconds

    def between(self, start: float, end: float) -> tuple[Spectra, Spectra]:
        """Return the sound between two times, and the noise, which also fills any gap."""
        history = np.concatenate(self._blocks)
        noise = matching.noise_of(history)
        first = round((start - self.origin) * FRAMES_PER_SECOND) - self._first_frame
        frames = first + np.arange(round((end - start) * FRAMES_PER_SECOND))
        known = (frames >= 0) & (frames < len(history))
        return np.where(known[:, None], history[np.where(known, frames, 0)], noise), noise

    def covers(self, start: float, end: float) -> bool:
        """Return whether any of the kept sound lies between two times."""
        first = self.origin + self._first_frame / FRAMES_PER_SECOND
        return bool(self._blocks) and first < end and start < self.end

    def outcome(self, start: float, end: float) -> bool | None:
        """Return whether this stream won most of a span, lost it, or has yet to claim it."""
        for won in (True, False):
            spans = (min(end, to) - max(start, since) for since, to, w in self.outcomes if w is won)
            if sum(max(0.0, span) for span in spans) > (end - start) / 2:
                return won
        return None


class Arbiter:
    """Knows every live stream's trace."""

    def __init__(self) -> None:
        self.traces: list[Trace] = []

    def add(self, trace: Trace, samples: Samples, *, now: float) -> None:
        """Extend a trace. It competes from its first audio on."""
        if len(samples):
            if not trace.seconds:
                self.traces.append(trace)
            trace.add(samples, now=now)

    def expire(self, *, now: float) -> None:
        """Drop the traces of streams that ended a while ago."""
        self.traces = [
            trace
            for trace in self.traces
            if trace.closed_at is None or now - trace.closed_at < _KEPT_SECONDS
        ]

    def claim(self, trace: Trace, start: float, end: float) -> Callable[[], bool]:
        """Return a function that says whether an utterance is this stream's to report.

        It works on copies, so it can run off the event loop, but only one may run at a time.
        """
        rivals = [
            rival.copy()
            for rival in self.traces
            if rival is not trace and rival.covers(start - MAX_LAG_SECONDS, end + MAX_LAG_SECONDS)
        ]
        return partial(_settle, trace.copy(), rivals, start, end)


def _settle(trace: Trace, rivals: list[Trace], start: float, end: float) -> bool:
    contested = rivals and trace.covers(start, end)
    won = not (contested and any(map(_Claim(trace, start, end).loses_to, rivals)))
    trace.outcomes.append((start, end, won))
    return won


class _Claim:
    """One stream's utterance, ready to be compared with the others."""

    def __init__(self, trace: Trace, start: float, end: float) -> None:
        self._room_id, self._start, self._end = trace.room_id, start, end
        self._speech, self._noise = trace.between(start, end)
        self._pattern = matching.pattern(self._speech, self._noise)

    def loses_to(self, rival: Trace) -> bool:
        start, end = self._start, self._end
        # A command's audio lacks the wake word, which its room overheard just before it.
        if rival.command and rival.room_id == self._room_id and start < rival.end:
            return True
        around, noise = rival.between(start - MAX_LAG_SECONDS, end + MAX_LAG_SECONDS)
        if not matching.stands_out(around, noise):
            return False
        pattern = matching.pattern(around, noise)
        frame, correlation = matching.best_match(self._pattern, pattern)
        if correlation < _SAME_CORRELATION + _CHANCE_SECONDS / max(end - start, 0.5):
            return False
        if rival.command:
            return True
        aligned = slice(frame, frame + len(self._speech))
        shared = matching.shared_frames(self._pattern, pattern[aligned])
        since, until = (
            start - MAX_LAG_SECONDS + (frame + edge) / FRAMES_PER_SECOND
            for edge in (shared.start, shared.stop)
        )
        # An earlier answer stands, so that a near tie cannot give two verdicts, or none.
        if (won := rival.outcome(since, until)) is not None:
            return won
        theirs, ours = around[aligned][shared], self._speech[shared]
        better = matching.advantage_db(theirs, noise, ours, self._noise) > 0
        return better and rival.closed_at is None
