"""Enrols a member from what is said in a room, prompting through its satellite."""

import asyncio
from contextlib import suppress
from dataclasses import asdict
from typing import Any, Final

from homeassistant.components import persistent_notification
from homeassistant.components.assist_satellite import AssistSatelliteEntityFeature as Feature
from homeassistant.const import ATTR_ENTITY_ID, ATTR_SUPPORTED_FEATURES, STATE_UNAVAILABLE, Platform
from homeassistant.core import ServiceCall
from homeassistant.exceptions import HomeAssistantError

from ..addon.requests import Enroll, EnrollRoom, Progress
from ..const import DOMAIN, LOGGER
from ..rooms.home import LiveHome
from ..rooms.room import AreaRoom
from ..texts import async_notify, async_text, refusal
from .household import async_request

SECONDS_PER_UTTERANCE: Final = 30
SHORTEST_SECONDS: Final = 120
LONGEST_SECONDS: Final = 600
PROGRESS_WAIT_SECONDS: Final = 5
UNANSWERED_QUESTIONS: Final = 2
QUESTIONS: Final = 5


class RoomEnrolment:
    """One run of the `enroll` action in a room."""

    def __init__(
        self, call: ServiceCall, home: LiveHome, room: AreaRoom, member: Enroll, wanted: int
    ):
        self._call = call
        self._hass = call.hass
        self._home = home
        self._room = room
        self._member = member
        self._wanted = wanted
        self._heard = 0
        self._progressed = asyncio.Event()
        self._prompting: asyncio.Task[None] | None = None
        self._notification_id = f"enrolment_{room.id}"

    async def async_run(self) -> dict[str, Any]:
        """Listen until enough has been heard, and return the add-on's report."""
        room = self._room
        if not room.listening:
            raise refusal("not_listening", room=room.name)
        if room.enrolling:
            raise refusal("already_enrolling", room=room.name)
        seconds = min(max(SECONDS_PER_UTTERANCE * self._wanted, SHORTEST_SECONDS), LONGEST_SECONDS)
        request = EnrollRoom(
            **asdict(self._member), room=room.id, utterances=self._wanted, timeout_seconds=seconds
        )
        try:
            with self._home.enrolling(room):
                result = await async_request(self._home, request, on_progress=self._progress)
        finally:
            persistent_notification.async_dismiss(self._hass, f"{DOMAIN}_{self._notification_id}")
            if self._prompting:
                self._prompting.cancel()
                await asyncio.wait([self._prompting])
        await async_notify(
            self._hass,
            self._notification_id,
            "enrolment_similar" if result.data["sounds_like"] else "enrolment_done",
            name=result.data["member"],
            added=result.data["added"],
            other=result.data["sounds_like"],
        )
        await self._announce("say_thanks")
        return result.data

    async def _progress(self, progress: Progress) -> None:
        self._heard = progress.heard
        self._progressed.set()
        await async_notify(
            self._hass,
            self._notification_id,
            "enrolment_progress",
            name=self._member.name,
            room=self._room.name,
            heard=self._heard,
            wanted=self._wanted,
        )
        if self._prompting is None:
            self._prompting = self._hass.async_create_background_task(
                self._prompt(), f"{DOMAIN} prompts"
            )

    async def _prompt(self) -> None:
        if satellite_id := self._satellite(Feature.START_CONVERSATION):
            await self._ask_questions(satellite_id)
        else:
            # Once only: an announcement cuts off whatever the satellite is hearing.
            overheard = self._room.inputs.sources or self._room.overhears_satellites
            await self._announce("say_talk" if overheard else "say_give_commands")

    async def _ask_questions(self, satellite_id: str) -> None:
        asked = unanswered = 0
        while self._heard < self._wanted and unanswered < UNANSWERED_QUESTIONS:
            question = await self._text(f"ask_{asked % QUESTIONS + 1}")
            if asked == 0:
                question = f"{await self._text('say_hello')} {question}"
            asked += 1
            self._progressed.clear()
            answered = await self._use(satellite_id, "ask_question", question=question)
            with suppress(TimeoutError):
                async with asyncio.timeout(PROGRESS_WAIT_SECONDS):
                    await self._progressed.wait()
            unanswered = 0 if answered else unanswered + 1

    async def _announce(self, key: str) -> None:
        if satellite_id := self._satellite(Feature.ANNOUNCE):
            await self._use(satellite_id, "announce", message=await self._text(key))

    async def _text(self, key: str) -> str:
        return await async_text(self._hass, key, name=self._member.name, wanted=self._wanted)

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

    async def _use(self, satellite_id: str, action: str, **fields: str) -> bool:
        """Call a satellite's action. Prompts are a courtesy, so a failure is only logged."""
        try:
            async with asyncio.timeout(SECONDS_PER_UTTERANCE * 2):
                await self._hass.services.async_call(
                    Platform.ASSIST_SATELLITE,
                    action,
                    {ATTR_ENTITY_ID: satellite_id, "preannounce": False, **fields},
                    blocking=True,
                    context=self._call.context,
                    return_response=action == "ask_question",
                )
        except (HomeAssistantError, TimeoutError) as error:
            LOGGER.warning("Could not prompt through %s: %r", satellite_id, error)
            return False
        return True
