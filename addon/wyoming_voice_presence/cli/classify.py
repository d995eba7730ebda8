"""Give one verdict for each audio file."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..audio import AudioError
from . import fail, printable
from .allocator import tune_allocator
from .options import add_data_dir, add_engine, engine_from


def add_arguments(parser: ArgumentParser) -> None:
    """Add this command's arguments."""
    parser.add_argument("files", nargs="+", metavar="FILE", help="a recording in any usual format")
    add_engine(parser)
    add_data_dir(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object a file")


def run(args: Namespace) -> int:
    """Print the verdicts. A bad file does not stop the others."""
    from ..audio.decode import read_blocks
    from ..household.household import Household

    tune_allocator()
    voices = Household(args.data_dir, engine_from(args)).voices
    status = 0
    for file in args.files:
        try:
            verdict = voices.decide_recording(read_blocks(Path(file)))
        except AudioError as error:
            status = fail(f"{file}: {error}")
            continue
        record = {"file": file} | verdict.to_dict()
        del record["member_id"]  # The command line knows members by name.
        print(json.dumps(record) if args.json else f"{printable(file)}: {verdict}", flush=True)
    return status
