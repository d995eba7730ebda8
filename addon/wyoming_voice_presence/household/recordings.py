"""Audio on its way to becoming a sample."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from typing import BinaryIO, Literal

from ..audio import SAMPLE_RATE_HZ, AudioError, Samples
from ..speech.utterances import Segmenter
from .errors import HouseholdError, stop_if_cancelled
from .formats import MAX_CLIP_SECONDS

MAX_RECORDING_SECONDS = 600
MAX_RECORDINGS = 100
_LEAD_IN_SECONDS = 1.0
_CLIP_LENGTH = MAX_CLIP_SECONDS * SAMPLE_RATE_HZ


class UnreadableFileError(AudioError):
    """A file that gives no audio. The values let a client word that itself."""

    def __init__(self, label: str, cause: str) -> None:
        super().__init__(f"{label!r}: {cause}")
        # What follows in brackets is FFmpeg's own wording.
        self.values = {"file": label, "cause": cause.partition(" (")[0]}


@dataclass(frozen=True)
class Recording:
    """Audio of one person. The label is only for telling the user what was skipped."""

    label: str
    samples: Samples
    origin: Literal["file", "room", "correction"] = "file"


def read_recordings(
    files: Sequence[tuple[str, Path | BinaryIO]], cancel: Event | None = None
) -> list[Recording]:
    """Read labelled files in any format, keeping no more of each than a clip can hold."""
    if len(files) > MAX_RECORDINGS:
        message = f"enrol at most {MAX_RECORDINGS} recordings at a time, not {len(files)}"
        raise HouseholdError("too_many_recordings", message, limit=MAX_RECORDINGS)
    recordings = []
    for label, source in files:
        stop_if_cancelled(cancel)
        recordings.append(Recording(label, excerpt(read_labelled(label, source))))
    return recordings


def read_labelled(label: str, source: Path | BinaryIO) -> Samples:
    """Read a whole file, naming it in any error."""
    from ..audio.decode import read_audio  # FFmpeg costs memory, and a server seldom needs it.

    try:
        return read_audio(source, max_seconds=MAX_RECORDING_SECONDS)
    except AudioError as error:
        raise UnreadableFileError(label, str(error)) from error


def excerpt(samples: Samples) -> Samples:
    """Return a short recording whole, and of a long one the stretch with the most speech."""
    if len(samples) <= _CLIP_LENGTH:
        return samples
    segmenter = Segmenter()
    utterances = []
    for start in range(0, len(samples), _CLIP_LENGTH):
        utterances += segmenter.feed(samples[start : start + _CLIP_LENGTH])
    utterances += segmenter.finish()

    def speech_seconds_from(start: float) -> float:
        end = start + MAX_CLIP_SECONDS
        return sum(
            min(each.seconds, end - each.start_seconds)
            for each in utterances
            if start <= each.start_seconds < end
        )

    starts = (max(0.0, each.start_seconds - _LEAD_IN_SECONDS) for each in utterances)
    first = round(max(starts, key=speech_seconds_from, default=0.0) * SAMPLE_RATE_HZ)
    return samples[first : first + _CLIP_LENGTH].copy()
