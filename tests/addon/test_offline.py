"""Nothing leaves the house, whatever a library's native code would like to report.

Each run has a network of its own with only loopback, an empty home folder, and none of the
variables that turn telemetry off. Where no such network can be made, nothing is run.
"""

import os
import re
import subprocess
import sys
from types import SimpleNamespace

import pytest

from harness import HOST, REPOSITORY
from tests.addon.ordinary_run import CLIPS
from tests.corpus import speaker_model_path

ISOLATED = [
    *("unshare", "--net", "--map-root-user"),
    *("sh", "-c", 'ip link set lo up && exec "$@"', "sh"),
]
TRACED = ["strace", "--follow-forks", "--seccomp-bpf", "--trace=%network,openat", "--output"]
OUTSIDE = re.compile(
    rf'(connect|send\w+)\(.*(inet_addr\("(?!{HOST}")|inet_pton|htons\(53\)|sun_path=)'
    r'|"/etc/(hosts|resolv\.conf)"'
)
"""Another address, a name server, a local daemon, or the files that a name look-up reads."""
LIBRARY = f"""
from pathlib import Path
from wyoming_voice_presence.audio.decode import read_blocks
from wyoming_voice_presence.classify.engines import load_engine
engine = load_engine()
print(engine.decide(engine.analyse_recording(read_blocks(Path({str(CLIPS[0])!r})))).speaker_class)
"""


@pytest.fixture
def watch(tmp_path):
    """Return a function that runs Python, and tells what it printed, tried and left behind."""
    home, trace = tmp_path / "home", tmp_path / "trace"
    home.mkdir()
    env = {"PATH": f"{os.environ['PATH']}:/usr/sbin", "HOME": home, "TMPDIR": home}
    env["PYTHONPATH"] = f"{REPOSITORY / 'addon'}:{REPOSITORY}"
    if (
        sys.platform != "linux"
        or subprocess.run([*ISOLATED, *TRACED, trace, "true"], env=env).returncode
    ):
        pytest.skip("needs strace, and a network namespace")

    def watch(*arguments, **variables):
        command = [*ISOLATED, *TRACED, trace, sys.executable, *arguments]
        output = subprocess.check_output(command, env=env | variables, cwd=home, text=True)
        attempts = [line for line in trace.read_text().splitlines() if OUTSIDE.search(line)]
        return SimpleNamespace(output=output, attempts=attempts, left=list(home.rglob("*")))

    return watch


@pytest.mark.parametrize("model", [False, True], ids=["built-in", "speaker model"])
def test_an_ordinary_run_tries_nothing_and_leaves_nothing(watch, tmp_path, model):
    variables = {"VOICE_PRESENCE_SPEAKER_MODEL": speaker_model_path()} if model else {}
    run = watch("-m", "tests.addon.ordinary_run", tmp_path / "data", **variables)
    assert (run.attempts, run.left) == ([], [])
    assert "'speaker_class': 'male'" in run.output


def test_nor_does_the_library(watch):
    run = watch("-c", LIBRARY)
    assert (run.output, run.attempts, run.left) == ("male\n", [], [])


def test_a_program_that_loaded_onnx_runtime_first_is_told(watch):
    # A stand-in, since the real one would start reporting.
    first = "import sys, unittest.mock; runtime = sys.modules['onnxruntime'] = unittest.mock.Mock()"
    then = "import wyoming_voice_presence; print(runtime.mock_calls)"
    output = watch("-c", f"{first}; sys.stderr = sys.stdout; {then}").output
    assert "set ORT_DISABLE_TELEMETRY=1" in output
    assert "disable_telemetry_events()" in output


@pytest.mark.parametrize(
    "attempt",
    [
        "server = create_server(('127.0.0.2', 0)); create_connection(server.getsockname())",
        "getaddrinfo('localhost', 80)",
    ],
)
def test_an_attempt_would_be_seen(watch, attempt):
    assert watch("-c", f"from socket import *; {attempt}").attempts
