"""The real `voice-presence serve`, as a process on a loopback port. Every method blocks."""

import json
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest_socket

HOST = "127.0.0.1"
PATIENCE_SECONDS = 90


def cli(*args):
    """Return the command line that runs `voice-presence` with these arguments."""
    return [sys.executable, "-m", "wyoming_voice_presence", *map(str, args)]


def free_port():
    """Return a loopback port that nothing listens on."""
    pytest_socket.enable_socket()  # Module-wide fixtures cannot ask for `socket_enabled`.
    with socket.socket() as probe:
        probe.bind((HOST, 0))
        return probe.getsockname()[1]


class AddonProcess:
    """An add-on that keeps its port and data folder through stops and kills."""

    host = HOST

    def __init__(self, data_dir, *serve_args, token="test-token", web=False):
        self.data_dir = Path(data_dir)
        self.token = token
        self.port = free_port()
        self.uri = f"tcp://{HOST}:{self.port}"
        self.web_port = free_port() if web else None
        self._args = [*serve_args, *(["--web-port", self.web_port] if web else [])]
        self._log = tempfile.NamedTemporaryFile(suffix=".log")  # noqa: SIM115
        self._process = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        print(self.log)  # pytest shows this when a test fails.
        self._log.close()

    @property
    def log(self):
        return Path(self._log.name).read_text()

    @property
    def pid(self):
        return self._process.pid

    @property
    def send_token(self):
        return (self.data_dir / "send-token").read_text().strip()

    def start(self):
        """Start the add-on and wait until it is ready."""
        starts = self.log.count("Ready on")
        token = ["--token", self.token] if self.token else []
        command = cli("serve", "--uri", self.uri, "--data-dir", self.data_dir, *token, *self._args)
        self._process = subprocess.Popen(command, stdout=self._log, stderr=subprocess.STDOUT)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self.log.count("Ready on") == starts:
            if self._process.poll() is not None or time.monotonic() > deadline:
                self.kill()
                raise RuntimeError(f"the add-on did not start:\n{self.log}")
            time.sleep(0.02)

    def stop(self):
        """Stop the add-on as Supervisor would, and return its exit status."""
        self.resume()
        self._process.terminate()
        try:
            return self._process.wait(PATIENCE_SECONDS / 3)
        finally:
            self.kill()

    def kill(self):
        self._process.kill()
        self._process.wait()

    def restart(self):
        self.stop()
        self.start()

    def pause(self):
        """Make the add-on hang with its sockets open."""
        self._process.send_signal(signal.SIGSTOP)

    def resume(self):
        self._process.send_signal(signal.SIGCONT)

    def send_command(self, room, path, *options):
        """Return the command line of `send --json` for this add-on."""
        address = ("--uri", self.uri, "--token", self.token)
        return cli("send", *address, "--room", room, "--json", *options, path)

    def send(self, room, path):
        """Send a file into a room, and return its verdicts."""
        command = self.send_command(room, path)
        result = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_SECONDS)
        assert result.returncode == 0, result.stderr
        return [json.loads(line) for line in result.stdout.splitlines()]
