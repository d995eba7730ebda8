"""What the card is told of the home. Unlike entities' attributes, it is exact and not recorded."""

from dataclasses import dataclass
from typing import Any

from homeassistant.auth.models import User
from homeassistant.auth.permissions.const import POLICY_READ
from homeassistant.const import Platform
from homeassistant.helpers import entity_registry as er

from ..const import DOMAIN, KEY_MEMBER_ROOM, KEY_OCCUPANCY, KEY_SPEECH
from ..coordinator import MemberData, RoomData, VoicePresenceCoordinator

type View = dict[str, Any]


@dataclass(frozen=True)
class CardViews:
    """The home as one user may see it: the rooms and members whose sensors they may read."""

    coordinator: VoicePresenceCoordinator
    user: User

    def home(self) -> View:
        """Return what concerns every room."""
        data = self.coordinator.data
        return {
            "state": "ready" if data.set_up.connected else "offline",
            "listening": not data.permission.confirmed_off,
            "members": [self._member(each) for each in self._members()],
        }

    def rooms(self) -> dict[str, View]:
        """Return each room by its id."""
        members = self._members()
        return {
            key: self._room(key, room, members)
            for key, room in self.coordinator.data.rooms.items()
            if self._may_read(self._entity_id(Platform.BINARY_SENSOR, key, KEY_OCCUPANCY))
        }

    def _room(self, key: str, room: RoomData, members: list[MemberData]) -> View:
        home, why = self.coordinator.home, room.explanations.get("occupied")
        verdict = room.verdict if self.user.is_admin else None
        return {
            "name": room.name,
            "area_id": home.rooms[key].area_id,
            "occupancy_id": self._entity_id(Platform.BINARY_SENSOR, key, KEY_OCCUPANCY),
            "switch_id": self._entity_id(Platform.SWITCH, key, "listening"),
            "speech_id": self._entity_id(Platform.EVENT, key, KEY_SPEECH),
            "occupied": why and {"cause": why.cause, "clears_at": why.clears_at},
            "only_children": room.state.only_children_heard,
            "members": [
                {"id": each.member.id, "heard_at": there.last_heard_at, "cause": there.cause}
                for each in members
                if (there := each.explanation) and there.room_id == key
            ],
            "guests": home.presence.guests(key),
            "utterance": verdict
            and {
                "id": verdict.utterance_id,
                "voice": verdict.voice,
                "speaker_class": verdict.speaker_class,
                "member_id": verdict.member_id,
            },
        }

    def _members(self) -> list[MemberData]:
        return [
            each
            for key, each in self.coordinator.data.members.items()
            if self._may_read(self._entity_id(Platform.SENSOR, key, KEY_MEMBER_ROOM))
        ]

    def _member(self, data: MemberData) -> View:
        member = data.member
        return {
            "id": member.id,
            "name": member.name,
            "speaker_class": member.speaker_class,
            "person_id": member.person,
        }

    def _entity_id(self, platform: Platform, owner_id: str, key: str) -> str | None:
        registry = er.async_get(self.coordinator.hass)
        return registry.async_get_entity_id(platform, DOMAIN, f"{owner_id}_{key}")

    def _may_read(self, entity_id: str | None) -> bool:
        permissions = self.user.permissions
        return permissions.access_all_entities(POLICY_READ) or (
            entity_id is not None and permissions.check_entity(entity_id, POLICY_READ)
        )
