"""Sends a card what has changed, through reloads of the integration."""

from collections.abc import Callable
from typing import Any

import probatio
from homeassistant.components.websocket_api.connection import ActiveConnection
from homeassistant.components.websocket_api.decorators import websocket_command
from homeassistant.config_entries import SIGNAL_CONFIG_ENTRY_CHANGED
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.dispatcher import async_dispatcher_connect
from homeassistant.util import dt as dt_util

from ..const import DOMAIN
from ..coordinator import VoicePresenceCoordinator
from .views import CardViews, View


class CardFeed:
    """One card's subscription. A message has `home` and each of `rooms` only if it has changed."""

    def __init__(self, hass: HomeAssistant, connection: ActiveConnection, message_id: int) -> None:
        self._hass, self._connection, self._message_id = hass, connection, message_id
        self._coordinator: VoicePresenceCoordinator | None = None
        self._stop_following: Callable[[], None] = lambda: None
        self._home: View = {}
        self._rooms: dict[str, View] = {}
        self._stops = [
            async_dispatcher_connect(hass, SIGNAL_CONFIG_ENTRY_CHANGED, self.async_update),
            hass.bus.async_listen(er.EVENT_ENTITY_REGISTRY_UPDATED, self.async_update),
        ]

    @callback
    def async_stop(self) -> None:
        """Send nothing more."""
        for stop in (self._stop_following, *self._stops):
            stop()

    @callback
    def async_update(self, *_: object) -> None:
        """Send what differs from what was last sent. A room that has gone is sent as null."""
        self._follow_entry()
        home: View = {"state": "not_loaded", "listening": True, "members": []}
        rooms: dict[str, View] = {}
        if self._coordinator:
            views = CardViews(self._coordinator, self._connection.user)
            home, rooms = views.home(), views.rooms()
        changed = {
            key: rooms.get(key)
            for key in self._rooms | rooms
            if rooms.get(key) != self._rooms.get(key)
        }
        if changed or home != self._home:
            message = {"now": dt_util.utcnow().timestamp(), "rooms": changed}
            self._connection.send_event(
                self._message_id, message | ({"home": home} if home != self._home else {})
            )
        self._home, self._rooms = home, rooms

    def _follow_entry(self) -> None:
        entries = self._hass.config_entries.async_loaded_entries(DOMAIN)
        coordinator = entries[0].runtime_data if entries else None
        if coordinator is not self._coordinator:
            self._stop_following()
            self._coordinator = coordinator
            self._stop_following = (
                coordinator.async_add_listener(self.async_update) if coordinator else lambda: None
            )


@websocket_command({probatio.Required("type"): f"{DOMAIN}/subscribe_card"})
@callback
def subscribe(hass: HomeAssistant, connection: ActiveConnection, message: dict[str, Any]) -> None:
    """Start a card's subscription."""
    feed = CardFeed(hass, connection, message["id"])
    connection.subscriptions[message["id"]] = feed.async_stop
    connection.send_result(message["id"])
    feed.async_update()
