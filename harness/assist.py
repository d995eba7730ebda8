"""Simulated Wyoming devices, which Home Assistant's own Wyoming integration connects to."""

import asyncio
import time
from contextlib import suppress
from pathlib import Path
from typing import Self

from wyoming.asr import Transcript
from wyoming.audio import AudioChunk, AudioStart, AudioStop
from wyoming.event import Event, async_read_event, async_write_event
from wyoming.info import AsrModel, AsrProgram, Attribution, Info, TtsProgram, TtsVoice
from wyoming.info import Satellite as SatelliteInfo
from wyoming.ping import Pong
from wyoming.pipeline import PipelineStage, RunPipeline
from wyoming.snd import Played

from wyoming_voice_presence.audio import SAMPLE_RATE_HZ
from wyoming_voice_presence.audio.decode import read_audio
from wyoming_voice_presence.audio.pcm import to_pcm16

from . import HOST, PATIENCE_SECONDS, HarnessError

FORMAT = (SAMPLE_RATE_HZ, 2, 1)
CHUNK_BYTES = 2048
ABOUT = (Attribution("Voice Presence", ""), True, None, None)
"""The attribution, installed, description and version that all parts of an `Info` have."""


class Device:
    """A Wyoming server on a free port, which answers describe and ping."""

    def __init__(self, info: Info) -> None:
        self._info = info
        self._connections: set[asyncio.Task[None]] = set()

    async def __aenter__(self) -> Self:
        self._server = await asyncio.start_server(self._accept, HOST, 0)
        self.address = {"host": HOST, "port": self._server.sockets[0].getsockname()[1]}
        return self

    async def __aexit__(self, *_: object) -> None:
        self._server.close()
        for connection in self._connections:
            connection.cancel()
        await asyncio.gather(*self._connections, return_exceptions=True)

    async def handle(self, event: Event, writer: asyncio.StreamWriter) -> None:
        """Act on any other event."""
        raise NotImplementedError

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        task = asyncio.create_task(self._serve(reader, writer))
        self._connections.add(task)
        task.add_done_callback(self._connections.discard)
        task.add_done_callback(lambda _: writer.close())

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(ConnectionError):
            while event := await async_read_event(reader):
                if event.type == "describe":
                    await async_write_event(self._info.event(), writer)
                elif event.type == "ping":
                    await async_write_event(Pong().event(), writer)
                else:
                    await self.handle(event, writer)


class ScriptedSpeech(Device):
    """Speech-to-text that always hears `transcript`, and text-to-speech that says nothing."""

    def __init__(self, delay_seconds: float = 0) -> None:
        hearing = AsrProgram("Scripted", *ABOUT, models=[AsrModel("any", *ABOUT, ["en"])])
        speaking = TtsProgram("Silent", *ABOUT, voices=[TtsVoice("any", *ABOUT, ["en"])])
        super().__init__(Info(asr=[hearing], tts=[speaking]))
        self.transcript = "what time is it"
        self.delay_seconds = delay_seconds

    async def handle(self, event: Event, writer: asyncio.StreamWriter) -> None:
        """Answer the end of a command, or a request to speak."""
        if event.type == "audio-stop":
            await asyncio.sleep(self.delay_seconds)
            await async_write_event(Transcript(self.transcript).event(), writer)
        elif event.type == "synthesize":
            for part in (AudioStart(*FORMAT), AudioChunk(*FORMAT, bytes(CHUNK_BYTES)), AudioStop()):
                await async_write_event(part.event(), writer)


class Satellite(Device):
    """A satellite that detects its own wake word, and whose microphone plays files."""

    def __init__(self, area: str) -> None:
        super().__init__(Info(satellite=SatelliteInfo("Satellite", *ABOUT, area=area)))
        self._is_connected = asyncio.Event()
        self._events: asyncio.Queue[Event] = asyncio.Queue()

    async def handle(self, event: Event, writer: asyncio.StreamWriter) -> None:
        """Keep the events of a pipeline run for `wake` and `speak`."""
        if event.type == "run-satellite":
            self._writer = writer
            self._is_connected.set()
        elif event.type == "pause-satellite":
            self._is_connected.clear()
        elif event.type == "audio-stop":
            await async_write_event(Played().event(), writer)
        self._events.put_nowait(event)

    async def wake(self) -> None:
        """Start a pipeline run, and wait until it listens."""
        await asyncio.wait_for(self._is_connected.wait(), PATIENCE_SECONDS)
        self._events = asyncio.Queue()
        run = RunPipeline(start_stage=PipelineStage.ASR, end_stage=PipelineStage.TTS)
        await async_write_event(run.event(), self._writer)
        await self._next("transcribe")

    async def speak(self, clip: Path, speed: float = 8) -> str:
        """Stream a clip into the run, and return the reply once it has been played."""
        audio = to_pcm16(await asyncio.to_thread(read_audio, clip))
        for start in range(0, len(audio), CHUNK_BYTES):
            chunk = AudioChunk(*FORMAT, audio[start : start + CHUNK_BYTES])
            await asyncio.sleep(chunk.seconds / speed)
            await async_write_event(chunk.event(), self._writer)
        self.ended_at = time.time()
        await async_write_event(AudioStop().event(), self._writer)
        reply = await self._next("synthesize")
        await self._next("audio-stop")
        return str(reply.data["text"])

    async def command(self, clip: Path) -> str:
        """Give a clip as a command, and return the reply."""
        await self.wake()
        return await self.speak(clip)

    async def announcement(self) -> None:
        """Wait until an announcement has been played."""
        await self._next("audio-stop")

    async def _next(self, event_type: str) -> Event:
        async with asyncio.timeout(PATIENCE_SECONDS):
            while (event := await self._events.get()).type != event_type:
                if event.type == "error":
                    raise HarnessError(f"the pipeline failed: {event.data['text']}")
        return event
