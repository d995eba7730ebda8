"""Changes who lives here, their area sensors, and whether Assist's commands are heard."""

from typing import Any, Final

import probatio
from homeassistant.config_entries import ConfigEntryState, ConfigFlowResult, OptionsFlow
from homeassistant.const import Platform
from homeassistant.data_entry_flow import section
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import selector

from .addon.messages import Member
from .assist.pipelines import async_stop_using_wrappers, async_use_wrappers
from .const import CONF_AREA_SENSORS, CONF_HOUSEHOLD_KNOWN, CONF_USE_IN_ASSIST
from .coordinator import loaded_home
from .household_form import (
    CONF_HOUSEHOLD,
    LISTS,
    async_set_household,
    household_section,
    household_values,
    is_household_known,
)
from .rooms.equipment import async_entity_ids, async_own_entities, async_references
from .texts import error_text

AREA_SENSOR_DOMAINS: Final = [
    Platform.SENSOR,
    Platform.DEVICE_TRACKER,
    Platform.SELECT,
    "input_select",
]


class HomeOptionsFlow(OptionsFlow):
    """One form. Each member has a field, which is named after them."""

    _members: list[Member]

    async def async_step_init(self, user_input: dict[str, Any] | None = None) -> ConfigFlowResult:
        """Show the options, or save them."""
        hass, entry = self.hass, self.config_entry
        if entry.state is not ConfigEntryState.LOADED:
            return self.async_abort(reason="not_loaded")
        was_in_assist = entry.options.get(CONF_USE_IN_ASSIST, True)
        if user_input is None:
            self._members = list(loaded_home(hass).members.values())
            return self._async_form(self._values())
        is_known = entry.options.get(CONF_HOUSEHOLD_KNOWN, False)
        if household := user_input.get(CONF_HOUSEHOLD):
            is_known = is_household_known(household)
            try:
                # The other options can be saved while the add-on is down.
                if any(
                    household.get(key, []) != self._values()[CONF_HOUSEHOLD][key] for key in LISTS
                ):
                    client = loaded_home(hass).link.client
                    await async_set_household(hass, client, household, self._members)
            except HomeAssistantError as error:
                return self._async_form(user_input, error)
        chosen = user_input.get(CONF_AREA_SENSORS, {})
        options = {
            CONF_USE_IN_ASSIST: user_input[CONF_USE_IN_ASSIST],
            CONF_HOUSEHOLD_KNOWN: is_known,
            CONF_AREA_SENSORS: {
                member.id: async_references(hass, [chosen[member.name]])[0]
                for member in self._members
                if member.name in chosen
            },
        }
        if options[CONF_USE_IN_ASSIST] and not was_in_assist:
            await async_use_wrappers(hass, entry, commands=True)
        elif was_in_assist and not options[CONF_USE_IN_ASSIST]:
            await async_stop_using_wrappers(hass, entry, [Platform.STT])
        return self.async_create_entry(data=options)

    def _values(self) -> dict[str, Any]:
        options = self.config_entry.options
        references = options.get(CONF_AREA_SENSORS, {})
        is_known = options.get(CONF_HOUSEHOLD_KNOWN) or not self._members
        return {
            CONF_HOUSEHOLD: household_values(self.hass, self._members, is_known=is_known),
            CONF_AREA_SENSORS: {
                member.name: entity_id
                for member in self._members
                if member.id in references
                for entity_id in async_entity_ids(self.hass, [references[member.id]])
            },
        }

    def _async_form(
        self, values: dict[str, Any], error: HomeAssistantError | None = None
    ) -> ConfigFlowResult:
        is_in_assist = self.config_entry.options.get(CONF_USE_IN_ASSIST, True)
        fields: dict[Any, Any] = {
            probatio.Required(CONF_USE_IN_ASSIST, default=is_in_assist): selector.BooleanSelector(),
            probatio.Optional(CONF_HOUSEHOLD): household_section(self.hass),
        }
        if self._members:
            # A member whom their own Room sensor placed would never leave.
            own = sorted(async_own_entities(self.hass))
            sensor = selector.EntitySelector(
                selector.EntitySelectorConfig(domain=AREA_SENSOR_DOMAINS, exclude_entities=own)
            )
            sensors = probatio.Schema({probatio.Optional(m.name): sensor for m in self._members})
            fields[probatio.Optional(CONF_AREA_SENSORS)] = section(sensors, {"collapsed": True})
        return self.async_show_form(
            step_id="init",
            data_schema=self.add_suggested_values_to_schema(probatio.Schema(fields), values),
            errors={"base": "household"} if error else {},
            description_placeholders={"error": error_text(self.hass, error)},
        )
