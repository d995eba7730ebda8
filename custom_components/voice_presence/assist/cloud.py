"""Keeps Home Assistant Cloud from making its voice assistant a second time.

At each login it looks for a pipeline with its own engines. It does not know its engine's wrapper.
"""

from typing import Any, Final

from homeassistant.components import assist_pipeline
from homeassistant.components.assist_pipeline import Pipeline
from homeassistant.components.assist_pipeline.pipeline import KEY_ASSIST_PIPELINE
from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.collection import CHANGE_ADDED

from ..const import DOMAIN
from .wrapper import async_wrappers

CLOUD_DOMAIN: Final = "cloud"
# Before 2026.12, and from then on.
CLOUD_PIPELINE_NAMES: Final = ("Home Assistant Cloud", "Home Assistant Link")


@callback
def async_remove_cloud_duplicates(hass: HomeAssistant, entry: ConfigEntry) -> None:
    """Remove a pipeline that Cloud adds only because its own is wrapped."""
    store = hass.data[KEY_ASSIST_PIPELINE].pipeline_store

    async def changed(change: str, pipeline_id: str, _: Any) -> None:
        if change == CHANGE_ADDED and _is_duplicate(hass, entry, store.data[pipeline_id]):
            # Apart, so that every other listener learns of the addition before the removal.
            removal = store.async_delete_item(pipeline_id)
            entry.async_create_task(hass, removal, f"{DOMAIN} duplicate", eager_start=False)

    entry.async_on_unload(store.async_add_listener(changed))


def _is_duplicate(hass: HomeAssistant, entry: ConfigEntry, new: Pipeline) -> bool:
    engine = er.async_get(hass).async_get(new.stt_engine or "")
    if new.name not in CLOUD_PIPELINE_NAMES or engine is None or engine.platform != CLOUD_DOMAIN:
        return False
    wrapper_id = async_wrappers(hass, entry.entry_id).get(engine.entity_id)
    return wrapper_id is not None and any(
        (old.stt_engine, old.tts_engine, old.conversation_engine)
        == (wrapper_id, new.tts_engine, new.conversation_engine)
        for old in assist_pipeline.async_get_pipelines(hass)
    )
