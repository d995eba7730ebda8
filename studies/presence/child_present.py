"""Measure how often adults switch Child present on, and how soon a child does."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from math import inf
from random import Random
from statistics import mean
from unittest.mock import patch

from custom_components.voice_presence.presence import Home, RoomSettings, Speech, evidence

from ..common import parser
from .schedule import CHILD, MAN, SIBLING, WOMAN
from .verdicts import OLDEST_YOUNG_CHILD, Family, families

HOUSEHOLDS = 500
SWEPT_HOUSEHOLDS = 100
COMMANDS = 10
GAP_SECONDS = 60


def commands_until(field: str, speech: Sequence[Speech]) -> float:
    """Return after how many of these commands a room's sensor is on, or infinity."""
    home = Home({"room": RoomSettings()}, 0)
    for number, each in enumerate(speech, 1):
        home.hear("room", replace(each, is_command=True), number * GAP_SECONDS)
        if getattr(home.room("room"), field):
            return number
    return inf


def measure(households: Sequence[Family]) -> dict[str, float]:
    """Return each figure as a share of households, or of children."""
    random = Random(0)

    def counts(pools: list[list[Speech]], field: str = "child_present") -> list[float]:
        return [commands_until(field, random.sample(pool, COMMANDS)) for pool in pools]

    def within(found: list[float], commands: int = COMMANDS) -> float:
        return mean(count <= commands for count in found)

    figures = {
        f"Child present after ten commands from {who}": within(
            counts([[each for role in roles for each in home.speech[role]] for home in households])
        )
        for who, roles in (
            ("both adults", [MAN, WOMAN]),
            ("the woman", [WOMAN]),
            ("the man", [MAN]),
        )
    }
    for who, is_young in (("under ten", True), ("of 10 to 12", False)):
        pools = [
            home.speech[role]
            for home, role in product(households, (CHILD, SIBLING))
            if (home.ages[role] <= OLDEST_YOUNG_CHILD) == is_young
        ]
        found = counts(pools)
        for commands in (1, 3, COMMANDS):
            figures[f"Child present after {commands} from a child {who}"] = within(found, commands)
        figures[f"Adult present after ten from a child {who}"] = within(
            counts(pools, "adult_present")
        )
    turns = [
        [random.choice(home.speech[role]) for role in (WOMAN, CHILD) * 3] for home in households
    ]
    figures["Child present after 3 from any child, in turn with the woman"] = within(
        [commands_until("child_present", speech) for speech in turns]
    )
    women = counts([home.speech[WOMAN] for home in households], "adult_present")
    return figures | {"Adult present after 3 from the woman": within(women, 3)}


def sweep(args: Namespace) -> None:
    """Print what other constants give unenrolled dev speakers, in the room and from far off."""
    conditions = [families(args, SWEPT_HOUSEHOLDS, name) for name in ("room", "far")]
    print(
        "clear beside margin | woman 10, child 1, child 3, older 10, beside her 3 | the same, far"
    )
    for clear, beside, margin in product((0.85, 0.9, 0.95), (0.9, 0.97), (0, 0.5, 1)):
        with patch.multiple(
            evidence,
            CLEAR_CHILD_PROBABILITY=clear,
            CLEAR_BESIDE_LOOKALIKE_PROBABILITY=beside,
            CHILD_BUILD_UP=replace(evidence.CHILD_BUILD_UP, margin_log_odds=margin),
        ):
            rows = [list(measure(homes["unenrolled"]).values()) for homes in conditions]
        columns = (" ".join(f"{row[index]:6.1%}" for index in (1, 3, 4, 9, 11)) for row in rows)
        print(f"{clear:5} {beside:6} {margin:6}", *columns, sep=" | ")


def main() -> None:
    """Print the table."""
    options = parser(__doc__)
    options.add_argument("--sweep", action="store_true", help="try other constants, on dev")
    args = options.parse_args()
    if args.sweep:
        args.split = "dev"
        sweep(args)
        return
    households = families(args, HOUSEHOLDS)
    unenrolled, enrolled = map(measure, households.values())
    print("| | Unenrolled | Enrolled |\n|---|---|---|")
    for name, share in unenrolled.items():
        print(f"| {name} | {share:.1%} | {enrolled[name]:.1%} |")


if __name__ == "__main__":
    main()
