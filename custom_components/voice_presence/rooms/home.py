"""Joins the add-on's verdicts and the rooms' inputs to the rules of presence."""

import asyncio
from collections.abc import Callable, Coroutine, Iterable, Mapping, Sequence
from dataclasses import asdict
from datetime import datetime, timedelta
from typing import Any, Final

from homeassistant.config_entries import ConfigEntry
from homeassistant.const import EVENT_HOMEASSISTANT_STOP
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.event import async_track_time_interval

from ..addon.client import AddonClient
from ..addon.link import AddonLink
from ..addon.messages import (
    Configure,
    Corrected,
    Member,
    Members,
    Message,
    Pong,
    SourceHealth,
    Sources,
    Verdict,
)
from ..addon.voices import VoiceList
from ..const import CONF_ADDED, CONF_HOUSEHOLD_KNOWN, DOMAIN, LOGGER, SUBENTRY_ROOM
from ..presence import Home, Outcome, StateError
from .equipment import (
    async_entity_ids,
    async_equipment_by_area,
    async_track_registries,
)
from .members import MemberInputs
from .room import AreaRoom
from .speech import CommandOrigin, SpeechReport, relabelling, speech_of
from .store import HomeStore
from .switches import Switches
from .timer import DeadlineTimer, now

CAMERA_RETRY: Final = timedelta(minutes=1)


class LiveHome:
    """The state of the home, and the only place that changes it."""

    def __init__(
        self,
        hass: HomeAssistant,
        entry: ConfigEntry,
        store: HomeStore,
        stored: Mapping[str, Any],
        on_change: Callable[[], None],
    ) -> None:
        self.hass = hass
        self.entry = entry
        self.link = AddonLink(
            AddonClient.from_config(entry.data), self._async_link_changed, self._async_pushed
        )
        self.rooms = {
            key: AreaRoom(
                hass, entry, subentry, stored.get("rooms", {}).get(key, {}), self._async_read_inputs
            )
            for key, subentry in entry.subentries.items()
            if subentry.subentry_type == SUBENTRY_ROOM
        }
        self.member_inputs = MemberInputs(hass, entry, self.rooms, stored, self._async_read_members)
        self.switches = Switches(self.rooms, stored)
        self.source_health: Sequence[SourceHealth] = []
        self.household_problems: Sequence[str] = []
        self.voices = VoiceList()
        self.streams_identified: bool | None = None
        settings = {room.id: room.settings for room in self.rooms.values()}
        try:
            self.presence = Home(settings, now(), stored.get("home"))
        except StateError as error:
            LOGGER.warning("Starting with empty rooms: %s", error)
            self.presence = Home(settings, now())
        self._store = store
        self._on_change = on_change
        self._stopped = False
        self._timer = DeadlineTimer(hass, self._async_advance)

    @callback
    def async_start(self) -> None:
        """Follow the rooms' inputs until the entry unloads."""
        hass = self.hass
        for stop in (
            self._async_stop,
            async_track_registries(hass, self._async_find_equipment),
            async_track_time_interval(
                hass, self._async_retry_cameras, CAMERA_RETRY, cancel_on_shutdown=True
            ),
            hass.bus.async_listen(EVENT_HOMEASSISTANT_STOP, self._async_save_soon),
        ):
            self.entry.async_on_unload(stop)
        self._async_find_equipment()

    @callback
    def async_connect(self) -> None:
        """Keep connecting to the add-on until the entry unloads."""
        self.entry.async_create_background_task(self.hass, self.link.run(), f"{DOMAIN} link")

    @property
    def members(self) -> Mapping[str, Member]:
        """Return the members by id."""
        return self.member_inputs.members

    @property
    def has_questions(self) -> bool:
        """Return whether there is a frequent voice that nobody has named."""
        return any(voice.ask for voice in self.voices.voices)

    @property
    def fading_members(self) -> list[Member]:
        """Return the members who used to be recognised, and are not any more."""
        fading = {each.member_id for each in self.voices.recognition if each.fading}
        return [member for member in self.members.values() if member.id in fading]

    def room_of_satellite(self, entity_id: str | None) -> AreaRoom | None:
        """Return a satellite's room. One that a user added it to comes before its area's."""
        return max(
            (room for room in self.rooms.values() if entity_id in room.inputs.equipment.satellites),
            key=lambda room: (
                entity_id in async_entity_ids(self.hass, room.subentry.data.get(CONF_ADDED, ()))
            ),
            default=None,
        )

    @callback
    def async_hear(
        self, room: AreaRoom, verdict: Verdict, command: CommandOrigin | None = None
    ) -> Outcome:
        """Take in a command to a satellite, or else an overheard utterance."""
        satellite_id = command.satellite_id if command else None
        if not (self.switches.allow(room, satellite_id) and verdict.is_speech):
            return Outcome.IGNORED
        time = now()
        outcome = self.presence.hear(room.id, speech_of(verdict, command, time), time)
        if outcome is Outcome.OWN_VOICE:
            self.async_publish()
            return outcome
        room.verdict, room.heard_command = verdict, command is not None
        self.async_publish()
        # Apart, so that the Speech event fires after the sensors have changed.
        room.report = SpeechReport(
            verdict=verdict,
            person=self.member_inputs.person_of(verdict),
            accepted=outcome is Outcome.ACCEPTED,
            satellite_id=satellite_id,
        )
        self._on_change()
        return outcome

    @callback
    def async_clear_room(self, room: AreaRoom) -> None:
        """Empty a room, as its user says that it is."""
        self.presence.clear_room(room.id, now())
        self.async_publish()

    @callback
    def async_place_member(self, member: Member, room: AreaRoom | None) -> None:
        """Put a member in a room, or in none."""
        self.presence.place_member(member.id, room.id if room else None, now())
        self.async_publish()

    async def async_set_listening(self, room: AreaRoom | None, listening: bool) -> None:
        """Allow or forbid the analysis of a room's audio, or with None, of all audio."""
        self.switches.switch(room, listening=listening)
        self.switches.async_find_satellites(async_equipment_by_area(self.hass))
        self.async_publish()
        await self.async_save()
        await self.link.wait_for_acknowledgement()

    @callback
    def async_begin_enrolment[T](
        self, room: AreaRoom, enrolment: Coroutine[Any, Any, T]
    ) -> asyncio.Task[T]:
        """Run a room's enrolment, which Listening off and unloading the entry cancel."""

        def end(_: object) -> None:
            room.enrolment = None

        task = self.entry.async_create_background_task(self.hass, enrolment, f"{DOMAIN} enrolment")
        task.add_done_callback(end)
        room.enrolment = task
        return task

    async def async_save(self) -> None:
        """Save the state now."""
        await self._store.async_save(self._to_dict())

    @callback
    def async_note_stream(self, *, is_identified: bool) -> None:
        """Note whether a wake-word stream could be traced to a satellite."""
        # A browser's stream has no satellite, so only never finding one is a fault.
        self.streams_identified = is_identified or bool(self.streams_identified)

    @callback
    def async_publish(self) -> None:
        """Pass a change on to the add-on, the clock, the store and the entities."""
        if self._stopped:
            return
        rooms = [
            room.configuration(
                self.presence, self.link.own_host, listening=self.switches.allow(room)
            )
            for room in self.rooms.values()
        ]
        self.link.configure(
            Configure(
                rooms=rooms,
                listening=self.switches.permission.listening,
                household_known=self.entry.options.get(CONF_HOUSEHOLD_KNOWN, False),
            )
        )
        if self.link.is_acknowledged:
            self.switches.confirm()
        self._timer.async_set(self.presence.next_deadline)
        self._async_save_soon()
        self._on_change()

    @callback
    def _async_find_equipment(self) -> None:
        by_area = async_equipment_by_area(self.hass)
        for room in self.rooms.values():
            room.inputs.async_follow(by_area)
            room.async_follow_area_name()
        self.switches.async_find_satellites(by_area)
        self._async_set_members(self.members.values())
        self._async_read_inputs(*self.rooms.values())

    @callback
    def _async_read_inputs(self, *rooms: AreaRoom) -> None:
        for room in rooms:
            self.presence.set_readings(room.id, room.inputs.readings, now())
        self.async_publish()

    @callback
    def _async_read_members(self) -> None:
        self.presence.set_residents(self.member_inputs.residents, now())
        self.async_publish()

    @callback
    def _async_retry_cameras(self, _: datetime) -> None:
        for room in self.rooms.values():
            down = {s.id for s in self.source_health if s.room == room.id and s.state == "down"}
            room.inputs.cameras.async_retry(down)

    @callback
    def _async_advance(self, time: float) -> None:
        self.presence.advance(time)
        self.async_publish()

    @callback
    def _async_link_changed(self) -> None:
        if not self.link.connected:
            self.source_health, self.voices = [], VoiceList()
        self.async_publish()

    @callback
    def _async_pushed(self, message: Message) -> None:
        match message:
            case Verdict() if room := self.rooms.get(message.room or ""):
                room.has_overheard = True
                self.async_hear(room, self.member_inputs.identify(message))
            case Pong() if self.switches.are_turning_off:
                self.async_publish()
            case Corrected():
                self._async_correct(message)
            case Members():
                self.household_problems = message.problems
                self._async_set_members(message.members)
            case VoiceList():
                self.voices = message
                self._on_change()
            case Sources():
                self.source_health = message.sources
                self._on_change()

    @callback
    def _async_correct(self, correction: Corrected) -> None:
        change = relabelling(correction, self.member_inputs.identify(correction).member_id)
        self.presence.relabel(change, now())
        for room in self.rooms.values():
            room.correct(change, correction.member)
        self.async_publish()

    @callback
    def _async_set_members(self, members: Iterable[Member]) -> None:
        self.member_inputs.async_follow(members)
        for room in self.rooms.values():
            room.follow_members(self.members)
        self._async_read_members()

    @callback
    def _async_save_soon(self, _: object = None) -> None:
        self._store.async_save_soon(self._to_dict)

    async def _async_stop(self) -> None:
        self._stopped = True
        self._timer.async_set(None)
        self.member_inputs.async_stop()
        for room in self.rooms.values():
            room.inputs.async_stop()
        await self.async_save()

    def _to_dict(self) -> dict[str, Any]:
        return {
            **asdict(self.switches.permission),
            "home": self.presence.to_dict(now()),
            "rooms": {room.id: room.to_dict() for room in self.rooms.values()},
            **self.member_inputs.to_dict(),
        }
