"""What a conversation agent may be told: only what is exposed, since it may be in the cloud."""

from typing import Any

from homeassistant.components.homeassistant.exposed_entities import async_should_expose
from homeassistant.const import Platform
from homeassistant.helpers import entity_registry as er

from ..const import DOMAIN, KEY_ADULT_PRESENT, KEY_CHILD_PRESENT, KEY_MEMBER_ROOM, KEY_OCCUPANCY
from ..rooms.home import LiveHome
from ..rooms.room import AreaRoom
from .command import async_describe_speaker, async_running_command


class ExposedHome:
    """The home as one assistant may see it."""

    def __init__(self, home: LiveHome, assistant: str) -> None:
        self._home = home
        self._assistant = assistant

    def speaker(self) -> dict[str, Any]:
        """Return who spoke the running command. The name and the area may be withheld."""
        speaker, command = async_describe_speaker(), async_running_command()
        if command and command.verdict and not self._may_name(command.verdict.member_id):
            speaker["member"] = speaker["person"] = None
        if command and command.room and not self._facts(command.room):
            speaker["area_id"] = None
        return speaker

    def rooms(self) -> list[dict[str, Any]]:
        """Return the rooms of which something is exposed."""
        return [
            {"name": room.name, **facts}
            for room in self._home.rooms.values()
            if (facts := self._facts(room))
        ]

    def _facts(self, room: AreaRoom) -> dict[str, Any]:
        home, state = self._home, self._home.presence.room(room.id)
        facts: dict[str, Any] = {
            name: value
            for name, key, value in (
                ("occupied", KEY_OCCUPANCY, state.occupied),
                ("child_heard", KEY_CHILD_PRESENT, state.child_present),
                ("adult_heard", KEY_ADULT_PRESENT, state.adult_present),
            )
            if self._is_exposed(Platform.BINARY_SENSOR, room.id, key)
        }
        names = sorted(home.members[key].name for key in state.members if self._may_name(key))
        if facts or names:
            facts["members_heard"] = names
        if not home.link.connected:
            facts |= dict.fromkeys(facts.keys() - {"occupied"})
        return facts

    def _may_name(self, member_id: str | None) -> bool:
        key = self._home.member_inputs.directory.device_keys.get(member_id or "")
        return key is not None and self._is_exposed(Platform.SENSOR, key, KEY_MEMBER_ROOM)

    def _is_exposed(self, domain: Platform, owner_id: str, key: str) -> bool:
        hass = self._home.hass
        entity_id = er.async_get(hass).async_get_entity_id(domain, DOMAIN, f"{owner_id}_{key}")
        return entity_id is not None and async_should_expose(hass, self._assistant, entity_id)
