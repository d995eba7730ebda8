"""Where audio comes from, and how a source of continuous audio is doing."""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from ..audio import SAMPLE_RATE_HZ, Samples
from ..protocol import limits
from ..protocol.messages import SourceKind, SourceReport, SourceState
from .arbiter import MAX_LAG_SECONDS

_LOGGER = logging.getLogger(__name__)

_MUTED = "It sends only digital silence, so it seems muted"
_SILENT_RANGE = 2.0**-16
"""Half a step of 16-bit audio. No working microphone stays within it."""


@dataclass(eq=False, kw_only=True)
class Origin:
    """What sent a stream."""

    name: str
    send_only: bool = False
    """Whether it has only the send-only token, and so may not teach a voice by itself."""


@dataclass(eq=False, kw_only=True)
class Source(Origin):
    """A microphone, camera or pushed stream, and its health."""

    room: str
    id: str
    kind: SourceKind
    on_change: Callable[[], None]
    transient: bool = False
    """Whether it comes and goes in normal use, as a satellite's wake-word stream does."""
    state: SourceState = "closed"
    error: str | None = None
    dropped_seconds: float = 0.0
    level_db: float | None = None
    speaking: bool = False
    is_microphone: bool = False
    """Whether its audio has arrived as it happened, unlike a file that is piped in."""
    waiting_since: float | None = field(default_factory=time.monotonic)
    """When the wait for more audio began, or None while some is being worked on."""
    _silent_seconds: float = 0.0

    @property
    def muted(self) -> bool:
        """Return whether it has lately sent nothing but digital silence."""
        return self.state == "up" and self._silent_seconds >= limits.MUTED_SECONDS

    def set_state(self, state: SourceState, error: str | None = None) -> None:
        """Record and announce a change of health."""
        if (state, error) == (self.state, self.error):
            return
        if state == "down":
            _LOGGER.warning("Source %r is down: %s", self.name, error)
        elif state == "up":
            level = logging.INFO if self.state == "down" else logging.DEBUG
            _LOGGER.log(level, "Source %r is up", self.name)
        self.state, self.error = state, error
        if state != "up":
            self.level_db, self.speaking = None, False
        self.on_change()

    def note_audio(self, samples: Samples) -> None:
        """Record that audio arrived and is being heard."""
        self.set_state("up")
        if len(samples):
            was_muted, silent = self.muted, np.ptp(samples) < _SILENT_RANGE
            seconds = len(samples) / SAMPLE_RATE_HZ
            self._silent_seconds = self._silent_seconds + seconds if silent else 0.0
            if self.muted != was_muted:
                self.on_change()

    def count_dropped(self, seconds: float) -> None:
        """Count speech that there was no time to analyse."""
        if not self.dropped_seconds:
            _LOGGER.warning("Overloaded: dropping overheard speech from %r", self.name)
        self.dropped_seconds += seconds
        self.on_change()

    def gather_seconds(self) -> float:
        """Return how long audio may gather before it is looked at: longer while nobody speaks.

        That delays no verdict, since each waits as long for the other rooms.
        """
        return limits.BLOCK_SECONDS if self.speaking else MAX_LAG_SECONDS

    def report(self, room_id: str) -> SourceReport:
        """Return the health as the `sources` message gives it."""
        return SourceReport(
            room=room_id,
            id=self.id,
            name=self.name,
            kind=self.kind,
            state=self.state,
            error=_MUTED if self.muted else self.error,
            dropped_seconds=round(self.dropped_seconds, 1),
            muted=self.muted,
            send_only=self.send_only,
        )
