"""An event for every utterance."""

from typing import Final

from homeassistant.components.event import EventEntity, EventEntityDescription
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .addon.messages import SPEAKER_CLASSES
from .const import KEY_SPEECH
from .coordinator import VoicePresenceConfigEntry
from .entity import RoomEntity, async_add_room_entities, own_device_class
from .rooms.speech import SpeechReport

PARALLEL_UPDATES = 0

SPEECH = EventEntityDescription(
    key=KEY_SPEECH, device_class=own_device_class(KEY_SPEECH), event_types=list(SPEAKER_CLASSES)
)
# What describes a voice stays out of the history, which also keeps its rows small.
UNRECORDED_ATTRIBUTES: Final = (
    "probabilities",
    "confidence",
    "pitch_hz",
    "speech_seconds",
    "utterance_id",
    "voice",
)
VERDICT_ATTRIBUTES: Final = (
    "speaker_class",
    "age_group",
    "member",
    "voice_kind",
    *UNRECORDED_ATTRIBUTES,
)


async def async_setup_entry(
    hass: HomeAssistant,
    entry: VoicePresenceConfigEntry,
    async_add_entities: AddConfigEntryEntitiesCallback,
) -> None:
    """Add each room's Speech event."""
    async_add_room_entities(entry.runtime_data, async_add_entities, SpeechEvent, [SPEECH])


class SpeechEvent(RoomEntity, EventEntity):
    """Fires with the verdict of each utterance in a room."""

    _unrecorded_attributes = frozenset(UNRECORDED_ATTRIBUTES)
    _fired: SpeechReport | None = None

    async def async_added_to_hass(self) -> None:
        """Leave what was said before the entity was added."""
        await super().async_added_to_hass()
        self._fired = self.room.report

    @callback
    def _async_room_changed(self) -> None:
        if (report := self.room.report) and report is not self._fired:
            self._fired = report
            self._trigger_event(
                report.verdict.speaker_class,
                {
                    **{name: getattr(report.verdict, name) for name in VERDICT_ATTRIBUTES},
                    "person": report.person,
                    "accepted": report.accepted,
                    "command": report.satellite_id is not None,
                    "satellite_id": report.satellite_id,
                },
            )
        self.async_write_ha_state()
