"""Time the product, and print the table of docs/reference/speed.md."""

import argparse
import asyncio
import os
import re
import sys
import time
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import HarnessError
from harness.sounds import Sounds
from wyoming_voice_presence.errors import VoicePresenceError

from .rig import Rig
from .table import HEADING

SECTIONS = ("engines", "files", "streams", "conversation", "scale", "commands", "household")


async def run(args: argparse.Namespace) -> None:
    """Print each row as it is measured."""
    sounds, began, load = Sounds(args.corpus), time.monotonic(), os.getloadavg()[0]
    print(HEADING)
    for section in args.sections or SECTIONS:
        with TemporaryDirectory(prefix="voice-presence-bench-") as folder:
            rig = Rig(sounds, Path(folder), args.reference_python, args.speaker_model)
            async for row in import_module(f".{section}", __package__).measure(rig):
                print(row)
    print(
        f"\n{_processor()}, {os.cpu_count()} cores, Python {sys.version.split()[0]}. "
        f"The run took {time.monotonic() - began:.0f} s, and the load before it was {load:.1f}."
    )


def _processor() -> str:
    name = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return name[1] if name else os.uname().machine


def main() -> None:
    """Run the sections that were asked for."""
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("sections", nargs="*", choices=SECTIONS, help="default: all")
    parser.add_argument("--corpus", type=Path, required=True, metavar="DIR")
    parser.add_argument("--speaker-model", type=Path, metavar="FILE", help="adds the rows with it")
    parser.add_argument("--reference-python", type=Path, required=True, help=argparse.SUPPRESS)
    args = parser.parse_args()
    try:
        asyncio.run(run(args))
    except (HarnessError, TimeoutError, VoicePresenceError) as error:
        sys.exit(f"bench: {error}")


main()
