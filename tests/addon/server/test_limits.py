"""Bad input ends its own connection, with a clear error, and nothing else."""

import asyncio
import io
import json
import resource
import socket
import wave

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from wyoming.event import Event, write_event

from harness.addon import HOST
from harness.waiting import until
from wyoming_voice_presence.protocol import limits
from wyoming_voice_presence.protocol.errors import Refused
from wyoming_voice_presence.protocol.framing import FrameParser
from wyoming_voice_presence.protocol.requests import Result
from wyoming_voice_presence.server.requests import HANDLERS

from .conftest import FORMAT, TOKEN, quiet, speech

JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner),
    max_leaves=5,
)
EVENTS = st.builds(
    Event,
    st.text(max_size=8),
    st.dictionaries(st.text(max_size=4), JSON, max_size=3),
    st.none() | st.binary(min_size=1),
)
HEADERS = st.dictionaries(st.sampled_from(["type", "data", "data_length", "payload_length"]), JSON)


def encode(*events):
    frames = io.BytesIO()
    for event in events:
        write_event(event, frames)
    return frames.getvalue()


def parse(data, step):
    parser, events = FrameParser(limits.MESSAGE_BYTES), []
    for first in range(0, len(data), step):
        parser.feed(data[first : first + step])
        events += iter(parser.next_event, None)
    return events


async def assert_still_serving(connect):
    [verdict] = await (await connect()).play("command", speech("man"))
    assert verdict["speaker_class"] == "male"


@given(st.lists(EVENTS, max_size=3), st.integers(1, 200))
def test_the_parser_reads_what_the_library_writes_however_it_is_cut(events, step):
    assert parse(encode(*events), step) == events


@given(st.lists(st.binary() | HEADERS.map(lambda h: json.dumps(h).encode())), st.integers(1, 50))
def test_the_parser_gives_sound_events_or_refuses(lines, step):
    try:
        events, code = parse(b"\n".join(lines) + b"\n", step), "bad_request"
    except Refused as refusal:
        events, code = [], refusal.code
    assert code in ("bad_request", "too_large")
    assert parse(encode(*events), step) == events


@pytest.mark.parametrize(
    ("frame", "code"),
    [
        (b"GET / HTTP/1.1\r\n", "bad_request"),
        (b"[]\n", "bad_request"),
        (b"{}\n", "bad_request"),
        (b"\xff\xfe\n", "bad_request"),
        (b"[" * 10_000 + b"\n", "bad_request"),
        (b'{"type": "ping", "data": {"text": "\\ud800"}}\n', "bad_request"),
        (b'{"type": "ping", "data_length": 2}\n[]', "bad_request"),
        (b'{"type": "ping", "payload_length": -1}\n', "bad_request"),
        (b'{"type": "ping", "payload_length": 1e999}\n', "bad_request"),
        (b'{"type": "transcribe"}\n', "bad_request"),
        (b'{"type": "audio-chunk"}\n', "bad_request"),
        (b'{"type": "audio-chunk", "payload_length": 2000000}\n', "too_large"),
        (b'{"type": "file", "payload_length": 99999999999}\n', "too_large"),
        (b'{"type": "ping", "data_length": 99999999999}\n', "too_large"),
        (b"x" * 200_000, "too_large"),
        (b'{"type": "ping", "payload_length": 10}\nhalf', "timeout"),
        (b'{"type": "pi', "timeout"),
    ],
    ids=lambda value: repr(value)[:50],
)
async def test_a_bad_frame_ends_only_its_own_connection(connect, monkeypatch, frame, code):
    bystander, client = await connect(), await connect()
    if code == "timeout":
        monkeypatch.setattr(limits, "STALL_SECONDS", 0.05)
    client.writer.write(frame)
    assert await client.refusal() == code
    await bystander.ping()


async def test_silent_connections_time_out(connect, monkeypatch):
    monkeypatch.setattr(limits, "IDLE_SECONDS", 0.05)
    assert await (await connect()).refusal() == "timeout"
    monkeypatch.setattr(limits, "HELLO_SECONDS", 0.05)
    assert await (await connect(None)).refusal() == "timeout"


async def test_anybody_may_describe_and_ping(connect):
    client = await connect(None)
    await client.send("describe")
    await client.send("ping", text="Zoë")
    assert not any((await client.expect("info")).values())
    assert await client.expect("pong") == {"text": "Zoë"}


async def test_nothing_else_works_without_the_token(connect):
    for event_type in ("configure", "audio-start", "audio-chunk", "file", *HANDLERS):
        client = await connect(None)
        await client.send(event_type, token=TOKEN)
        assert await client.refusal() == "unauthorized"
    for token in ("", "wrong", TOKEN[:-1], TOKEN + " ", "ö", None, 1, [TOKEN]):
        client = await connect(None)
        await client.send("hello", token=token, protocol=1)
        assert await client.refusal() == "unauthorized"
    client = await connect(None)
    client.writer.write(b'{"type": "ping", "payload_length": 20000}\n')
    assert await client.refusal() == "too_large"


async def test_the_send_only_token_can_only_send(app, connect):
    for event_type in ("configure", "audio-start", "file", *HANDLERS):
        client = await connect(app.tokens.send)
        await client.send(event_type, kind="command", **FORMAT)
        assert await client.refusal() == "forbidden"


async def test_another_protocol_is_told_the_version(connect):
    client = await connect(None)
    await client.send("hello", token=TOKEN, protocol=2)
    error = await client.expect("error")
    assert (error["code"], error["protocol"]) == ("incompatible", 1)
    assert error["version"] in error["text"]


async def test_absurd_audio_formats_are_refused(connect):
    for field in ("rate", "width", "channels"):
        for value in (0, -1, 10**30, 1.5, float("nan"), "2", None):
            client = await connect()
            await client.start("overheard", **{field: value})
            assert await client.refusal() == "bad_request", (field, value)
    client = await connect()
    await client.start("command")
    await client.send("audio-chunk", b"\0\0", **FORMAT | {"rate": 8000})
    assert await client.refusal() == "bad_request"


async def test_fuzzed_messages_never_find_a_fault(app, connect):
    rng = np.random.default_rng(0)
    oddities = [None, True, 0, -1, 10**40, float("nan"), float("inf"), "", "x" * 300, "a\nb\0"]
    oddities += ["../x", [], [[]], [None], {}, {"id": []}, "tcp://", "rtsp:", "file:x"]
    room = {"id": "r", "name": "R", "aliases": ["a"], "listening": True, "gate_open": False}
    room["sources"] = [{"id": "s", "name": "S", "uri": "no-address"}]
    member = {"member": "Sam", "name": "Sam", "speaker_class": "male", "person": "person.sam"}
    member |= {"room": "r", "sample": "0", "utterance_id": "0", "timeout_seconds": 0}
    sound = {
        "configure": {"rooms": [room]},
        "audio-start": {**FORMAT, "kind": "overheard", "room": "r", "source": "s"},
        "audio-chunk": FORMAT,
        "audio-stop": {},
        "file": {"name": "x"},
        "hello": {"token": TOKEN, "protocol": 1},
        **dict.fromkeys(HANDLERS, member),
    }
    types = [*sound, *["configure", "audio-start", "audio-chunk", "file"] * 4]

    def mutate(value):
        if rng.random() < 0.07:
            return oddities[rng.integers(len(oddities))]
        if isinstance(value, dict):
            return {key: mutate(item) for key, item in value.items() if rng.random() > 0.03}
        return list(map(mutate, value)) if isinstance(value, list) else value

    answers = set()
    for _ in range(300):
        client = await connect()
        for event_type in rng.choice(types, 3).tolist():
            client.writer.write(encode(Event(event_type, mutate(sound[event_type]), rng.bytes(99))))
        client.writer.write_eof()
        while event := await client.read():
            answers.add(event.data["code"] if event.type == "error" else event.type)
        await client.close()
    assert "internal" not in answers
    assert {"bad_request", "sources", "result"} <= answers
    await (await connect()).configure({"id": "kitchen"})
    await assert_still_serving(connect)


async def test_samples_that_are_not_numbers_do_not_spoil_a_file(connect):
    samples = speech("man").copy()
    samples[[10, 20, 30]] = np.nan, np.inf, -np.inf
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 4, 16000, 0, "NONE", ""))
        writer.writeframes(samples.tobytes())
    file.getbuffer()[20] = 3  # The format tag of floats.
    client = await connect()
    await client.send("file", file.getvalue(), name="nan.wav")
    await client.send("classify")
    verdict = await client.expect("result")
    assert verdict["speaker_class"] == "male"
    assert sum(verdict["probabilities"].values()) == pytest.approx(1, abs=0.01)


async def test_endless_talk_is_cut_and_an_endless_command_refused(connect, monkeypatch):
    endless = np.resize(speech("man")[12000:32000], 30 * 16000)
    verdicts = await (await connect()).play("overheard", endless)
    assert sum(verdict["seconds"] for verdict in verdicts) > 25
    assert max(verdict["seconds"] for verdict in verdicts) <= 8

    client = await connect()
    await client.start("command")
    await client.audio(quiet(limits.COMMAND_AUDIO_SECONDS + 1))
    assert await client.refusal() == "too_large"


async def test_uploads_are_bounded(connect, monkeypatch):
    monkeypatch.setattr(limits, "UPLOAD_BYTES", 3 * limits.MIB)
    for count, size in ((2, 2 * limits.MIB), (4, limits.MIB), (limits.UPLOAD_FILES + 1, 1)):
        client = await connect()
        for _ in range(count):
            await client.send("file", bytes(size), name="x")
        assert await client.refusal() == "too_large"


async def test_a_client_that_never_reads_is_cut_off(app, connect):
    client = await connect()
    await client.configure()
    client.writer.transport.pause_reading()

    async def flood():
        while app.subscribers:
            await client.send("ping", text="x" * 100_000)
            await asyncio.sleep(0)

    await asyncio.gather(flood(), return_exceptions=True)
    await until(lambda: not app.subscribers)
    await assert_still_serving(connect)


async def test_a_slow_reader_may_ping_during_a_large_result(connect, monkeypatch):
    async def export(_request):
        return Result({}, bytes(16 * limits.MIB))

    monkeypatch.setitem(HANDLERS, "export", export)
    client = await connect()
    await client.send("export")
    header = json.loads(await client.reader.readline())
    await client.send("ping")
    await (await connect()).ping()
    await client.reader.readexactly(header["payload_length"])
    await client.expect("pong")


async def test_a_thousand_idle_connections_do_not_lock_out_the_integration(port, connect):
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    control, crowd = await connect(), []

    def gather_crowd():
        crowd.extend(socket.create_connection((HOST, port)) for _ in range(1000))

    try:
        await asyncio.to_thread(gather_crowd)
        await control.ping()
        await assert_still_serving(connect)
        assert b"error" in crowd[0].recv(1000)
        assert len(asyncio.all_tasks()) < limits.STRANGERS + 20
    finally:
        for stranger in crowd:
            stranger.close()


async def test_microphones_cannot_use_up_the_integrations_connections(app, connect, monkeypatch):
    monkeypatch.setattr(limits, "CONNECTIONS_PER_TOKEN", 2)
    for _ in range(2):
        await connect(app.tokens.send)
    client = await connect(None)
    await client.send("hello", token=app.tokens.send, protocol=1)
    assert await client.refusal() == "busy"
    await assert_still_serving(connect)
