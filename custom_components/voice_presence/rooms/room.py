"""A room as Home Assistant sees it: its equipment, its sources and its latest verdict."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any, Final

from homeassistant.components.assist_satellite.entity import AssistSatelliteState
from homeassistant.components.media_player.const import MediaPlayerDeviceClass
from homeassistant.config_entries import ConfigSubentry
from homeassistant.const import ATTR_DEVICE_CLASS, STATE_OFF, STATE_ON, STATE_PLAYING
from homeassistant.core import HomeAssistant, State
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import entity_registry as er

from ..addon.messages import Verdict
from ..const import CONF_AREA, CONF_LISTEN, CONF_OVERHEAR_SATELLITES, CONF_TIMES, Listen
from ..presence import RoomSettings, RoomState
from .equipment import Equipment, async_references
from .sources import Source, fixed_sources

LONGEST_NAME: Final = 255


def _label(name: str) -> str:
    """Fit a name to the protocol, so that an odd one cannot cost every room its connection."""
    return name[:LONGEST_NAME] or "?"


class Room:
    """One room subentry."""

    def __init__(
        self, hass: HomeAssistant, subentry: ConfigSubentry, stored: Mapping[str, Any]
    ) -> None:
        self._hass = hass
        self.subentry = subentry
        self.id = subentry.subentry_id
        self.area_id: str = subentry.data[CONF_AREA]
        self.settings = RoomSettings(**subentry.data.get(CONF_TIMES, {}))
        self.overhears_satellites: bool = subentry.data.get(CONF_OVERHEAR_SATELLITES, False)
        self.equipment = Equipment()
        # Kept from events: by the time that one is handled, a short pulse may be over.
        self.states: dict[str, State | None] = {}
        self.cameras: dict[str, Source] = {}
        self._fixed_sources = fixed_sources(subentry.data)
        self.listening: bool = stored.get("listening", True)
        self.verdict = Verdict.from_dict(stored["verdict"]) if stored.get("verdict") else None
        self.heard_command = False
        self.enrolling = False

    def to_dict(self) -> dict[str, Any]:
        """Return what a restart keeps."""
        return {"listening": self.listening, "verdict": self.verdict and asdict(self.verdict)}

    @property
    def name(self) -> str:
        """Return the room's name."""
        return self.subentry.title

    @property
    def area(self) -> ar.AreaEntry | None:
        """Return the room's area, unless it has been deleted."""
        return ar.async_get(self._hass).async_get_area(self.area_id)

    @property
    def sources(self) -> list[Source]:
        """Return the microphones, streams and cameras."""
        return [*self._fixed_sources, *self.cameras.values()]

    @property
    def motion(self) -> dict[str, bool | None]:
        """Return each motion sensor's reading, or None where it has none."""
        sensors = self.equipment.motion_sensors
        readings = {STATE_ON: True, STATE_OFF: False}
        return {
            reference: readings.get(state.state) if state else None
            for reference, state in zip(
                async_references(self._hass, sensors),
                map(self.states.get, sensors),
                strict=True,
            )
        }

    @property
    def speaking_satellites(self) -> list[str]:
        """Return the satellites that are giving a reply or an announcement."""
        return [
            entity_id
            for entity_id in self.equipment.satellites
            if (state := self.states[entity_id]) and state.state == AssistSatelliteState.RESPONDING
        ]

    @property
    def media_playing(self) -> bool:
        """Return whether a player plays or a television is on. A satellite's reply is not media."""
        replying = {self._device_id(entity_id) for entity_id in self.speaking_satellites} - {None}
        return any(
            state.state == STATE_PLAYING
            or (
                state.state == STATE_ON
                and state.attributes.get(ATTR_DEVICE_CLASS) == MediaPlayerDeviceClass.TV
            )
            for entity_id in self.equipment.media_players
            if (state := self.states[entity_id]) and self._device_id(entity_id) not in replying
        )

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
                return state.occupied or not self.equipment.motion_sensors

    def configuration(self, state: RoomState) -> dict[str, Any]:
        """Return the room as the add-on's `configure` message has it."""
        area = self.area
        return {
            "id": self.id,
            "name": _label(self.name),
            "aliases": [_label(self.area_id), *([_label(area.name)] if area else [])],
            "listening": self.listening,
            "gate_open": self.is_gate_open(state),
            "satellite_speaking": bool(self.speaking_satellites),
            "sources": [
                {"id": _label(source.id), "name": _label(source.name), "uri": source.uri}
                for source in self.sources
                if source.uri
            ],
        }

    def _device_id(self, entity_id: str) -> str | None:
        entry = er.async_get(self._hass).async_get(entity_id)
        return entry.device_id if entry else None
