"""Asks a room's cameras for their stream addresses, and asks again when those may have changed."""

import asyncio
from collections.abc import Callable, Container, Iterable
from typing import Final

from homeassistant.components import camera
from homeassistant.components.camera.helper import get_camera_from_entity_id
from homeassistant.config_entries import ConfigEntry
from homeassistant.const import STATE_UNAVAILABLE
from homeassistant.core import CALLBACK_TYPE, Event, EventStateChangedData, HomeAssistant, callback
from homeassistant.helpers.event import async_track_state_change_event

from ..const import LOGGER
from .sources import SourceAddress, is_stream_address

ANSWER_SECONDS: Final = 10


class RoomCameras:
    """The cameras of one room, by entity id."""

    def __init__(self, hass: HomeAssistant, entry: ConfigEntry, on_change: Callable[[], None]):
        self._hass = hass
        self._entry = entry
        self._on_change = on_change
        self._addresses: dict[str, SourceAddress] = {}

    @property
    def addresses(self) -> tuple[SourceAddress, ...]:
        """Return what each camera last answered."""
        return tuple(self._addresses.values())

    @callback
    def async_follow(self, entity_ids: Iterable[str]) -> CALLBACK_TYPE:
        """Follow these cameras until the returned function is called."""
        known = self._addresses
        self._addresses = {key: known.get(key) or SourceAddress(key, key) for key in entity_ids}
        for entity_id in self._addresses.keys() - known.keys():
            self._async_ask(entity_id)
        return async_track_state_change_event(self._hass, list(self._addresses), self._async_state)

    @callback
    def async_retry(self, down: Container[str]) -> None:
        """Ask again where a camera gave no address, or one that may have expired."""
        for address in self.addresses:
            if address.uri is None or address.id in down:
                self._async_ask(address.id)

    @callback
    def _async_state(self, event: Event[EventStateChangedData]) -> None:
        old = event.data["old_state"]
        if old is None or old.state == STATE_UNAVAILABLE:
            self._async_ask(event.data["entity_id"])

    @callback
    def _async_ask(self, entity_id: str) -> None:
        async def ask() -> None:
            address = await _async_address(self._hass, entity_id)
            if entity_id in self._addresses:
                self._addresses[entity_id] = address
                self._on_change()

        self._entry.async_create_background_task(
            self._hass, ask(), f"ask {entity_id}", eager_start=False
        )


async def _async_address(hass: HomeAssistant, entity_id: str) -> SourceAddress:
    uri = options = None
    try:
        async with asyncio.timeout(ANSWER_SECONDS):
            uri = await camera.async_get_stream_source(hass, entity_id)
        options = dict(get_camera_from_entity_id(hass, entity_id).stream_options) or None
    except Exception as error:
        # Another integration's error may quote the address, so only its type is logged.
        LOGGER.debug("%s gave no stream address: %s", entity_id, type(error).__name__)
    name = state.name if (state := hass.states.get(entity_id)) else entity_id
    return SourceAddress(entity_id, name, uri if is_stream_address(uri or "") else None, options)
