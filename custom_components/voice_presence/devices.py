"""The devices of the home, its rooms and its members."""

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import callback
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers.device_registry import DeviceInfo

from .addon.messages import Member
from .const import DOMAIN, MODEL_MEMBER, MODEL_ROOM, NAME
from .rooms.home import LiveHome
from .rooms.room import AreaRoom


def _device(identifier: str, name: str, model: str) -> DeviceInfo:
    return DeviceInfo(identifiers={(DOMAIN, identifier)}, name=name, model=model, manufacturer=NAME)


def home_device(entry: ConfigEntry) -> DeviceInfo:
    """Describe the home as a whole."""
    return _device(entry.entry_id, NAME, "Home")


def room_device(room: AreaRoom) -> DeviceInfo:
    """Describe a room."""
    return _device(room.id, room.name, MODEL_ROOM)


def member_device(key: str, member: Member) -> DeviceInfo:
    """Describe a member."""
    return _device(key, member.name, MODEL_MEMBER)


@callback
def async_update_devices(home: LiveHome) -> None:
    """Follow new names, put new rooms in their areas, and remove forgotten members."""
    registry = dr.async_get(home.hass)
    for device in dr.async_entries_for_config_entry(registry, home.entry.entry_id):
        ((_, identifier),) = device.identifiers
        if room := home.rooms.get(identifier):
            # Not before the entities exist: their ids would name the room twice.
            area_id = device.area_id or (room.area_id if room.area else None)
            registry.async_update_device(device.id, name=room.name, area_id=area_id)
        elif member := home.member_inputs.by_device_key.get(identifier):
            registry.async_update_device(device.id, name=member.name)
        elif device.model == MODEL_MEMBER:
            registry.async_remove_device(device.id)
        elif welcome := home.link.welcome:
            registry.async_update_device(device.id, sw_version=welcome.version)
