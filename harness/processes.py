"""A server as a child process, which can be stopped, killed, hung and started again."""

import asyncio
import signal
import socket
import subprocess
import tempfile
import time
import weakref
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Self

from . import HOST, PATIENCE_SECONDS, HarnessError


def free_port() -> int:
    """Return a loopback port that nothing listens on."""
    with socket.create_server((HOST, 0)) as probe:
        return int(probe.getsockname()[1])


class ServerProcess:
    """Every method blocks but `running`. One log holds the output of all starts."""

    name = "the server"

    def __init__(
        self,
        command: Sequence[object],
        *,
        env: Mapping[str, str] | None = None,
        cwd: Path | None = None,
    ) -> None:
        self.command = [str(word) for word in command]
        self.own_session = False
        """Whether Ctrl-C passes it by, so that its parent can stop things in order."""
        self._env, self._cwd = env, cwd
        self._log = tempfile.NamedTemporaryFile(suffix=".log")  # noqa: SIM115
        weakref.finalize(self, self._log.close)

    def __enter__(self) -> Self:
        """Start."""
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        """Stop, and print the log, which pytest shows when a test fails."""
        self.stop()
        print(self.log)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[Self]:
        """Run until the block ends, without holding up the event loop."""
        self._launch()
        try:
            await asyncio.to_thread(self._wait_until_ready)
            yield self
        finally:
            await asyncio.to_thread(self.stop)

    @property
    def log(self) -> str:
        """Return all output so far."""
        return Path(self._log.name).read_text(errors="replace")

    @property
    def pid(self) -> int:
        """Return the id of the latest process."""
        return self.process.pid

    def is_ready(self, output: str) -> bool:
        """Return whether it serves, given its output since it was last started."""
        raise NotImplementedError

    def start(self) -> None:
        """Start, and wait until it is ready."""
        self._launch()
        self._wait_until_ready()

    def stop(self) -> int:
        """Stop as Supervisor would, and return the exit status."""
        self.resume()
        self.process.terminate()
        try:
            return self.process.wait(PATIENCE_SECONDS / 2)
        finally:
            self.kill()

    def kill(self) -> None:
        """End it as a power cut would."""
        self.process.kill()
        self.process.wait()

    def restart(self) -> None:
        """Stop and start."""
        self.stop()
        self.start()

    def pause(self) -> None:
        """Make it hang with its sockets open."""
        self.process.send_signal(signal.SIGSTOP)

    def resume(self) -> None:
        """End a pause."""
        self.process.send_signal(signal.SIGCONT)

    def _launch(self) -> None:
        self._earlier_output = len(self.log)
        self.process = subprocess.Popen(
            self.command,
            env=self._env,
            cwd=self._cwd,
            stdout=self._log,
            stderr=subprocess.STDOUT,
            start_new_session=self.own_session,
        )

    def _wait_until_ready(self) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not self.is_ready(self.log[self._earlier_output :]):
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.kill()
                status = self.process.returncode
                raise HarnessError(
                    f"{self.name} did not start, and ended with status {status}:\n{self.log}"
                )
            time.sleep(0.02)
