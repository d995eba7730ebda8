"""The state of presence as JSON data, and the states that earlier releases saved."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, is_dataclass, replace
from types import UnionType
from typing import Any, TypeAliasType, get_args, get_origin

from .model import NEVER
from .occupancy import Occupancy
from .occupants import STRANGERS, Occupant, Remark
from .residents import Whereabouts
from .roster import RoomRoster
from .sensors import Sensor, Sensors

VERSION = 2


class StateError(ValueError):
    """The stored state cannot be used."""


@dataclass
class SavedRoom:
    """What a restart keeps of a room."""

    occupancy: Occupancy
    roster: RoomRoster


@dataclass
class SavedHome:
    """What a restart keeps."""

    time: float
    """The time that the rooms have been brought up to."""
    saved_at: float
    lead_seconds: float
    rooms: dict[str, SavedRoom]
    whereabouts: dict[str, Whereabouts] = field(default_factory=dict)
    version: int = VERSION


def read(stored: Mapping[str, Any]) -> SavedHome:
    """Return the state that this release or an earlier one saved."""
    try:
        version = stored["version"]
        if version == 1:
            rooms = {key: _room_of_version_1(room) for key, room in stored["rooms"].items()}
            time = float(stored["time"])
            return SavedHome(time, time, float(stored["lead_seconds"]), rooms)
        if version == VERSION:
            home: SavedHome = _typed(SavedHome, stored)
            return home
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise StateError(f"the stored state of presence is damaged: {error!r}") from error
    raise StateError(f"the stored state of presence has version {version!r}")


def _typed(kind: Any, data: Any) -> Any:
    """Return JSON data as the type that an annotation names."""
    if isinstance(kind, TypeAliasType):
        kind = kind.__value__
    origin, parts = get_origin(kind), get_args(kind)
    if isinstance(kind, UnionType):
        return None if data is None else _typed(parts[0], data)
    if origin is dict:
        return {key: _typed(parts[1], value) for key, value in data.items()}
    if origin is list or ... in parts:
        return origin(_typed(parts[0], value) for value in data)
    if origin is tuple:
        return tuple(_typed(part, value) for part, value in zip(parts, data, strict=True))
    if isinstance(kind, type) and is_dataclass(kind):
        types = {each.name: each.type for each in fields(kind)}
        return kind(**{name: _typed(types[name], value) for name, value in data.items()})
    return kind(data)


def _room_of_version_1(room: Mapping[str, Any]) -> SavedRoom:
    """Version 1 kept a summary of each speaker, which becomes their remarks."""
    motion = Sensors(
        _typed(dict[str, Sensor], room["motion"]["sensors"]),
        ended_at=_time(room["motion"]["ended_at"]),
    )
    roster, speech_at = RoomRoster(), _time(room["speech_at"])
    for key, voice in room["voices"].items():
        heard_at, adult_at = float(voice["heard_at"]), _time(voice["adult_at"])
        is_sure = key != STRANGERS
        remarks = [
            Remark(at=heard_at, began_at=heard_at, is_sure=is_sure, shows_child=voice["is_child"])
        ]
        if adult_at > NEVER:
            adult = Remark(
                at=adult_at, began_at=adult_at, is_sure=is_sure, is_company=True, shows_adult=True
            )
            remarks.insert(0, adult)
        occupant = Occupant(
            remarks=tuple(remarks),
            child_score=float(voice["child_score"]),
            adult_score=float(voice["adult_score"]),
        )
        roster.put(key, occupant)
    if speech_at > roster.heard_at:
        # The speaker has been heard in another room since, and their speech still holds this one.
        strangers = roster.occupants.get(STRANGERS, Occupant())
        remarks = [*strangers.remarks, Remark(at=speech_at, began_at=speech_at)]
        roster.put(STRANGERS, replace(strangers, remarks=tuple(remarks)))
    return SavedRoom(Occupancy(motion, occupied_since=NEVER), roster)


def _time(value: float | None) -> float:
    return NEVER if value is None else float(value)
