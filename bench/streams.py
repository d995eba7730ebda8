"""Audio over Wyoming, to an add-on that serves its page and has four members."""

import asyncio
import time
from collections.abc import AsyncIterator
from typing import Any, NamedTuple

from wyoming.ping import Ping

from harness.addon import AddonProcess
from harness.client import at_once, connected, enroll, in_real_time, stream
from harness.sounds import repeated, seconds_of
from harness.usage import memory_mb, processor_seconds
from wyoming_voice_presence.audio import Samples
from wyoming_voice_presence.audio.pcm import to_pcm16
from wyoming_voice_presence.protocol.messages import Configure, Room, Sources

from .rig import Rig, on_one_core
from .table import Row

QUIET_SECONDS = 15
BUSY_SECONDS = 24
SETTLING_SECONDS = 1
TARGET_QUIET_SHARE = 0.002
TARGET_PEAK_MB = 180


class LiveRun(NamedTuple):
    """What some seconds of live rooms cost, and gave."""

    core_share: float
    verdicts: list[dict[str, Any]]
    dropped_seconds: float


async def measure(rig: Rig) -> AsyncIterator[Row]:
    """Time quiet rooms, busy rooms and recordings."""
    addon, sounds = AddonProcess(rig.folder / "addon", web=True), rig.sounds
    async with on_one_core(addon) as pid:
        for clips in sounds.people[:4]:
            await enroll(addon, clips[:5])

        share = (await live(addon, _rooms(rig, 1, 0, QUIET_SECONDS))).core_share
        yield Row(
            "One quiet room, with all that the add-on does when idle",
            f"{share:.3%} of the core",
            f"{TARGET_QUIET_SHARE:.1%}",
            share <= TARGET_QUIET_SHARE,
        )

        run = await live(addon, [repeated(tone, 10) for tone in sounds.room_tones])
        share = run.core_share / len(sounds.room_tones)
        yield Row("An empty room with clicks and bumps", f"{share:.2%} of the core")

        run = await live(addon, _rooms(rig, 8, 3, QUIET_SECONDS))
        peak_mb = memory_mb(pid, peak=True)
        yield Row(
            "8 rooms, 3 of them talking",
            f"{run.core_share:.1%} of the core, at most {peak_mb:.0f} MB",
            f"{TARGET_PEAK_MB} MB",
            peak_mb <= TARGET_PEAK_MB,
        )

        run = await live(addon, _rooms(rig, 32, 11, BUSY_SECONDS))
        latest = max(verdict["age_seconds"] for verdict in run.verdicts)
        yield Row(
            "32 rooms, 11 of them talking",
            f"{run.dropped_seconds:g} s dropped, {run.core_share:.0%} of the core, "
            f"{len(run.verdicts)} verdicts within {latest:.1f} s",
            "none dropped",
            not run.dropped_seconds,
        )

        for name, seconds in (("10 s", 10), ("10 min", 600)):
            chunks = at_once(to_pcm16(sounds.talk(seconds)))
            before = processor_seconds(pid)
            await stream(addon, "recording", "Room 0", chunks)
            speed = seconds / (processor_seconds(pid) - before)
            yield Row(f"A recording of {name} over Wyoming", f"{speed:.0f}x real time")


def _rooms(rig: Rig, count: int, talking: int, seconds: float) -> list[Samples]:
    """Return each room's audio. Each talks of something else, or one room would get it all."""
    quiet = repeated(rig.sounds.room_tone, seconds)
    talk = [rig.sounds.talk(seconds, first_clip=13 * room) for room in range(talking)]
    return [quiet + speech for speech in talk] + [quiet] * (count - talking)


async def live(addon: AddonProcess, rooms: list[Samples]) -> LiveRun:
    """Stream every room in real time, in the chunks of a Wyoming microphone."""
    audio = {f"Room {n}": in_real_time(to_pcm16(room)) for n, room in enumerate(rooms)}
    async with connected(addon) as control:
        await control.configure(Configure(rooms=[Room(id=name, name=name) for name in audio]))
        streams = (stream(addon, "overheard", name, chunks) for name, chunks in audio.items())
        seconds = seconds_of(rooms[:1]) - 2 * SETTLING_SECONDS
        share, verdicts = await asyncio.gather(
            _core_share(addon, seconds), asyncio.gather(*streams)
        )
        control.link.push(Ping().event())
        dropped: dict[str, float] = {}
        while (event := await control.receive()).type != "pong":
            if event.type == Sources.TYPE:
                sources = Sources.from_event(event).sources
                dropped |= {source.id: source.dropped_seconds for source in sources}
    assert dropped.keys() >= audio.keys()
    return LiveRun(share, [verdict for room in verdicts for verdict in room], sum(dropped.values()))


async def _core_share(addon: AddonProcess, seconds: float) -> float:
    """Return what the add-on takes while streams run, without connecting and hanging up."""
    await asyncio.sleep(SETTLING_SECONDS)
    began, before = time.monotonic(), processor_seconds(addon.pid)
    await asyncio.sleep(seconds)
    return (processor_seconds(addon.pid) - before) / (time.monotonic() - began)
