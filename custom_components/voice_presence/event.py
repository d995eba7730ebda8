"""An event for every utterance."""

from dataclasses import asdict

from homeassistant.components.event import EventEntity, EventEntityDescription
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.dispatcher import async_dispatcher_connect
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .addon.messages import SPEAKER_CLASSES
from .const import KEY_SPEECH
from .coordinator import SIGNAL_HEARD, Heard, VoicePresenceConfigEntry
from .entity import RoomEntity, async_add_room_entities

PARALLEL_UPDATES = 0

SPEECH = EventEntityDescription(key=KEY_SPEECH, event_types=list(SPEAKER_CLASSES))


async def async_setup_entry(
    hass: HomeAssistant,
    entry: VoicePresenceConfigEntry,
    async_add_entities: AddConfigEntryEntitiesCallback,
) -> None:
    """Add each room's Speech event."""
    async_add_room_entities(entry.runtime_data, async_add_entities, SpeechEvent, [SPEECH])


class SpeechEvent(RoomEntity, EventEntity):
    """Fires with the verdict of each utterance in a room."""

    # What describes a voice stays out of the history, which also keeps its rows small.
    _unrecorded_attributes = frozenset(
        {"confidence", "pitch_hz", "probabilities", "speech_seconds", "utterance_id"}
    )

    async def async_added_to_hass(self) -> None:
        """Follow the room's speech."""
        await super().async_added_to_hass()
        self.async_on_remove(
            async_dispatcher_connect(
                self.hass, SIGNAL_HEARD.format(self.room.id), self._async_heard
            )
        )

    @callback
    def _async_heard(self, heard: Heard) -> None:
        self._trigger_event(
            heard.verdict.speaker_class,
            {
                **asdict(heard.verdict),
                "accepted": heard.accepted,
                "command": heard.satellite_id is not None,
                "satellite_id": heard.satellite_id,
            },
        )
        self.async_write_ha_state()
