"""The real `voice-presence serve`, as a process on a loopback port."""

import json
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from . import HOST, PATIENCE_SECONDS, HarnessError
from .processes import ServerProcess, free_port

__all__ = ["HOST", "PATIENCE_SECONDS", "AddonProcess", "cli", "free_port", "run_cli"]


def cli(*args: object, module: str = "wyoming_voice_presence") -> list[str]:
    """Return the command line that runs `voice-presence` with these arguments."""
    return [sys.executable, "-Pm", module, *map(str, args)]


def run_cli(command: Sequence[str]) -> str:
    """Run a command line that must succeed, and return what it prints."""
    result = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_SECONDS)
    if result.returncode:
        raise HarnessError(result.stderr.strip())
    return result.stdout


class AddonProcess(ServerProcess):
    """An add-on that keeps its ports and data folder through stops and kills.

    `entry_point` is another command that takes the options of `serve`, such as the image's.
    """

    name = "the add-on"
    host = HOST

    def __init__(
        self,
        data_dir: Path,
        *serve_args: object,
        token: str | None = "test-token",
        web: bool = False,
        entry_point: Sequence[object] = (),
        env: Mapping[str, str] | None = None,
        cwd: Path | None = None,
    ) -> None:
        self.data_dir = Path(data_dir)
        self.token = token
        self.port = free_port()
        self.uri = f"tcp://{HOST}:{self.port}"
        self.web_port = free_port() if web else None
        self._options = [
            *("--uri", self.uri, "--data-dir", self.data_dir),
            *(["--token", token] if token else []),
            *(["--web-port", self.web_port] if web else []),
            *serve_args,
        ]
        super().__init__([*(entry_point or cli("serve")), *self._options], env=env, cwd=cwd)

    def is_ready(self, output: str) -> bool:
        """Return whether both ports listen."""
        return "Ready on" in output

    def use_entry_point(self, entry_point: Sequence[object]) -> None:
        """Start through another command from now on."""
        self.command = [str(word) for word in (*entry_point, *self._options)]

    @property
    def page_url(self) -> str:
        """Return the address that opens the page without asking for the token."""
        return f"http://{HOST}:{self.web_port}/#token={self.token}"

    @property
    def send_token(self) -> str:
        """Return the token that may only send audio."""
        return (self.data_dir / "send-token").read_text().strip()

    def send_command(self, room: str, path: Path | str, *options: object) -> list[str]:
        """Return the command line of `send --json` for this add-on."""
        address = ("--uri", self.uri, "--token", self.token)
        return cli("send", *address, "--room", room, "--json", *options, path)

    def send(self, room: str, path: Path) -> list[dict[str, Any]]:
        """Send a file into a room, and return its verdicts."""
        return [json.loads(line) for line in run_cli(self.send_command(room, path)).splitlines()]
