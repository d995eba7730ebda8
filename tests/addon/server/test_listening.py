"""Off is off: through renames, other spellings, restarts and damage."""

import asyncio
import json
import shutil
import subprocess
import time
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.addon import AddonProcess
from harness.devices import Air
from harness.waiting import until
from wyoming_voice_presence.audio.pcm import to_pcm16
from wyoming_voice_presence.hearing import room_file
from wyoming_voice_presence.hearing.rooms import Rooms
from wyoming_voice_presence.protocol import limits
from wyoming_voice_presence.protocol.client import Client
from wyoming_voice_presence.protocol.messages import Configure, Room

from .conftest import speech, talk

FILE = "not-listening.json"


def home(*rooms, **fields):
    return Configure.from_dict({"rooms": list(rooms), **fields})


async def refusal_of(connect, kind, room):
    client = await connect()
    await client.start(kind, room)
    return await client.expect("error")


async def test_a_stream_keeps_its_room_through_a_rename(connect, analyses):
    control, microphone = await connect(), await connect()
    await control.configure({"id": "r1", "name": "Living Room", "listening": False})
    await microphone.start("overheard", "Living Room")
    await control.configure(
        {"id": "r1", "name": "Lounge", "listening": False}, {"id": "r2", "name": "Living Room"}
    )
    await microphone.audio(talk("man"))
    await microphone.ping()
    assert analyses.threads == []

    await control.configure({"id": "r1", "name": "Lounge"}, {"id": "r2", "name": "Living Room"})
    await microphone.audio(talk("man"))
    assert [verdict["room"] for verdict in await microphone.stop()] == ["r1"]


async def test_a_former_name_finds_its_room_after_a_restart(connect, tmp_path):
    control = await connect()
    for name in ("Living Room", "Lounge", "Salon"):
        await control.configure({"id": "r1", "name": name, "listening": False})
    for name in ("living room", "Lounge", "Salon"):
        assert Rooms(tmp_path).find(name) == Room(id="r1", name="Salon", listening=False)


async def test_send_keeps_its_room_when_another_takes_its_name_across_a_restart(tmp_path):
    air = Air()

    async def configure(*names):
        async with Client.connect(addon.uri, addon.token) as client:
            await client.configure(home(*({"id": f"r{i}", "name": n} for i, n in enumerate(names))))

    async def record():
        async for block in air.blocks():
            sender.stdin.write(to_pcm16(block))

    async def is_sending():
        async with Client.connect(addon.uri, addon.token) as client:
            client.link.push(home(*rooms).event())
            sources = (await client.expect("sources")).data["sources"]
        return [source["room"] for source in sources if source["state"] == "up"]

    addon = AddonProcess(tmp_path)
    async with addon.running():
        rooms = [{"id": "r0", "name": "Living Room"}]
        await configure("Living Room")
        command = addon.send_command("Living Room", "-")
        sender = await asyncio.create_subprocess_exec(*command, stdin=subprocess.PIPE)
        recorder = asyncio.create_task(record())
        try:
            assert await until(is_sending) == ["r0"]
            rooms = [{"id": "r0", "name": "Lounge"}, {"id": "r1", "name": "Living Room"}]
            await configure("Lounge", "Living Room")
            await asyncio.to_thread(addon.restart)
            assert await until(is_sending) == ["r0"]
        finally:
            recorder.cancel()
            sender.kill()
            await sender.wait()


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("Küche", "Küche "),
        ("Küche", unicodedata.normalize("NFD", "KÜCHE")),
        ("Zoë\u2019s room", "zoë's  room"),
        ("Zoë's room", "\ufeffZoë\u2019s\u00a0room"),
        ("Straße \u2013 Süd", "STRASSE - SÜD"),
    ],
)
async def test_every_spelling_is_the_same_room(connect, analyses, name, typed):
    control = await connect()
    await control.configure({"id": "r1", "name": name, "listening": False})
    assert (await refusal_of(connect, "recording", typed))["code"] == "not_listening"
    assert await (await connect()).play("overheard", talk("man"), typed) == []
    assert analyses.threads == []

    await control.configure({"id": "r1", "name": name})
    assert (await (await connect()).play("command", speech("man"), typed))[0]["room"] == "r1"


@pytest.mark.parametrize("kind", ["command", "overheard", "recording"])
async def test_a_name_that_is_no_room_is_refused_with_the_rooms(connect, kind):
    await (await connect()).configure({"id": "kitchen"}, {"id": "hall"})
    error = await refusal_of(connect, kind, "Kitchn")
    assert error["code"] == "unknown_room"
    assert "'Kitchen', 'Hall'" in error["text"]


async def test_deleting_the_last_room_does_not_open_its_microphone(connect, analyses, tmp_path):
    control, microphone = await connect(), await connect()
    await control.configure({"id": "kitchen", "listening": False})
    await microphone.start("overheard")
    await microphone.ping()
    await control.configure()
    await microphone.audio(talk("man"))
    assert await microphone.refusal() == "unknown_room"
    assert analyses.threads == []
    assert not Rooms(tmp_path).find("kitchen").listening


async def test_the_homes_switch_covers_every_room_and_no_room(connect, analyses, tmp_path):
    control = await connect()
    await control.send("configure", rooms=[{"id": "kitchen", "name": "Kitchen"}], listening=False)
    await control.ping()
    for kind, room in (("command", None), ("command", "kitchen"), ("recording", "kitchen")):
        assert (await refusal_of(connect, kind, room))["code"] == "not_listening"
    assert await (await connect()).play("overheard", talk("man")) == []
    assert analyses.threads == []
    assert not Rooms(tmp_path).listening


@pytest.mark.parametrize("damage", [0, 20, -1, b"[]", b'{"version": 3, "rooms": []}', b"\xff"])
async def test_a_damaged_file_closes_every_room_until_the_integration_speaks(tmp_path, damage):
    rooms = Rooms(tmp_path)
    rooms.configure(configuration := home({"id": "hall", "name": "Hall"}))
    await rooms.save()
    whole = (tmp_path / FILE).read_bytes()
    (tmp_path / FILE).write_bytes(whole[:damage] if isinstance(damage, int) else damage)

    rooms = Rooms(tmp_path)
    await rooms.save()
    for name in ("Hall", "Anywhere", None):
        with pytest.raises(Exception, match="cannot be read"):
            Rooms(tmp_path).require_listening(name)

    rooms.configure(configuration)
    await rooms.save()
    assert Rooms(tmp_path).require_listening("Hall").id == "hall"


async def test_a_switch_that_the_disk_refuses_is_still_off_after_a_restart(tmp_path, monkeypatch):
    def full_disk(_files):
        raise OSError(28, "No space left on device")

    rooms = Rooms(tmp_path)
    rooms.configure(home({"id": "hall", "name": "Hall"}))
    await rooms.save()
    monkeypatch.setattr(room_file, "write_atomically", full_disk)
    rooms.configure(home({"id": "hall", "name": "Hall", "listening": False}))
    await rooms.save()
    assert not Rooms(tmp_path).find("Hall").listening


async def test_the_file_of_0_1_0_keeps_its_room_off_and_the_others_on(tmp_path):
    """Never regenerate this file: it is what 0.1.0 wrote, with Küche off and Hall on."""
    shutil.copy(Path(__file__).with_name("format_1") / FILE, tmp_path)
    rooms = Rooms(tmp_path)
    assert [rooms.find(name).listening for name in ("Küche", "kuche", "Hall")] == [0, 0, 1]

    rooms.configure(home({"id": "01JKUCHE", "name": "Kitchen", "listening": False}))
    await rooms.save()
    assert json.loads((tmp_path / FILE).read_text())["version"] == 2
    assert Rooms(tmp_path).find("Küche").id == "01JKUCHE"


NAMES = st.sampled_from(["Hall", "hall ", "Küche", "Ku\u0308che", "Den", "a", "b"])
ROOMS = st.dictionaries(st.sampled_from("abc"), st.tuples(NAMES, st.booleans()))


@given(st.lists(ROOMS, min_size=1, max_size=5), NAMES)
def test_a_name_is_heard_only_as_a_room_that_is_on(history, name):
    rooms = Rooms(Path("/nonexistent"))
    for step in history:
        listed = ({"id": key, "name": n, "listening": on} for key, (n, on) in step.items())
        rooms.configure(home(*listed))
    found = rooms.find(name)
    if any(history) and found.listening:
        assert history[-1][found.id][1]
        spelled_alike = [on for n, on in history[-1].values() if n == name]
        assert found.id == name or all(spelled_alike)


async def test_setting_the_clock_back_keeps_no_audio_for_longer(app, connect, monkeypatch):
    await (await connect()).play("command", speech("man"))
    a_day_ago = time.time() - 86_400
    monkeypatch.setattr(time, "time", lambda: a_day_ago)
    monkeypatch.setattr(limits, "RECENT_SECONDS", 0)
    await until(lambda: not app.recent.all())
