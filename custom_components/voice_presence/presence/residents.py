"""What the house knows of a member, and whether their voice has overruled it."""

from dataclasses import dataclass

from .model import NEVER, Resident

TRUSTED_SECONDS = 2 * 3600.0
"""A member who has plainly spoken while their phone was away is taken to be home for this long."""


@dataclass
class Whereabouts:
    """One member's phone and area sensor."""

    resident: Resident
    sensed_room_id: str | None = None
    """What the area sensor last named, though it may have said nothing since."""
    is_sensor_overruled: bool = False
    """Whether the member has been found elsewhere since, as when a phone is left on a table."""
    found_at: float = NEVER
    """When the member was last heard or placed, since their person went away."""

    def is_away(self, now: float) -> bool:
        """Return whether the member is believed to be out."""
        return self.resident.is_away and now >= self.found_at + TRUSTED_SECONDS

    def found(self, room_id: str | None, at: float) -> None:
        """Note that a voice or a user has shown where the member is."""
        self.found_at = max(self.found_at, at) if room_id else NEVER
        self.is_sensor_overruled = room_id != self.sensed_room_id
