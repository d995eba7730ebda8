"""A server that is ready has nothing left to load."""

from harness.addon import AddonProcess
from tests.corpus import voice


def test_the_first_verdict_imports_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    with AddonProcess(tmp_path) as addon:
        assert addon.send("Hall", voice("man")[0])
        starting, _, serving = addon.log.partition("Ready on")
    assert "import time:" in starting
    assert [line for line in serving.splitlines() if "import time:" in line] == []
