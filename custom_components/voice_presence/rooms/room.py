"""A room as Home Assistant sees it: an area with its settings, its inputs and its latest speech."""

import asyncio
from collections.abc import Callable, Mapping
from dataclasses import asdict, replace
from typing import Any, Final

from homeassistant.config_entries import ConfigEntry, ConfigSubentry
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import area_registry as ar
from homeassistant.util import slugify

from ..addon.messages import ADULT, CHILD, ConfiguredRoom, ConfiguredSource, Member, Verdict
from ..const import CONF_AREA, CONF_LISTEN, CONF_OVERHEAR_SATELLITES, CONF_TIMES, Listen
from ..presence import Home, Media, Relabelling, RoomSettings, RoomState
from .equipment import Equipment
from .inputs import RoomInputs
from .listening import Permission, SatellitesInRoom
from .sources import as_seen_by_addon
from .speech import SpeechReport

# The protocol's limit.
LONGEST_NAME: Final = 255


def _label(name: str) -> str:
    """Fit a name to the protocol, so that an odd one cannot cost every room its connection."""
    return name[:LONGEST_NAME] or "?"


def can_ever_listen(config: Mapping[str, Any], equipment: Equipment) -> bool:
    """Return False for a room that waits to be occupied, with nothing that could occupy it."""
    waits = config.get(CONF_LISTEN) in (Listen.OCCUPIED, Listen.UNTIL_KNOWN)
    return not waits or bool(equipment.motion_sensors or equipment.satellites)


class AreaRoom:
    """One room subentry. Only `LiveHome` changes it."""

    def __init__(
        self,
        hass: HomeAssistant,
        entry: ConfigEntry,
        subentry: ConfigSubentry,
        stored: Mapping[str, Any],
        on_input: Callable[[AreaRoom], None],
    ) -> None:
        self._hass = hass
        self._entry = entry
        self.subentry = subentry
        self.id = subentry.subentry_id
        self.area_id: str = subentry.data[CONF_AREA]
        self.settings = RoomSettings(**subentry.data.get(CONF_TIMES, {}))
        self.overhears_satellites: bool = subentry.data.get(CONF_OVERHEAR_SATELLITES, False)
        self.inputs = RoomInputs(hass, entry, subentry.data, lambda: on_input(self))
        self.permission = Permission.from_dict(stored)
        self.satellites = SatellitesInRoom(hass, stored.get("satellites", ()))
        self.verdict = Verdict.from_dict(stored["verdict"]) if stored.get("verdict") else None
        self.heard_command = False
        self.report: SpeechReport | None = None
        self.has_overheard = False
        self.enrolment: asyncio.Task[Any] | None = None
        # Where 0.1.0 saved no name, an area's id still tells the name that it was made with.
        first_name = self.name if slugify(self.name) == self.area_id else None
        self._area_name: str | None = stored.get("area_name", first_name)

    def to_dict(self) -> dict[str, Any]:
        """Return what a restart keeps. The id of a voice that nobody named is not written."""
        return {
            **asdict(self.permission),
            "area_name": self._area_name,
            "satellites": sorted(self.satellites.references),
            "verdict": self.verdict and replace(self.verdict, voice=None).to_dict(),
        }

    @property
    def name(self) -> str:
        """Return the room's name."""
        return self.subentry.title

    @property
    def area(self) -> ar.AreaEntry | None:
        """Return the room's area, unless it has been deleted."""
        return ar.async_get(self._hass).async_get_area(self.area_id)

    @callback
    def async_follow_area_name(self) -> None:
        """Take the area's new name, unless the user has named the room differently."""
        if (area := self.area) is None:
            return
        old_name, self._area_name = self._area_name, area.name
        if self.name == old_name:
            self._hass.config_entries.async_update_subentry(
                self._entry, self.subentry, title=self._area_name
            )

    def correct(self, change: Relabelling, name: str | None) -> None:
        """Show a correction, if it is of the latest verdict. What was measured stays."""
        if not (self.verdict and change.concerns(self.verdict.utterance_id, self.verdict.voice)):
            return
        self.verdict = replace(
            self.verdict, member=name, member_id=change.member, voice_kind=change.voice_kind
        )
        if change.member and (speaker_class := change.speaker_class):
            age_group = CHILD if speaker_class == CHILD else ADULT
            self.verdict = replace(self.verdict, speaker_class=speaker_class, age_group=age_group)

    def follow_members(self, members: Mapping[str, Member]) -> None:
        """Give the latest verdict its member's new name, or none once they are forgotten."""
        if self.verdict and self.verdict.member:
            if (member := members.get(self.verdict.member_id or "")) is None:
                self.verdict = replace(self.verdict, member=None, member_id=None)
            elif member.name != self.verdict.member:
                self.verdict = replace(self.verdict, member=member.name)

    def is_gate_open(self, state: RoomState) -> bool:
        """Return whether the room's continuous sources are to be heard now."""
        match self.subentry.data.get(CONF_LISTEN, Listen.AUTO):
            case Listen.ALWAYS:
                return True
            case Listen.OCCUPIED:
                return state.occupied
            case Listen.UNTIL_KNOWN:
                return state.occupied and not (state.child_present or state.adult_present)
            case _:
                return state.occupied or not self.inputs.equipment.motion_sensors

    def configuration(
        self, presence: Home, own_host: str | None, *, listening: bool
    ) -> ConfiguredRoom:
        """Return the room as the add-on is told of it."""
        area, cameras = self.area, self.inputs.cameras.addresses
        return ConfiguredRoom(
            id=self.id,
            name=_label(self.name),
            aliases=[_label(self.area_id), *([_label(area.name)] if area else [])],
            listening=listening,
            gate_open=self.is_gate_open(presence.room(self.id)),
            satellite_speaking=presence.is_satellite_speaking(self.id),
            media_playing=self.inputs.media is not Media.SILENT,
            sources=[
                ConfiguredSource(
                    id=_label(source.id),
                    name=_label(source.name),
                    uri=as_seen_by_addon(source.uri, own_host) if source in cameras else source.uri,
                    options=source.options,
                )
                for source in self.inputs.sources
                if source.uri
            ],
        )
