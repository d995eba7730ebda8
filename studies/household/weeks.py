"""Play simulated weeks through the add-on, and print the table of docs/reference/voices.md."""

import asyncio
import os
from argparse import Namespace
from collections import defaultdict
from pathlib import Path

import numpy as np

from studies.common import parser
from wyoming_voice_presence.classify.engines import Engine, load_engine

from . import trials
from .rig import remembering
from .speakers import Speakers

HOMES = {
    "utterances": 30,
    "week": 30,
    "child_present": 1,
    "sittings": 1,
    "growth": 8,
    "takeover": 200,
}
"""How often each trial runs. Those that run once go through all speakers."""


async def measure(engines: dict[str, Engine], speakers: Speakers, name: str, homes: int) -> None:
    """Run one trial, on the same audio for each engine, and print its rows."""
    cases: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for seed in range(homes):
        for title, engine in engines.items():
            async for figure, value in getattr(trials, name)(
                engine, speakers, np.random.default_rng(seed)
            ):
                cases[figure][title].append(value)
    for figure, values in cases.items():
        means = " | ".join(f"{np.mean(values[title] or np.nan):.1f}" for title in engines)
        print(f"| {figure} | {means} | {max(map(len, values.values()))} |", flush=True)


async def main(args: Namespace) -> None:
    """Print the table."""
    engines = remembering(load_engine(args.engine), args.speaker_model)
    speakers = Speakers(args.corpus, args.split)
    print(f"| | {' | '.join(engines)} | cases |\n|---|{'---|' * (len(engines) + 1)}")
    for name in args.only or HOMES:
        await measure(engines, speakers, name, min(HOMES[name], args.homes))


if __name__ == "__main__":
    options = parser(__doc__)
    model = os.environ.get("VOICE_PRESENCE_SPEAKER_MODEL") or None
    options.add_argument("--speaker-model", type=Path, default=model, metavar="FILE")
    options.add_argument("--only", action="append", choices=HOMES, help="may be repeated")
    options.add_argument("--homes", type=int, default=max(HOMES.values()), help="at most so many")
    asyncio.run(main(options.parse_args()))
