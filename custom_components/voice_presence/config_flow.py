"""Connects to the add-on, and offers the first rooms."""

from collections.abc import Container, Mapping
from types import MappingProxyType
from typing import Any, Final

import probatio
from homeassistant.config_entries import (
    SOURCE_HASSIO,
    ConfigEntry,
    ConfigFlow,
    ConfigFlowResult,
    ConfigSubentry,
    ConfigSubentryData,
    ConfigSubentryFlow,
)
from homeassistant.const import CONF_HOST, CONF_PORT, CONF_TOKEN
from homeassistant.core import callback
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers import selector
from homeassistant.helpers.service_info.hassio import HassioServiceInfo
from homeassistant.helpers.translation import async_load_integrations

from .addon.client import CANNOT_CONNECT, INCOMPATIBLE, UNAUTHORIZED, AddonClient, AddonError
from .addon.messages import Member
from .assist.pipelines import async_use_wrappers
from .const import (
    CONF_AREA,
    CONF_HOUSEHOLD_KNOWN,
    CONF_USE_IN_ASSIST,
    DEFAULT_PORT,
    DOMAIN,
    NAME,
    SUBENTRY_ROOM,
)
from .household_form import (
    CONF_HOUSEHOLD,
    async_list_members,
    async_set_household,
    household_section,
    household_values,
    is_household_known,
)
from .issues import async_check_problems
from .options_flow import HomeOptionsFlow
from .room_flow import RoomFlow
from .rooms.equipment import async_equipment_by_area
from .texts import error_text

CONF_AREAS: Final = "areas"

TOKEN = selector.TextSelector(selector.TextSelectorConfig(type=selector.TextSelectorType.PASSWORD))
TOKEN_SCHEMA = probatio.Schema({probatio.Required(CONF_TOKEN): TOKEN})
ADDRESS_SCHEMA = probatio.Schema(
    {
        probatio.Required(CONF_HOST): selector.TextSelector(),
        probatio.Required(CONF_PORT, default=DEFAULT_PORT): cv.port,
    }
)
ADDON_SCHEMA = ADDRESS_SCHEMA.extend(TOKEN_SCHEMA.schema)
RECONFIGURE_SCHEMA = ADDRESS_SCHEMA.extend({probatio.Optional(CONF_TOKEN): TOKEN})
AREAS_SCHEMA = probatio.Schema(
    {
        probatio.Optional(CONF_AREAS): selector.AreaSelector(
            selector.AreaSelectorConfig(multiple=True)
        )
    }
)
HOME_SCHEMA = AREAS_SCHEMA.extend(
    {probatio.Required(CONF_USE_IN_ASSIST, default=True): selector.BooleanSelector()}
)
ERRORS: Final = {UNAUTHORIZED: "invalid_auth", INCOMPATIBLE: INCOMPATIBLE}


class VoicePresenceConfigFlow(ConfigFlow, domain=DOMAIN):
    """Sets up the one add-on of a home.

    The unique id is the domain. Were it the discovery's, Supervisor would delete the entry,
    rooms and all, with the add-on. And `single_config_entry` would block rediscovery.
    """

    MINOR_VERSION = 2

    def __init__(self) -> None:
        self._data: dict[str, Any] = {}
        self._errors: dict[str, str] = {}
        self._error_text = ""
        self._typed_token: str | None = None
        self._members: list[Member] = []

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
            return await self.async_step_rooms()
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
        """Offer a room for each area with a satellite, to hear Assist, and ask who lives here."""
        client, error = AddonClient.from_config(self._data), None
        try:
            if user_input is None:
                self._members = await async_list_members(client)
            else:
                if household := user_input.get(CONF_HOUSEHOLD, {}):
                    await async_set_household(self.hass, client, household, self._members)
                options = {
                    CONF_USE_IN_ASSIST: user_input[CONF_USE_IN_ASSIST],
                    CONF_HOUSEHOLD_KNOWN: is_household_known(household),
                }
                rooms = self._new_rooms(user_input.get(CONF_AREAS, ()))
                return self.async_create_entry(
                    title=NAME, data=self._data, options=options, subentries=rooms
                )
        except HomeAssistantError as failure:
            error = failure
            await async_load_integrations(self.hass, {DOMAIN})
        schema = HOME_SCHEMA.extend(
            {probatio.Optional(CONF_HOUSEHOLD): household_section(self.hass)}
        )
        suggested = user_input or {
            CONF_AREAS: self._suggested_areas(),
            CONF_HOUSEHOLD: household_values(self.hass, self._members, is_known=True),
        }
        return self.async_show_form(
            step_id="home",
            data_schema=self.add_suggested_values_to_schema(schema, suggested),
            errors={"base": "household"} if error else {},
            description_placeholders={"error": error_text(self.hass, error)},
            last_step=True,
        )

    async def async_step_rooms(self, user_input: dict[str, Any] | None = None) -> ConfigFlowResult:
        """Add rooms to the home. A home has one add-on, so this is what the main button does."""
        if user_input is None:
            suggested = {CONF_AREAS: self._suggested_areas()}
            schema = self.add_suggested_values_to_schema(AREAS_SCHEMA, suggested)
            return self.async_show_form(step_id="rooms", data_schema=schema, last_step=True)
        rooms = self._new_rooms(user_input.get(CONF_AREAS, ()))
        for entry in self._async_current_entries(include_ignore=False):
            for room in rooms:
                subentry = ConfigSubentry(
                    data=MappingProxyType(room["data"]),
                    subentry_type=SUBENTRY_ROOM,
                    title=room["title"],
                    unique_id=room["unique_id"],
                )
                self.hass.config_entries.async_add_subentry(entry, subentry)
        count = {"count": str(len(rooms))}
        return self.async_abort(reason="rooms_added", description_placeholders=count)

    def _new_rooms(self, area_ids: Container[str]) -> list[ConfigSubentryData]:
        taken = {
            room.unique_id
            for entry in self._async_current_entries(include_ignore=False)
            for room in entry.subentries.values()
        }
        return [
            ConfigSubentryData(
                subentry_type=SUBENTRY_ROOM,
                title=area.name,
                unique_id=area.id,
                data={CONF_AREA: area.id},
            )
            for area in ar.async_get(self.hass).async_list_areas()
            if area.id in area_ids and area.id not in taken
        ]

    def _suggested_areas(self) -> list[str | None]:
        by_area = async_equipment_by_area(self.hass)
        heard = [area_id for area_id, found in by_area.items() if area_id and found.satellites]
        return [room["unique_id"] for room in self._new_rooms(heard)]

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
        return self._async_form("reconfigure", RECONFIGURE_SCHEMA)

    async def _async_try(self, user_input: dict[str, Any] | None) -> bool:
        """Take a form's answers, if any, and return whether the add-on accepts them."""
        if user_input is None:
            return False
        answers = {k: v.strip() if isinstance(v, str) else v for k, v in user_input.items()}
        if not answers.get(CONF_TOKEN) and CONF_TOKEN in self._data:
            answers.pop(CONF_TOKEN, None)
        self._data |= answers
        try:
            async with AddonClient.from_config(self._data).connect():
                return True
        except AddonError as error:
            self._errors = {"base": ERRORS.get(error.code, CANNOT_CONNECT)}
            self._error_text = str(error)
            self._typed_token = answers.get(CONF_TOKEN) if error.code == CANNOT_CONNECT else None
            return False

    @callback
    def _async_form(self, step_id: str, schema: probatio.Schema) -> ConfigFlowResult:
        """Show a form. A token is in it only if it was just typed, and could not be tried."""
        known = {key: value for key, value in self._data.items() if key != CONF_TOKEN}
        if self._typed_token:
            known[CONF_TOKEN] = self._typed_token
        return self.async_show_form(
            step_id=step_id,
            data_schema=self.add_suggested_values_to_schema(schema, known),
            errors=self._errors,
            description_placeholders={"error": self._error_text},
        )
