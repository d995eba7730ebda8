"""The image's entry point and health check, as real processes."""

import json
import signal
import socket
import subprocess
import sys

import pytest

from harness.addon import HOST
from tests.supervisor import ADDON, Supervisor, container, write_options

ENTRY_POINT = [sys.executable, "-m", "wyoming_voice_presence.container"]


def is_healthy(port):
    return subprocess.run(["bash", ADDON / "health-check.sh", str(port)]).returncode == 0


def test_under_supervisor_it_reads_options_announces_itself_and_stops_cleanly(tmp_path):
    write_options(tmp_path, engine="two_step")
    with (
        Supervisor(outages=1) as supervisor,
        container(ENTRY_POINT, tmp_path, supervisor=supervisor) as addon,
    ):
        discovery = supervisor.next_discovery()
        token = (tmp_path / "token").read_text().strip()
        assert discovery == {"host": socket.gethostname(), "port": addon.port, "token": token}
        assert "engine two_step" in addon.log()
        assert "Discovery failed, trying again in 1 s: 503" in addon.log()
        assert addon.page_status("api/live", token) == 403, "only ingress may see the page"
        assert addon.stop() == 0
        assert token not in addon.log()


def test_a_supervisor_that_keeps_failing_holds_up_neither_serving_nor_stopping(tmp_path):
    write_options(tmp_path, engine="two_step")
    with (
        Supervisor(outages=10**6) as supervisor,
        container(
            ENTRY_POINT, tmp_path, f"--ingress-address={HOST}", supervisor=supervisor
        ) as addon,
    ):
        assert addon.page_status("api/live") == 200
        assert addon.stop() == 0
        assert "Traceback" not in addon.log()


@pytest.mark.parametrize("options", ["{", "[]", '{"engine": "fused"}'])
def test_damaged_options_get_one_clear_line(tmp_path, options):
    (tmp_path / "options.json").write_text(options)
    with (
        Supervisor() as supervisor,
        container(ENTRY_POINT, tmp_path, supervisor=supervisor) as addon,
    ):
        assert addon.process.wait() == 1
        [line] = addon.log().splitlines()
        assert "Cannot read the options in" in line


@pytest.mark.parametrize(
    ("added", "state"),
    [({}, "failed"), ({"speaker_model": False, "learning": False}, "off")],
    ids=["0.1.0", "off"],
)
def test_the_speaker_model_is_tried_unless_an_option_turns_it_off(tmp_path, added, state):
    options = {"engine": "fused", "caution": "normal", "log_level": "info"}
    (tmp_path / "options.json").write_text(json.dumps(options | added))
    (tmp_path / "speaker-model.onnx").write_text("no model")
    with (
        Supervisor() as supervisor,
        container(ENTRY_POINT, tmp_path, supervisor=supervisor) as addon,
    ):
        assert f"speaker model {state}" in addon.log()


def test_on_its_own_the_page_needs_the_token(tmp_path):
    with container(ENTRY_POINT, tmp_path, "--engine=two_step") as addon:
        assert addon.page_status("api/live") == 401
        assert addon.page_status("api/live", (tmp_path / "token").read_text().strip()) == 200


def test_the_health_check_fails_for_a_hung_or_stopped_server(tmp_path):
    with container(ENTRY_POINT, tmp_path, "--engine=two_step") as addon:
        assert is_healthy(addon.port)
        addon.process.send_signal(signal.SIGSTOP)
        assert not is_healthy(addon.port)
        addon.process.send_signal(signal.SIGCONT)
        assert addon.stop() == 0
        assert not is_healthy(addon.port)
        assert "WARNING" not in addon.log(), "the check must not fill the log"
