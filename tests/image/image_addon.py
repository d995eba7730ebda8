"""The replayed image, as an add-on and as compose.yaml runs it."""

import json
import socket
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import yaml

from harness.addon import HOST
from tests.corpus import voice
from tests.image.conftest import output_of
from tests.supervisor import REPOSITORY, Supervisor, container, write_options


def classes_heard(image, addon, token, clip):
    send = ["send", "--uri", addon.uri, "--token", token, "--room", "Kitchen", "--json", clip]
    lines = output_of(
        "python3", "-m", "wyoming_voice_presence", *send, cwd=image.workdir, env=image.env
    )
    return {json.loads(line)["speaker_class"] for line in lines.splitlines()}


def test_the_pins_are_complete(image):
    lines = (image.workdir / "requirements.txt").read_text().lower().splitlines()
    installed = output_of(image.python, "-m", "pip", "freeze", env=image.env).lower().splitlines()
    assert {line.replace("_", "-") for line in installed} == {
        line for line in lines if not line.startswith("#")
    }


def test_under_supervisor(image, tmp_path):
    write_options(tmp_path, caution="relaxed", log_level="debug")
    inside = {"env": image.env, "cwd": image.workdir}
    with Supervisor() as supervisor:
        tokens = set()
        for _restart in range(2):
            with container(
                image.entry_point,
                tmp_path,
                f"--ingress-address={HOST}",
                supervisor=supervisor,
                **inside,
            ) as addon:
                found = supervisor.next_discovery()
                assert (found["host"], found["port"]) == (socket.gethostname(), addon.port)
                tokens.add(found["token"])
                assert " DEBUG " in addon.log()
                assert "speaker model off" in addon.log()
                assert classes_heard(image, addon, found["token"], voice("man")[0]) == {"male"}
                assert classes_heard(image, addon, found["token"], voice("child")[0]) == {"child"}
                assert addon.page_status() == addon.page_status("static/main.js") == 200
                subprocess.run([*image.health_check[:-1], str(addon.port)], check=True, **inside)
                assert addon.stop() == 0
        assert len(tokens) == 1, "the token outlives a restart"


def test_the_build_goes_on_without_the_hub_and_keeps_no_other_file(image):
    asked = []

    class WrongFile(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b"Log in to this network first")

    assert list(image.workdir.glob("models/*")) == []
    with HTTPServer((HOST, 0), WrongFile) as hub:
        threading.Thread(target=hub.handle_request, daemon=True).start()
        env = image.env | {"HF_ENDPOINT": f"http://{HOST}:{hub.server_port}"}
        assert "Going on" in output_of(*image.last_step, cwd=image.workdir, env=env)
    assert [path.endswith(".onnx") for path in asked] == [True]
    assert list(image.workdir.glob("models/*")) == []


@pytest.mark.usefixtures("model_in_image")
@pytest.mark.parametrize(("options", "state"), [({}, "on"), ({"speaker_model": False}, "off")])
def test_the_images_model_is_used_unless_it_is_turned_off(image, tmp_path, options, state):
    write_options(tmp_path, **options)
    inside = {"env": image.env, "cwd": image.workdir}
    with (
        Supervisor() as supervisor,
        container(image.entry_point, tmp_path, supervisor=supervisor, **inside) as addon,
    ):
        assert f"speaker model {state}" in addon.log()
        token = supervisor.next_discovery()["token"]
        assert classes_heard(image, addon, token, voice("man")[0]) == {"male"}


def test_with_the_command_of_compose(image, tmp_path):
    [service] = yaml.safe_load((REPOSITORY / "compose.yaml").read_text())["services"].values()
    with container(
        image.entry_point, tmp_path, *service["command"], env=image.env, cwd=image.workdir
    ) as addon:
        token = (tmp_path / "token").read_text().strip()
        assert classes_heard(image, addon, token, voice("man")[0]) == {"male"}
        assert (addon.page_status("api/live"), addon.page_status("api/live", token)) == (401, 200)
        assert addon.stop() == 0
