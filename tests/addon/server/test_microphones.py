"""`wyoming-mic-external` on a sound card that only one recorder can open."""

import os
import re
import shlex
import signal
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from harness.addon import HOST, free_port
from harness.waiting import until
from wyoming_voice_presence.protocol import limits
from wyoming_voice_presence.sources import pulling

GUIDE = Path(__file__).parents[3] / "docs/guide/microphones.md"
RECORDER = f"""#!{sys.executable}
import fcntl, os, time
card = open("card", "w")
fcntl.flock(card, fcntl.LOCK_EX | fcntl.LOCK_NB)
while True:
    os.write(1, bytes(1024))
    time.sleep(0.032)
"""
SERVERS = [
    "tests.addon.server.mic_stand_in",
    pytest.param(
        "wyoming_mic_external",
        marks=pytest.mark.skipif(
            not find_spec("wyoming_mic_external"), reason="wyoming-mic-external is not installed"
        ),
    ),
]


@pytest.fixture(params=SERVERS)
def microphone(request, tmp_path, monkeypatch):
    """Return a function that starts the server with a program, and gives a room that has it."""
    monkeypatch.setattr(pulling, "_FIRST_RETRY_SECONDS", 0.05)
    (tmp_path / "arecord").write_text(RECORDER)
    (tmp_path / "arecord").chmod(0o755)
    servers = []

    def start(program):
        uri = f"tcp://{HOST}:{free_port()}"
        options = f"--uri {uri} --rate 16000 --width 2 --channels 1".split()
        paths = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "PYTHONPATH": ":".join(sys.path)}
        command = [sys.executable, "-m", request.param, *options, "--program", program]
        servers.append(
            subprocess.Popen(command, cwd=tmp_path, env=os.environ | paths, start_new_session=True)
        )
        return {"id": "hall", "sources": [{"id": "shelf", "name": "Shelf", "uri": uri}]}

    yield start
    for server in servers:
        os.killpg(server.pid, signal.SIGKILL)
        server.wait()


async def is_(app, state):
    await until(lambda: [source.state for source in app.sources] == [state])


async def test_a_plain_recorder_outlasts_empty_rooms_and_restarts_of_home_assistant(
    app, connect, microphone
):
    room, control = microphone("arecord"), await connect()
    await control.configure(room)
    for _ in range(2):
        await is_(app, "up")
        await control.configure(room | {"gate_open": False})
        await is_(app, "closed")
        await until(lambda: all(trace.closed_at for trace in app.hearing.arbiter.traces))
        await control.configure(room)
        await is_(app, "up")
        await control.close()
        await is_(app, "closed")
        control = await connect()
        await control.configure(room)
    await is_(app, "up")


async def test_a_plain_recorder_that_is_stuck_says_so(app, connect, microphone, monkeypatch):
    room, control = microphone("arecord"), await connect()
    await control.configure(room)
    await is_(app, "up")
    await control.configure(room | {"listening": False})
    await is_(app, "closed")
    monkeypatch.setattr(limits, "SOURCE_SILENCE_SECONDS", 0.5)
    await control.configure(room)
    await is_(app, "down")
    assert "sound card" in app.sources.reports()[0].error


async def test_the_guides_recipe_outlasts_listening_off(app, connect, microphone):
    [program] = shlex.split(re.search(r"--program (.*)", GUIDE.read_text())[1])
    room, control = microphone(program), await connect()
    for _ in range(3):
        await control.configure(room)
        await is_(app, "up")
        await control.configure(room | {"listening": False})
        await is_(app, "closed")
