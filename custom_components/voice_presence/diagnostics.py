"""Diagnostics: no token, no stream address, no member's name and nothing about a voice."""

from dataclasses import asdict
from typing import Any, Final

from homeassistant.components.diagnostics import async_redact_data
from homeassistant.const import CONF_TOKEN
from homeassistant.core import HomeAssistant

from .assist.pipelines import async_satellite_pipelines
from .assist.wrapper import async_wrappers
from .const import CONF_STREAMS
from .coordinator import VoicePresenceConfigEntry
from .rooms.home import LiveHome
from .rooms.room import AreaRoom

SOURCE_FIELDS: Final = ("id", "name", "kind", "state", "error", "dropped_seconds")


async def async_get_config_entry_diagnostics(
    hass: HomeAssistant, entry: VoicePresenceConfigEntry
) -> dict[str, Any]:
    """Describe the connection and each room."""
    home = entry.runtime_data.home
    link = home.link
    welcome = link.welcome.to_dict() if link.welcome else {}
    return {
        "entry": async_redact_data(entry.data, {CONF_TOKEN}),
        "addon": {
            "connected": link.connected,
            "error": link.error and f"{link.error.code}: {link.error}",
            **{key: value for key, value in welcome.items() if key != "protocol"},
        },
        "member_count": len(home.members),
        "wrappers": async_wrappers(hass, entry.entry_id),
        "rooms": [_room(home, room) for room in home.rooms.values()],
    }


def _room(home: LiveHome, room: AreaRoom) -> dict[str, Any]:
    state = home.presence.room(room.id)
    return {
        "settings": async_redact_data(room.subentry.data, {CONF_STREAMS}),
        "equipment": asdict(room.inputs.equipment),
        "speech_to_text": {
            satellite_id: [
                pipeline.stt_engine
                for pipeline in async_satellite_pipelines(home.hass, satellite_id)
            ]
            for satellite_id in room.inputs.equipment.satellites
        },
        "sources": [
            {key: getattr(source, key) for key in SOURCE_FIELDS}
            for source in home.source_health
            if source.room == room.id
        ],
        "listening": home.switches.allow(room),
        "gate_open": room.is_gate_open(state),
        "media": room.inputs.media.value,
        "times": home.presence.times(room.id),
        "occupied": state.occupied,
        "child_present": state.child_present,
        "adult_present": state.adult_present,
    }
