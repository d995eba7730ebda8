"""Puts the wrappers into Assist's pipelines, and takes them out again."""

from collections.abc import Container, Mapping
from typing import Any, Final

from homeassistant.components import assist_pipeline, wake_word
from homeassistant.components.assist_pipeline import Pipeline
from homeassistant.components.assist_pipeline.pipeline import async_get_pipeline
from homeassistant.components.assist_satellite.const import DATA_COMPONENT
from homeassistant.config_entries import ConfigEntry
from homeassistant.const import Platform
from homeassistant.core import Event, HomeAssistant, callback, split_entity_id
from homeassistant.helpers import entity_registry as er

from ..const import CONF_OVERHEAR_SATELLITES, CONF_USE_IN_ASSIST
from .wrapper import async_wrappers

# The translation keys of core's selects for a device's first pipeline, and for its others.
PIPELINE_SELECTS: Final = ("pipeline", "pipeline_n")


@callback
def async_satellite_pipelines(hass: HomeAssistant, entity_id: str) -> list[Pipeline]:
    """Return the pipelines that a satellite is set to use: it may have one for each wake word."""
    component = hass.data.get(DATA_COMPONENT)
    satellite = component.get_entity(entity_id) if component else None
    # This is only the select of the wake word that was said last.
    select_ids = [satellite.pipeline_entity_id if satellite else None]
    registry = er.async_get(hass)
    if (entry := registry.async_get(entity_id)) and entry.device_id:
        select_ids += [
            select.entity_id
            for select in er.async_entries_for_device(registry, entry.device_id)
            if select.domain == Platform.SELECT and select.translation_key in PIPELINE_SELECTS
        ]
    names = [state.state for key in select_ids if key and (state := hass.states.get(key))]
    named = {p.name: p for p in reversed(assist_pipeline.async_get_pipelines(hass))}
    preferred = async_get_pipeline(hass)
    return [named.get(name, preferred) for name in dict.fromkeys(names)] or [preferred]


@callback
def async_wake_word_engine(hass: HomeAssistant, pipeline: Pipeline) -> str | None:
    """Return the entity that detects wake words for a pipeline's streaming satellites."""
    return pipeline.wake_word_entity or wake_word.async_default_entity(hass)


@callback
def async_usable_wrappers(
    hass: HomeAssistant, entry: ConfigEntry, *, commands: bool = False
) -> dict[str, str]:
    """Return the wrappers that pipelines should use, keyed by the engines that they replace.

    With `commands`, that includes speech-to-text even if the user has declined it.
    """
    wanted: dict[str, bool] = {
        Platform.STT: commands or entry.options.get(CONF_USE_IN_ASSIST, True),
        Platform.WAKE_WORD: any(
            room.data.get(CONF_OVERHEAR_SATELLITES) for room in entry.subentries.values()
        ),
    }
    return {
        engine_id: wrapper_id
        for engine_id, wrapper_id in async_wrappers(hass, entry.entry_id).items()
        if (state := hass.states.get(wrapper_id)) and wanted[state.domain]
    }


async def async_use_wrappers(
    hass: HomeAssistant, entry: ConfigEntry, *, commands: bool = False
) -> None:
    """Point every pipeline at the wrappers of the engines that it uses."""
    await _async_replace(hass, async_usable_wrappers(hass, entry, commands=commands))


async def async_stop_using_wrappers(
    hass: HomeAssistant,
    entry: ConfigEntry,
    domains: Container[str] = (Platform.STT, Platform.WAKE_WORD),
) -> list[str]:
    """Give every pipeline its own engines back, and return the names of those that changed."""
    engines = {
        wrapper_id: engine_id
        for engine_id, wrapper_id in async_wrappers(hass, entry.entry_id).items()
        if split_entity_id(wrapper_id)[0] in domains
    }
    return await _async_replace(hass, engines)


@callback
def async_follow_wrappers(hass: HomeAssistant, entry: ConfigEntry) -> None:
    """Keep pipelines working when a user renames or disables a wrapper."""

    @callback
    def is_change(data: Mapping[str, Any]) -> bool:
        return not {"entity_id", "disabled_by"}.isdisjoint(data.get("changes", ()))

    async def follow(event: Event[Any]) -> None:
        entity_id = event.data["entity_id"]
        for engine_id, wrapper_id in async_wrappers(hass, entry.entry_id).items():
            if wrapper_id == entity_id:
                disabled = er.async_get(hass).entities[entity_id].disabled
                old_id = event.data.get("old_entity_id", entity_id)
                await _async_replace(hass, {old_id: engine_id if disabled else wrapper_id})

    entry.async_on_unload(
        hass.bus.async_listen(er.EVENT_ENTITY_REGISTRY_UPDATED, follow, is_change)
    )


async def _async_replace(hass: HomeAssistant, replacements: Mapping[str, str]) -> list[str]:
    changed = []
    for pipeline in assist_pipeline.async_get_pipelines(hass):
        stt_engine = replacements.get(pipeline.stt_engine or "")
        wake_word_entity = replacements.get(async_wake_word_engine(hass, pipeline) or "")
        if stt_engine or wake_word_entity:
            await assist_pipeline.async_update_pipeline(
                hass,
                pipeline,
                stt_engine=stt_engine or pipeline.stt_engine,
                wake_word_entity=wake_word_entity or pipeline.wake_word_entity,
            )
            changed.append(pipeline.name)
    return changed
