"""Enrolment over Wyoming, and start-up, with no members and with a full household."""

import shutil
import time
from collections.abc import AsyncIterator, Sequence

from harness.addon import AddonProcess
from harness.client import enroll, request
from harness.usage import processor_seconds
from wyoming_voice_presence.household.members import MAX_MEMBERS
from wyoming_voice_presence.protocol.requests import ListMembers
from wyoming_voice_presence.training.manifest import LabelledClip

from .rig import Rig, on_one_core
from .table import Row

TARGET_START_SECONDS = 2


async def measure(rig: Rig) -> AsyncIterator[Row]:
    """Time the first and the last member, and the starts before and after."""
    addon = AddonProcess(rig.folder / "addon", web=True)
    first, *others, last = rig.sounds.people[:MAX_MEMBERS]
    yield await _start(addon, "the first time", TARGET_START_SECONDS)
    async with on_one_core(addon):
        yield await _enroll(addon, "the first member", first[:5])
        for clips in others:
            await enroll(addon, clips)
        yield await _enroll(addon, f"the {MAX_MEMBERS}th member", last)
        members = (await request(addon, ListMembers()))["members"]
    size = f"{len(members)} members, {sum(len(member['samples']) for member in members)} samples"
    yield await _start(addon, size, TARGET_START_SECONDS)
    shutil.rmtree(rig.folder / "addon/household/derived")
    yield await _start(addon, f"{size}, once after an update that analyses them again")


async def _enroll(addon: AddonProcess, who: str, clips: Sequence[LabelledClip]) -> Row:
    before = processor_seconds(addon.pid)
    await enroll(addon, clips)
    seconds = processor_seconds(addon.pid) - before
    return Row(f"Enrolling {who}, from {len(clips)} Opus files", f"{seconds:.2f} s")


async def _start(addon: AddonProcess, when: str, target_seconds: float | None = None) -> Row:
    began = time.monotonic()
    async with on_one_core(addon) as pid:
        seconds = time.monotonic() - began
        result = f"{seconds:.1f} s by the clock, {processor_seconds(pid):.2f} s of processor"
    if target_seconds is None:
        return Row(f"Start to ready, {when}", result)
    return Row(f"Start to ready, {when}", result, f"{target_seconds} s", seconds <= target_seconds)
