"""Measure an engine on labelled recordings."""

import json
import os
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import VoicePresenceError
from .options import add_data_dir, add_engine, engine_from

if TYPE_CHECKING:
    from ..training.evaluation import Table

RECALL_SETS = ("close", "room", "short", "far", "telephone", "adults", "unseen", "doubtful")
NAMING = ("names", "sittings", "moods", "conversations")
SECTIONS = (*RECALL_SETS, "ages", "noise", "commands", "words", "meetings", "households", *NAMING)


def add_manifests(parser: ArgumentParser) -> None:
    """Add the recordings that `train` and `evaluate` work from."""
    corpus = os.environ.get("VOICE_PRESENCE_CORPUS")
    parser.add_argument(
        "manifests",
        nargs="*" if corpus else "+",
        default=[Path(corpus)] if corpus else None,
        type=Path,
        metavar="MANIFEST",
        help="a CSV file, a folder holding speech.csv, or a folder with a folder per class "
        "(default: $VOICE_PRESENCE_CORPUS)",
    )


def add_arguments(parser: ArgumentParser) -> None:
    """Add this command's arguments."""
    add_manifests(parser)
    add_engine(parser)
    add_data_dir(parser)
    parser.add_argument("--split", choices=("test", "dev"), default="test")
    parser.add_argument(
        "--only", action="append", choices=SECTIONS, help="measure only this; may be repeated"
    )
    parser.add_argument(
        "--plots", type=Path, metavar="DIR", help="draw confusion.png and pitch.png here"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object a table")


def run(args: Namespace) -> int:
    """Print the tables."""
    from ..training.evaluation import Evaluation
    from ..training.manifest import read_corpus

    corpus, engine, first = read_corpus(args.manifests), engine_from(args), args.manifests[0]
    if not corpus.split(args.split, "unseen").speech:
        raise VoicePresenceError(f"no recording is in the {args.split} split")
    if args.plots:
        args.plots.mkdir(parents=True, exist_ok=True)
    folder = first if first.is_dir() else first.parent
    evaluation = Evaluation(engine, corpus, split=args.split, folder=folder)
    sections = args.only or SECTIONS
    for table in evaluation.tables(sections):
        print(json.dumps(vars(table)) if args.json else format_table(table), flush=True)
    if args.plots:
        from ..training.plots import draw_confusion, draw_pitch

        names = [name for name in ("close", "room", "adults", "unseen") if name in sections]
        if not (judged := {n: evaluation.judged(n) for n in names if evaluation.judged(n)}):
            raise VoicePresenceError("nothing to draw: plots need close, room, adults or unseen")
        draw_confusion(judged, args.plots / "confusion.png")
        draw_pitch(next(iter(judged.values())), engine.pitch_classes, args.plots / "pitch.png")
    return 0


def format_table(table: "Table") -> str:
    """Return a table as aligned Markdown, under its title."""
    lines = [["", *next(iter(table.rows.values()))]]
    for name, row in table.rows.items():
        cells = (f"{cell:.1f}" if isinstance(cell, float) else cell for cell in row.values())
        lines.append([name, *("" if cell is None else str(cell) for cell in cells)])
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    body = "".join(f"| {' | '.join(map(str.ljust, line, widths))} |\n" for line in lines)
    return f"{table.title}\n\n{body}"
