"""Check the printed peak picker and the shipped pitch tracker against two references."""

from collections.abc import Sequence

import numpy as np
import parselmouth

from wyoming_voice_presence.audio import SAMPLE_RATE_HZ, Samples
from wyoming_voice_presence.classify.verdict import CLASSES
from wyoming_voice_presence.speech.frames import FRAME_SECONDS
from wyoming_voice_presence.speech.pitch import MAX_PITCH_HZ, MIN_PITCH_HZ, track_pitch
from wyoming_voice_presence.training.evaluation import Table
from wyoming_voice_presence.training.manifest import LabelledClip

from . import printed
from .bench import Bench, progress
from .report import Report, Rows, share

TOLERANCE = 0.05
TEST_CLIPS = 3
VOWELS = 6


def praat(samples: Samples) -> np.ndarray:
    """Return Praat's pitch of the voiced frames, over the shipped tracker's range."""
    sound = parselmouth.Sound(samples.astype(np.float64), SAMPLE_RATE_HZ)
    track = sound.to_pitch(FRAME_SECONDS, MIN_PITCH_HZ, MAX_PITCH_HZ)
    pitch_hz: np.ndarray = track.selected_array["frequency"]
    return np.where(pitch_hz > 0, pitch_hz, np.nan)


TRACKERS = ("printed picker", "shipped tracker", "Praat")


def medians_hz(samples: Samples) -> list[float]:
    """Return the median pitch by each of `TRACKERS`, NaN where it finds none."""
    tracks = (printed.measure(samples).pitch_hz, track_pitch(samples), praat(samples))
    return [np.nan if np.isnan(track).all() else float(np.nanmedian(track)) for track in tracks]


def run(bench: Bench) -> Report:
    """Compare with Praat on `test`, and with the corpus's own measurements where it has them."""
    test = bench.sample(bench.scored("test"), TEST_CLIPS)
    vowels = bench.sample((c for c in bench.corpus.speech if c.columns.get("pitch_hz")), VOWELS)

    def measured(name: str, clips: list[LabelledClip]) -> dict[str, np.ndarray]:
        table = bench.remember(name, clips, lambda: [medians_hz(c.read()) for c in progress(clips)])
        return dict(zip(TRACKERS, np.array(table).T, strict=True))

    found = measured("test", test)
    by_praat = found.pop("Praat")
    by_makers = np.array([float(clip.columns["pitch_hz"]) for clip in vowels])
    return Report(
        [
            _agreement("Praat's", test, found, by_praat),
            _agreement("Hillenbrand's", vowels, measured("vowels", vowels), by_makers),
        ]
    )


def _agreement(
    whose: str,
    clips: Sequence[LabelledClip],
    found: dict[str, np.ndarray],
    reference_hz: np.ndarray,
) -> Table:
    labels = np.array([clip.label for clip in clips])
    rows: Rows = {}
    for tracker, pitch_hz in found.items():
        agrees = np.abs(pitch_hz / reference_hz - 1) <= TOLERANCE
        rows[tracker] = {
            "all": share(clips, agrees),
            **{str(label): 100 * float(agrees[labels == label].mean()) for label in CLASSES},
            "finds no pitch": 100 * float(np.isnan(pitch_hz).mean()),
        }
    title = f"Percent of {len(clips)} clips whose median pitch is within {TOLERANCE:.0%} of {whose}"
    return Table(title, rows)
