"""`voice-presence classify` beside Resemblyzer. Both open the files, and start-up is left out."""

from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from pathlib import Path

from harness.sounds import seconds_of, write_wav

from .files import classify
from .rig import Rig
from .table import Row
from .timing import ROUNDS

FILES, TURNS = 305, 3
FILE_SECONDS = (4, 6)
TARGET_RATIOS = {"fused": 3, "two_step": 7}


async def measure(rig: Rig) -> AsyncIterator[Row]:
    """Time short recordings as WAV and as Opus files."""
    clips = rig.sounds.clips_of_length(FILES, *FILE_SECONDS)
    speech = [clip.read() for clip in clips]
    seconds = seconds_of(speech)
    formats = {
        "WAV": [write_wav(rig.folder / f"{n}.wav", [samples]) for n, samples in enumerate(speech)],
        "Opus": [clip.path for clip in clips],
    }
    for kind, files in formats.items():
        name = f"{len(files)} {kind} files of {seconds / len(files):.1f} s"
        references, whole, first = [], defaultdict(list), defaultdict(list)
        for _ in range(TURNS):  # In turn, so that a busy spell of the machine hits all alike.
            references.append(rig.time_resemblyzer(files))
            for engine in TARGET_RATIOS:
                # The first file is given once more, so that its warm-up counts as start-up.
                whole[engine].append(_best(rig, engine, [files[0], *files]))
                first[engine].append(_best(rig, engine, files[:1]))
        reference = min(references, key=lambda each: sum(each.seconds))
        theirs = seconds / sum(reference.seconds)
        yield Row(f"Resemblyzer, {name}", f"{theirs:.0f}x real time, {reference.peak_mb:.0f} MB")
        for engine, target in TARGET_RATIOS.items():
            ours = seconds / (min(whole[engine]) - min(first[engine]))
            yield Row(
                f"`classify` with `{engine}`, {name}",
                f"{ours:.0f}x real time, {ours / theirs:.1f}x Resemblyzer",
                f"{target:g}x Resemblyzer",
                ours / theirs >= target,
            )


def _best(rig: Rig, engine: str, files: Sequence[Path]) -> float:
    return min(classify(rig, f"--engine={engine}", *files).seconds for _ in range(ROUNDS))
