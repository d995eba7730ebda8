"""The Listening file: the rooms' names and switches, for a restart without Home Assistant."""

import json
import logging
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import voluptuous as vol

from ..household.files import write_atomically
from ..protocol.messages import Name
from ..protocol.records import Record

_LOGGER = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class StoredRoom(Record):
    """What a restart keeps of a room."""

    id: Name
    name: Name
    aliases: list[Name]
    listening: bool
    former_names: list[Name] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class StoredRooms(Record):
    """The file's content. Version 1 lists only the rooms that are off, and lacks the defaults."""

    version: Literal[1, 2]
    rooms: list[StoredRoom]
    listening: bool = True
    refuses_other_names: bool = False

    @property
    def all_on(self) -> bool:
        """Return whether no switch is off."""
        return self.listening and all(room.listening for room in self.rooms)


NO_ROOMS = StoredRooms(version=2, rooms=[])


class RoomFile:
    """Reads and writes the file. Both block."""

    def __init__(self, data_dir: Path) -> None:
        self.path = data_dir / "not-listening.json"
        self._failing = False

    def read(self) -> StoredRooms | None:
        """Return what was stored, or None if that cannot be known."""
        try:
            return StoredRooms.from_dict(json.loads(self.path.read_bytes()))
        except FileNotFoundError:
            return NO_ROOMS
        except (OSError, ValueError, RecursionError, vol.Invalid) as error:
            _LOGGER.warning(
                "Cannot read %s, so nothing is heard until Home Assistant connects: %s",
                *(self.path, error),
            )
            return None

    def write(self, rooms: StoredRooms) -> bool:
        """Store the rooms, and return whether the disk took them."""
        try:
            write_atomically({self.path: json.dumps(rooms.to_dict()).encode()})
        except OSError as error:
            if not self._failing:
                _LOGGER.warning("Cannot keep the Listening switches for a restart: %s", error)
            self._failing = True
            if not rooms.all_on:
                # The old content would open a room again. Even a full disk can empty the file.
                with suppress(OSError):
                    self.path.write_bytes(b"")
        else:
            self._failing = False
        return not self._failing
