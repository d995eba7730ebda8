"""Measure what a radio or a television does to a room, over many orders of real voices."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from random import Random
from statistics import fmean

from custom_components.voice_presence.presence import Media

from .day import FAMILIES, arguments, releases
from .recordings import Passages, passages
from .replay import Rules, on_air
from .schedule import ADULT_VOICES, CHILD_VOICES, KITCHEN, MAN

EVENINGS = 10
"""Of each family, each with the voices in another order."""
EVENING_SECONDS = 4 * 3600


@dataclass(frozen=True)
class BroadcastScene:
    """Somebody switches a broadcast on, and leaves or stays."""

    content: str
    is_known: bool
    is_enrolled: bool = True
    has_sensor: bool = True
    has_man: bool = False
    """Whether a man sits there in silence, under a presence sensor."""


SCENES = {
    "Unknown radio, nobody enrolled": BroadcastScene(
        ADULT_VOICES, is_known=False, is_enrolled=False
    ),
    "Unknown radio": BroadcastScene(ADULT_VOICES, is_known=False),
    "Unknown radio, no motion sensor": BroadcastScene(
        ADULT_VOICES, is_known=False, has_sensor=False
    ),
    "Television": BroadcastScene(ADULT_VOICES, is_known=True),
    "Television, no motion sensor": BroadcastScene(ADULT_VOICES, is_known=True, has_sensor=False),
    "Children's television, and a man": BroadcastScene(CHILD_VOICES, is_known=True, has_man=True),
}


def evening(
    rules: Rules, scene: BroadcastScene, voices: Passages, random: Random
) -> Iterator[float]:
    """Yield the minutes for which the room is falsely occupied, has a member and has a child."""
    rules.set_away(MAN, False, 0)
    rules.read(KITCHEN, {"media": Media.PROGRAMME if scene.is_known else Media.SILENT}, 0)
    for is_on in (True, scene.has_man) if scene.has_sensor else ():
        rules.read(KITCHEN, {"motion": {"sensor": is_on}}, 0)
    home, now, seconds = rules.home, 0.0, [0.0, 0.0, 0.0]
    for time, verdict in on_air(voices[scene.content], 0, EVENING_SECONDS, random):
        while now < time:
            state, until = home.room(KITCHEN), min(home.next_deadline or time, time)
            claims = (state.occupied and not scene.has_man, state.members, state.child_present)
            seconds = [
                sum_ + (until - now) * bool(on) for sum_, on in zip(seconds, claims, strict=True)
            ]
            home.advance(now := until)
        rules.hear(KITCHEN, verdict, now)
    return (each / 60 for each in seconds)


def measure(
    new_rules: Callable[..., Rules], scene: BroadcastScene, families: list[Passages]
) -> list[str]:
    """Return the table's cells: the mean minutes, and the worst evening's."""
    evenings = [
        list(evening(new_rules(is_enrolled=scene.is_enrolled), scene, voices, Random(number)))
        for voices in families
        for number in range(EVENINGS)
    ]
    return [f"{fmean(each):.1f} ({max(each):.0f})" for each in zip(*evenings, strict=True)]


def main() -> None:
    """Print the table."""
    args = arguments(__doc__)
    print("| BroadcastScene | | Occupied | A member | Child present |\n|---|---|---|---|---|")
    for name, scene in SCENES.items():
        for title, rules, release in releases(args):
            if scene.is_enrolled or not release.speaker_model:
                families = [
                    passages(release, args.corpus, args.split, family, enrol=scene.is_enrolled)
                    for family in range(FAMILIES[args.split])
                ]
                print("|", " | ".join([name, title, *measure(rules, scene, families)]), "|")


if __name__ == "__main__":
    main()
