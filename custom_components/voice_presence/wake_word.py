"""Wake-word entities that pass a satellite's stream on untouched, and let its room overhear it."""

import asyncio
from collections.abc import AsyncIterable, AsyncIterator
from functools import partial
from typing import Final

from homeassistant.components import wake_word
from homeassistant.config_entries import ConfigEntryState
from homeassistant.const import Platform
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .addon.messages import AudioStart
from .assist.audio_copy import AudioCopy
from .assist.wrapper import Wrapper, async_add_wrappers
from .coordinator import VoicePresenceConfigEntry
from .devices import home_device

PARALLEL_UPDATES = 0

# Core names a satellite's run "<entity id>_pipeline". Nothing public tells whose stream this is.
RUN_SUFFIX: Final = "_pipeline"
RETRY_MILLISECONDS: Final = 5000


async def async_setup_entry(
    hass: HomeAssistant,
    entry: VoicePresenceConfigEntry,
    async_add_entities: AddConfigEntryEntitiesCallback,
) -> None:
    """Wrap every other wake-word entity."""
    make = partial(WakeWordWrapper, entry.runtime_data.home, home_device(entry))
    async_add_wrappers(hass, entry, async_add_entities, Platform.WAKE_WORD, make)


class Overhearing:
    """Copies one satellite's stream for as long as its room wants it.

    A stream can last for days, so it looks the room up anew and outlives a reload.
    """

    def __init__(
        self, hass: HomeAssistant, entry: VoicePresenceConfigEntry, satellite_id: str
    ) -> None:
        self._hass = hass
        self._entry = entry
        self._satellite_id = satellite_id
        self._copy: AudioCopy | None = None
        self._room_id: str | None = None
        self._retry_at_ms = 0

    async def tee(
        self, stream: AsyncIterable[tuple[bytes, int]]
    ) -> AsyncIterator[tuple[bytes, int]]:
        """Yield the stream as it is."""
        async for chunk, timestamp_ms in stream:
            self._feed(chunk, timestamp_ms)
            yield chunk, timestamp_ms

    def finish(self) -> None:
        """End the copy, if there is one."""
        if self._copy:
            self._copy.finish()
        self._copy = self._room_id = None

    def _wanting_room_id(self) -> str | None:
        if self._entry.state is not ConfigEntryState.LOADED:
            return None
        home = self._entry.runtime_data.home
        room = home.room_of_satellite(self._satellite_id)
        if not (home.link.connected and room and room.overhears_satellites):
            return None
        if not home.switches.allow(room, self._satellite_id):
            return None
        gate_open = room.enrolment or room.is_gate_open(home.presence.room(room.id))
        return room.id if gate_open else None

    def _feed(self, chunk: bytes, timestamp_ms: int) -> None:
        room_id = self._wanting_room_id()
        if self._copy and self._copy.task.done():
            self._retry_at_ms = timestamp_ms + RETRY_MILLISECONDS
            self.finish()
        elif room_id != self._room_id:
            self.finish()
        if self._copy is None and room_id and timestamp_ms >= self._retry_at_ms:
            self._room_id = room_id
            start = AudioStart(
                kind="overheard", room=room_id, source=self._satellite_id, transient=True
            )
            self._copy = AudioCopy(self._hass, self._entry, start)
        if self._copy:
            self._copy.feed(chunk)


class WakeWordWrapper(Wrapper, wake_word.WakeWordDetectionEntity):
    """Mirrors another wake-word engine."""

    @property
    def _engine(self) -> wake_word.WakeWordDetectionEntity | None:
        return wake_word.async_get_wake_word_detection_entity(self.hass, self.wrapped_id)

    async def get_supported_wake_words(self) -> list[wake_word.WakeWord]:
        """Return the engine's wake words."""
        return await engine.get_supported_wake_words() if (engine := self._engine) else []

    async def _async_process_audio_stream(
        self, stream: AsyncIterable[tuple[bytes, int]], wake_word_id: str | None
    ) -> wake_word.DetectionResult | None:
        """Detect the wake word with the wrapped engine."""
        if (engine := self._engine) is None:
            return None
        if (satellite_id := self._async_identify_satellite()) is None:
            return await engine.async_process_audio_stream(stream, wake_word_id)
        overhearing = Overhearing(self.hass, self.home.entry, satellite_id)
        try:
            return await engine.async_process_audio_stream(overhearing.tee(stream), wake_word_id)
        finally:
            overhearing.finish()

    @callback
    def _async_identify_satellite(self) -> str | None:
        task = asyncio.current_task()
        entity_id = task.get_name().removesuffix(RUN_SUFFIX) if task else ""
        entry = er.async_get(self.hass).async_get(entity_id)
        identified = entry is not None and entry.domain == Platform.ASSIST_SATELLITE
        self.home.async_note_stream(is_identified=identified)
        return entity_id if identified else None
