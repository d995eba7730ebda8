"""The rooms that the integration has configured, and whether each may be heard."""

import asyncio
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from ..protocol import limits
from ..protocol.errors import Refused
from ..protocol.messages import Configure, Room
from .room_file import NO_ROOMS, RoomFile, StoredRoom, StoredRooms

# What keyboards and autocorrection put in place of an apostrophe, a quotation mark or a hyphen.
_PLAIN_MARKS = {
    **dict.fromkeys(map(ord, "\u2018\u2019\u201b\u02bc\u2032\u00b4`"), "'"),
    **dict.fromkeys(map(ord, "\u201c\u201d\u201e"), '"'),
    **dict.fromkeys(range(0x2010, 0x2016), "-"),
}


def name_key(name: str) -> str:
    """Return what all spellings of a name share, whatever their case, form and spacing."""
    plain = unicodedata.normalize("NFKD", name.translate(_PLAIN_MARKS).casefold()).casefold()
    visible = "".join(char for char in plain if unicodedata.category(char) != "Cf")
    return " ".join(visible.split())


class Rooms:
    """Finds rooms by any name that they have had. When in doubt, a room is not heard."""

    def __init__(self, data_dir: Path) -> None:
        self.gates_changed = asyncio.Event()
        self._file = RoomFile(data_dir)
        self._saving = asyncio.Lock()
        self._held_open: list[str] = []
        stored = self._file.read()
        self._unreadable = stored is None
        self._stored = stored or replace(NO_ROOMS, listening=False)
        self._unsaved = False
        self._index(
            [
                Room(id=room.id, name=room.name, aliases=room.aliases, listening=room.listening)
                for room in self._stored.rooms
            ]
        )

    def __iter__(self) -> Iterator[Room]:
        return iter(self._by_id.values())

    @property
    def listening(self) -> bool:
        """Return whether the home's switch is on."""
        return self._stored.listening

    def find(self, name: str) -> Room:
        """Return the room with this id or name.

        Until the integration has given rooms, any name is a room. After that, others are closed.
        """
        listening = self.listening and not self._stored.refuses_other_names
        return self._known(name) or Room(id=name, name=name, listening=listening)

    def exists(self, name: str) -> bool:
        """Return whether a name stands for a room."""
        return bool(self._known(name)) or not self._stored.refuses_other_names

    def require(self, name: str) -> Room:
        """Return a room, refusing a name that is none."""
        if not self.exists(name):
            names = ", ".join(repr(room.name) for room in self)
            text = f"There is no room {name!r}. The rooms are: {names or 'none'}"
            raise Refused("unknown_room", text, values={"room": name, "rooms": names})
        return self.find(name)

    def require_listening(self, name: str | None) -> Room | None:
        """Return a room, or None for no name, refusing if its audio may not be analysed."""
        room = None if name is None else self.require(name)
        if self._unreadable:
            text = (
                "The Listening switches cannot be read, so nothing is heard until Home Assistant "
                f"connects. If you do not use it, delete {self._file.path} and restart"
            )
        elif not self.listening:
            text = "Listening is switched off for the whole home"
        elif room and not room.listening:
            text = f"Listening is switched off in {room.name!r}"
        else:
            return room
        raise Refused("not_listening", text, values={"room": room and room.name})

    def is_open(self, room: Room) -> bool:
        """Return whether a room's continuous audio is wanted now."""
        return room.listening and (
            room.gate_open or any(self.find(name).id == room.id for name in self._held_open)
        )

    @contextmanager
    def held_open(self, room: Room) -> Iterator[None]:
        """Keep a room's gate open. Listening off still closes the room."""
        self._held_open.append(room.id)
        self.gates_changed.set()
        try:
            yield
        finally:
            self._held_open.remove(room.id)
            self.gates_changed.set()

    def configure(self, configuration: Configure) -> None:
        """Replace all rooms and the home's switch."""
        before = {room.id: room for room in self._stored.rooms}
        stored = StoredRooms(
            version=NO_ROOMS.version,
            rooms=[_to_store(room, before.get(room.id)) for room in configuration.rooms],
            listening=configuration.listening,
            # Deleting the last room must not open its microphones.
            refuses_other_names=bool(configuration.rooms) or self._stored.refuses_other_names,
        )
        self._unsaved |= self._unreadable or stored != self._stored
        self._stored, self._unreadable = stored, False
        self._index(configuration.rooms)
        self.gates_changed.set()

    async def save(self) -> None:
        """Store the names and the switches, unless the disk already has them."""
        async with self._saving:
            stored = self._stored
            if self._unsaved and await asyncio.to_thread(self._file.write, stored):
                self._unsaved = stored != self._stored

    def _known(self, name: str) -> Room | None:
        return self._by_id.get(name) or self._by_key.get(name_key(name))

    def _index(self, rooms: list[Room]) -> None:
        """Rank ids over names, aliases and former names. In a tie, a room that is off wins."""
        self._by_id = {
            room.id: replace(room, listening=room.listening and self.listening) for room in rooms
        }
        ranked = sorted(self._stored.rooms, key=lambda room: not room.listening)
        names = (
            *((name, room) for room in ranked for name in room.former_names),
            *((name, room) for room in ranked for name in room.aliases),
            *((room.name, room) for room in ranked),
            *((room.id, room) for room in ranked),
        )
        self._by_key = {name_key(name): self._by_id[room.id] for name, room in names}


def _to_store(room: Room, before: StoredRoom | None) -> StoredRoom:
    known = [*before.former_names, *before.aliases, before.name] if before else []
    former = [name for name in dict.fromkeys(known) if name not in (room.name, *room.aliases)]
    return StoredRoom(
        id=room.id,
        name=room.name,
        aliases=room.aliases,
        listening=room.listening,
        former_names=former[-limits.FORMER_NAMES :],
    )
