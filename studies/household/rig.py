"""The add-on on a real socket, in this process, so that many homes can share analysed audio."""

import asyncio
import copy
import hashlib
import tempfile
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from harness import HOST
from wyoming_voice_presence.app import make_services, running
from wyoming_voice_presence.audio import SAMPLE_RATE_HZ, Samples
from wyoming_voice_presence.audio.pcm import to_pcm16
from wyoming_voice_presence.classify.engines import Engine
from wyoming_voice_presence.classify.evidence import Evidence
from wyoming_voice_presence.hearing import streams
from wyoming_voice_presence.protocol.client import Client
from wyoming_voice_presence.protocol.messages import (
    Configure,
    Kind,
    Room,
    StartAudio,
    VerdictReport,
)
from wyoming_voice_presence.protocol.records import Message
from wyoming_voice_presence.protocol.requests import AddMember, Enroll
from wyoming_voice_presence.server.services import Services
from wyoming_voice_presence.speech.utterances import Utterance
from wyoming_voice_presence.training.manifest import LabelledClip
from wyoming_voice_presence.training.naming import RememberingModel

_TOKEN = "study"


def remembering(engine: Engine, model: Path | None) -> dict[str, Engine]:
    """Return the engine without and with the speaker model. Each hears the same audio once."""
    analyse, analysed = engine.analyse, dict[bytes, Evidence]()

    def remembered(utterance: Utterance) -> Evidence:
        key = hashlib.sha256(utterance.samples.tobytes() + utterance.active.tobytes()).digest()
        return analysed.get(key) or analysed.setdefault(key, analyse(utterance))

    built_in = copy.copy(engine)
    vars(built_in)["analyse"] = remembered
    both = built_in.with_speaker_model(model)
    if both.speaker_model is None:
        return {"built-in": built_in}
    # The figures are those of a machine on which the model is never late.
    both.speaker_model = RememberingModel(both.speaker_model)
    both.speaker_model.seconds_per_second, streams.MODEL_GRACE_SECONDS = 0.0, 60.0
    return {"built-in": built_in, "with the speaker model": both}


class SimulatedHome:
    """One room of a running add-on. Members are named after the speakers who play them."""

    def __init__(self, services: Services, client: Client) -> None:
        self.services = services
        self._client = client

    async def ask(self, request: Message, clips: Sequence[LabelledClip] = ()) -> dict[str, Any]:
        """Make a request."""
        files = [(clip.path.name, clip.path.read_bytes()) for clip in clips]
        return (await self._client.request(request, files)).data

    async def add(self, speaker: str, speaker_class: str) -> None:
        """Say that somebody lives here."""
        await self.ask(AddMember(name=speaker, speaker_class=speaker_class))

    async def enroll(self, clips: Sequence[LabelledClip]) -> None:
        """Enrol the speaker of some clips."""
        request = Enroll(name=clips[0].speaker, speaker_class=clips[0].label, force=True)
        await self.ask(request, clips)

    async def hear(self, samples: Samples, kind: Kind = Kind.RECORDING) -> list[VerdictReport]:
        """Play audio, and return the verdicts on its speech once all is learned from it."""

        async def chunks() -> AsyncIterator[bytes]:
            for first in range(0, len(samples), 10 * SAMPLE_RATE_HZ):
                yield to_pcm16(samples[first : first + 10 * SAMPLE_RATE_HZ])

        start = StartAudio(rate=SAMPLE_RATE_HZ, width=2, channels=1, kind=kind, room="home")
        events = [event async for event in self._client.stream(start, chunks())]
        await self.services.hearing.voices.lessons.join()
        verdicts = (VerdictReport.from_event(e) for e in events if e.type == VerdictReport.TYPE)
        return [verdict for verdict in verdicts if verdict.utterance_id]

    async def name_of(self, samples: Samples) -> str | None:
        """Return the name that an utterance gets with no context, as a command."""
        self.services.hearing.conversation.forget()
        return next((each.member for each in await self.hear(samples, Kind.COMMAND)), None)

    def learned(self, name: str) -> int:
        """Return how many samples a member's profile has learned."""
        snapshot = self.services.hearing.household.snapshot
        return len(snapshot.learned(snapshot.roster.named(name)))


@asynccontextmanager
async def simulated_home(
    engine: Engine, *, is_known: bool = False, learning: bool = True
) -> AsyncIterator[SimulatedHome]:
    """Start an empty home."""
    with tempfile.TemporaryDirectory() as folder:
        services = make_services(engine, Path(folder), _TOKEN, learning=learning)
        async with running(services, HOST, 0) as port:
            uri, rooms = f"tcp://{HOST}:{port}", [Room(id="home", name="Home")]
            async with Client.connect(uri, _TOKEN) as control:
                await control.configure(Configure(rooms=rooms, household_known=is_known))
            async with Client.connect(uri, _TOKEN) as client:
                yield SimulatedHome(services, client)
            await asyncio.sleep(0)
