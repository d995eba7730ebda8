"""An enrolled family's conversation, with the speaker model and without."""

import shutil
from collections.abc import AsyncIterator

from harness.addon import AddonProcess
from harness.client import at_once, enroll, stream
from harness.sounds import repeated, seconds_of
from harness.usage import memory_mb, processor_seconds
from wyoming_voice_presence.audio.pcm import to_pcm16
from wyoming_voice_presence.classify.speaker_model import load_speaker_model
from wyoming_voice_presence.speech.utterances import Segmenter
from wyoming_voice_presence.training.cast import ENROLLED_CLIPS

from .rig import Rig, on_one_core
from .streams import QUIET_SECONDS, live
from .table import Row
from .timing import time_each

TURNS = 150
TARGET_RATIO = 2
TARGET_PEAK_MB = 230


async def measure(rig: Rig) -> AsyncIterator[Row]:
    """Time the whole add-on beside the speaker model alone, and weigh it with eight rooms."""
    talk = rig.sounds.conversation(TURNS)
    seconds = seconds_of([talk])
    async with on_one_core(addon := AddonProcess(rig.folder / "addon", web=True)):
        for clips in rig.sounds.family:
            await enroll(addon, clips[:ENROLLED_CLIPS])
        spent, named = await _hear(addon, to_pcm16(talk))
    yield Row(
        f"A conversation of {seconds:.0f} s over Wyoming, without the speaker model",
        f"{seconds / spent:.0f}x real time, {named} names for {TURNS} turns",
    )
    if rig.speaker_model is None:
        return

    segmenter = Segmenter()
    speech = [utterance.samples for utterance in segmenter.feed(talk) + segmenter.finish()]
    alone = sum(time_each(load_speaker_model(rig.speaker_model).embed, speech))
    yield Row("The speaker model alone, on all of its speech", f"{seconds / alone:.0f}x real time")
    options = ("--speaker-model", rig.speaker_model)
    twin = AddonProcess(shutil.copytree(addon.data_dir, rig.folder / "twin"), *options, web=True)
    async with on_one_core(twin):  # The model alone had the better of two rounds too.
        first_round = await _hear(twin, to_pcm16(talk))
    async with on_one_core(addon := AddonProcess(addon.data_dir, *options, web=True)) as pid:
        spent, named = min(first_round, await _hear(addon, to_pcm16(talk)))
        ratio = alone / spent
        yield Row(
            "The same conversation over Wyoming, with the speaker model",
            f"{seconds / spent:.0f}x real time, {ratio:.1f}x the model alone, {named} names",
            f"{TARGET_RATIO}x the model alone",
            ratio >= TARGET_RATIO,
        )
        talking = [rig.sounds.conversation(TURNS // 10, seed=seed) for seed in range(1, 4)]
        rooms = [*talking, *[rig.sounds.room_tone] * 5]
        run = await live(addon, [repeated(room, QUIET_SECONDS) for room in rooms])
        peak_mb = memory_mb(pid, peak=True)
        yield Row(
            "8 rooms, 3 of them in conversation, with the speaker model",
            f"{run.core_share:.1%} of the core, at most {peak_mb:.0f} MB",
            f"{TARGET_PEAK_MB} MB",
            peak_mb <= TARGET_PEAK_MB,
        )


async def _hear(addon: AddonProcess, pcm: bytes) -> tuple[float, int]:
    """Return the add-on's processor seconds for a recording, and how many verdicts had a name."""
    before = processor_seconds(addon.pid)
    verdicts = await stream(addon, "recording", "Room 0", at_once(pcm))
    return processor_seconds(addon.pid) - before, sum(bool(each["member"]) for each in verdicts)
