"""The Dockerfile's steps, replayed without Docker."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest

from harness.addon import HOST, free_port
from tests.corpus import speaker_model_path
from tests.supervisor import ADDON


def output_of(*command, **options):
    """Run a command that must succeed, and return what it prints."""
    return subprocess.check_output([*map(str, command)], text=True, **options)


@pytest.fixture(scope="session")
def image(tmp_path_factory):
    """Build from a copy of addon/ alone, with a new environment in place of the base image.

    Nothing listens where the speaker model is asked for.
    """
    root = tmp_path_factory.mktemp("image")
    context = shutil.copytree(ADDON, root / "context", ignore=shutil.ignore_patterns("__pycache__"))
    image = SimpleNamespace(env={"PATH": f"{root}/base/bin:/usr/bin:/bin"}, workdir=root)
    # Only the build gets the machine's settings for pip and its certificates.
    for_build = {key: value for key, value in os.environ.items() if not key.startswith("PYTHON")}
    for line in (context / "Dockerfile").read_text().splitlines():
        instruction, _, rest = line.partition(" ")
        match instruction:
            case "FROM":
                image.python_version = re.fullmatch(r"python:([\d.]+)-slim-\w+", rest)[1]
                assert sys.version.startswith(f"{image.python_version}.")
                output_of(sys.executable, "-m", "venv", root / "base")
                image.python = root / "base/bin/python3"
            case "ARG":
                # The only argument, so that the real hub is never asked.
                assert rest.startswith("HF_ENDPOINT=")
                for_build["HF_ENDPOINT"] = f"http://{HOST}:{free_port()}"
            case "ENV":
                image.env |= dict(pair.split("=") for pair in shlex.split(rest))
            case "WORKDIR":
                image.workdir = root / rest.lstrip("/")
                image.workdir.mkdir()
            case "COPY":
                source, target = rest.split()
                output_of("cp", "-R", context / source, image.workdir / target)
            case "RUN":
                output_of("sh", "-c", rest, cwd=image.workdir, env=for_build | image.env)
                image.last_step = ["sh", "-c", rest]
            case "HEALTHCHECK":
                image.health_check = json.loads(rest.partition(" CMD ")[2])
            case "ENTRYPOINT":
                image.entry_point = json.loads(rest)
            case _:
                assert instruction in ("", "#", "EXPOSE"), f"cannot replay: {line}"
    shutil.rmtree(context)
    return image


@pytest.fixture
def model_in_image(image):
    """Put the tests' speaker model where the build would have put the hub's."""
    file = image.workdir / "models/speaker-model.onnx"
    file.parent.mkdir(exist_ok=True)
    yield shutil.copy(speaker_model_path(), file)
    file.unlink()
