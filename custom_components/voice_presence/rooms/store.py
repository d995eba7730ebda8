"""The file that carries presence and the Listening switches over a restart."""

from collections.abc import Callable
from typing import Any, Final

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.storage import Store

from ..const import DOMAIN
from ..texts import async_notify

VERSION: Final = 1
# 2: members are known by id, and no longer by name.
MINOR_VERSION: Final = 2
SAVE_SECONDS: Final = 60


class HomeStore(Store[dict[str, Any]]):
    """The state of the home."""

    def __init__(self, hass: HomeAssistant) -> None:
        super().__init__(
            hass, VERSION, DOMAIN, private=True, atomic_writes=True, minor_version=MINOR_VERSION
        )
        self._is_pending = False

    async def async_load_for(self, entry: ConfigEntry) -> dict[str, Any]:
        """Return the state. If it is lost, nobody knows which rooms were off, so all are."""
        if (stored := await self.async_load()) is not None:
            return stored
        is_new = not er.async_entries_for_config_entry(er.async_get(self.hass), entry.entry_id)
        if not is_new:
            async_notify(self.hass, "state", "state_lost")
        await self.async_save(stored := {"listening": is_new})
        return stored

    @callback
    def async_save_soon(self, to_dict: Callable[[], dict[str, Any]]) -> None:
        """Save within a minute, or when Home Assistant stops. A busy room cannot put it off."""

        def take() -> dict[str, Any]:
            self._is_pending = False
            return to_dict()

        if not self._is_pending:
            self._is_pending = True
            self.async_delay_save(take, SAVE_SECONDS)

    async def async_save(self, data: dict[str, Any]) -> None:
        """Save now, in place of any save that is pending."""
        self._is_pending = False
        await super().async_save(data)

    async def _async_migrate_func(
        self, old_major_version: int, old_minor_version: int, old_data: dict[str, Any]
    ) -> dict[str, Any]:
        if old_minor_version < 2:
            _names_to_ids(old_data)
        return old_data


def _names_to_ids(data: dict[str, Any]) -> None:
    ids = {member["name"]: member["id"] for member in data.get("members", ())}
    for room in data.get("rooms", {}).values():
        if verdict := room.get("verdict"):
            verdict["member_id"] = ids.get(verdict["member"])
    # The voice that all strangers shared had the empty name.
    keys = ids | {"": ""}
    for room in data.get("home", {}).get("rooms", {}).values():
        voices = room.get("voices", {})
        room["voices"] = {keys[name]: voice for name, voice in voices.items() if name in keys}
