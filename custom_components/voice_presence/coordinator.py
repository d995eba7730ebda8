"""Hands each change of the home to the entities, as data that does not change under them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.update_coordinator import DataUpdateCoordinator

from .addon.client import AddonError
from .addon.messages import Member, SourceHealth, Verdict
from .const import DOMAIN, LOGGER
from .presence import Cause, Reason, RoomState
from .rooms.equipment import Equipment, async_entity_ids
from .rooms.home import LiveHome
from .rooms.listening import Permission
from .rooms.room import AreaRoom
from .rooms.sources import SourceAddress
from .rooms.speech import SpeechReport
from .rooms.store import HomeStore
from .texts import refusal

type VoicePresenceConfigEntry = ConfigEntry[VoicePresenceCoordinator]


@dataclass(frozen=True, kw_only=True)
class Explanation:
    """Why a sensor is on, with members by name and sensors by entity id."""

    room_id: str
    cause: Cause
    members: list[str]
    sensors: list[str]
    last_heard_at: float | None
    clears_at: float | None

    def is_of_the_same(self, other: Explanation) -> bool:
        """Return whether both are about the same members in the same room."""
        return (self.room_id, self.members) == (other.room_id, other.members)


@dataclass(frozen=True, kw_only=True)
class RoomData:
    """What a room's entities show."""

    name: str
    state: RoomState
    explanations: Mapping[str, Explanation]
    """For each field of `state` that is on."""
    permission: Permission
    verdict: Verdict | None
    heard_command: bool
    report: SpeechReport | None


@dataclass(frozen=True, kw_only=True)
class MemberData:
    """A member, and the room that they are in."""

    member: Member
    room_name: str | None
    area_id: str | None
    explanation: Explanation | None


@dataclass(frozen=True, kw_only=True)
class RoomSetUp:
    """What a room has to hear and see with."""

    name: str
    has_area: bool
    has_overheard: bool
    equipment: Equipment
    cameras: Sequence[SourceAddress]


@dataclass(frozen=True, kw_only=True)
class HomeSetUp:
    """What changes seldom. Devices and repairs are looked at only when this does."""

    connected: bool
    error: AddonError | None
    rooms: Sequence[RoomSetUp]
    members: Mapping[str, Member]
    sources: Sequence[SourceHealth]
    household_problems: Sequence[str]
    has_questions: bool
    fading_members: Sequence[Member]


@dataclass(frozen=True, kw_only=True)
class HomeData:
    """The home at one moment."""

    set_up: HomeSetUp
    permission: Permission
    rooms: Mapping[str, RoomData]
    members: Mapping[str, MemberData]
    """By the key of each member's device."""


class VoicePresenceCoordinator(DataUpdateCoordinator[HomeData]):
    """Pushes the home's changes. Nothing is polled."""

    config_entry: VoicePresenceConfigEntry

    def __init__(
        self,
        hass: HomeAssistant,
        entry: VoicePresenceConfigEntry,
        store: HomeStore,
        stored: Mapping[str, Any],
    ) -> None:
        super().__init__(hass, LOGGER, config_entry=entry, name=DOMAIN)
        self.home = LiveHome(hass, entry, store, stored, self._async_changed)

    @callback
    def async_on_set_up_change(self, listener: Callable[[], None]) -> None:
        """Call a listener whenever `data.set_up` changes, until the entry unloads."""
        seen = self.data.set_up

        @callback
        def changed() -> None:
            nonlocal seen
            if seen != self.data.set_up:
                seen = self.data.set_up
                listener()

        self.config_entry.async_on_unload(self.async_add_listener(changed))

    @callback
    def _async_changed(self) -> None:
        self.async_set_updated_data(self._read())

    async def _async_update_data(self) -> HomeData:
        return self._read()

    def _read(self) -> HomeData:
        home, members = self.home, self.home.member_inputs.by_device_key
        return HomeData(
            set_up=HomeSetUp(
                connected=home.link.connected,
                error=home.link.error,
                rooms=[_room_set_up(room) for room in home.rooms.values()],
                members=members,
                sources=home.source_health,
                household_problems=home.household_problems,
                has_questions=home.has_questions,
                fading_members=home.fading_members,
            ),
            permission=home.switches.permission,
            rooms={key: self._room_data(room) for key, room in home.rooms.items()},
            members={key: self._member_data(member) for key, member in members.items()},
        )

    def _room_data(self, room: AreaRoom) -> RoomData:
        reasons = self.home.presence.reasons(room.id)
        return RoomData(
            name=room.name,
            explanations={key: self._explain(room, reason) for key, reason in reasons.items()},
            state=self.home.presence.room(room.id),
            permission=room.permission,
            verdict=room.verdict,
            heard_command=room.heard_command,
            report=room.report,
        )

    def _member_data(self, member: Member) -> MemberData:
        room = self.home.rooms.get(self.home.presence.member_room(member.id) or "")
        reason = self.home.presence.member_reason(member.id)
        return MemberData(
            member=member,
            room_name=room.name if room else None,
            area_id=room.area_id if room else None,
            explanation=self._explain(room, reason) if room and reason else None,
        )

    def _explain(self, room: AreaRoom, reason: Reason) -> Explanation:
        return Explanation(
            room_id=room.id,
            cause=reason.cause,
            members=sorted(m.name for m in self.home.members.values() if m.id in reason.members),
            sensors=sorted(async_entity_ids(self.hass, reason.sensors)),
            last_heard_at=reason.last_heard_at,
            clears_at=reason.clears_at,
        )


def _room_set_up(room: AreaRoom) -> RoomSetUp:
    return RoomSetUp(
        name=room.name,
        has_area=room.area is not None,
        has_overheard=room.has_overheard,
        equipment=room.inputs.equipment,
        cameras=room.inputs.cameras.addresses,
    )


def loaded_home(hass: HomeAssistant) -> LiveHome:
    """Return the home of the one config entry."""
    entry: VoicePresenceConfigEntry
    for entry in hass.config_entries.async_loaded_entries(DOMAIN):
        return entry.runtime_data.home
    raise refusal("not_loaded")
