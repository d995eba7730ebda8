"""Pulled sources, their gates and health, and speech that several of them hear."""

import asyncio
import json
import logging

import numpy as np
import pytest

from harness.devices import Air, Camera, Microphone
from harness.waiting import until
from wyoming_voice_presence.protocol import limits
from wyoming_voice_presence.protocol.addresses import without_secrets
from wyoming_voice_presence.sources import pulling
from wyoming_voice_presence.web import views

from .conftest import speech


@pytest.fixture(autouse=True)
def _quick_retries(monkeypatch):
    monkeypatch.setattr(pulling, "_FIRST_RETRY_SECONDS", 0.05)


def words(person):
    """Return the loudest second and a half of a clip, since these tests run in real time."""
    clip, length = speech(person), 24000
    energy = np.cumsum(clip**2)
    first = np.argmax(energy[length:] - energy[:-length])
    return clip[first : first + length]


def room(room_id, *uris, **fields):
    listed = [{"id": f"s{index}", "name": uri, "uri": uri} for index, uri in enumerate(uris)]
    return {"id": room_id, "sources": listed, **fields}


async def all_are(app, state):
    await until(lambda: app.sources and all(source.state == state for source in app.sources))


async def heard_after(app, *devices):
    """Wait until nothing more can come, and return who was heard where."""
    await until(lambda: app.recent.all())
    for device in devices:
        await device.stop()
    await until(lambda: all(trace.closed_at for trace in app.hearing.arbiter.traces))
    return sorted((heard.room_id, heard.kind) for heard in app.recent.all())


async def test_a_camera_is_pulled_only_while_it_is_wanted(app, connect):
    control = await connect()
    async with Camera() as camera:
        for closed in ({"gate_open": False}, {"listening": False}):
            await control.configure(room("hall", camera.uri, **closed))
            await all_are(app, "closed")
            await until(lambda: not camera.streaming)
            await control.configure(room("hall", camera.uri))
            await all_are(app, "up")
        await control.configure(room("hall", camera.uri, name="Renamed"))
        assert views.rooms(app)[0]["sources"][0]["state"] == "up"

        await control.close()
        await until(lambda: not camera.streaming)
        assert camera.connections == 2


async def test_a_microphone_goes_only_with_listening_or_long_after_home_assistant(
    app, connect, analyses, monkeypatch
):
    monkeypatch.setattr(limits, "UNATTENDED_SECONDS", 0.2)
    control = await connect()
    async with Microphone() as microphone:
        await control.configure(room("hall", microphone.uri))
        await all_are(app, "up")
        await control.configure(room("hall", microphone.uri, gate_open=False))
        microphone.air.say(words("man"))
        await asyncio.sleep(3.5)
        assert (microphone.streaming, analyses.threads) == (True, [])

        await control.configure(room("hall", microphone.uri, listening=False))
        await until(lambda: not microphone.streaming)
        await control.configure(room("hall", microphone.uri))
        await all_are(app, "up")
        await control.close()
        await until(lambda: not microphone.streaming)
        assert microphone.connections == 2


@pytest.mark.parametrize("kind", [Microphone, Camera])
async def test_a_source_that_loses_power_is_noticed_and_reconnected(
    app, connect, monkeypatch, kind
):
    monkeypatch.setattr(limits, "SOURCE_SILENCE_SECONDS", 1.5)
    async with kind() as device:
        await (await connect()).configure(room("hall", device.uri))
        await all_are(app, "up")
        await device.lose_power()
        await all_are(app, "down")
        await device.start()
        await all_are(app, "up")


async def test_a_bad_source_says_why_without_its_password(app, connect, caplog):
    caplog.set_level(logging.DEBUG)
    control = await connect()
    async with Camera() as camera:
        wrong = camera.uri.replace("admin", "nobody")
        absent = f"{Camera().uri}?password={Camera.PASSWORD}"
        malformed = f"rtsp://admin:{Camera.PASSWORD}/#@127.0.0.1:{camera.port}".replace("rtsp", "x")
        await control.configure(room("hall", wrong, absent, malformed, Microphone().uri))
        await all_are(app, "down")

    errors = [source.error for source in app.sources]
    for error, cause in zip(errors, ("401", "refused", "tcp://", "refused"), strict=True):
        assert cause in error
    assert Camera.PASSWORD not in caplog.text + json.dumps(views.rooms(app))


@pytest.mark.parametrize(
    "uri",
    [
        "rtsp://user:secret@camera:554/live",
        "rtsp://user:se/c@r et@camera:554",
        "rtsp://camera:554/live?user=admin&password=secret",
        "rtsp://camera:554/secret",
    ],
)
def test_an_address_is_cut_to_its_host(uri):
    assert without_secrets(f"Porch {uri} failed") == "Porch rtsp://camera:554 failed"


async def test_speech_belongs_to_the_room_that_heard_it_best_not_loudest(app, connect):
    async with Microphone(Air(1e-4)) as near, Camera(Air(0.02, seed=1)) as far:
        await (await connect()).configure(room("near", near.uri), room("far", far.uri))
        await all_are(app, "up")
        await until(lambda: all(trace.seconds > 1 for trace in app.hearing.arbiter.traces))
        near.air.say(words("man") * 0.2)
        far.air.say(np.pad(words("man"), (4000, 0)))
        await until(lambda: all(trace.outcomes for trace in app.hearing.arbiter.traces))
        assert await heard_after(app, near, far) == [("near", "overheard")]


async def test_two_people_in_two_rooms_both_count(app, connect):
    async with Microphone() as one, Microphone(Air(seed=1)) as other:
        await (await connect()).configure(room("a", one.uri), room("b", other.uri))
        await all_are(app, "up")
        one.air.say(words("man"))
        other.air.say(words("child"))
        await until(lambda: all(trace.outcomes for trace in app.hearing.arbiter.traces))
        assert await heard_after(app, one, other) == [("a", "overheard"), ("b", "overheard")]


async def test_a_command_is_not_counted_again_by_the_microphones(app, connect):
    async with Microphone() as same, Microphone(Air(seed=1)) as next_door:
        await (await connect()).configure(room("kitchen", same.uri), room("hall", next_door.uri))
        await all_are(app, "up")
        satellite, said = await connect(), words("man")
        for device in (same, next_door):
            device.air.say(said)
        await satellite.start("command")
        await asyncio.sleep(len(said) / 16000)
        await satellite.audio(said)
        await satellite.stop()
        overheard = [trace for trace in app.hearing.arbiter.traces if not trace.command]
        await until(lambda: all(trace.outcomes for trace in overheard))
        assert await heard_after(app, same, next_door) == [("kitchen", "command")]


async def test_a_satellites_reply_is_nobody_here_or_next_door(app, connect):
    async with Microphone() as near, Microphone(Air(3e-3, seed=1)) as far:
        control = await connect()
        hall = room("hall", far.uri)
        await control.configure(room("kitchen", near.uri, satellite_speaking=True), hall)
        await all_are(app, "up")
        for device in (near, far):
            device.air.say(words("woman"))
        await until(lambda: all(trace.outcomes for trace in app.hearing.arbiter.traces))
        await control.configure(room("kitchen", near.uri), hall)
        near.air.say(np.pad(words("man"), (8000, 0)))

        assert await heard_after(app, near, far) == [("kitchen", "overheard")]
        assert app.recent.all()[0].verdict.speaker_class == "male"


async def test_a_camera_that_is_removed_while_it_hangs_reports_nothing_more(app, connect, analyses):
    control = await connect()
    analyses.overheard_may_run.clear()
    async with Camera() as camera:
        await control.configure(room("hall", camera.uri))
        await all_are(app, "up")
        camera.air.say(words("man"))
        await until(lambda: analyses.threads)
        await camera.lose_power()
        await control.configure(room("hall"))
        await until(lambda: not app.sources)
        analyses.overheard_may_run.set()
        await app.hearing.scheduler.in_turn(bool)
        await until(lambda: all(trace.closed_at for trace in app.hearing.arbiter.traces))
        assert app.recent.all() == []
