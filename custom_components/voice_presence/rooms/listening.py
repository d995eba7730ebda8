"""What the Listening switches allow. When in doubt whether a room may be heard, it may not."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import entity_registry as er

from .equipment import async_entity_ids, async_references


@dataclass(frozen=True)
class Permission:
    """One Listening switch. The integration obeys at once, and the add-on once it is told."""

    listening: bool = True
    confirmed_off: bool = False

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> Self:
        """Read the switch from what its room or the home saved."""
        return cls(stored.get("listening", True), stored.get("confirmed_off", False))

    def switched(self, listening: bool) -> Self:
        """Return the switch after a user has set it."""
        return type(self)(listening, self.confirmed_off and not listening)

    def confirmed(self) -> Self:
        """Return the switch after the add-on has acknowledged it."""
        return type(self)(self.listening, not self.listening)

    @property
    def is_turning_off(self) -> bool:
        """Return whether the add-on has yet to learn that the switch is off."""
        return not (self.listening or self.confirmed_off)


class SatellitesInRoom:
    """The satellites that may stand in a room, and that its switch therefore silences.

    These are the ones in its area or on its list. One that leaves both still counts until it is
    known to be somewhere else, and in any case for as long as the switch stays off.
    """

    def __init__(self, hass: HomeAssistant, references: Iterable[str]) -> None:
        self._hass = hass
        self.references = set(references)

    def __contains__(self, entity_id: str) -> bool:
        return not self.references.isdisjoint(async_references(self._hass, [entity_id]))

    @callback
    def async_update(self, here: set[str], listed: set[str], *, listening: bool) -> None:
        """Take the satellites that are here now, and those that any room lists."""
        before = async_entity_ids(self._hass, self.references)
        kept = {s for s in before if not listening or not (s in listed or self._has_area(s))}
        self.references = set(async_references(self._hass, here | kept))

    def _has_area(self, entity_id: str) -> bool:
        entry = er.async_get(self._hass).async_get(entity_id)
        return bool(entry and er.async_get_effective_area_id(self._hass, entry))
