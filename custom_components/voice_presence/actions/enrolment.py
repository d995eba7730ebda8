"""Enrols a member from what is said in a room, prompting through its satellite."""

import asyncio
from contextlib import suppress
from dataclasses import asdict
from typing import Any, Final

from homeassistant.components import persistent_notification
from homeassistant.core import ServiceCall

from ..addon.messages import SourceHealth
from ..addon.requests import Enroll, EnrollRoom, Progress, Result
from ..const import DOMAIN
from ..rooms.home import LiveHome
from ..rooms.room import AreaRoom
from ..texts import async_notify, refusal
from .household import async_enrol
from .prompts import Prompter
from .report import async_report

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
    ) -> None:
        self._hass = call.hass
        self._home = home
        self._room = room
        self._member = member
        self._wanted = wanted
        self._prompter = Prompter(call, room, name=member.name, wanted=wanted)
        self._sender_id: str | None = None
        self._heard = 0
        self._progressed = asyncio.Event()
        self._prompting: asyncio.Task[None] | None = None
        self._notification_id = f"enrolment_{room.id}"

    async def async_run(self, sender: str | None) -> dict[str, Any]:
        """Listen until enough has been heard, and return the add-on's report."""
        room = self._room
        if not self._home.switches.allow(room):
            raise refusal("not_listening", room=room.name)
        if room.enrolment:
            raise refusal("already_enrolling", room=room.name)
        self._sender_id = self._find_sender(sender) if sender else None
        listening = self._home.async_begin_enrolment(room, self._async_listen())
        try:
            await asyncio.wait([listening])
        finally:
            listening.cancel()
            persistent_notification.async_dismiss(self._hass, f"{DOMAIN}_{self._notification_id}")
            if self._prompting:
                self._prompting.cancel()
                await asyncio.wait([self._prompting])
        if listening.cancelled():
            raise refusal("enrolment_cancelled", room=room.name)
        result = listening.result().data
        async_report(self._hass, self._notification_id, result)
        is_short = result.get("timed_out") or result.get("needs_samples")
        await self._prompter.async_announce("say_more" if is_short else "say_thanks")
        return result

    @property
    def _senders(self) -> list[SourceHealth]:
        sources = self._home.source_health
        return [source for source in sources if source.room == self._room.id and source.send_only]

    def _find_sender(self, wanted: str) -> str:
        found = [s for s in self._senders if s.id == wanted] or [
            s for s in self._senders if s.name.casefold() == wanted.strip().casefold()
        ]
        if len(found) == 1:
            return found[0].id
        if not self._senders:
            raise refusal("no_senders", room=self._room.name)
        senders = ", ".join(f"{source.name} ({source.id})" for source in self._senders)
        raise refusal("unknown_sender", sender=wanted, room=self._room.name, senders=senders)

    async def _async_listen(self) -> Result:
        seconds = min(max(SECONDS_PER_UTTERANCE * self._wanted, SHORTEST_SECONDS), LONGEST_SECONDS)
        request = EnrollRoom(
            **asdict(self._member),
            room=self._room.id,
            utterances=self._wanted,
            timeout_seconds=seconds,
            sender=self._sender_id,
        )
        return await async_enrol(self._home, request, on_progress=self._async_progress)

    def _async_progress(self, progress: Progress) -> None:
        self._heard = progress.heard
        self._progressed.set()
        unpicked = [] if self._sender_id else [source.name for source in self._senders]
        sentences = {
            "enrolment_progress": True,
            "enrolment_skipping": progress.skipped == "other_voice",
            "enrolment_seemed": progress.seemed,
            "enrolment_senders": unpicked,
        }
        async_notify(
            self._hass,
            self._notification_id,
            *(key for key, applies in sentences.items() if applies),
            name=self._member.name,
            room=self._room.name,
            heard=self._heard,
            wanted=self._wanted,
            seemed=progress.seemed,
            senders=", ".join(unpicked),
        )
        if self._prompting is None:
            self._prompting = self._hass.async_create_background_task(
                self._async_prompt(), f"{DOMAIN} prompts"
            )

    async def _async_prompt(self) -> None:
        if self._prompter.can_ask:
            await self._async_ask_questions()
            return
        # Once only: an announcement cuts off whatever the satellite is hearing.
        room = self._room
        overheard = room.inputs.sources or room.overhears_satellites or self._sender_id
        key = "say_talk" if overheard else "say_give_commands"
        await self._prompter.async_announce(key)

    async def _async_ask_questions(self) -> None:
        asked = unanswered = 0
        while self._heard < self._wanted and unanswered < UNANSWERED_QUESTIONS:
            greeting = [] if asked else ["say_hello"]
            question = f"ask_{asked % QUESTIONS + 1}"
            asked += 1
            self._progressed.clear()
            answered = await self._prompter.async_ask(*greeting, question)
            with suppress(TimeoutError):
                async with asyncio.timeout(PROGRESS_WAIT_SECONDS):
                    await self._progressed.wait()
            unanswered = 0 if answered else unanswered + 1
