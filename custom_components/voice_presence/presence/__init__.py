"""The rules of presence, as a state machine that knows nothing of Home Assistant or of clocks."""

from .home import Home, StateError
from .model import AUTOMATIC_TIMES, DEFAULT_TIMES, Outcome, RoomSettings, RoomState, Speech

__all__ = [
    "AUTOMATIC_TIMES",
    "DEFAULT_TIMES",
    "Home",
    "Outcome",
    "RoomSettings",
    "RoomState",
    "Speech",
    "StateError",
]
