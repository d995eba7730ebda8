"""When something in each room made sound. Times are of the monotonic clock, in seconds."""

import math
from collections.abc import Mapping

from ..protocol.messages import Room

_EDGE_SECONDS = 0.25
"""An utterance's padding may touch a span without being part of it."""
_KEPT_SPANS = 8
"""A microphone that catches up after a stall delivers several replies at once."""


class SoundSpans:
    """The start and end of each room's latest spans. One that is under way ends at infinity."""

    def __init__(self, *, longest_seconds: float = math.inf) -> None:
        self._longest_seconds = longest_seconds
        self._spans: dict[str, list[tuple[float, float]]] = {}

    def update(self, sounding: Mapping[str, bool], *, now: float) -> None:
        """Note which rooms sound from now on, by their ids."""
        before, self._spans = self._spans, {}
        for room_id, is_sounding in sounding.items():
            spans = before.get(room_id, [])
            if not is_sounding:
                spans = [(began, min(ended, now)) for began, ended in spans]
            elif not spans or spans[-1][1] < math.inf:
                spans = [*spans, (now, math.inf)][-_KEPT_SPANS:]
            self._spans[room_id] = spans

    def end_all(self, *, now: float) -> None:
        """Take every room to be silent, when nobody is left to say that it is."""
        self.update(dict.fromkeys(self._spans, False), now=now)

    def overlap(self, room: Room, start: float, end: float) -> bool:
        """Return whether the room sounded between two times."""
        edge = min(_EDGE_SECONDS, (end - start) / 2)
        return any(
            began < end - edge and start + edge < min(ended, began + self._longest_seconds)
            for began, ended in self._spans.get(room.id, ())
        )
