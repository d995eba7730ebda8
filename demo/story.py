"""An evening at home: a conversation, a new voice that gets its name, and a room that clears."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np

from harness import HarnessError
from harness.addon import cli, run_cli
from harness.devices import Microphone
from harness.house import AREAS, DOMAIN, RunningHouse
from harness.waiting import until
from wyoming_voice_presence.audio import SAMPLE_RATE_HZ
from wyoming_voice_presence.audio.decode import read_audio

VOICES = Path(__file__).parent / "voices"
PARENTS = {"man": ("Ben", "male"), "woman": ("Ana", "female")}
CONVERSATION = ("child-1", "woman-4", "child-4", "woman-5", "child-5", "woman-6", "child-6")
CHATTER = ("child-7", "child-8", "child-3", "child-2")
HOLD_SECONDS = 30
"""A real room holds for minutes, which is long to watch."""
HOLDS = ("motion_hold_seconds", "speech_hold_seconds", "child_vacancy_seconds")
REPORTED = ("_occupancy", "_present", "_only_children_heard", "_last_speaker", "_room")
SETTLE_SECONDS = 2.5
"""An overheard verdict comes a second or two after the speech ends."""


def _clip(name: str) -> Path:
    return VOICES / f"synthetic-{name}.flac"


@asynccontextmanager
async def scene(house: RunningHouse, area: str | None, caption: str) -> AsyncIterator[None]:
    """Have somebody move in an area for the length of a block, and print what has changed."""
    print(f"\n{caption}")
    before = await house.hass.states()
    async with AsyncExitStack() as stack:
        if area:
            await house.set_motion(area, True)
            stack.push_async_callback(house.set_motion, area, False)
        yield
        await asyncio.sleep(SETTLE_SECONDS)
    for entity_id, state in sorted((await house.hass.states()).items()):
        if entity_id.endswith(REPORTED) and state != before.get(entity_id):
            print(f"  {entity_id}: {before.get(entity_id, 'unknown')} -> {state}")


class Evening:
    """Ana and Ben are enrolled. Of their daughter Zoë, the house knows only that she lives here."""

    def __init__(self, house: RunningHouse, microphone: Microphone) -> None:
        self._house, self._microphone = house, microphone

    async def set_up(self) -> None:
        """Enrol the parents, and add the rooms. The living room has the microphone."""
        house = self._house
        for person, (name, speaker_class) in PARENTS.items():
            clips = (_clip(f"{person}-{number}") for number in (1, 2))
            options = ("--class", speaker_class, "--data-dir", house.addon.data_dir)
            await asyncio.to_thread(run_cli, cli("enroll", name, *clips, *options))
        await house.add_voice_presence([area for area in AREAS if area != "living_room"])
        await house.hass.call(f"{DOMAIN}.add_member", name="Zoë", speaker_class="child")
        await house.add_room(
            "living_room",
            sources={"microphones": [self._microphone.uri], "listen": "always"},
            times={name: {"seconds": HOLD_SECONDS} for name in HOLDS},
        )

    async def play(self) -> None:
        """Tell the story. From the second time on, Zoë is known from her first word."""
        house = self._house
        async with scene(house, "living_room", "Living Room: Ana and a child talk in turns."):
            await self._say(CONVERSATION)
        async with scene(house, "kitchen", "Kitchen: Ben speaks to the satellite."):
            await house.satellites["kitchen"].command(_clip("man-3"))
        async with scene(house, "bedroom", "Bedroom: Ana has left, and speaks to the satellite."):
            await house.satellites["bedroom"].command(_clip("woman-3"))
        if not any(m["name"] == "Zoë" and m["has_voice"] for m in await self._listed("members")):
            await self._discover_the_child()
        async with scene(house, "kitchen", "Kitchen: Zoë comes in, and is known by name."):
            await house.satellites["kitchen"].command(_clip("child-2"))
        async with scene(house, None, f"Living Room: still and silent for {HOLD_SECONDS} s."):
            await house.hass.until_state("binary_sensor.living_room_occupancy", "off")

    async def _discover_the_child(self) -> None:
        async with scene(self._house, "living_room", "Living Room: the child chatters on."):
            for line in CHATTER * 3:
                await self._say([line])
                await asyncio.sleep(SETTLE_SECONDS)
                if asked := [voice for voice in await self._listed("voices") if voice["ask"]]:
                    break
            else:
                raise HarnessError(f"no voice was asked about: {await self._listed('voices')}")
        voice = asked[0]
        question = f"Voice Presence asks who this {voice['speaker_class']} is"
        caption = f"{question}, and suggests {voice['suggestion']}. One tap says yes."
        async with scene(self._house, None, caption):
            await self._house.hass.call(f"{DOMAIN}.answer_voice", voice=voice["id"], name="Zoë")

    async def _listed(self, what: str) -> Any:
        return (await self._house.hass.response(f"{DOMAIN}.list_{what}"))[what]

    async def _say(self, lines: Sequence[str]) -> None:
        """Play lines in real time. Their own quiet ends leave half a second between them."""
        await until(lambda: self._microphone.streaming, what="the microphone to be heard")
        samples = np.concatenate([read_audio(_clip(line)) for line in lines])
        self._microphone.air.say(samples)
        await asyncio.sleep(len(samples) / SAMPLE_RATE_HZ)


class Recordings:
    """A folder's files, spread over the rooms. Nobody is enrolled."""

    def __init__(self, house: RunningHouse, clips: Sequence[Path]) -> None:
        self._house, self._clips = house, clips

    async def set_up(self) -> None:
        """Add the rooms."""
        await self._house.add_voice_presence()

    async def play(self) -> None:
        """Send each file. One that cannot be read does not stop the others."""
        for area, clip in zip(cycle(AREAS), self._clips):
            async with scene(self._house, area, f"{AREAS[area]}: {clip.name}"):
                try:
                    await asyncio.to_thread(self._house.addon.send, area, clip)
                except HarnessError as error:
                    print(f"  {error}")
