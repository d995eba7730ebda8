"""The package, installed by pip outside the checkout on the oldest Python that it supports."""

import json
import os

import pytest

from tests.corpus import voice
from tests.image.conftest import output_of
from tests.supervisor import REPOSITORY, container


@pytest.fixture(params=["wheel", "git"])
def command(request, tmp_path):
    """Install the last commit, and return its `voice-presence`."""
    output_of(os.environ["UV"], "venv", "--quiet", "--seed", "--python", "3.11", tmp_path / "env")
    pip = [tmp_path / "env/bin/pip", "--quiet"]
    source = f"git+{REPOSITORY.as_uri()}"
    if request.param == "wheel":
        output_of(*pip, "wheel", "--no-deps", source, cwd=tmp_path)
        [source] = tmp_path.glob("*.whl")
    output_of(*pip, "install", source, cwd=tmp_path)
    return tmp_path / "env/bin/voice-presence"


def test_it_classifies_and_serves_its_page(command, tmp_path):
    clips = [voice("man")[0], voice("child")[0]]
    for engine in ("fused", "two_step"):
        classify = ["classify", "--json", "--engine", engine, *clips]
        lines = output_of(command, *classify, cwd=tmp_path, env={"HOME": tmp_path}).splitlines()
        assert [json.loads(line)["speaker_class"] for line in lines] == ["male", "child"]
    with container([command, "serve"], tmp_path / "data", env={}, cwd=tmp_path) as addon:
        assert addon.page_status() == addon.page_status("static/main.js") == 200
