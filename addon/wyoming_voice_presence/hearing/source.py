"""What is known of each source of continuous audio."""

import logging
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from ..protocol import limits

_LOGGER = logging.getLogger(__name__)

State = Literal["connecting", "up", "down", "closed"]


def without_secrets(text: str) -> str:
    """Cut any address down to its host: cameras take passwords in the path and query too."""
    return re.sub(r"://(?:.*@)?([^/?#\s]*)\S*", r"://\1", text, flags=re.DOTALL)


@dataclass(eq=False, kw_only=True)
class Source:
    """A microphone, camera or pushed stream, and its health."""

    room: str
    id: str
    name: str
    kind: Literal["wyoming", "rtsp", "pushed"]
    on_change: Callable[[], None]
    state: State = "closed"
    error: str | None = None
    dropped_seconds: float = 0.0
    level_db: float | None = None
    speaking: bool = False

    def set_state(self, state: State, error: str | None = None) -> None:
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

    def count_dropped(self, seconds: float) -> None:
        """Count speech that there was no time to analyse."""
        if not self.dropped_seconds:
            _LOGGER.warning("Overloaded: dropping overheard speech from %r", self.name)
        self.dropped_seconds += seconds
        self.on_change()

    def doze_seconds(self) -> float:
        """Return how long audio may gather before it is looked at."""
        return limits.BLOCK_SECONDS * (1 if self.speaking else 2)

    def as_dict(self) -> dict[str, Any]:
        """Return the health as the `sources` message gives it, apart from the room."""
        return {
            "id": self.id,
            "name": self.name,
            "kind": self.kind,
            "state": self.state,
            "error": self.error,
            "dropped_seconds": round(self.dropped_seconds, 1),
        }
