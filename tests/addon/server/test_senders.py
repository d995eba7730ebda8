"""Microphones that push their audio: when one is missed, and when it may teach a voice."""

import asyncio

import numpy as np
import pytest

from harness.waiting import until
from wyoming_voice_presence import app as wiring
from wyoming_voice_presence.hearing.overheard import Pace
from wyoming_voice_presence.protocol import limits
from wyoming_voice_presence.web import views

from .conftest import TOKEN, quiet, speech, talk

ZOE = {"name": "Zoë", "speaker_class": "child", "room": "kitchen", "utterances": 1}


@pytest.fixture(autouse=True)
def _quick_upkeep(monkeypatch):
    monkeypatch.setattr(wiring, "UPKEEP_SECONDS", 0.05)


@pytest.fixture
def _always_live(monkeypatch):
    monkeypatch.setattr(Pace, "live", True)


@pytest.fixture
def sender(app, connect):
    async def sender(name="pi", **fields):
        client = await connect(app.tokens.send)
        await client.start("overheard", source=name, **fields)
        await client.audio(quiet(2))
        await client.ping()
        return client

    return sender


def health(app):
    return [(source["name"], source["state"]) for source in views.rooms(app)[0]["sources"]]


@pytest.mark.usefixtures("_always_live")
@pytest.mark.parametrize("ending", ["stop", "close"])
async def test_a_sender_that_goes_is_down_until_it_returns(app, connect, sender, ending):
    control = await connect()
    await control.configure({"id": "kitchen"})
    await getattr(await sender(), ending)()

    while not (down := [s for s in (await control.expect("sources"))["sources"] if s["error"]]):
        pass
    assert [(s["room"], s["name"], s["state"]) for s in down] == [("kitchen", "pi", "down")]
    await sender()
    assert health(app) == [("pi", "up")]


@pytest.mark.usefixtures("_always_live")
async def test_a_sender_is_missed_after_a_restart_until_it_is_dismissed(
    app, connect, sender, engine, tmp_path, monkeypatch
):
    await (await sender()).close()
    await until(lambda: (tmp_path / "senders.json").exists() and not app.sources)
    restarted = wiring.make_services(engine, tmp_path, TOKEN)
    assert health(restarted) == [("pi", "connecting")]
    monkeypatch.setattr(limits, "SOURCE_SILENCE_SECONDS", 0)
    await restarted.sources.keep_up()
    assert health(restarted) == [("pi", "down")]

    client = await connect()
    await client.send("dismiss-source", room="kitchen", source="pi")
    await client.expect("result")
    assert views.rooms(app) == views.rooms(wiring.make_services(engine, tmp_path, TOKEN)) == []
    await client.send("dismiss-source", room="kitchen", source="pi")
    assert await client.refusal() == "unknown_source"


@pytest.mark.usefixtures("_always_live")
async def test_a_sender_whose_audio_stops_is_down_and_not_speaking(app, sender, monkeypatch):
    microphone = await sender()
    await microphone.audio(speech("man")[:24_000])
    await microphone.ping()
    assert views.rooms(app)[0]["speaking"]

    with monkeypatch.context() as patch:
        patch.setattr(limits, "SOURCE_SILENCE_SECONDS", 0.05)
        await until(lambda: health(app) == [("pi", "down")])
    assert not views.rooms(app)[0]["speaking"]
    await sender()  # As after a power cut, which leaves the old connection open.
    assert health(app) == [("pi", "up")]


async def test_a_piped_file_and_a_wake_word_stream_are_not_missed(app, sender, monkeypatch):
    piped = await sender()
    await piped.audio(quiet(20))
    await piped.stop()
    monkeypatch.setattr(Pace, "live", True)
    await (await sender("satellite", transient=True)).stop()
    assert app.sources.reports() == []


async def test_digital_silence_seems_muted(app, sender):
    microphone = await sender()
    await microphone.audio(np.zeros(11 * 16000, np.float32))
    await microphone.ping()
    [report] = app.sources.reports()
    assert (report.state, report.muted) == ("up", True)
    assert "seems muted" in report.error

    await microphone.audio(quiet(1))
    await microphone.ping()
    assert [(report.muted, report.error) for report in app.sources.reports()] == [(False, None)]


async def enrolling(connect, **fields):
    client = await connect()
    await client.send("enroll-room", **ZOE | fields)
    await client.expect("progress")
    return client


async def test_the_send_only_token_cannot_plant_a_voice(app, connect):
    client = await enrolling(connect)
    for kind in ("overheard", "recording"):
        assert await (await connect(app.tokens.send)).play(kind, talk("man"))
    [meant] = await (await connect()).play("command", speech("child"))

    assert (await client.expect("result"))["added"] == 1
    [sample] = app.hearing.household.snapshot.as_dict()["members"][0]["samples"]
    assert sample["speech_seconds"] == pytest.approx(meant["speech_seconds"], abs=0.2)


async def test_a_picked_sender_enrols_and_another_with_its_name_does_not(app, connect, sender):
    picked = await sender()
    client = await enrolling(connect, sender="pi")
    result = asyncio.create_task(client.expect("result"))
    impostor = await sender()
    await impostor.audio(talk("man"))
    assert await impostor.stop()
    assert not result.done()

    await picked.audio(talk("child"))
    assert (await result)["added"] == 1
    assert (await (await connect()).play("command", speech("man")))[0]["member"] is None


async def test_a_sender_that_is_not_there_cannot_be_picked(connect):
    client = await connect()
    await client.send("enroll-room", **ZOE, sender="pi")
    assert await client.refusal() == "unknown_source"


async def test_a_burst_is_dated_by_when_it_was_said_and_a_reply_in_it_is_nobody(app, connect):
    control, microphone = await connect(), await connect()
    await control.configure({"id": "kitchen"})
    await microphone.start("overheard")
    await microphone.audio(quiet(0.5))
    reply, answer = speech("woman")[8000:32_000], speech("man")[8000:32_000]
    await control.configure({"id": "kitchen", "satellite_speaking": True})
    await asyncio.sleep(1.5)
    await control.configure({"id": "kitchen"})
    await asyncio.sleep(5.5)
    await microphone.audio(np.concatenate([reply, quiet(1), answer, quiet(3)]))

    [verdict] = await microphone.stop()
    assert verdict["speaker_class"] == "male"
    assert verdict["age_seconds"] > 2.5
