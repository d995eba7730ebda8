"""`voice-presence classify` as a whole process: start-up, decoding and verdicts."""

import subprocess
from collections.abc import AsyncIterator
from pathlib import Path
from typing import NamedTuple

from harness.addon import cli
from harness.sounds import write_wav

from .rig import Rig
from .table import Row

MEMORY_MARGIN = 1.1
TIME_MARGIN = 1.2


class Cost(NamedTuple):
    """A process's processor time and memory."""

    seconds: float
    peak_mb: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.peak_mb:.0f} MB"


async def measure(rig: Rig) -> AsyncIterator[Row]:
    """Time files from three seconds to an hour."""
    sounds, minute = rig.sounds, rig.sounds.talk(60)
    short = classify(rig, write_wav(rig.folder / "short.wav", [sounds.talk(3)]))
    yield Row("`classify`, a 3 s WAV file", str(short))
    costs = {
        count: classify(rig, write_wav(rig.folder / "long.wav", [minute] * count))
        for count in (1, 10, 60)
    }
    yield Row("`classify`, a 1 min WAV file", str(costs[1]))
    yield Row("`classify`, a 10 min WAV file", str(costs[10]))
    memory = costs[60].peak_mb / costs[1].peak_mb
    # One minute's time is mostly start-up, so the pace is compared with that of ten minutes.
    pace = (costs[60].seconds - short.seconds) / 60 / ((costs[10].seconds - short.seconds) / 10)
    yield Row(
        "`classify`, a 1 h WAV file",
        f"{costs[60]}: {memory:.2f}x the memory of 1 min, {pace:.2f}x the time a minute of 10 min",
        f"{MEMORY_MARGIN}x, {TIME_MARGIN}x",
        memory <= MEMORY_MARGIN and pace <= TIME_MARGIN,
    )


def classify(rig: Rig, *arguments: Path | str) -> Cost:
    """Run the command, and return what it cost."""
    # GNU time, because a child of this large process would inherit its peak memory.
    report = rig.folder / "time.txt"
    timed = ["time", f"--output={report}", "--format=%U %S %M"]
    command = cli("classify", "--data-dir", rig.folder)
    subprocess.run([*timed, *command, *arguments], check=True, stdout=subprocess.DEVNULL)
    user, system, kibibytes = map(float, report.read_text().split())
    return Cost(user + system, kibibytes * 1024 / 1e6)
