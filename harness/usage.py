"""What a process costs, as Linux reports it."""

import re
import time
from pathlib import Path

_SCHEDULER_CLOCK = 2


def processor_seconds(pid: int) -> float:
    """Return the processor time of all of a process's threads, to the nanosecond."""
    return time.clock_gettime(~pid << 3 | _SCHEDULER_CLOCK)  # What clock_getcpuclockid computes.


def memory_mb(pid: int, *, peak: bool = False) -> float:
    """Return the resident memory, now or at its highest."""
    status = Path(f"/proc/{pid}/status").read_text()
    [kibibytes] = re.findall(rf"{'VmHWM' if peak else 'VmRSS'}:\s*(\d+)", status)
    return int(kibibytes) * 1024 / 1e6
