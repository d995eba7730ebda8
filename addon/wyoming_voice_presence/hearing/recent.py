"""The last few utterances, kept in memory so that a user can say whose they were."""

import secrets
import time
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from ..audio import Samples
from ..classify.evidence import Evidence
from ..classify.verdict import Verdict
from ..protocol import limits
from ..protocol.messages import Kind
from .source import Origin


@dataclass(eq=False, kw_only=True)
class RecentUtterance:
    """An utterance or a command, with its verdict."""

    id: str = field(default_factory=lambda: secrets.token_hex(8))
    room_id: str | None
    room_name: str | None
    origin: Origin
    kind: Kind
    monotonic_time: float = field(default_factory=time.monotonic)
    """Not the wall clock, since setting that back must not keep audio for longer."""
    samples: Samples
    evidence: Sequence[Evidence]
    verdict: Verdict

    @property
    def age_seconds(self) -> float:
        """Return how long ago the verdict was given."""
        return time.monotonic() - self.monotonic_time


class Recent:
    """A short list that forgets by itself."""

    def __init__(self) -> None:
        self._utterances: deque[RecentUtterance] = deque(
            maxlen=limits.RECENT_UTTERANCES + limits.ROOMS
        )

    def add(self, heard: RecentUtterance) -> None:
        """Keep an utterance, in place of the oldest that is not the last of its room."""
        self._utterances.append(heard)
        last = {each.room_id: each for each in self._utterances}
        if len(self._utterances) > limits.RECENT_UTTERANCES:
            spare = (each for each in self._utterances if last[each.room_id] is not each)
            if oldest := next(spare, None):
                self._utterances.remove(oldest)

    def all(self) -> list[RecentUtterance]:
        """Return the utterances, oldest first."""
        return list(self._utterances)

    def get(self, utterance_id: str) -> RecentUtterance | None:
        """Return an utterance, if it is still kept."""
        return next((heard for heard in self._utterances if heard.id == utterance_id), None)

    def last_in(self, room_id: str) -> RecentUtterance | None:
        """Return a room's latest utterance."""
        return next(
            (heard for heard in reversed(self._utterances) if heard.room_id == room_id), None
        )

    def rename(self, names: Mapping[str, str]) -> None:
        """Give the verdicts these names, by the members' ids. One who has none has left."""
        for heard in self._utterances:
            if member_id := heard.verdict.member_id:
                name = names.get(member_id)
                heard.verdict = replace(heard.verdict, member=name, member_id=name and member_id)

    def clear(self) -> None:
        """Drop every utterance."""
        self._utterances.clear()

    def expire(self) -> None:
        """Drop the utterances that have been kept long enough."""
        while self._utterances and self._utterances[0].age_seconds > limits.RECENT_SECONDS:
            self._utterances.popleft()
