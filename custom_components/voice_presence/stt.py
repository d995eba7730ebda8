"""Speech-to-text entities that pass each command on untouched, and copy it to the add-on."""

import asyncio
from collections.abc import AsyncIterable, AsyncIterator
from functools import partial
from typing import Final

from homeassistant.components import stt
from homeassistant.components.stt.models import DEFAULT_AUDIO_PROCESSING, SpeechAudioProcessing
from homeassistant.const import Platform
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback
from homeassistant.util import dt as dt_util

from .addon.messages import AudioStart, Verdict
from .addon.voices import NO_PERSON
from .assist.audio_copy import AudioCopy
from .assist.command import Command, async_begin_command
from .assist.wrapper import Wrapper, async_add_wrappers
from .coordinator import VoicePresenceConfigEntry
from .devices import home_device
from .presence import Outcome
from .rooms.speech import CommandOrigin

PARALLEL_UPDATES = 0

# A command is never held for more than a quarter of a second, scheduling included.
VERDICT_WAIT_SECONDS: Final = 0.22


async def async_setup_entry(
    hass: HomeAssistant,
    entry: VoicePresenceConfigEntry,
    async_add_entities: AddConfigEntryEntitiesCallback,
) -> None:
    """Wrap every other speech-to-text entity."""
    make = partial(SpeechToTextWrapper, entry.runtime_data.home, home_device(entry))
    async_add_wrappers(hass, entry, async_add_entities, Platform.STT, make)


async def _tee(
    stream: AsyncIterable[bytes], command: Command, copy: AudioCopy
) -> AsyncIterator[bytes]:
    async for chunk in stream:
        if command.may_be_heard:
            copy.feed(chunk)
        else:
            copy.task.cancel()
        yield chunk
    # The add-on can now decide while the engine transcribes.
    copy.finish()


class SpeechToTextWrapper(Wrapper, stt.SpeechToTextEntity):
    """Mirrors another engine, and has the verdict ready before the intent runs."""

    @property
    def _engine(self) -> stt.SpeechToTextEntity | None:
        return stt.async_get_speech_to_text_entity(self.hass, self.wrapped_id)

    @property
    def supported_languages(self) -> list[str]:
        """Return the engine's languages."""
        return engine.supported_languages if (engine := self._engine) else []

    @property
    def supported_formats(self) -> list[stt.AudioFormats]:
        """Return the engine's formats."""
        return engine.supported_formats if (engine := self._engine) else []

    @property
    def supported_codecs(self) -> list[stt.AudioCodecs]:
        """Return the engine's codecs."""
        return engine.supported_codecs if (engine := self._engine) else []

    @property
    def supported_bit_rates(self) -> list[stt.AudioBitRates]:
        """Return the engine's bit rates."""
        return engine.supported_bit_rates if (engine := self._engine) else []

    @property
    def supported_sample_rates(self) -> list[stt.AudioSampleRates]:
        """Return the engine's sample rates."""
        return engine.supported_sample_rates if (engine := self._engine) else []

    @property
    def supported_channels(self) -> list[stt.AudioChannels]:
        """Return the engine's channel counts."""
        return engine.supported_channels if (engine := self._engine) else []

    @property
    def audio_processing(self) -> SpeechAudioProcessing:
        """Return the engine's audio preferences."""
        return engine.audio_processing if (engine := self._engine) else DEFAULT_AUDIO_PROCESSING

    @callback
    def async_get_audio_processing(self, metadata: stt.SpeechMetadata) -> SpeechAudioProcessing:
        """Return the engine's preferences for one request. Core asks from 2026.12 on."""
        ask = getattr(self._engine, "async_get_audio_processing", None)
        return ask(metadata) if ask else self.audio_processing

    @callback
    def check_metadata(self, metadata: stt.SpeechMetadata) -> bool:
        """Accept whatever the engine accepts."""
        return (engine := self._engine) is not None and engine.check_metadata(metadata)

    async def async_process_audio_stream(
        self, metadata: stt.SpeechMetadata, stream: AsyncIterable[bytes]
    ) -> stt.SpeechResult:
        """Transcribe a command with the wrapped engine."""
        command = async_begin_command(self.home)
        if (engine := self._engine) is None:
            return stt.SpeechResult(None, stt.SpeechResultState.ERROR)
        if (copy := self._async_start_copy(command, metadata)) is None:
            return await engine.internal_async_process_audio_stream(metadata, stream)
        try:
            result = await engine.internal_async_process_audio_stream(
                metadata, _tee(stream, command, copy)
            )
        except asyncio.CancelledError:
            copy.task.cancel()
            raise
        finally:
            # An engine may return, or fail, before the stream ends.
            copy.finish()
        command.transcript, command.transcribed_at = result.text, dt_util.utcnow()
        await asyncio.wait([copy.task], timeout=VERDICT_WAIT_SECONDS)
        return result

    @callback
    def _async_start_copy(self, command: Command, metadata: stt.SpeechMetadata) -> AudioCopy | None:
        home = self.home
        room = command.room
        if not command.may_be_heard or metadata.codec != stt.AudioCodecs.PCM:
            return None

        @callback
        def on_verdict(verdict: Verdict) -> None:
            verdict, outcome = home.member_inputs.identify(verdict), None
            if room and command.satellite_id:
                origin = CommandOrigin(
                    satellite_id=command.satellite_id,
                    began_at=copy.began_at,
                    ended_at=copy.ended_at,
                )
                outcome = home.async_hear(room, verdict, origin)
            is_person = outcome is not Outcome.OWN_VOICE and verdict.voice_kind not in NO_PERSON
            if verdict.is_speech and is_person:
                command.verdict = verdict

        start = AudioStart(
            kind="command",
            room=room.id if room else None,
            source=command.satellite_id,
            rate=int(metadata.sample_rate),
            width=metadata.bit_rate // 8,
            channels=int(metadata.channel),
        )
        copy = AudioCopy(self.hass, home.entry, start, on_verdict)
        return copy
