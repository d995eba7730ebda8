"""Commands, recordings and pushed microphones, over a real socket."""

import asyncio
import logging

import numpy as np
import pytest
import soxr

from harness.waiting import until
from tests.corpus import voice
from wyoming_voice_presence.audio.pcm import to_pcm16
from wyoming_voice_presence.hearing.overheard import Pace
from wyoming_voice_presence.hearing.rooms import Rooms
from wyoming_voice_presence.protocol import limits
from wyoming_voice_presence.protocol.messages import Configure, Room
from wyoming_voice_presence.web import views

from .conftest import quiet, speech, talk


@pytest.fixture
def _always_live(monkeypatch):
    """Let a test pour audio in at once and have it treated as a microphone's."""
    monkeypatch.setattr(Pace, "live", True)


async def test_a_recording_gives_each_utterance_a_verdict_a_push_and_a_log_line(connect, caplog):
    caplog.set_level(logging.INFO)
    control = await connect()
    await control.configure({"id": "r1", "name": "Küche", "aliases": ["kitchen"]})
    audio = talk("man", "child")

    man, child = await (await connect()).play("recording", audio, "KITCHEN")

    assert (man["speaker_class"], man["room"], man["kind"]) == ("male", "r1", "recording")
    assert child["pitch_hz"] > 1.5 * man["pitch_hz"]
    assert 0.5 < man["start"] < man["start"] + man["seconds"] < child["start"] < len(audio) / 16000
    assert [await control.expect("verdict") for _ in range(2)] == [man, child]
    assert sum("'Küche', recording" in line for line in caplog.messages) == 2


async def test_chunking_changes_nothing_and_the_format_keeps_the_class(connect):
    client = await connect()
    [plain] = await client.play("command", speech("man"))
    await client.start("command")
    await client.audio(speech("man"), chunk_bytes=321)
    [odd] = await client.stop()
    assert odd["probabilities"] == pytest.approx(plain["probabilities"], abs=1e-3)

    wide = soxr.resample(speech("man"), 16000, 48000)
    await client.start("command", rate=48000, channels=2)
    await client.send("audio-chunk", to_pcm16(np.stack([wide, -wide], axis=1).ravel()))
    [stereo] = await client.stop()
    assert stereo["speaker_class"] == plain["speaker_class"] == "male"


async def test_a_command_is_analysed_as_it_streams_and_gets_one_verdict(app, connect, analyses):
    client = await connect()
    await client.start("command", None)
    await client.audio(talk("child", "man", "man"))
    await client.ping()
    await app.hearing.scheduler.in_turn(lambda: None)
    analysed = len(analyses.threads)

    [verdict] = await client.stop()

    assert len(analyses.threads) == analysed >= 3
    assert verdict["age_group"] != "adult"
    assert verdict["room"] is None


async def test_an_empty_command_is_no_speech_and_never_the_last_verdict(connect):
    client = await connect()
    await client.play("command", speech("man"))
    [verdict] = await client.play("command", quiet(0))
    assert (verdict["speaker_class"], verdict["utterance_id"]) == ("no_speech", None)


async def test_commands_at_once_keep_their_own_rooms(connect):
    async def command(person):
        return (await (await connect()).play("command", speech(person), person))[0]

    man, child = await asyncio.gather(command("man"), command("child"))
    assert (man["room"], man["speaker_class"]) == ("man", "male")
    assert child["room"] == "child"
    assert child["pitch_hz"] > 1.5 * man["pitch_hz"]


async def test_a_command_does_not_wait_for_other_audio(connect, analyses):
    analyses.overheard_may_run.clear()
    recording = asyncio.create_task((await connect()).play("recording", talk("woman")))
    await until(lambda: analyses.threads)

    [verdict] = await (await connect()).play("command", speech("man"))

    assert verdict["speaker_class"] == "male"
    assert not recording.done()
    analyses.overheard_may_run.set()
    assert len(await recording) == 1


async def test_other_audio_waits_for_a_command(connect, analyses):
    analyses.commands_may_run.clear()
    command = asyncio.create_task((await connect()).play("command", speech("man")))
    await until(lambda: analyses.threads)
    recording = asyncio.create_task((await connect()).play("recording", talk("woman")))
    await asyncio.wait([recording], timeout=0.5)
    assert "overheard" not in analyses.threads

    analyses.commands_may_run.set()
    assert [len(verdicts) for verdicts in await asyncio.gather(command, recording)] == [1, 1]


@pytest.mark.usefixtures("_always_live")
async def test_overload_drops_live_speech_and_counts_it(app, connect, analyses, monkeypatch):
    monkeypatch.setattr(limits, "BACKLOG_SECONDS", 8.0)
    analyses.overheard_may_run.clear()
    control, client = await connect(), await connect()
    await control.configure()
    await client.start("overheard")
    await client.audio(talk(*["man"] * 8))
    await client.ping()

    while not any(s["dropped_seconds"] > 5 for s in (await control.expect("sources"))["sources"]):
        pass
    analyses.overheard_may_run.set()
    assert 1 <= len(await client.stop()) < 8


async def test_a_file_piped_in_as_a_microphone_loses_nothing(connect, monkeypatch):
    monkeypatch.setattr(limits, "BACKLOG_SECONDS", 8.0)
    client, audio = await connect(), talk(*["man"] * 6)
    piped, recorded = [await client.play(kind, audio) for kind in ("overheard", "recording")]
    assert [v["start"] for v in piped] == [v["start"] for v in recorded]
    assert len(piped) >= 6


def test_a_microphone_that_catches_up_is_still_live():
    pace = Pace()
    for _ in range(40):
        pace.add(0.25, 0.25)
    pace.add(0.25, 8.0)
    for _ in range(31):
        pace.add(0.25, 0.0)
        assert pace.live
    for _ in range(12):
        pace.add(0.25, 0.0)
    assert not pace.live


async def test_listening_off_analyses_nothing(app, connect, analyses, tmp_path):
    control = await connect()
    await control.configure({"id": "r1", "name": "Kitchen", "listening": False})
    for kind in ("command", "recording"):
        client = await connect()
        await client.start(kind)
        assert await client.refusal() == "not_listening"
    assert await (await connect()).play("overheard", talk("man")) == []
    assert analyses.threads == []

    await until(lambda: not Rooms(tmp_path).find("kitchen").listening)
    await control.configure({"id": "r1", "name": "Kitchen"})
    await until(lambda: Rooms(tmp_path).find("kitchen").listening)


async def test_listening_off_in_the_middle_of_a_command_withholds_its_verdict(app, connect):
    client = await connect()
    await client.start("command")
    await client.audio(speech("man"))
    await client.ping()
    await (await connect()).configure({"id": "kitchen", "listening": False})
    await client.send("audio-stop")
    assert await client.refusal() == "not_listening"
    assert app.recent.all() == []


async def test_a_closed_gate_stops_only_continuous_audio_and_keeps_its_clock(connect):
    control, microphone = await connect(), await connect()
    await control.configure({"id": "kitchen", "gate_open": False})
    for kind in ("command", "recording"):
        assert len(await (await connect()).play(kind, talk("man"))) == 1

    unheard = talk("child")
    await microphone.start("overheard")
    await microphone.audio(unheard)
    await microphone.ping()
    await control.configure({"id": "kitchen"})
    await microphone.audio(talk("man"))
    [verdict] = await microphone.stop()
    assert verdict["speaker_class"] == "male"
    assert 0.5 < verdict["start"] - len(unheard) / 16000 < 2.5


async def test_an_enrolment_opens_the_gate_and_its_member_is_pushed(connect):
    control, enrolling = await connect(), await connect()
    await control.configure({"id": "kitchen", "gate_open": False})
    await enrolling.send(
        "enroll-room", name="Zoë", speaker_class="child", room="kitchen", utterances=2
    )
    await enrolling.expect("progress")
    await (await connect()).play("overheard", talk("child", "child"))

    assert (await enrolling.expect("result"))["added"] == 2
    assert [m["name"] for m in (await control.expect("members"))["members"]] == ["Zoë"]


async def test_hanging_up_ends_an_enrolment(app, connect):
    await (await connect()).configure({"id": "kitchen", "gate_open": False})
    client = await connect()
    await client.send("enroll-room", name="Zoë", speaker_class="child", room="kitchen")
    await client.expect("progress")
    assert views.rooms(app)[0]["gate_open"]
    await client.close()
    await until(lambda: not views.rooms(app)[0]["gate_open"])


async def test_the_send_only_token_learns_no_names(app, connect):
    client = await connect()
    for path in voice("man")[:5]:
        await client.send("file", path.read_bytes(), name=path.name)
    await client.send("enroll", name="Sam", speaker_class="male")
    await client.expect("result")

    [named] = await client.play("recording", talk("man"))
    [unnamed] = await (await connect(app.tokens.send)).play("recording", talk("man"))

    assert named["member"] == (None if app.engine.name == "two_step" else "Sam")
    assert (unnamed["member"], unnamed["speaker_class"]) == (None, "male")


async def test_recent_audio_is_forgotten(app, connect, monkeypatch):
    [verdict] = await (await connect()).play("command", speech("man"))
    assert len(app.recent.get(verdict["utterance_id"]).samples) > 16000
    monkeypatch.setattr(limits, "RECENT_SECONDS", 0)
    await until(lambda: not app.recent.all())


async def test_a_hundred_abandoned_streams_leak_nothing(app, connect):
    await (await connect()).ping()
    tasks = len(asyncio.all_tasks())
    for run in range(100):
        client = await connect()
        await client.start(("command", "overheard", "recording")[run % 3])
        await client.audio(speech("man")[: 400 * run])
        await client.close()

    await until(lambda: len(asyncio.all_tasks()) <= tasks and not app.sources)
    assert all(trace.closed_at for trace in app.hearing.arbiter.traces)
    assert (await (await connect()).play("command", speech("man")))[0]["speaker_class"] == "male"


@pytest.mark.parametrize("request_type", ["enroll", "classify"])
async def test_the_loop_runs_on_while_the_engine_is_stuck_in_a_request(
    connect, analyses, request_type
):
    analyses.overheard_may_run.clear()
    client = await connect()
    await client.send("file", voice("woman")[0].read_bytes(), name="clip")
    await client.send(request_type, name="Ana", speaker_class="female")
    await until(lambda: analyses.threads)

    await client.ping()
    [verdict] = await (await connect()).play("command", speech("man"))

    assert verdict["speaker_class"] == "male"
    analyses.overheard_may_run.set()
    assert (await client.expect("result"))["speaker_class"]


async def test_listening_off_is_stored_once_the_disk_takes_it(tmp_path, caplog):
    rooms = Rooms(tmp_path / "not" / "yet")
    rooms.configure(Configure(rooms=[Room(id="hall", name="Hall", listening=False)]))
    await rooms.save()
    await rooms.save()
    assert caplog.text.count("Cannot keep the Listening switches") == 1

    (tmp_path / "not").mkdir()
    await rooms.save()

    assert not Rooms(tmp_path / "not" / "yet").find("hall").listening
