"""The add-on, the integration and the tests' scripted add-on speak the same messages."""

import asyncio
import io
import json
import re
from contextlib import asynccontextmanager
from dataclasses import MISSING, fields
from pathlib import Path

import pytest
from wyoming.event import async_read_event, async_write_event, read_event, write_event

from custom_components.voice_presence.addon import messages as theirs
from custom_components.voice_presence.addon import requests as their_requests
from custom_components.voice_presence.addon import voices as their_voices
from harness.addon import AddonProcess
from tests.integration.scripted_addon import ScriptedAddon, spell
from wyoming_voice_presence.audio.decode import read_audio
from wyoming_voice_presence.audio.pcm import to_pcm16
from wyoming_voice_presence.protocol import messages, requests, voices
from wyoming_voice_presence.protocol.errors import Refused
from wyoming_voice_presence.protocol.records import Message
from wyoming_voice_presence.server.requests import HANDLERS

ROOT = Path(__file__).parents[2]
OURS = {
    message.TYPE: message
    for module in (messages, requests, voices)
    for message in vars(module).values()
    if isinstance(message, type) and "TYPE" in vars(message)
}
WYOMINGS_OWN = {"audio-chunk", "audio-stop", "error", "ping", "pong"}
NOT_FIELDS = ("data", "payload")
EXAMPLES = json.loads(Path(__file__).with_name("examples.json").read_text("utf-8"))


def over_the_wire(message):
    frame = io.BytesIO()
    write_event(message.event(), frame)
    return read_event(io.BytesIO(frame.getvalue()))


def is_part_of(part, whole):
    if isinstance(part, dict):
        return all(key in whole and is_part_of(value, whole[key]) for key, value in part.items())
    if isinstance(part, list):
        return all(is_part_of(*pair) for pair in zip(part, whole, strict=True))
    return part == whole


def test_every_message_is_known_to_the_add_on_the_examples_and_the_manual():
    assert {their_requests.Enroll.TYPE, their_voices.VoiceList.TYPE} <= theirs.MESSAGES.keys()
    assert theirs.MESSAGES.keys() - WYOMINGS_OWN <= OURS.keys() == EXAMPLES.keys()
    assert HANDLERS.keys() <= OURS.keys()
    assert theirs.PROTOCOL == messages.PROTOCOL
    manual = set(re.findall(r"[\w-]+", (ROOT / "docs/reference/protocol.md").read_text("utf-8")))
    for kind, example in EXAMPLES.items():
        assert {kind, *example} <= manual


@pytest.mark.parametrize("kind", EXAMPLES)
def test_a_message_crosses_in_both_directions_unchanged(kind):
    ours, example = OURS[kind], EXAMPLES[kind]
    message = ours.from_dict(example) if issubclass(ours, Message) else ours(example)
    event = over_the_wire(message)
    assert (event.type, event.data) == (kind, example)
    assert ours.from_event(event) == message
    if kind in theirs.MESSAGES:
        echo = over_the_wire(theirs.read_message(event))
        assert is_part_of(echo.data, example)
        assert {field.name for field in fields(theirs.MESSAGES[kind])} <= {*example, *NOT_FIELDS}


@pytest.mark.parametrize("kind", sorted(HANDLERS.keys() & theirs.MESSAGES.keys()))
def test_the_least_that_the_integration_may_send_is_enough(kind):
    required = [f.name for f in fields(theirs.MESSAGES[kind]) if f.default is MISSING]
    message = theirs.MESSAGES[kind](**{name: EXAMPLES[kind][name] for name in required})
    event = over_the_wire(message)
    assert is_part_of(event.data, OURS[kind].from_event(event).to_dict())


@asynccontextmanager
async def real(tmp_path):
    addon = AddonProcess(tmp_path)
    async with addon.running():
        yield addon, to_pcm16(read_audio(ROOT / "demo/voices/synthetic-man-1.flac"))


@asynccontextmanager
async def scripted(_):
    await (addon := ScriptedAddon()).start()
    try:
        yield addon, spell("male")
    finally:
        await addon.stop()


@pytest.mark.parametrize("running", [real, scripted])
async def test_both_add_ons_answer_the_integration_alike(running, tmp_path):
    async def answers(*sent, last):
        reader, writer = await asyncio.open_connection(addon.host, addon.port)
        for message in sent:
            await async_write_event(message.event(), writer)
        events = []
        while not events or events[-1].type != last:
            events.append(await async_read_event(reader))
        writer.close()
        await writer.wait_closed()
        return events

    async with running(tmp_path) as (addon, pcm):
        hello = theirs.Hello(token=addon.token)
        room = {**EXAMPLES["configure"]["rooms"][0], "sources": []}
        configure = theirs.Configure.from_dict({"rooms": [room]})
        control = await answers(hello, configure, theirs.Ping(text="stored"), last="pong")
        start = theirs.AudioStart(kind="command", room=room["id"], source="satellite")
        audio = (start, theirs.AudioChunk(payload=pcm), theirs.AudioStop())
        command = await answers(hello, *audio, last="done")
        [error] = await answers(theirs.Hello(token="wrong"), last="error")

    assert [event.type for event in control[:3]] == ["welcome", "sources", "members"]
    assert [event.type for event in command] == ["welcome", "verdict", "done"]
    assert theirs.read_message(control[-1]).text == "stored"
    assert theirs.read_message(command[1]).speaker_class == "male"
    assert Refused.from_event(error).code == theirs.read_message(error).code == "unauthorized"
    for event in (*control[:-1], *command):
        assert event.data.keys() <= EXAMPLES[event.type].keys()
        assert theirs.read_message(event)
