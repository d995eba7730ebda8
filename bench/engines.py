"""The engines and Resemblyzer, from decoded audio to a verdict or a voice print."""

from collections.abc import AsyncIterator
from functools import partial

from harness.sounds import seconds_of
from wyoming_voice_presence.audio import Samples
from wyoming_voice_presence.classify.engines import Engine, load_engine
from wyoming_voice_presence.classify.verdict import Verdict

from .rig import Rig
from .table import Row
from .timing import time_each

TARGET_RATIOS = {"fused": 2.5, "two_step": 10}


async def measure(rig: Rig) -> AsyncIterator[Row]:
    """Time short clips and a long one."""
    speech = rig.sounds.speech
    inputs = {
        f"{len(speech)} clips of {seconds_of(speech) / len(speech):.1f} s": speech,
        "one clip of 2 min": [rig.sounds.talk(120)],
    }
    for name, clips in inputs.items():
        reference = rig.time_resemblyzer(clips)
        theirs = seconds_of(clips) / sum(reference.seconds)
        yield Row(f"Resemblyzer, {name}", f"{theirs:.0f}x real time, {reference.peak_mb:.0f} MB")
        for engine, target in TARGET_RATIOS.items():
            ours = seconds_of(clips) / sum(time_each(partial(_verdict, load_engine(engine)), clips))
            yield Row(
                f"`{engine}`, {name}",
                f"{ours:.0f}x real time, {ours / theirs:.1f}x Resemblyzer",
                f"{target:g}x Resemblyzer",
                ours / theirs >= target,
            )


def _verdict(engine: Engine, clip: Samples) -> Verdict:
    return engine.decide(engine.analyse_recording([clip]))
