"""A room's latest verdict, and each member's room."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Final

from homeassistant.components.sensor import (
    SensorDeviceClass,
    SensorEntity,
    SensorEntityDescription,
)
from homeassistant.const import ATTR_AREA_ID, PERCENTAGE, EntityCategory, UnitOfFrequency
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .addon.messages import SPEAKER_CLASSES, Verdict
from .const import KEY_MEMBER_ROOM
from .coordinator import Explanation, MemberData, VoicePresenceConfigEntry, VoicePresenceCoordinator
from .devices import member_device
from .entity import RoomEntity, VoicePresenceEntity, async_add_room_entities, own_device_class
from .explanation import ExplainedEntity
from .rooms.room import AreaRoom
from .throttle import RowBudget

PARALLEL_UPDATES = 0

# Every change is a recorder row, and a long conversation changes speaker thousands of times.
BURST_CHANGES: Final = 60
SECONDS_PER_CHANGE: Final = 300
CALM_SECONDS: Final = 120


@dataclass(frozen=True, kw_only=True)
class VerdictDescription(SensorEntityDescription):
    """Describes one field of a verdict."""

    value_fn: Callable[[Verdict], str | float | None]


VERDICT_SENSORS = (
    VerdictDescription(
        key="speaker_class",
        device_class=SensorDeviceClass.ENUM,
        options=list(SPEAKER_CLASSES),
        value_fn=lambda verdict: verdict.speaker_class,
    ),
    VerdictDescription(key="last_speaker", value_fn=lambda verdict: verdict.member),
    VerdictDescription(
        key="confidence",
        native_unit_of_measurement=PERCENTAGE,
        entity_category=EntityCategory.DIAGNOSTIC,
        entity_registry_enabled_default=False,
        value_fn=lambda verdict: round(100 * verdict.confidence),
    ),
    VerdictDescription(
        key="pitch",
        device_class=SensorDeviceClass.FREQUENCY,
        native_unit_of_measurement=UnitOfFrequency.HERTZ,
        suggested_display_precision=0,
        entity_category=EntityCategory.DIAGNOSTIC,
        entity_registry_enabled_default=False,
        value_fn=lambda verdict: verdict.pitch_hz and round(verdict.pitch_hz),
    ),
)
MEMBER_ROOM = SensorEntityDescription(
    key=KEY_MEMBER_ROOM, device_class=own_device_class(KEY_MEMBER_ROOM)
)


async def async_setup_entry(
    hass: HomeAssistant,
    entry: VoicePresenceConfigEntry,
    async_add_entities: AddConfigEntryEntitiesCallback,
) -> None:
    """Add the sensors of each room, and of each member as they are enrolled."""
    coordinator = entry.runtime_data
    async_add_room_entities(coordinator, async_add_entities, VerdictSensor, VERDICT_SENSORS)
    known: set[str] = set()

    @callback
    def add_members() -> None:
        members = coordinator.data.set_up.members
        new = [MemberRoomSensor(coordinator, key) for key in members if key not in known]
        known.clear()
        known.update(members)
        async_add_entities(new)

    add_members()
    coordinator.async_on_set_up_change(add_members)


class VerdictSensor(RoomEntity, SensorEntity):
    """One field of a room's latest verdict.

    After a burst of changes it follows overheard speech only every so often. Commands,
    corrections and changes to the household always show at once.
    """

    entity_description: VerdictDescription

    def __init__(
        self, coordinator: VoicePresenceCoordinator, room: AreaRoom, description: VerdictDescription
    ) -> None:
        super().__init__(coordinator, room, description)
        self._attr_native_value = self._latest
        self._verdict = self.room.verdict
        self._budget = RowBudget(burst_rows=BURST_CHANGES, seconds_per_row=SECONDS_PER_CHANGE)

    async def async_will_remove_from_hass(self) -> None:
        """Stop the clock."""
        self._budget.async_cancel()

    @property
    def _latest(self) -> str | float | None:
        return self.entity_description.value_fn(self.room.verdict) if self.room.verdict else None

    @callback
    def _async_room_changed(self) -> None:
        old, new = self._verdict, self.room.verdict
        self._verdict = new
        if new and new is not old:
            wait_seconds = self._budget.wait_seconds
            amended = old is not None and old.utterance_id == new.utterance_id
            if amended or self.room.heard_command or not wait_seconds:
                self._async_show_latest()
            else:
                seconds = min(wait_seconds, CALM_SECONDS)
                self._budget.async_catch_up(self.hass, seconds, self._async_show_latest)
        self.async_write_ha_state()

    @callback
    def _async_show_latest(self) -> None:
        self._budget.async_cancel()
        if self._attr_native_value != self._latest:
            self._attr_native_value = self._latest
            self._budget.spend()
            self.async_write_ha_state()


class MemberRoomSensor(VoicePresenceEntity, ExplainedEntity, SensorEntity):
    """The room in which a member is present."""

    def __init__(self, coordinator: VoicePresenceCoordinator, key: str) -> None:
        super().__init__(coordinator, key, MEMBER_ROOM)
        self._key = key
        self._attr_device_info = member_device(key, coordinator.data.members[key].member)

    @property
    def _data(self) -> MemberData | None:
        # A forgotten member's entity outlives them for a moment.
        return self.coordinator.data.members.get(self._key)

    @property
    def native_value(self) -> str | None:
        """Return the room's name."""
        return self._data.room_name if self._data else None

    @property
    def extra_state_attributes(self) -> dict[str, Any]:
        """Return the room's area, the member's person, and why the member is there."""
        area_id = self._data.area_id if self._data else None
        person = self._data.member.person if self._data else None
        return {ATTR_AREA_ID: area_id, "person": person, **super().extra_state_attributes}

    @property
    def _explanation(self) -> Explanation | None:
        return self._data.explanation if self._data else None

    @callback
    def _handle_coordinator_update(self) -> None:
        self._async_explain()
