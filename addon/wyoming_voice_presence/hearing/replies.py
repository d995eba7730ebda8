"""When each room's satellite spoke. Times are of the monotonic clock, in seconds."""

import math
from collections.abc import Iterable

from ..protocol import limits
from ..protocol.messages import Room

_EDGE_SECONDS = 0.25
"""An utterance's padding may touch a reply without being part of it."""
_KEPT_REPLIES = 8
"""A microphone that catches up after a stall delivers several replies at once."""


class Replies:
    """The start and end of the latest replies. One that is under way ends at infinity."""

    def __init__(self) -> None:
        self._spans: dict[str, list[tuple[float, float]]] = {}

    def update(self, rooms: Iterable[Room], *, now: float) -> None:
        """Note which rooms' satellites speak from now on."""
        before, self._spans = self._spans, {}
        for room in rooms:
            spans = before.get(room.id, [])
            if not room.satellite_speaking:
                spans = _ended(spans, now)
            elif not spans or spans[-1][1] < math.inf:
                spans = [*spans, (now, math.inf)][-_KEPT_REPLIES:]
            self._spans[room.id] = spans

    def end_all(self, *, now: float) -> None:
        """Take every satellite to be silent, when nobody is left to say that it is."""
        self._spans = {room_id: _ended(spans, now) for room_id, spans in self._spans.items()}

    def overlap(self, room: Room, start: float, end: float) -> bool:
        """Return whether the room's satellite spoke between two times. A stuck one has not."""
        return any(
            began < end - _EDGE_SECONDS
            and start + _EDGE_SECONDS < min(ended, began + limits.REPLY_SECONDS)
            for began, ended in self._spans.get(room.id, ())
        )


def _ended(spans: list[tuple[float, float]], now: float) -> list[tuple[float, float]]:
    return [(began, min(ended, now)) for began, ended in spans]
