"""Connects to the add-on, and offers the first rooms."""

from collections.abc import Mapping
from typing import Any, Final

import probatio
from homeassistant.config_entries import (
    SOURCE_HASSIO,
    ConfigEntry,
    ConfigFlow,
    ConfigFlowResult,
    ConfigSubentryData,
    ConfigSubentryFlow,
)
from homeassistant.const import CONF_HOST, CONF_PORT, CONF_TOKEN
from homeassistant.core import callback
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers import selector
from homeassistant.helpers.service_info.hassio import HassioServiceInfo

from .addon.client import CANNOT_CONNECT, INCOMPATIBLE, UNAUTHORIZED, AddonClient, AddonError
from .assist.pipelines import async_use_wrappers
from .const import CONF_AREA, CONF_USE_IN_ASSIST, DEFAULT_PORT, DOMAIN, NAME, SUBENTRY_ROOM
from .options_flow import HomeOptionsFlow
from .problems import async_check_problems
from .room_flow import RoomFlow
from .rooms.equipment import async_equipment_by_area

CONF_AREAS: Final = "areas"

TOKEN_SCHEMA = probatio.Schema(
    {
        probatio.Required(CONF_TOKEN): selector.TextSelector(
            selector.TextSelectorConfig(type=selector.TextSelectorType.PASSWORD)
        )
    }
)
ADDON_SCHEMA = probatio.Schema(
    {
        probatio.Required(CONF_HOST): selector.TextSelector(),
        probatio.Required(CONF_PORT, default=DEFAULT_PORT): cv.port,
    }
).extend(TOKEN_SCHEMA.schema)
HOME_SCHEMA = probatio.Schema(
    {
        probatio.Optional(CONF_AREAS): selector.AreaSelector(
            selector.AreaSelectorConfig(multiple=True)
        ),
        probatio.Required(CONF_USE_IN_ASSIST, default=True): selector.BooleanSelector(),
    }
)
ERRORS: Final = {UNAUTHORIZED: "invalid_auth", INCOMPATIBLE: INCOMPATIBLE}


class VoicePresenceConfigFlow(ConfigFlow, domain=DOMAIN):
    """Sets up the one add-on of a home.

    The unique id is the domain. Were it the discovery's, Supervisor would delete the entry,
    rooms and all, with the add-on. And `single_config_entry` would block rediscovery.
    """

    def __init__(self) -> None:
        self._data: dict[str, Any] = {}
        self._errors: dict[str, str] = {}
        self._error_text = ""

    @classmethod
    @callback
    def async_get_supported_subentry_types(
        cls, config_entry: ConfigEntry
    ) -> dict[str, type[ConfigSubentryFlow]]:
        """Offer rooms."""
        return {SUBENTRY_ROOM: RoomFlow}

    @staticmethod
    @callback
    def async_get_options_flow(config_entry: ConfigEntry) -> HomeOptionsFlow:
        """Offer the options."""
        return HomeOptionsFlow()

    async def async_step_user(self, user_input: dict[str, Any] | None = None) -> ConfigFlowResult:
        """Ask where the add-on is."""
        if self._async_current_entries(include_ignore=False):
            return self.async_abort(reason="already_configured")
        await self.async_set_unique_id(DOMAIN, raise_on_progress=False)
        if await self._async_try(user_input):
            return await self.async_step_home()
        return self._async_form("user", ADDON_SCHEMA)

    async def async_step_hassio(self, discovery_info: HassioServiceInfo) -> ConfigFlowResult:
        """Take the address and token from Supervisor, also after a reinstall."""
        self._data = {key: discovery_info.config[key] for key in (CONF_HOST, CONF_PORT, CONF_TOKEN)}
        for entry in self._async_current_entries(include_ignore=False):
            # An entry that a user pointed at another machine is left alone.
            if entry.source == SOURCE_HASSIO or entry.data[CONF_HOST] == self._data[CONF_HOST]:
                self.hass.config_entries.async_update_entry(entry, data=self._data)
            return self.async_abort(reason="already_configured")
        await self.async_set_unique_id(DOMAIN)
        self._abort_if_unique_id_configured()
        return await self.async_step_hassio_confirm()

    async def async_step_hassio_confirm(
        self, user_input: dict[str, Any] | None = None
    ) -> ConfigFlowResult:
        """Ask before using the discovered add-on."""
        if await self._async_try(user_input):
            return await self.async_step_home()
        return self._async_form("hassio_confirm", probatio.Schema({}))

    async def async_step_home(self, user_input: dict[str, Any] | None = None) -> ConfigFlowResult:
        """Offer a room for each area that has a satellite, and to hear Assist's commands."""
        if user_input is None:
            areas = [
                area_id
                for area_id, found in async_equipment_by_area(self.hass).items()
                if area_id and found.satellites
            ]
            schema = self.add_suggested_values_to_schema(HOME_SCHEMA, {CONF_AREAS: areas})
            return self.async_show_form(step_id="home", data_schema=schema, last_step=True)
        options = {CONF_USE_IN_ASSIST: user_input[CONF_USE_IN_ASSIST]}
        rooms = [
            ConfigSubentryData(
                subentry_type=SUBENTRY_ROOM,
                title=area.name,
                unique_id=area.id,
                data={CONF_AREA: area.id},
            )
            for area in ar.async_get(self.hass).async_list_areas()
            if area.id in user_input.get(CONF_AREAS, ())
        ]
        return self.async_create_entry(
            title=NAME, data=self._data, options=options, subentries=rooms
        )

    async def async_on_create_entry(self, result: ConfigFlowResult) -> ConfigFlowResult:
        """Change the pipelines, now that the wrappers exist."""
        await async_use_wrappers(self.hass, result["result"])
        async_check_problems(self.hass)
        return result

    async def async_step_reauth(self, entry_data: Mapping[str, Any]) -> ConfigFlowResult:
        """Start over a refused token."""
        self._data = dict(entry_data)
        return await self.async_step_reauth_confirm()

    async def async_step_reauth_confirm(
        self, user_input: dict[str, Any] | None = None
    ) -> ConfigFlowResult:
        """Ask for the new token."""
        if await self._async_try(user_input):
            return self.async_update_and_abort(self._get_reauth_entry(), data=self._data)
        return self._async_form("reauth_confirm", TOKEN_SCHEMA)

    async def async_step_reconfigure(
        self, user_input: dict[str, Any] | None = None
    ) -> ConfigFlowResult:
        """Move to another address, keeping the rooms."""
        entry = self._get_reconfigure_entry()
        self._data = dict(entry.data)
        if await self._async_try(user_input):
            return self.async_update_and_abort(entry, data=self._data)
        return self._async_form("reconfigure", ADDON_SCHEMA)

    async def _async_try(self, user_input: dict[str, Any] | None) -> bool:
        """Take a form's answers, if any, and return whether the add-on accepts them."""
        if user_input is None:
            return False
        self._data |= {k: v.strip() if isinstance(v, str) else v for k, v in user_input.items()}
        try:
            async with AddonClient.from_config(self._data).connect():
                return True
        except AddonError as error:
            self._errors = {"base": ERRORS.get(error.code, CANNOT_CONNECT)}
            self._error_text = str(error)
            return False

    @callback
    def _async_form(self, step_id: str, schema: probatio.Schema) -> ConfigFlowResult:
        """Show a form. The token is never sent back to the browser."""
        known = {key: value for key, value in self._data.items() if key != CONF_TOKEN}
        return self.async_show_form(
            step_id=step_id,
            data_schema=self.add_suggested_values_to_schema(schema, known),
            errors=self._errors,
            description_placeholders={"error": self._error_text},
        )
