"""Replay simulated days of families, against motion sensors and against an earlier release."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from random import Random

import numpy as np
from numpy.typing import NDArray

from ..common import add_corpus
from .recordings import Release, passages
from .replay import SIGNALS, BaselineRules, Rules, Shown, replay, sensed
from .schedule import BEDROOM, CHILDREN, DAY_SECONDS, FAMILY, ROOMS, SCORED_SECONDS, Day

FAMILIES = {"dev": 6, "test": 8}
DAYS = 5
"""Of each family, running. The first, on which no habit is known yet, counts too."""
TIME_OUTS_MINUTES = (2, 3, 4, 5, 6, 8, 10, 12, 15, 20)

Minutes = NDArray[np.float64]
"""A day's mean minutes wrongly on and wrongly off, for each of `SIGNALS` and each room."""


def truth(day: Day) -> Shown:
    """Return what is really so."""
    real = np.zeros((len(SIGNALS), len(ROOMS), DAY_SECONDS), bool)
    for stay in day.stays:
        group = "child_present" if stay.person in CHILDREN else "adult_present"
        for name in {"occupied", group, stay.person} & set(SIGNALS):
            real[SIGNALS.index(name), ROOMS.index(stay.room), int(stay.start) : int(stay.end)] = 1
    child, adult, only_children = (SIGNALS.index(name) for name in SIGNALS[1:4])
    real[only_children] = real[child] & ~real[adult]
    return real


def errors(days: Iterable[Day], guesses: Iterable[Shown]) -> Minutes:
    """Return how long guesses are wrong."""
    seconds = []
    for day, guess in zip(days, guesses, strict=True):
        real, shown = (each[..., slice(*SCORED_SECONDS)] for each in (truth(day), guess))
        seconds.append([np.count_nonzero(each, axis=-1) for each in (shown & ~real, real & ~shown)])
    minutes: Minutes = np.mean(seconds, axis=0) / 60
    return minutes


class Study:
    """The families of one split, each with days of its own."""

    def __init__(self, corpus: Path, split: str) -> None:
        self._corpus, self._split = corpus, split
        self.weeks = [
            [Day(Random(f"{split} {family} {number}")) for number in range(DAYS)]
            for family in range(FAMILIES[split])
        ]
        self.days = [day for week in self.weeks for day in week]

    def motion_alone(self, minutes: int) -> Minutes:
        """Return the errors of motion with a time-out."""
        return errors(self.days, (sensed(day, 60 * minutes) for day in self.days))

    def motion_with_doors(self, minutes: int | None) -> Minutes:
        """Return the errors of the rules when they hear nothing, with a time-out or with habits."""
        settings = {"motion_hold_seconds": 60.0 * minutes} if minutes else {}
        rules = partial(Rules, is_enrolled=False, settings=settings)
        return errors(self.days, self.shown(rules, None))

    def heard(
        self, rules: Callable[..., Rules], release: Release, *, enrol: bool, always: bool
    ) -> Minutes:
        """Return the errors of some rules on a release's verdicts."""
        new_rules = partial(rules, is_enrolled=enrol)
        return errors(self.days, self.shown(new_rules, release, enrol=enrol, always=always))

    def shown(
        self,
        new_rules: Callable[[], Rules],
        release: Release | None,
        *,
        enrol: bool = False,
        always: bool = False,
    ) -> Iterator[Shown]:
        """Yield what is shown on each day."""
        for family, week in enumerate(self.weeks):
            voices = (
                passages(release, self._corpus, self._split, family, enrol=enrol)
                if release
                else None
            )
            rules = new_rules()
            for number, day in enumerate(week):
                yield replay(rules, day, number, voices, always=always)


def occupancy_errors(minutes: Minutes, rooms: Sequence[str] = ROOMS) -> float:
    """Return the minutes for which some rooms' occupancy is wrong, either way."""
    return float(minutes[:, 0, [ROOMS.index(room) for room in rooms]].sum())


def at_best_time_out(measure: Callable[[int], Minutes]) -> tuple[int, Minutes]:
    """Return the time-out that gives the fewest errors on these very days, and those errors."""
    tried = ((minutes, measure(minutes)) for minutes in TIME_OUTS_MINUTES)
    return min(tried, key=lambda each: occupancy_errors(each[1]))


def print_occupancy(rows: dict[str, Minutes]) -> None:
    """Print each row's errors, also as a share of the first row's."""
    motion, awake = next(iter(rows.values())), [room for room in ROOMS if room != BEDROOM]
    print("| | Wrongly empty | Wrongly occupied | Both | Against motion | Without the bedroom |")
    print("|---" * 6 + "|")
    for name, minutes in rows.items():
        occupied, empty = minutes[:, 0].sum(axis=-1)
        shares = (
            occupancy_errors(minutes, r) / occupancy_errors(motion, r) for r in (ROOMS, awake)
        )
        cells = [f"{each:.0f}" for each in (empty, occupied, empty + occupied)]
        print("|", " | ".join([name, *cells, *(f"{share:.0%}" for share in shares)]), "|")


def print_people(rows: dict[str, Minutes]) -> None:
    """Print for how long each claim about people is falsely made, and how long it is missed."""
    print("\n| | Child present | Adult present | Only children heard | A member's room |")
    print("|---" * 5 + "|")
    for name, minutes in rows.items():
        totals = minutes.sum(axis=-1)
        columns = [*totals.T[1:4], totals[:, -len(FAMILY) :].sum(axis=-1)]
        print("|", " | ".join([name, *(f"{on:.0f} ({off:.0f})" for on, off in columns)]), "|")


def releases(args: Namespace) -> Iterator[tuple[str, Callable[..., Rules], Release]]:
    """Yield a title, the rules and the add-on of everything that is to be measured."""
    if args.baseline:
        earlier = Release("baseline", args.baseline)
        yield "0.1.0", partial(BaselineRules, args.baseline), earlier
        yield "These rules on 0.1.0's verdicts", Rules, earlier
    yield "Built-in print", Rules, Release("built-in")
    if args.speaker_model:
        yield "Speaker model", Rules, Release("speaker-model", speaker_model=args.speaker_model)


def arguments(description: str | None) -> Namespace:
    """Return the options of a study that compares releases."""
    options = ArgumentParser(description=description)
    add_corpus(options)
    options.add_argument("--split", choices=FAMILIES, default="test", help="tune on dev")
    options.add_argument("--baseline", type=Path, metavar="DIR", help="a checkout of 0.1.0")
    options.add_argument("--speaker-model", type=Path, metavar="FILE")
    return options.parse_args()


def main() -> None:
    """Print the tables."""
    args = arguments(__doc__)
    study = Study(args.corpus, args.split)

    without_voice = {}
    for title, measure in (("Motion", study.motion_alone), ("With doors", study.motion_with_doors)):
        minutes, found = at_best_time_out(measure)
        without_voice[f"{title}, at its best time-out of {minutes} minutes"] = found
    without_voice["With doors and habits"] = study.motion_with_doors(None)
    with_voice = {
        f"{title}, {case}": study.heard(rules, release, enrol=enrol, always=always)
        for title, rules, release in releases(args)
        for case, enrol, always in (
            ("unenrolled", False, False),
            ("enrolled", True, False),
            ("enrolled, always listening", True, True),
        )
        if enrol or not release.speaker_model
    }
    occupied = np.mean([truth(day)[0, :, slice(*SCORED_SECONDS)].sum() for day in study.days])
    print(f"Rooms are occupied for {occupied / 60:.0f} minutes a day.\n")
    print_occupancy(without_voice | with_voice)
    print_people(with_voice)


if __name__ == "__main__":
    main()
