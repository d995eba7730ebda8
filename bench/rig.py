"""What every section works with."""

import json
import os
import subprocess
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from harness.addon import AddonProcess
from harness.sounds import Sounds


class Reference(NamedTuple):
    """Resemblyzer's processor time for each clip, and its memory."""

    seconds: list[float]
    peak_mb: float


@dataclass(frozen=True)
class Rig:
    """The audio, a section's empty folder, Resemblyzer's Python, and any speaker model."""

    sounds: Sounds
    folder: Path
    reference_python: Path
    speaker_model: Path | None

    def time_resemblyzer(self, files: Sequence[Path], *, decoded: bool = False) -> Reference:
        """Make a voice print of each file. `decoded` leaves opening it out of the time."""
        options = ["--decoded"] if decoded else []
        output = subprocess.check_output(
            [self.reference_python, "-Wignore", "-mbench.reference", *options, *files]
        )
        return Reference(**json.loads(output))


@asynccontextmanager
async def on_one_core(addon: AddonProcess) -> AsyncIterator[int]:
    """Run the add-on with all of its threads on one core, and give its process id."""
    async with addon.running():
        pid, core = addon.pid, max(os.sched_getaffinity(0))
        for thread in os.listdir(f"/proc/{pid}/task"):  # noqa: PTH208
            os.sched_setaffinity(int(thread), {core})
        yield pid
