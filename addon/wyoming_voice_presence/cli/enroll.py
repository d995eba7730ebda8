"""Enrol a member of the household from recordings, or add samples to one."""

import argparse
import json
from pathlib import Path

from ..classify.verdict import CLASSES
from . import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Describe the command line."""
    parser.add_argument("name", metavar="NAME")
    parser.add_argument(
        "files", metavar="FILE", type=Path, nargs="+", help="this person alone, in any format"
    )
    parser.add_argument(
        "--class",
        dest="speaker_class",
        choices=[each.value for each in CLASSES],
        help="needed for a new member; it never changes an existing one's",
    )
    parser.add_argument("--person", help="their Home Assistant entity, such as person.zoe")
    parser.add_argument(
        "--force", action="store_true", help="keep recordings that seem to be somebody else's"
    )
    parser.add_argument(
        "--replace-oldest",
        action="store_true",
        help="if the member has no room for more samples, drop their oldest",
    )
    parser.add_argument("--json", action="store_true", help="print the result as one line of JSON")
    options.add_data_dir(parser)
    options.add_engine(parser)


def run(args: argparse.Namespace) -> int:
    """Enrol the files, and say which were skipped."""
    from ..household.household import Household
    from ..household.recordings import read_recordings

    recordings = read_recordings([(str(path), path) for path in args.files])
    household = Household(args.data_dir, options.engine_from(args))
    enrolment = household.enroll(
        args.name,
        args.speaker_class,
        recordings,
        person=args.person,
        force=args.force,
        replace_oldest=args.replace_oldest,
    )
    print(json.dumps(enrolment.as_dict()) if args.json else enrolment)
    return 0
