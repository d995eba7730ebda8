"""The last few utterances, kept in memory so that a user can say whose they were."""

import secrets
import time
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ..audio import Samples
from ..classify.verdict import Verdict
from ..protocol import limits
from ..protocol.messages import Kind

if TYPE_CHECKING:
    from ..classify.evidence import Evidence


@dataclass(eq=False, kw_only=True)
class Heard:
    """An utterance or a command, with its verdict."""

    id: str = field(default_factory=lambda: secrets.token_hex(8))
    room_id: str | None
    room_name: str | None
    source: str
    kind: Kind
    time: float = field(default_factory=time.time)
    samples: Samples
    evidence: Sequence["Evidence"]
    verdict: Verdict


class Recent:
    """A short list that forgets by itself."""

    def __init__(self) -> None:
        self._heard: deque[Heard] = deque(maxlen=limits.RECENT_UTTERANCES)

    def add(self, heard: Heard) -> None:
        """Keep an utterance, in place of the oldest if need be."""
        self._heard.append(heard)

    def all(self) -> list[Heard]:
        """Return the utterances, oldest first."""
        return list(self._heard)

    def get(self, utterance_id: str) -> Heard | None:
        """Return an utterance, if it is still kept."""
        return next((heard for heard in self._heard if heard.id == utterance_id), None)

    def last_in(self, room_id: str) -> Heard | None:
        """Return a room's latest utterance."""
        return next((heard for heard in reversed(self._heard) if heard.room_id == room_id), None)

    def clear(self) -> None:
        """Drop every utterance."""
        self._heard.clear()

    def expire(self) -> None:
        """Drop the utterances that have been kept long enough."""
        while self._heard and time.time() - self._heard[0].time > limits.RECENT_SECONDS:
            self._heard.popleft()
