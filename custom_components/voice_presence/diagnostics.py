"""Diagnostics: no token, no stream address, no member's name and nothing about a voice."""

from dataclasses import asdict
from typing import Any

from homeassistant.components.diagnostics import async_redact_data
from homeassistant.const import CONF_TOKEN
from homeassistant.core import HomeAssistant

from .assist.pipelines import async_satellite_pipeline
from .assist.wrapper import async_wrappers
from .const import CONF_STREAMS
from .coordinator import Coordinator, VoicePresenceConfigEntry
from .rooms.room import Room


async def async_get_config_entry_diagnostics(
    hass: HomeAssistant, entry: VoicePresenceConfigEntry
) -> dict[str, Any]:
    """Describe the connection and each room."""
    coordinator = entry.runtime_data
    link = coordinator.link
    return {
        "entry": async_redact_data(entry.data, {CONF_TOKEN}),
        "addon": {
            "connected": link.connected,
            "error": link.error and f"{link.error.code}: {link.error}",
            **link.welcome,
        },
        "member_count": len(coordinator.members),
        "wrappers": async_wrappers(hass, entry.entry_id),
        "rooms": [_room(coordinator, room) for room in coordinator.rooms.values()],
    }


def _room(coordinator: Coordinator, room: Room) -> dict[str, Any]:
    state = coordinator.home.room(room.id)
    return {
        "settings": async_redact_data(room.subentry.data, {CONF_STREAMS}),
        "equipment": asdict(room.equipment),
        "speech_to_text": {
            satellite_id: async_satellite_pipeline(coordinator.hass, satellite_id).stt_engine
            for satellite_id in room.equipment.satellites
        },
        "sources": [
            {key: value for key, value in asdict(source).items() if key != "room"}
            for source in coordinator.source_health
            if source.room == room.id
        ],
        "listening": room.listening,
        "gate_open": room.is_gate_open(state),
        "media_playing": room.media_playing,
        "occupied": state.occupied,
        "child_present": state.child_present,
        "adult_present": state.adult_present,
    }
