"""Changes whether Assist's commands are heard, and which sensor names each member's area."""

from typing import Any, Final

import probatio
from homeassistant.config_entries import ConfigEntryState, ConfigFlowResult, OptionsFlow
from homeassistant.const import Platform
from homeassistant.data_entry_flow import section
from homeassistant.helpers import selector

from .assist.pipelines import async_stop_using_wrappers, async_use_wrappers
from .const import CONF_AREA_SENSORS, CONF_USE_IN_ASSIST
from .coordinator import loaded_home
from .rooms.equipment import async_entity_ids, async_own_entities, async_references

AREA_SENSOR_DOMAINS: Final = [
    Platform.SENSOR,
    Platform.DEVICE_TRACKER,
    Platform.SELECT,
    "input_select",
]


class HomeOptionsFlow(OptionsFlow):
    """One form. Each member has a field, which is named after them."""

    async def async_step_init(self, user_input: dict[str, Any] | None = None) -> ConfigFlowResult:
        """Show the options, or save them."""
        hass, entry = self.hass, self.config_entry
        if entry.state is not ConfigEntryState.LOADED:
            return self.async_abort(reason="not_loaded")
        was_in_assist = entry.options.get(CONF_USE_IN_ASSIST, True)
        if user_input is None:
            return self._async_form(was_in_assist)
        chosen = user_input.get(CONF_AREA_SENSORS, {})
        options = {
            CONF_USE_IN_ASSIST: user_input[CONF_USE_IN_ASSIST],
            CONF_AREA_SENSORS: {
                member_id: async_references(hass, [chosen[name]])[0]
                for name, member_id in self._member_ids.items()
                if name in chosen
            },
        }
        if options[CONF_USE_IN_ASSIST] and not was_in_assist:
            await async_use_wrappers(hass, entry, commands=True)
        elif was_in_assist and not options[CONF_USE_IN_ASSIST]:
            await async_stop_using_wrappers(hass, entry, [Platform.STT])
        return self.async_create_entry(data=options)

    def _async_form(self, is_in_assist: bool) -> ConfigFlowResult:
        self._member_ids = {m.name: m.id for m in loaded_home(self.hass).members.values()}
        references = self.config_entry.options.get(CONF_AREA_SENSORS, {})
        sensors = {
            name: entity_id
            for name, member_id in self._member_ids.items()
            if member_id in references
            for entity_id in async_entity_ids(self.hass, [references[member_id]])
        }
        fields: dict[Any, Any] = {
            probatio.Required(CONF_USE_IN_ASSIST, default=is_in_assist): selector.BooleanSelector()
        }
        if self._member_ids:
            # A member whom their own Room sensor placed would never leave.
            sensor = selector.EntitySelector(
                selector.EntitySelectorConfig(
                    domain=AREA_SENSOR_DOMAINS,
                    exclude_entities=sorted(async_own_entities(self.hass)),
                )
            )
            members = probatio.Schema(
                {probatio.Optional(name): sensor for name in self._member_ids}
            )
            fields[probatio.Optional(CONF_AREA_SENSORS)] = section(members)
        schema = self.add_suggested_values_to_schema(
            probatio.Schema(fields), {CONF_AREA_SENSORS: sensors}
        )
        return self.async_show_form(step_id="init", data_schema=schema)
