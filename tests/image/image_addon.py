"""The replayed image, as an add-on and as compose.yaml runs it."""

import json
import socket
import subprocess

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
    assert set(installed) == {line for line in lines if not line.startswith("#")}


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
                assert classes_heard(image, addon, found["token"], voice("man")[0]) == {"male"}
                assert classes_heard(image, addon, found["token"], voice("child")[0]) == {"child"}
                assert addon.page_status() == addon.page_status("static/main.js") == 200
                subprocess.run([*image.health_check[:-1], str(addon.port)], check=True, **inside)
                assert addon.stop() == 0
        assert len(tokens) == 1, "the token outlives a restart"


def test_with_the_command_of_compose(image, tmp_path):
    [service] = yaml.safe_load((REPOSITORY / "compose.yaml").read_text())["services"].values()
    with container(
        image.entry_point, tmp_path, *service["command"], env=image.env, cwd=image.workdir
    ) as addon:
        token = (tmp_path / "token").read_text().strip()
        assert classes_heard(image, addon, token, voice("man")[0]) == {"male"}
        assert (addon.page_status("api/live"), addon.page_status("api/live", token)) == (401, 200)
        assert addon.stop() == 0
