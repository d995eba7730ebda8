"""Fit an engine on labelled recordings."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from ..classify.engines import DEFAULT_ENGINE, ENGINES, NETWORK_FILE, SHIPPED_WEIGHTS, load_engine
from ..errors import VoicePresenceError
from .evaluate import add_manifests


def add_arguments(parser: ArgumentParser) -> None:
    """Add this command's arguments."""
    add_manifests(parser)
    parser.add_argument(
        "--output", type=Path, required=True, metavar="DIR", help="the weights folder to write"
    )
    parser.add_argument(
        "--engine", choices=ENGINES, default=DEFAULT_ENGINE, help="default: %(default)s"
    )
    for name, default, meaning in (
        ("--examples", 2000, "examples a class, for the mixtures and pitch curves"),
        ("--steps", 6000, "training steps of the network"),
        ("--batch-size", 128, "examples a step"),
    ):
        text = f"{meaning} (default: %(default)s)"
        parser.add_argument(name, type=_count, default=default, metavar="N", help=text)
    network = parser.add_mutually_exclusive_group()
    network.add_argument(
        "--fine-tune", action="store_true", help="start from the shipped network, or --weights"
    )
    network.add_argument(
        "--calibrate-only", action="store_true", help="keep the network that is in the folder"
    )
    parser.add_argument(
        "--weights", type=Path, metavar="DIR", help="the weights folder to fine-tune"
    )


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 2:
        raise ArgumentTypeError(f"{text!r} is not a whole number of at least 2")
    return int(text)


def run(args: Namespace) -> int:
    """Fit and write the weights."""
    from ..training.fit import fit_fused, fit_two_step
    from ..training.manifest import read_corpus

    if args.calibrate_only and not (args.output / NETWORK_FILE).exists():
        raise VoicePresenceError(f"{args.output} has no {NETWORK_FILE} to calibrate")
    start = args.weights or (SHIPPED_WEIGHTS if args.fine_tune else None)
    if start and (args.engine == "two_step" or args.calibrate_only):
        raise VoicePresenceError("only training the fused engine can start from earlier weights")
    if start:
        load_engine(weights=start)  # A wrong folder is refused before the long reading.
    corpus = read_corpus(args.manifests, for_fitting=True)
    args.output.mkdir(parents=True, exist_ok=True)
    if args.engine == "two_step":
        fit_two_step(corpus, args.output, count=args.examples)
    else:
        steps = 0 if args.calibrate_only else args.steps
        sizes = {"count": args.examples, "steps": steps, "batch_size": args.batch_size}
        fit_fused(corpus, args.output, start=start, **sizes)
    print(f"Done. Use it with: --engine {args.engine} --weights {args.output}")
    return 0
