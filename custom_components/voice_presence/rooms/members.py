"""The members of the household, and what Home Assistant knows of where they are."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, replace
from typing import Any

from homeassistant.config_entries import ConfigEntry
from homeassistant.const import ATTR_AREA_ID, STATE_HOME, STATE_UNAVAILABLE, STATE_UNKNOWN
from homeassistant.core import CALLBACK_TYPE, Event, HomeAssistant, State, callback
from homeassistant.helpers.event import async_track_state_change_event

from ..addon.messages import CHILD, Corrected, Member, Verdict
from ..const import CONF_AREA_SENSORS
from ..presence import Resident
from ..texts import name_key
from .directory import MemberDirectory
from .equipment import async_entity_ids
from .room import AreaRoom


class MemberInputs:
    """Follows each member's person and area sensor, and calls `on_change` when one moves."""

    def __init__(
        self,
        hass: HomeAssistant,
        entry: ConfigEntry,
        rooms: Mapping[str, AreaRoom],
        stored: Mapping[str, Any],
        on_change: Callable[[], None],
    ) -> None:
        self._hass = hass
        self._references: Mapping[str, str] = entry.options.get(CONF_AREA_SENSORS, {})
        self._rooms = rooms
        self._on_change = on_change
        self.members: Mapping[str, Member] = {
            data["id"]: Member.from_dict(data) for data in stored.get("members", ())
        }
        self.directory = MemberDirectory(**stored.get("directory", {}))
        self._area_sensors: dict[str, str] = {}
        self._residents: dict[str, Resident] = {}
        self._stop_tracking: CALLBACK_TYPE | None = None

    @callback
    def async_follow(self, members: Iterable[Member]) -> None:
        """Follow these members from now on."""
        self.async_stop()
        old, self.members = self.members, {member.id: member for member in members}
        self.directory.update(old, self.members)
        self._area_sensors = {
            member_id: entity_id
            for member_id in self.members.keys() & self._references.keys()
            for entity_id in async_entity_ids(self._hass, [self._references[member_id]])
        }
        persons = [member.person for member in self.members.values() if member.person]
        self._stop_tracking = async_track_state_change_event(
            self._hass, [*persons, *self._area_sensors.values()], self._async_state
        )
        self._residents = self._read()

    @callback
    def async_stop(self) -> None:
        """Stop following."""
        if self._stop_tracking:
            self._stop_tracking()
            self._stop_tracking = None

    @property
    def residents(self) -> Mapping[str, Resident]:
        """Return each member as the rules of presence see them."""
        return self._residents

    @property
    def by_device_key(self) -> dict[str, Member]:
        """Return the members by what identifies their devices and entities."""
        return {self.directory.device_keys[key]: member for key, member in self.members.items()}

    def find(self, reference: str) -> Member | None:
        """Return the member who has this name or person, or else who last had the name."""
        name = name_key(reference)
        for member in self.members.values():
            if name in (name_key(member.name), member.person):
                return member
        return self.members.get(self.directory.former_names.get(name, ""))

    def person_of(self, verdict: Verdict) -> str | None:
        """Return the person to whom a verdict's member is linked."""
        return member.person if (member := self.members.get(verdict.member_id or "")) else None

    def to_dict(self) -> dict[str, Any]:
        """Return what a restart keeps."""
        members = [member.to_dict() for member in self.members.values()]
        return {"members": members, "directory": asdict(self.directory)}

    def identify[T: (Verdict, Corrected)](self, message: T) -> T:
        """Return a message with its member's id, which an add-on before 0.2.0 may not send."""
        if message.member_id or not message.member:
            return message
        ids = {member.name: member.id for member in self.members.values()}
        return replace(message, member_id=ids.get(message.member))

    @callback
    def _async_state(self, _: Event[Any]) -> None:
        # Persons and area sensors change their attributes all the time.
        if (residents := self._read()) != self._residents:
            self._residents = residents
            self._on_change()

    def _read(self) -> dict[str, Resident]:
        residents = {}
        for member in self.members.values():
            person, sensor = map(
                self._known_state, (member.person, self._area_sensors.get(member.id))
            )
            residents[member.id] = Resident(
                is_child=member.speaker_class == CHILD,
                has_voice=member.has_voice,
                is_away=person is not None and person.state != STATE_HOME,
                room_id=self._place(sensor) if sensor else None,
            )
        return residents

    def _known_state(self, entity_id: str | None) -> State | None:
        state = self._hass.states.get(entity_id) if entity_id else None
        return (
            state if state and state.state not in ("", STATE_UNAVAILABLE, STATE_UNKNOWN) else None
        )

    def _place(self, sensor: State) -> str:
        """Return the id of the room that a sensor names, or else its text."""
        named = {_key(sensor.state), _key(str(sensor.attributes.get(ATTR_AREA_ID)))}
        for room in self._rooms.values():
            names = [room.area_id, room.name]
            if area := room.area:
                names += [area.name, *area.aliases]
            if not named.isdisjoint(map(_key, names)):
                return room.id
        return sensor.state


def _key(name: str) -> str:
    return name_key(name).replace("_", "").replace(" ", "")
