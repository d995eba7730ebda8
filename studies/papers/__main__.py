"""Rerun the papers' experiments, print their tables and write them into the manual."""

import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from threadpoolctl import threadpool_limits

from wyoming_voice_presence.errors import VoicePresenceError
from wyoming_voice_presence.training.manifest import read_corpus

from ..common import add_corpus
from . import tidigits
from .bench import Bench
from .report import publish

STUDIES = ("two_step", "pitch", "distance", "array", "bagging", "transfer")
ROOT = Path(__file__).parents[2]
SOURCES = [
    ROOT / "studies/common.py",
    *ROOT.glob("studies/papers/*.py"),
    *(
        path
        for part in ("audio", "speech", "classify", "training")
        for path in ROOT.glob(f"addon/wyoming_voice_presence/{part}/*.py")
    ),
]


def main(argv: Sequence[str] | None = None) -> int:
    """Run one study, or all."""
    parser = ArgumentParser("scripts/study", description=__doc__)
    parser.add_argument("name", nargs="?", choices=STUDIES, help="default: all")
    parser.add_argument("--small", action="store_true", help="very few clips; only prints")
    parser.add_argument("--reuse", action="store_true", help="trust cached results of older code")
    add_corpus(parser, required=False)
    parser.add_argument(
        "--tidigits", type=Path, metavar="DIR", help="run two_step on TIDIGITS; only prints"
    )
    parser.add_argument("--cache", type=Path, default=ROOT / "build/studies", metavar="DIR")
    parser.add_argument(
        "--page", type=Path, default=ROOT / "docs/development/studies.md", metavar="FILE"
    )
    args = parser.parse_args(argv)
    if args.tidigits and args.name != "two_step":
        parser.error("--tidigits goes with the two_step study")
    if not (args.tidigits or args.corpus):
        parser.error("no corpus: pass --corpus or set VOICE_PRESENCE_CORPUS")
    try:
        corpus = tidigits.read(args.tidigits) if args.tidigits else read_corpus([args.corpus])
        for name in [args.name] if args.name else STUDIES:
            bench = Bench(corpus, args.cache / name, args.small)
            if not args.reuse:
                bench.forget_unless_made_by(SOURCES)
            study = import_module(f".{name}", __package__)
            # The matrices are small: more threads only cost time.
            with threadpool_limits(1):
                report = study.run(bench)
            print(f"## {name}\n\n{report}", flush=True)
            if not (args.small or args.tidigits):
                publish(name, report, args.page)
    except VoicePresenceError as error:
        print(f"scripts/study: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
