"""Joins the add-on's verdicts and Home Assistant's states to the rules of presence."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from typing import Any, Final

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import CALLBACK_TYPE, HassJob, HomeAssistant, callback
from homeassistant.helpers.dispatcher import async_dispatcher_send
from homeassistant.helpers.event import async_track_point_in_utc_time
from homeassistant.helpers.storage import Store
from homeassistant.util import dt as dt_util
from homeassistant.util.signal_type import SignalType, SignalTypeFormat
from wyoming.event import Event

from .addon.client import Addon
from .addon.link import Link
from .addon.messages import CHILD, Member, SourceHealth, Verdict
from .const import CONF_ADDED, DOMAIN, LOGGER, SUBENTRY_ROOM
from .presence import Home, Outcome, Speech, StateError
from .rooms.equipment import async_entity_ids
from .rooms.room import Room

type VoicePresenceConfigEntry = ConfigEntry[Coordinator]

STORAGE_VERSION: Final = 1
SAVE_SECONDS: Final = 60


@dataclass(frozen=True, kw_only=True)
class Heard:
    """A verdict, and what the room made of it."""

    verdict: Verdict
    accepted: bool
    satellite_id: str | None


SIGNAL_PRESENCE: SignalType[()] = SignalType(f"{DOMAIN}_presence")
SIGNAL_STATUS: SignalType[()] = SignalType(f"{DOMAIN}_status")
SIGNAL_MEMBERS: SignalType[()] = SignalType(f"{DOMAIN}_members")
SIGNAL_HEARD: SignalTypeFormat[Heard] = SignalTypeFormat(f"{DOMAIN}_heard_{{}}")


def state_store(hass: HomeAssistant) -> Store[dict[str, Any]]:
    """Return the file that carries presence over a restart."""
    return Store(hass, STORAGE_VERSION, DOMAIN, private=True, atomic_writes=True)


def _now() -> float:
    return dt_util.utcnow().timestamp()


def _speech(verdict: Verdict, *, is_command: bool) -> Speech:
    return Speech(
        speaker_class=verdict.speaker_class,
        age_group=verdict.age_group,
        probabilities=verdict.probabilities,
        member=verdict.member,
        speech_seconds=verdict.speech_seconds,
        is_command=is_command,
    )


class Coordinator:
    """The state of the home, and the only place that changes it."""

    def __init__(
        self,
        hass: HomeAssistant,
        entry: VoicePresenceConfigEntry,
        store: Store[dict[str, Any]],
        stored: Mapping[str, Any],
    ) -> None:
        self.hass = hass
        self.entry = entry
        self.link = Link(Addon.from_config(entry.data), self._async_status, self._async_push)
        self.rooms = {
            room_id: Room(hass, subentry, stored.get("rooms", {}).get(room_id, {}))
            for room_id, subentry in entry.subentries.items()
            if subentry.subentry_type == SUBENTRY_ROOM
        }
        self.members = {data["id"]: Member.from_dict(data) for data in stored.get("members", ())}
        self.source_health: list[SourceHealth] = []
        self.household_problems: list[str] = []
        self.rooms_sent_to: set[str] = set()
        self.streams_identified: bool | None = None
        settings = {room.id: room.settings for room in self.rooms.values()}
        try:
            self.home = Home(settings, _now(), stored.get("home"))
        except StateError as error:
            LOGGER.warning("Starting with empty rooms: %s", error)
            self.home = Home(settings, _now())
        self._store = store
        self._save_pending = False
        self._stopped = False
        self._cancel_deadline: CALLBACK_TYPE | None = None
        self._deadline_job = HassJob(self._async_deadline, cancel_on_shutdown=True)

    def room_of_satellite(self, entity_id: str | None) -> Room | None:
        """Return a satellite's room. One that a user added it to comes before its area's."""
        return max(
            (room for room in self.rooms.values() if entity_id in room.equipment.satellites),
            key=lambda room: (
                entity_id in async_entity_ids(self.hass, room.subentry.data.get(CONF_ADDED, ()))
            ),
            default=None,
        )

    @callback
    def async_read_states(self, *rooms: Room) -> None:
        """Take in the present states of some rooms' equipment."""
        now = _now()
        for room in rooms:
            self.home.set_motion(room.id, room.motion, now)
            self.home.set_media_playing(room.id, room.media_playing, now)
            self.home.set_satellite_speaking(room.id, bool(room.speaking_satellites), now)
        self.async_publish()

    @callback
    def async_hear(self, room: Room, verdict: Verdict, satellite_id: str | None = None) -> None:
        """Take in a command to a satellite, or else an overheard utterance."""
        if not (room.listening and verdict.is_speech):
            return
        speech = _speech(verdict, is_command=satellite_id is not None)
        outcome = self.home.hear(room.id, speech, _now())
        if outcome is Outcome.OWN_VOICE:
            return
        room.verdict, room.heard_command = verdict, speech.is_command
        self.async_publish()
        accepted = outcome is Outcome.ACCEPTED or (
            outcome is Outcome.CHILD_ONLY and verdict.age_group == CHILD
        )
        heard = Heard(verdict=verdict, accepted=accepted, satellite_id=satellite_id)
        async_dispatcher_send(self.hass, SIGNAL_HEARD.format(room.id), heard)

    async def async_set_listening(self, room: Room, listening: bool) -> None:
        """Allow or forbid the analysis of a room's audio."""
        room.listening = listening
        self.async_publish()
        await self._store.async_save(self._to_dict())

    @callback
    def async_publish(self) -> None:
        """Pass a change on to the entities, the add-on, the clock and the store."""
        if self._stopped:
            return
        self.link.configure(
            [room.configuration(self.home.room(room.id)) for room in self.rooms.values()]
        )
        self._async_set_deadline(self.home.next_deadline)
        self.async_schedule_save()
        async_dispatcher_send(self.hass, SIGNAL_PRESENCE)

    @callback
    def async_schedule_save(self) -> None:
        """Save soon, or when Home Assistant stops. A busy room cannot put it off."""
        if not self._save_pending:
            self._save_pending = True
            self._store.async_delay_save(self._to_dict, SAVE_SECONDS)

    async def async_shutdown(self) -> None:
        """Stop the clock and save."""
        self._stopped = True
        self._async_set_deadline(None)
        await self._store.async_save(self._to_dict())

    def _to_dict(self) -> dict[str, Any]:
        self._save_pending = False
        return {
            "home": self.home.to_dict(_now()),
            "rooms": {room.id: room.to_dict() for room in self.rooms.values()},
            "members": [asdict(member) for member in self.members.values()],
        }

    @callback
    def _async_set_deadline(self, deadline: float | None) -> None:
        if self._cancel_deadline:
            self._cancel_deadline()
            self._cancel_deadline = None
        if deadline is not None:
            self._cancel_deadline = async_track_point_in_utc_time(
                self.hass, self._deadline_job, dt_util.utc_from_timestamp(deadline)
            )

    @callback
    def _async_deadline(self, _: datetime) -> None:
        # A timer's microseconds may fall just short of the deadline.
        self.home.advance(max(_now(), self.home.next_deadline or 0))
        self.async_publish()

    @callback
    def _async_status(self) -> None:
        self.source_health = []
        self.async_publish()
        async_dispatcher_send(self.hass, SIGNAL_STATUS)

    @callback
    def _async_push(self, event: Event) -> None:
        handlers: dict[str, Callable[[Mapping[str, Any]], None]] = {
            "verdict": self._async_overheard,
            "corrected": self._async_corrected,
            "members": self._async_members,
            "sources": self._async_sources,
        }
        if handler := handlers.get(event.type):
            handler(event.data)

    @callback
    def _async_overheard(self, data: Mapping[str, Any]) -> None:
        if room := self.rooms.get(data["room"]):
            if room.id not in self.rooms_sent_to:
                self.rooms_sent_to.add(room.id)
                async_dispatcher_send(self.hass, SIGNAL_STATUS)
            self.async_hear(room, Verdict.from_dict(data))

    @callback
    def _async_corrected(self, report: Mapping[str, Any]) -> None:
        """Put a correction into effect, in the room whose last utterance it concerns."""
        for room in self.rooms.values():
            if room.verdict and room.verdict.utterance_id == report["utterance_id"]:
                room.verdict = room.verdict.spoken_by(report["member"], report["speaker_class"])
                speech = _speech(room.verdict, is_command=room.heard_command)
                self.home.correct(room.id, speech, _now())
        self.async_publish()

    @callback
    def _async_sources(self, data: Mapping[str, Any]) -> None:
        self.source_health = [SourceHealth.from_dict(source) for source in data["sources"]]
        async_dispatcher_send(self.hass, SIGNAL_STATUS)

    @callback
    def _async_members(self, data: Mapping[str, Any]) -> None:
        members = {member["id"]: Member.from_dict(member) for member in data["members"]}
        for old in self.members.values():
            if (new := members.get(old.id)) == old:
                continue
            if new and new.speaker_class == old.speaker_class:
                self.home.rename_member(old.name, new.name)
            else:
                self.home.forget_member(old.name)
            for room in self.rooms.values():
                if room.verdict and room.verdict.member == old.name:
                    room.verdict = replace(room.verdict, member=new.name if new else None)
        self.members = members
        self.household_problems = data.get("problems", [])
        async_dispatcher_send(self.hass, SIGNAL_MEMBERS)
        async_dispatcher_send(self.hass, SIGNAL_STATUS)
        self.async_publish()
