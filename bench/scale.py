"""Conversation and discovery at their usual size, and at ten times it or more."""

import time
from collections.abc import AsyncIterator, Sequence

from harness.addon import AddonProcess
from harness.client import at_once, enroll, request, stream
from harness.sounds import seconds_of
from harness.usage import memory_mb, processor_seconds
from wyoming_voice_presence.audio import Samples
from wyoming_voice_presence.audio.pcm import to_pcm16
from wyoming_voice_presence.household.members import MAX_MEMBERS
from wyoming_voice_presence.protocol.voices import ListVoices
from wyoming_voice_presence.training.cast import ENROLLED_CLIPS

from .conversation import TURNS
from .rig import Rig, on_one_core
from .table import Row

TALKS_A_DAY, DIFFERENT_TALKS = 48, 8
PASSING_VOICES = (50, 500)


async def measure(rig: Rig) -> AsyncIterator[Row]:
    """Time one add-on through a day of talk, then many strangers, then a full household."""
    sounds = rig.sounds
    talks = [sounds.conversation(TURNS, seed=seed) for seed in range(DIFFERENT_TALKS)]
    options = ("--speaker-model", rig.speaker_model or "off")
    async with on_one_core(addon := AddonProcess(rig.folder / "addon", *options, web=True)):
        for clips in sounds.family:
            await enroll(addon, clips[:ENROLLED_CLIPS])
        yield await _hear(addon, "A conversation of four members", talks[:1])
        day = talks * (TALKS_A_DAY // DIFFERENT_TALKS)
        yield await _hear(addon, "A day of their conversation", day)

        strangers = sounds.strangers(sum(PASSING_VOICES))
        for count in PASSING_VOICES:
            said = [strangers.pop().read() for _ in range(count)]
            yield await _hear(addon, f"{count} passing voices, each a recording", said)
        began = time.monotonic()
        await request(addon, ListVoices())
        yield Row("Listing the voices after those", f"{1000 * (time.monotonic() - began):.0f} ms")

        others = [clips for clips in sounds.people if clips not in sounds.family]
        for clips in others[: MAX_MEMBERS - len(sounds.family)]:
            await enroll(addon, clips[:ENROLLED_CLIPS])
        yield await _hear(addon, f"The first conversation, with {MAX_MEMBERS} members", talks[:1])


async def _hear(addon: AddonProcess, name: str, recordings: Sequence[Samples]) -> Row:
    before, seconds = processor_seconds(addon.pid), seconds_of(recordings)
    for samples in recordings:
        await stream(addon, "recording", "Room 0", at_once(to_pcm16(samples)))
    speed = seconds / (processor_seconds(addon.pid) - before)
    return Row(
        f"{name}, {seconds / 60:.0f} min",
        f"{speed:.0f}x real time, then {memory_mb(addon.pid):.0f} MB",
    )
