"""The rooms that the integration has configured."""

import json
import logging
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import voluptuous as vol

from ..household.files import write_atomically
from ..protocol.messages import CONFIGURE, Refused

_LOGGER = logging.getLogger(__name__)

_EDGE_SECONDS = 0.25
"""An utterance's padding may touch a reply without being part of it."""


@dataclass(frozen=True)
class Room:
    """A room as `configure` gave it, or an open one for a name that it did not give."""

    id: str
    name: str
    aliases: Sequence[str] = ()
    listening: bool = True
    gate_open: bool = True
    satellite_speaking: bool = False
    sources: Sequence[Mapping[str, str]] = field(default=(), repr=False)

    def require_listening(self) -> None:
        """Refuse if the Listening switch is off."""
        if not self.listening:
            raise Refused("not_listening", f"Listening is switched off in {self.name!r}")


class Rooms:
    """Finds rooms by any of their names, and keeps Listening off across restarts."""

    def __init__(self, data_dir: Path) -> None:
        self._path = data_dir / "not-listening.json"
        self._rooms: list[Room] = []
        self._by_name: dict[str, Room] = {}
        self._replies: dict[str, tuple[float, float]] = {}
        try:
            self.configure(CONFIGURE(json.loads(self._path.read_bytes()))["rooms"], now=0.0)
        except FileNotFoundError:
            pass
        except (OSError, ValueError, vol.Invalid) as error:
            _LOGGER.warning("Cannot read %s: %s", self._path, error)
        self._saved = self._not_listening()
        self._refused: list[dict[str, Any]] | None = None

    def __iter__(self) -> Iterator[Room]:
        return iter(self._rooms)

    def find(self, name: str) -> Room:
        """Return the room with this id, name or alias."""
        return self._by_name.get(name) or self._by_name.get(name.casefold()) or Room(name, name)

    def configure(self, rooms: Iterable[Mapping[str, Any]], *, now: float) -> None:
        """Replace all rooms. An id outranks another room's name, and a name an alias."""
        self._rooms = [Room(**room) for room in rooms]
        self._by_name = {
            **{alias.casefold(): room for room in self for alias in room.aliases},
            **{room.name.casefold(): room for room in self},
            **{key: room for room in self for key in (room.id.casefold(), room.id)},
        }
        self._replies = {room.id: self._latest_reply(room, now) for room in self}

    def _latest_reply(self, room: Room, now: float) -> tuple[float, float]:
        start, end = self._replies.get(room.id, (-math.inf, -math.inf))
        if room.satellite_speaking:
            return (start if end == math.inf else now), math.inf
        return start, min(end, now)

    def end_replies(self, *, now: float) -> None:
        """Take every satellite to be silent, when nobody is left to say that it is."""
        self._replies = {key: (start, min(end, now)) for key, (start, end) in self._replies.items()}

    def satellite_spoke(self, room: Room, start: float, end: float) -> bool:
        """Return whether the room's satellite spoke between two monotonic times."""
        began, ended = self._replies.get(room.id, (-math.inf, -math.inf))
        return began < end - _EDGE_SECONDS and start + _EDGE_SECONDS < ended

    @property
    def unsaved(self) -> bool:
        """Return whether `save` has anything to store."""
        return self._not_listening() != self._saved

    def save(self) -> None:
        """Store which rooms are not listening, if that has changed. Blocks."""
        if not self.unsaved:
            return
        rooms = self._not_listening()
        try:
            write_atomically({self._path: json.dumps({"version": 1, "rooms": rooms}).encode()})
        except OSError as error:
            if rooms != self._refused:
                _LOGGER.warning("Cannot keep the Listening switches for a restart: %s", error)
            self._refused = rooms
        else:
            self._saved, self._refused = rooms, None

    def _not_listening(self) -> list[dict[str, Any]]:
        return [
            {"id": room.id, "name": room.name, "aliases": room.aliases, "listening": False}
            for room in self
            if not room.listening
        ]
