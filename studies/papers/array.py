"""Kim and Yoon: age, gender and three classes with a ring of microphones and a Wiener filter."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from scipy import ndimage, signal

from wyoming_voice_presence.audio import Samples
from wyoming_voice_presence.audio.channels import ChannelMixer
from wyoming_voice_presence.classify.engines import DEFAULT_ENGINE, ENGINES
from wyoming_voice_presence.classify.mixtures import Mixtures
from wyoming_voice_presence.classify.verdict import CHILD, CLASSES, AgeGroup
from wyoming_voice_presence.training.evaluation import Table
from wyoming_voice_presence.training.manifest import LabelledClip
from wyoming_voice_presence.training.scoring import Estimate

from . import likelihood
from .bench import Bench, Hear, Scores, answers, listen, progress
from .report import Report, Rows, gain, gender_recall, mean_recall, three_class_recall
from .rooms import MICROPHONES, RoomAcoustics, seeded, steady_noises

ROOM = RoomAcoustics(reverberation_seconds=0.4, snr_at_1_m_db=12)
DISTANCES_M = (1, 3, 5)
COMPONENTS = 80
TRAIN_CLIPS, TEST_CLIPS = 6, 3
PAPER = {"age": 94.6, "gender": 94.9, "three classes": (98.96 + 89.89 + 77.77) / 3}

FILTERED = ", Wiener"
COMPARISONS = (
    ("8 chosen", "1"),
    ("8 chosen", "8 mixed"),
    *(("8 as shipped", baseline) for baseline in ("1", "8 mixed", "8 chosen")),
    ("2 as shipped", "2 mixed"),
    *((way + FILTERED, way) for way in ("1", "8 as shipped")),
)
WINDOW = 512
QUIET_SHARE = 0.15
LEAST_GAIN = 0.15


def wiener(samples: Samples) -> Samples:
    """Scale each bin by SNR / (1 + SNR), taking the noise from the quietest frames."""
    spectra = signal.stft(samples, nperseg=WINDOW)[2]
    power = np.abs(spectra) ** 2
    level = power.sum(axis=0)
    noise = power[:, level <= np.quantile(level, QUIET_SHARE)].mean(axis=1, keepdims=True)
    gain = 1 - noise / (ndimage.uniform_filter(power, 3) + 1e-20)
    filtered = signal.istft(spectra * np.maximum(gain, LEAST_GAIN), nperseg=WINDOW)[1]
    return np.asarray(filtered[: len(samples)], np.float32)


def combine(channels: Samples, bearing: float) -> dict[str, Samples]:
    """Return each way of making one channel of the ring's. Subsets are evenly spread.

    The paper chooses the microphone nearest the speaker, which a real device would have to guess.
    """
    ways = {"1": channels[0]}
    for count in (2, 4, 8):
        subset = channels[:: MICROPHONES // count]
        ways[f"{count} mixed"] = subset.mean(axis=0)
        ways[f"{count} chosen"] = subset[round(bearing / (2 * np.pi) * count) % count]
        ways[f"{count} as shipped"] = ChannelMixer(count).feed(subset, last=True)
    return ways


def age_recall(clips: Sequence[LabelledClip], scores: np.ndarray) -> Estimate:
    """Return the mean recall of adults and children.

    A fourth column is the adults' own mixture. Without one, the likelier adult class stands in.
    """
    adult = (
        scores[:, CHILD + 1] if scores.shape[1] > len(CLASSES) else scores[:, :CHILD].max(axis=1)
    )
    given = answers(np.column_stack([adult, scores[:, CHILD]]), (AgeGroup.ADULT, AgeGroup.CHILD))
    return mean_recall(clips, given, _age_group)


TESTS = {"age": age_recall, "gender": gender_recall, "three classes": three_class_recall}


def run(bench: Bench) -> Report:
    """Fit on the front microphone at 1 m, as the paper does, and score speakers all around."""
    train = bench.sample(bench.family("train"), TRAIN_CLIPS)
    test = bench.sample(bench.family("test"), TEST_CLIPS)
    hear = _in_every_way(steady_noises(bench, "test"))
    scores = {
        f"{COMPONENTS} Gaussians": bench.remember(
            "mixtures", train + test, lambda: _mixture_scores(bench, train, test, hear)
        ),
        **{f"`{name}`": bench.shipped(name, "ways", test, hear) for name in ENGINES},
    }
    tables = []
    for method in (f"{COMPONENTS} Gaussians", f"`{DEFAULT_ENGINE}`"):
        found = scores[method]
        rows: Rows = {
            way: {
                name + variant: measure(test, found[way + variant])
                for name, measure in TESTS.items()
                for variant in ("", FILTERED)
            }
            for way in found
            if not way.endswith(FILTERED)
        }
        tables.append(Table(f"{method}: mean recall in percent, by microphones used", rows))
    tables[0].rows["paper"] = {
        column: figure
        for name, filtered in PAPER.items()
        for column, figure in ((name, None), (name + FILTERED, filtered))
    }
    gains: Rows = {
        f"{way} against {baseline}": {
            method: gain(test, found[way], found[baseline]) for method, found in scores.items()
        }
        for way, baseline in COMPARISONS
    }
    return Report([*tables, Table("Gain in three-class mean recall on the same clips", gains)])


def _age_group(clip: LabelledClip) -> str:
    return str(AgeGroup.CHILD if clip.label == CLASSES[CHILD] else AgeGroup.ADULT)


def _in_every_way(noises: Sequence[Samples]) -> Hear:
    def hear(clip: LabelledClip) -> dict[str, Samples]:
        rng = seeded(clip)
        distance_m, bearing = rng.choice(DISTANCES_M), rng.uniform(0, 2 * np.pi)
        ways = combine(ROOM.hear_ring(clip.read(), distance_m, bearing, noises, rng), bearing)
        return ways | {way + FILTERED: wiener(samples) for way, samples in ways.items()}

    return hear


def _fit(clips: Sequence[LabelledClip], heard: Sequence[Samples]) -> Mixtures:
    """Fit one mixture for each class, and then one for all adults."""
    frames = defaultdict(list)
    for clip, samples in zip(clips, heard, strict=True):
        features = likelihood.speech_cepstra(samples, energy=True)
        for group in {clip.label, _age_group(clip)}:
            frames[group].append(features)
    groups = [frames[group] for group in (*CLASSES, AgeGroup.ADULT)]
    return likelihood.fit(groups, components=COMPONENTS)


def _mixture_scores(
    bench: Bench, train: Sequence[LabelledClip], test: Sequence[LabelledClip], hear: Hear
) -> Scores:
    noises = steady_noises(bench, "train")
    front = [ROOM.hear_ring(c.read(), 1, 0, noises, seeded(c))[0].copy() for c in progress(train)]
    plain, filtered = _fit(train, front), _fit(train, list(map(wiener, front)))

    def score(way: str, samples: Samples) -> np.ndarray:
        features = likelihood.speech_cepstra(samples, energy=True)
        return likelihood.summed(filtered if way.endswith(FILTERED) else plain, features)

    return listen(test, hear, score)
