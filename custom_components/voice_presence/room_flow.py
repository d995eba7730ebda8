"""Adds a room, or changes one."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from datetime import timedelta
from typing import Any, Final

import probatio
from homeassistant.config_entries import SOURCE_USER, ConfigSubentryFlow, SubentryFlowResult
from homeassistant.const import Platform
from homeassistant.core import HomeAssistant
from homeassistant.data_entry_flow import section
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import selector

from .const import (
    CONF_AREA,
    CONF_CAMERAS,
    CONF_LISTEN,
    CONF_MICROPHONES,
    CONF_OVERHEAR_SATELLITES,
    CONF_STREAMS,
    CONF_TIMES,
    Listen,
)
from .presence import AUTOMATIC_TIMES, DEFAULT_TIMES
from .rooms.equipment import (
    EQUIPMENT_DOMAINS,
    async_equipment_by_area,
    async_equipment_changes,
    async_own_entities,
    async_references,
    async_room_equipment,
)
from .rooms.passwords import has_mask, hide_passwords, restore_passwords
from .rooms.room import can_ever_listen
from .rooms.sources import camera_ids, is_microphone_address, is_stream_address
from .texts import translated

CONF_SOURCES: Final = "sources"
# The automatic times stay empty in the form, and whatever a user enters for them is kept.
FIXED_TIMES: Final = {
    k: seconds for k, seconds in DEFAULT_TIMES.items() if k not in AUTOMATIC_TIMES
}
LONGEST_TIME: Final = timedelta(days=1)
MAX_SOURCES: Final = 8
TIME_LABELS: Final = "config_subentries.room.step.settings.sections.times.data"

AREA_SCHEMA = probatio.Schema({probatio.Required(CONF_AREA): selector.AreaSelector()})
ADDRESSES = selector.TextSelector(selector.TextSelectorConfig(multiple=True))
SOURCES_SCHEMA = probatio.Schema(
    {
        probatio.Optional(CONF_MICROPHONES): ADDRESSES,
        probatio.Optional(CONF_CAMERAS): selector.EntitySelector(
            selector.EntitySelectorConfig(domain=Platform.CAMERA, multiple=True)
        ),
        probatio.Optional(CONF_STREAMS): ADDRESSES,
        probatio.Optional(CONF_OVERHEAR_SATELLITES): selector.BooleanSelector(),
        probatio.Optional(CONF_LISTEN): selector.SelectSelector(
            selector.SelectSelectorConfig(
                options=[mode.value for mode in Listen], translation_key=CONF_LISTEN
            )
        ),
    }
)
TIMES_SCHEMA = probatio.Schema(
    {probatio.Optional(name): selector.DurationSelector() for name in DEFAULT_TIMES}
)


def _duration(seconds: float) -> dict[str, int]:
    minutes, seconds = divmod(round(seconds), 60)
    return {"hours": minutes // 60, "minutes": minutes % 60, "seconds": seconds}


def _addresses(typed: list[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, typed))))


@dataclass(frozen=True)
class Mistake:
    """What is wrong with a room's settings, the section that holds it, and the field or value."""

    key: str
    section: str
    subject: str = ""


def _mistakes(hass: HomeAssistant, config: Mapping[str, Any]) -> Iterator[Mistake]:
    for number, address in enumerate(config[CONF_MICROPHONES], start=1):
        if not is_microphone_address(address):
            yield Mistake("invalid_microphone", CONF_SOURCES, str(number))
    for number, address in enumerate(config[CONF_STREAMS], start=1):
        if not is_stream_address(address):
            yield Mistake("invalid_stream", CONF_SOURCES, str(number))
        if has_mask(address):
            yield Mistake("password_needed", CONF_SOURCES, str(number))
    if sum(len(config[k]) for k in (CONF_MICROPHONES, CONF_CAMERAS, CONF_STREAMS)) > MAX_SOURCES:
        yield Mistake("too_many_sources", CONF_SOURCES)
    if not can_ever_listen(
        config, async_room_equipment(hass, config, async_equipment_by_area(hass))
    ):
        yield Mistake("never_listens", CONF_SOURCES)
    for name, seconds in config[CONF_TIMES].items():
        if seconds > LONGEST_TIME.total_seconds():
            yield Mistake("time_too_long", CONF_TIMES, translated(hass, f"{TIME_LABELS}.{name}"))


class RoomFlow(ConfigSubentryFlow):
    """Shows what a room has, and stores only how that differs from its area and the defaults."""

    _config: Mapping[str, Any]
    _title: str

    async def async_step_user(self, user_input: dict[str, Any] | None = None) -> SubentryFlowResult:
        """Ask for the area."""
        errors = {}
        if user_input is not None:
            area = ar.async_get(self.hass).async_get_area(user_input[CONF_AREA])
            if area is None:
                errors[CONF_AREA] = "unknown_area"
            elif any(room.unique_id == area.id for room in self._get_entry().subentries.values()):
                errors[CONF_AREA] = "already_a_room"
            else:
                self._config, self._title = {CONF_AREA: area.id}, area.name
                return await self.async_step_settings()
        return self.async_show_form(
            step_id="user", data_schema=AREA_SCHEMA, errors=errors, last_step=False
        )

    async def async_step_reconfigure(
        self, user_input: dict[str, Any] | None = None
    ) -> SubentryFlowResult:
        """Change a room."""
        room = self._get_reconfigure_subentry()
        self._config, self._title = room.data, room.title
        return await self.async_step_settings()

    async def async_step_settings(
        self, user_input: dict[str, Any] | None = None
    ) -> SubentryFlowResult:
        """Show the room's equipment, sources and times."""
        mistake = None
        if user_input is not None:
            config = self._config_from(user_input)
            mistake = next(_mistakes(self.hass, config), None)
            if mistake is None and self.source == SOURCE_USER:
                return self.async_create_entry(
                    title=self._title, data=config, unique_id=config[CONF_AREA]
                )
            if mistake is None:
                return self.async_update_and_abort(
                    self._get_entry(), self._get_reconfigure_subentry(), data=config
                )
        return self.async_show_form(
            step_id="settings",
            data_schema=self.add_suggested_values_to_schema(
                self._schema(mistake), user_input or self._form_values()
            ),
            errors={"base": mistake.key} if mistake else {},
            description_placeholders={
                "room": self._title,
                "max_sources": str(MAX_SOURCES),
                "subject": mistake.subject if mistake else "",
            },
            last_step=True,
        )

    def _schema(self, mistake: Mistake | None) -> probatio.Schema:
        # A room that took its own occupancy for motion would never clear.
        own = sorted(async_own_entities(self.hass))
        equipment = {
            probatio.Optional(role): selector.EntitySelector(
                selector.EntitySelectorConfig(domain=domain, multiple=True, exclude_entities=own)
            )
            for role, domain in EQUIPMENT_DOMAINS.items()
        }
        sections = {
            probatio.Optional(name): section(
                schema, {"collapsed": mistake is None or mistake.section != name}
            )
            for name, schema in ((CONF_SOURCES, SOURCES_SCHEMA), (CONF_TIMES, TIMES_SCHEMA))
        }
        return probatio.Schema({**equipment, **sections})

    def _form_values(self) -> dict[str, Any]:
        config = self._config
        equipment = async_room_equipment(self.hass, config, async_equipment_by_area(self.hass))
        times = FIXED_TIMES | config.get(CONF_TIMES, {})
        return {
            **{role: list(entity_ids) for role, entity_ids in asdict(equipment).items()},
            CONF_SOURCES: {
                CONF_MICROPHONES: config.get(CONF_MICROPHONES, []),
                CONF_CAMERAS: camera_ids(self.hass, config),
                CONF_STREAMS: list(map(hide_passwords, config.get(CONF_STREAMS, []))),
                CONF_OVERHEAR_SATELLITES: config.get(CONF_OVERHEAR_SATELLITES, False),
                CONF_LISTEN: config.get(CONF_LISTEN, Listen.AUTO.value),
            },
            CONF_TIMES: {name: _duration(seconds) for name, seconds in times.items()},
        }

    def _config_from(self, form: Mapping[str, Any]) -> dict[str, Any]:
        area_id = self._config[CONF_AREA]
        found = async_equipment_by_area(self.hass)[area_id]
        sources = form.get(CONF_SOURCES, {})
        typed_streams = [address.strip() for address in sources.get(CONF_STREAMS, [])]
        times = {
            name: timedelta(**duration).total_seconds()
            for name, duration in form.get(CONF_TIMES, {}).items()
        }
        return {
            CONF_AREA: area_id,
            **async_equipment_changes(self.hass, found, form),
            CONF_MICROPHONES: [
                address if "://" in address else f"tcp://{address}"
                for address in _addresses(sources.get(CONF_MICROPHONES, []))
            ],
            CONF_CAMERAS: async_references(self.hass, sources.get(CONF_CAMERAS, ())),
            CONF_STREAMS: _addresses(
                restore_passwords(typed_streams, self._config.get(CONF_STREAMS, []))
            ),
            CONF_OVERHEAR_SATELLITES: sources.get(CONF_OVERHEAR_SATELLITES, False),
            CONF_LISTEN: sources.get(CONF_LISTEN, Listen.AUTO.value),
            CONF_TIMES: {name: s for name, s in times.items() if s != FIXED_TIMES.get(name)},
        }
