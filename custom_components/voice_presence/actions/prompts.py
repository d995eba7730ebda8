"""What a room's satellite says during an enrolment. As a courtesy, it may fail."""

import asyncio
from contextlib import suppress
from typing import Final

from homeassistant.components.assist_satellite import AssistSatelliteEntityFeature as Feature
from homeassistant.components.assist_satellite.entity import AssistSatelliteState
from homeassistant.const import ATTR_ENTITY_ID, ATTR_SUPPORTED_FEATURES, STATE_UNAVAILABLE, Platform
from homeassistant.core import Event, EventStateChangedData, ServiceCall, callback
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers.event import async_track_state_change_event

from ..assist.pipelines import async_satellite_pipelines
from ..const import LOGGER
from ..rooms.room import AreaRoom
from ..texts import async_spoken_text

# Long enough for a question and its answer, or for a command and a slow agent's reply.
PROMPT_SECONDS: Final = 60
BUSY: Final = (
    AssistSatelliteState.LISTENING,
    AssistSatelliteState.PROCESSING,
    AssistSatelliteState.RESPONDING,
)


class Prompter:
    """Speaks the `common` texts through one of a room's satellites, in its own language."""

    def __init__(self, call: ServiceCall, room: AreaRoom, **placeholders: object) -> None:
        self._hass = call.hass
        self._context = call.context
        self._room = room
        self._placeholders = placeholders

    @property
    def can_ask(self) -> bool:
        """Return whether a satellite can ask a question and listen for the answer."""
        return self._satellite(Feature.START_CONVERSATION) is not None

    async def async_ask(self, *keys: str) -> bool:
        """Ask a question, and return whether it was answered."""
        satellite_id = self._satellite(Feature.START_CONVERSATION)
        return satellite_id is not None and await self._async_use(
            satellite_id, "ask_question", question=await self._async_text(satellite_id, *keys)
        )

    async def async_announce(self, key: str) -> None:
        """Say something, once the satellite is free: an announcement cuts off a running command."""
        if satellite_id := self._satellite(Feature.ANNOUNCE):
            await self._async_until_free(satellite_id)
            message = await self._async_text(satellite_id, key)
            await self._async_use(satellite_id, "announce", message=message)

    async def _async_text(self, satellite_id: str, *keys: str) -> str:
        language = async_satellite_pipelines(self._hass, satellite_id)[0].language
        return " ".join(
            [
                await async_spoken_text(self._hass, language, key, **self._placeholders)
                for key in keys
            ]
        )

    def _satellite(self, feature: Feature) -> str | None:
        for entity_id in self._room.inputs.equipment.satellites:
            state = self._hass.states.get(entity_id)
            if (
                state
                and state.state != STATE_UNAVAILABLE
                and state.attributes.get(ATTR_SUPPORTED_FEATURES, 0) & feature
            ):
                return entity_id
        return None

    async def _async_until_free(self, satellite_id: str) -> None:
        changed = asyncio.Event()

        @callback
        def note(_: Event[EventStateChangedData]) -> None:
            changed.set()

        stop = async_track_state_change_event(self._hass, satellite_id, note)
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(PROMPT_SECONDS):
                    while (state := self._hass.states.get(satellite_id)) and state.state in BUSY:
                        changed.clear()
                        await changed.wait()
        finally:
            stop()

    async def _async_use(self, satellite_id: str, action: str, **fields: str) -> bool:
        try:
            async with asyncio.timeout(PROMPT_SECONDS):
                await self._hass.services.async_call(
                    Platform.ASSIST_SATELLITE,
                    action,
                    {ATTR_ENTITY_ID: satellite_id, "preannounce": False, **fields},
                    blocking=True,
                    context=self._context,
                    return_response=action == "ask_question",
                )
        except (HomeAssistantError, TimeoutError) as error:
            LOGGER.warning("Could not prompt through %s: %r", satellite_id, error)
            return False
        return True
