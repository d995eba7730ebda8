"""Score answers, and put a study's tables and plot into the page of results."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from wyoming_voice_presence.classify.verdict import CHILD, CLASSES
from wyoming_voice_presence.cli.evaluate import format_table
from wyoming_voice_presence.errors import VoicePresenceError
from wyoming_voice_presence.training.evaluation import Table
from wyoming_voice_presence.training.manifest import LabelledClip
from wyoming_voice_presence.training.scoring import Estimate, recalls

from .bench import MISSED, answers

Rows = dict[str, dict[str, Any]]


class Report(NamedTuple):
    """What a study found."""

    tables: list[Table]
    figure: Figure | None = None

    def __str__(self) -> str:
        return "\n".join(map(format_table, self.tables))


def publish(name: str, report: Report, page: Path) -> None:
    """Replace what stands between a study's two marks on the page."""
    start, end = f"<!-- written by scripts/study {name} -->\n", f"<!-- end of {name} -->\n"
    before, _, rest = page.read_text("utf-8").partition(start)
    _, found, after = rest.partition(end)
    if not found:
        raise VoicePresenceError(f"{page} lacks the lines {start.strip()} and {end.strip()}")
    body = f"\n{report}\n"
    if report.figure:
        image = f"images/study-{name}.png"
        (page.parent / image).parent.mkdir(exist_ok=True)
        report.figure.savefig(page.parent / image, dpi=80)
        body += f"![{report.figure.get_suptitle()}]({image})\n\n"
    page.write_text(before + start + body + end + after, "utf-8")


def label_of(clip: LabelledClip) -> str:
    """Return the clip's class."""
    return clip.label


def mean_recall(
    clips: Sequence[LabelledClip],
    given: Sequence[str],
    truth: Callable[[LabelledClip], str] = label_of,
) -> Estimate:
    """Return the mean recall over the labels that occur."""
    return recalls(list(map(truth, clips)), given, [clip.speaker for clip in clips])["mean"]


def share(clips: Sequence[LabelledClip], flags: Sequence[bool] | np.ndarray) -> Estimate:
    """Return the percentage of clips that are flagged."""
    return mean_recall(clips, [str(bool(flag)) for flag in flags], lambda _: str(True))


def accuracy(
    clips: Sequence[LabelledClip],
    given: Sequence[str],
    truth: Callable[[LabelledClip], str] = label_of,
) -> Estimate:
    """Return the percentage of clips that are answered rightly."""
    return share(clips, [truth(clip) == answer for clip, answer in zip(clips, given, strict=True)])


def three_class_recall(clips: Sequence[LabelledClip], scores: np.ndarray) -> Estimate:
    """Return the mean recall when each clip gets the best of the three classes."""
    return mean_recall(clips, answers(scores))


def gain(clips: Sequence[LabelledClip], scores: np.ndarray, baseline: np.ndarray) -> str:
    """Return the rise in three-class mean recall over a baseline, with its paired interval."""
    # Scoring one's hits together with the other's errors gives (a + 100 - b) / 2.
    pairs = zip(clips, answers(baseline), strict=True)
    errors = [MISSED if clip.label == answer else clip.label for clip, answer in pairs]
    rise, low, high = (2 * x - 100 for x in mean_recall([*clips] * 2, answers(scores) + errors))
    return f"{rise:+z.1f} ({low:+z.1f} to {high:+z.1f})"


def gender_recall(clips: Sequence[LabelledClip], scores: np.ndarray) -> Estimate:
    """Return the mean recall of adults, who each get the better of male and female."""
    adults = [index for index, clip in enumerate(clips) if clip.label != CLASSES[CHILD]]
    return mean_recall([clips[i] for i in adults], answers(scores[adults], CLASSES[:CHILD]))


def panels(title: str, count: int) -> tuple[Figure, list[Axes]]:
    """Return a small figure with plots side by side."""
    figure = Figure((max(7, 3.2 * count), 3), layout="constrained")
    figure.suptitle(title)
    return figure, list(figure.subplots(1, count, sharey=True, squeeze=False)[0])
