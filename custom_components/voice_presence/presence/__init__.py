"""The rules of presence, as a state machine that knows nothing of Home Assistant or of clocks."""

from .home import Home
from .model import (
    AUTOMATIC_TIMES,
    DEFAULT_TIMES,
    Cause,
    Media,
    Outcome,
    Readings,
    Reason,
    Relabelling,
    Resident,
    RoomSettings,
    RoomState,
    Speech,
)
from .storage import StateError

__all__ = [
    "AUTOMATIC_TIMES",
    "DEFAULT_TIMES",
    "Cause",
    "Home",
    "Media",
    "Outcome",
    "Readings",
    "Reason",
    "Relabelling",
    "Resident",
    "RoomSettings",
    "RoomState",
    "Speech",
    "StateError",
]
