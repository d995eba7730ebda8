"""Brings the rooms' settings from 0.1.0 up to date."""

from homeassistant.components.binary_sensor.const import BinarySensorDeviceClass
from homeassistant.config_entries import ConfigEntry
from homeassistant.const import Platform
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import entity_registry as er

from ..const import CONF_ADDED, CONF_AREA, CONF_IGNORED
from .adoption import is_derived


@callback
def async_keep_derived_motion(hass: HomeAssistant, entry: ConfigEntry) -> None:
    """Keep the derived motion sensors that 0.1.0 picked up, as if the user had added them.

    Those that say occupancy are let go, since they are the ones that follow a room's own.
    """
    derived = [
        sensor
        for sensor in er.async_get(hass).entities.values()
        if sensor.domain == Platform.BINARY_SENSOR
        and (sensor.device_class or sensor.original_device_class) == BinarySensorDeviceClass.MOTION
        and not sensor.disabled
        and is_derived(hass, sensor)
    ]
    for room in list(entry.subentries.values()):
        added = list(room.data.get(CONF_ADDED, ()))
        kept = [
            sensor.id
            for sensor in derived
            if er.async_get_effective_area_id(hass, sensor) == room.data[CONF_AREA]
            and sensor.id not in (*added, *room.data.get(CONF_IGNORED, ()))
        ]
        if kept:
            data = {**room.data, CONF_ADDED: added + kept}
            hass.config_entries.async_update_subentry(entry, room, data=data)
