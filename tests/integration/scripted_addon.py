"""An add-on on a real socket that says what a test tells it to, when it tells it to."""

import asyncio
from dataclasses import dataclass, field
from itertools import count

from wyoming.event import Event, async_read_event, async_write_event

from custom_components.voice_presence.addon import messages, requests, voices
from custom_components.voice_presence.addon.messages import (
    Done,
    Error,
    Members,
    Pong,
    Sources,
    Verdict,
    Welcome,
)

TOKEN = "scripted-secret"

_utterance_ids = count()
_ODDS = {
    "male": (0.97, 0.02, 0.01),
    "female": (0.02, 0.97, 0.01),
    "child": (0.005, 0.005, 0.99),
    "uncertain": (0.1, 0.45, 0.45),
    "no_speech": (0, 0, 0),
}
_AGE_GROUPS = {"male": "adult", "female": "adult", "no_speech": None}


def verdict(speaker_class, member=None, **fields):
    """Return a verdict as the protocol has it."""
    odds = _ODDS[speaker_class]
    return {
        "speaker_class": speaker_class,
        "age_group": _AGE_GROUPS.get(speaker_class, speaker_class),
        "probabilities": dict(zip(("male", "female", "child"), odds, strict=True)),
        "confidence": max(odds),
        "member": member,
        "member_id": member and member[0],
        "pitch_hz": 211.3,
        "speech_seconds": 2.5,
        "utterance_id": f"utterance-{next(_utterance_ids)}",
        **fields,
    }


@dataclass
class Stream:
    start: dict
    audio: bytearray = field(default_factory=bytearray)
    stopped: bool = False


class ScriptedAddon:
    """A command's verdict is the class, and perhaps member, that its audio spells out."""

    host = "127.0.0.1"

    def __init__(self):
        self.token = TOKEN
        self.role = "main"
        self.protocol = 1
        self.port = 0
        self.rooms = []
        self.members = []
        self.problems = []
        self.sources = []
        self.listening = None
        self.speaker_model = None
        self.streams = []
        self.requests = []
        self.refusal = None
        self.configuration = None
        self.connections = {}
        self.answering = asyncio.Event()
        self.deciding = asyncio.Event()
        self.answering.set()
        self.deciding.set()
        self._control = self._server = None

    async def start(self):
        self._server = await asyncio.start_server(self._serve, self.host, self.port)
        self.port = self._server.sockets[0].getsockname()[1]

    async def stop(self):
        self._server.close()
        tasks = list(self.connections.values())
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        self._server.abort_clients()
        await self._server.wait_closed()

    def room(self, name):
        return next((room for room in self.rooms if room["name"] == name), {})

    async def push(self, kind, **data):
        await async_write_event(Event(kind, data), self._control)

    async def push_members(self, persons, **classes):
        """Set the household. A member's id is their first letter, so `Zoe` can become `Zoë`."""
        self.members = [
            {"id": n[0], "name": n, "speaker_class": c, "person": persons.get(n)}
            for n, c in classes.items()
        ]
        await self.push("members", members=self.members, problems=self.problems)

    async def _serve(self, reader, writer):
        self.connections[writer] = asyncio.current_task()
        try:
            await self._converse(reader, writer)
        except ConnectionError, EOFError, asyncio.CancelledError:
            pass
        finally:
            del self.connections[writer]
            writer.close()

    async def _converse(self, reader, writer):
        async def send(message):
            await async_write_event(message.event(), writer)

        stream = None
        while event := await async_read_event(reader):
            await self.answering.wait()
            match message := messages.read_message(event):
                case messages.Hello() if message.token != self.token:
                    return await send(Error(code="unauthorized", text="The token is wrong"))
                case messages.Hello() if message.protocol != self.protocol:
                    return await send(Error(code="incompatible", text="It speaks protocol 2"))
                case messages.Hello():
                    model = self.speaker_model
                    await send(
                        Welcome(
                            version="0.1.0", engine="fused", role=self.role, speaker_model=model
                        )
                    )
                case messages.Ping():
                    await send(Pong(text=message.text))
                case messages.Configure():
                    self.rooms, self.listening = event.data["rooms"], message.listening
                    self.configuration = message
                    if self._control is not writer:
                        self._control = writer
                        await send(Sources.from_dict(vars(self)))
                        await send(Members.from_dict(vars(self)))
                case requests.ListMembers():
                    await send(requests.Result(data={"members": self.members}))
                case requests.DismissSource() | voices.AnswerVoice():
                    if self.refusal:
                        return await send(self.refusal)
                    self.requests.append(event.data)
                    await send(requests.Result(data={}))
                case messages.AudioStart():
                    self.streams.append(stream := Stream(event.data))
                case messages.AudioChunk():
                    stream.audio += message.payload
                case messages.AudioStop():
                    stream.stopped = True
                    await self.deciding.wait()
                    if stream.start["kind"] == "command":
                        await send(Verdict.from_dict(_spelled_verdict(stream.audio)))
                    await send(Done())
        return None


def _spelled_verdict(audio):
    speaker_class, _, member = audio.split(b"\0")[0].decode().partition(":")
    return verdict(speaker_class or "no_speech", member or None)


def spell(speaker, seconds=0.3):
    """Return audio that the scripted add-on takes for `class[:member]`."""
    return speaker.encode().ljust(round(seconds * 100) * 320, b"\0")
