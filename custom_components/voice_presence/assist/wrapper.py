"""What the speech-to-text and wake-word wrappers share: there is one for each other engine."""

from collections.abc import Callable, Mapping
from typing import Any

from homeassistant.config_entries import ConfigEntry
from homeassistant.const import EVENT_STATE_CHANGED, STATE_UNAVAILABLE, Platform
from homeassistant.core import Event, EventStateChangedData, HomeAssistant, State, callback
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.device_registry import DeviceInfo
from homeassistant.helpers.entity import Entity
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback
from homeassistant.helpers.event import async_track_state_added_domain

from ..rooms.equipment import async_own_entities, async_references
from ..rooms.home import LiveHome


class Wrapper(Entity):
    """Stands in for another entity, whose registry id is its unique id."""

    _attr_has_entity_name = True
    _attr_unique_id: str

    def __init__(self, home: LiveHome, device: DeviceInfo, reference: str, name: str) -> None:
        self.home = home
        self._attr_unique_id = reference
        self._attr_name = name
        self._attr_device_info = device

    @property
    def wrapped_id(self) -> str:
        """Return the wrapped entity's id, whatever it has been renamed to."""
        registry = er.async_get(self.hass)
        return er.async_resolve_entity_id(registry, self._attr_unique_id) or self._attr_unique_id

    @property
    def available(self) -> bool:
        """Follow the wrapped entity, and never the add-on."""
        state = self.hass.states.get(self.wrapped_id)
        return state is not None and state.state != STATE_UNAVAILABLE

    async def async_added_to_hass(self) -> None:
        """Follow the wrapped entity's availability."""
        await super().async_added_to_hass()
        prefix = f"{self.platform.domain}."

        @callback
        def is_wrapped(data: Mapping[str, Any]) -> bool:
            entity_id: str = data["entity_id"]
            return entity_id.startswith(prefix) and entity_id == self.wrapped_id

        @callback
        def follow(_: Event[EventStateChangedData]) -> None:
            self.async_write_ha_state()

        self.async_on_remove(self.hass.bus.async_listen(EVENT_STATE_CHANGED, follow, is_wrapped))


@callback
def async_wrappers(hass: HomeAssistant, entry_id: str) -> dict[str, str]:
    """Return the entity id of each engine's wrapper, keyed by the engine's."""
    registry = er.async_get(hass)
    return {
        wrapped_id: entity.entity_id
        for entity in er.async_entries_for_config_entry(registry, entry_id)
        if entity.domain in (Platform.STT, Platform.WAKE_WORD)
        and (wrapped_id := er.async_resolve_entity_id(registry, entity.unique_id))
    }


@callback
def async_add_wrappers(
    hass: HomeAssistant,
    entry: ConfigEntry,
    async_add_entities: AddConfigEntryEntitiesCallback,
    domain: Platform,
    make_wrapper: Callable[[str, str], Wrapper],
) -> None:
    """Keep one wrapper for each of a domain's other entities, as they come and go."""
    registry = er.async_get(hass)
    wrapped: set[str] = set()

    @callback
    def wrap(state: State) -> None:
        (reference,) = async_references(hass, [state.entity_id])
        if reference not in wrapped and state.entity_id not in async_own_entities(hass):
            wrapped.add(reference)
            async_add_entities([make_wrapper(reference, state.name)])

    @callback
    def added(event: Event[EventStateChangedData]) -> None:
        if state := hass.states.get(event.data["entity_id"]):
            wrap(state)

    @callback
    def is_removal(data: Mapping[str, Any]) -> bool:
        return bool(data["action"] == "remove" and data["entity_id"].startswith(f"{domain}."))

    @callback
    def remove_orphans(_: Event[Any] | None = None) -> None:
        for entity in er.async_entries_for_config_entry(registry, entry.entry_id):
            if entity.domain == domain and not er.async_resolve_entity_id(
                registry, entity.unique_id
            ):
                wrapped.discard(entity.unique_id)
                registry.async_remove(entity.entity_id)

    remove_orphans()
    for state in hass.states.async_all(domain):
        wrap(state)
    entry.async_on_unload(async_track_state_added_domain(hass, domain, added))
    entry.async_on_unload(
        hass.bus.async_listen(er.EVENT_ENTITY_REGISTRY_UPDATED, remove_orphans, is_removal)
    )
