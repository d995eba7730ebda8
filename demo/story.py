"""Who speaks where, and the report of what changes."""

import asyncio
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

from harness import HarnessError
from harness.addon import cli, run_cli
from harness.house import AREAS, RunningHouse

VOICES = Path(__file__).parent / "voices"
FAMILY = {"man": ("Ben", "male"), "woman": ("Ana", "female"), "child": ("Zoë", "child")}
REPORTED = (
    "_occupancy",
    "_present",
    "_only_children_heard",
    "_speaker_class",
    "_last_speaker",
    "_room",
)
SETTLE_SECONDS = 1


@dataclass(frozen=True)
class Scene:
    """Somebody walks into a room and speaks."""

    area: str
    clip: Path
    is_command: bool = False


SYNTHETIC_SCENES = [
    Scene("living_room", VOICES / "synthetic-woman-3.flac"),
    Scene("living_room", VOICES / "synthetic-child-3.flac", is_command=True),
    Scene("kitchen", VOICES / "synthetic-man-3.flac", is_command=True),
    Scene("bedroom", VOICES / "synthetic-woman-3.flac"),
]


def scenes_from(folder: Path) -> list[Scene]:
    """Spread the files of a folder over the rooms."""
    clips = sorted(path.resolve() for path in folder.glob("[!.]*") if path.is_file())
    if not clips:
        raise HarnessError(f"there are no files in {folder}")
    return [Scene(area, clip) for area, clip in zip(cycle(AREAS), clips)]


async def enroll_synthetic_family(house: RunningHouse) -> None:
    """Enrol the synthetic voices, from clips that the scenes do not play."""
    for person, (name, speaker_class) in FAMILY.items():
        clips = [VOICES / f"synthetic-{person}-{number}.flac" for number in (1, 2)]
        options = ("--class", speaker_class, "--data-dir", house.addon.data_dir)
        await asyncio.to_thread(run_cli, cli("enroll", name, *clips, *options))


async def play(house: RunningHouse, scene: Scene) -> None:
    """Play a scene, and print what it changes."""
    how = "a command to the satellite" if scene.is_command else "overheard"
    print(f"\n{AREAS[scene.area]}: motion, then {scene.clip.name}, {how}")
    before = await house.hass.states()
    await house.set_motion(scene.area, True)
    try:
        if scene.is_command:
            await house.satellites[scene.area].command(scene.clip)
        else:
            await asyncio.to_thread(house.addon.send, scene.area, scene.clip)
    except HarnessError as error:
        print(f"  {error}")
    await house.set_motion(scene.area, False)
    await asyncio.sleep(SETTLE_SECONDS)
    for entity_id, state in sorted((await house.hass.states()).items()):
        if entity_id.endswith(REPORTED) and state != before.get(entity_id):
            print(f"  {entity_id}: {before.get(entity_id, 'unknown')} -> {state}")
