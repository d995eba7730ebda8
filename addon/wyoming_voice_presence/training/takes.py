"""Put examples together as the network meets them: alone, in turns, and at once.

A turn is found by pooling the network's frames over a span. So each take has a span of its own
inside it, which must give its own voice and not its neighbour's.
"""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from ..audio import SAMPLE_RATE_HZ, Samples
from ..classify.verdict import CHILD, FEMALE, MALE
from .acoustics import rms
from .examples import Example, Examples

NOISE, ALONE, TOGETHER, BESIDE_NOISE, IN_TURN = range(5)
SHARES = (0.12, 0.46, 0.04, 0.05, 0.33)
PAIRS = (
    *[(MALE, other) for other in (MALE, FEMALE, CHILD)],
    *[(FEMALE, other) for other in (FEMALE, CHILD, CHILD, CHILD)],
    *[(CHILD, CHILD)] * 3,
)
"""Most pairs are those that are hard to tell apart."""
LEAST_SPAN, LEAST_FOR_TWO = (round(seconds * SAMPLE_RATE_HZ) for seconds in (0.3, 1.0))
GAP_SECONDS = (-0.1, 0.3)


class Take(NamedTuple):
    """Dry sound, with what is to be heard in all of it, outside its span, and inside."""

    samples: Samples
    span: range
    answers: tuple[Example, Example, Example]


def draw_take(examples: Examples, length: int, rng: Generator) -> Take:
    """Return a random take of this many samples."""
    kind, span = rng.choice(len(SHARES), p=SHARES), _span(length, rng)
    if kind == NOISE:
        return _alone(examples.no_voice(length, rng), span)
    if kind == ALONE or length < LEAST_FOR_TWO:
        return _alone(examples.one_voice(length, rng, vary_pitch=True), span)
    # Two voices from one kind of corpus, so that their microphones do not tell them apart.
    beside_children = bool(rng.random() < 0.6)
    outer, inner = (
        examples.one_voice(length, rng, int(each), vary_pitch=True, beside_children=beside_children)
        for each in rng.permutation(PAIRS[rng.integers(len(PAIRS))])
    )
    if kind == BESIDE_NOISE:
        inner = examples.no_voice(length, rng)
    gain = 10 ** (rng.uniform(-6, 6) / 20) * rms(outer.samples) / rms(inner.samples)
    inner = inner._replace(samples=np.float32(gain) * inner.samples)
    if kind == TOGETHER:
        return _alone(_mixed(outer, inner), span)
    before, after = (rng.uniform(*GAP_SECONDS, 2) * SAMPLE_RATE_HZ).clip(max=length / 10)
    samples = outer.samples.copy()
    samples[max(0, span.start - int(before)) : span.stop + int(after)] = 0
    samples[span.start : span.stop] += inner.samples[span.start : span.stop]
    whole = outer if kind == BESIDE_NOISE else _mixed(outer, inner)
    return Take(samples, span, (whole, outer, inner))


def _alone(example: Example, span: range) -> Take:
    return Take(example.samples, span, (example, example, example))


def _mixed(one: Example, other: Example) -> Example:
    """Return what two voices are to be heard as. With a child it is a child."""
    child = next((each.target for each in (one, other) if each.target[CHILD]), None)
    target = (one.target + other.target) / 2 if child is None else child
    return Example(one.samples + other.samples, target, -1)


def _span(length: int, rng: Generator) -> range:
    """Return a word or a turn, at the start, the end or in between."""
    least = min(LEAST_SPAN, length // 2)
    size = round(np.exp(rng.uniform(np.log(least), np.log(max(least, 0.55 * length)))))
    start = int(np.clip(rng.uniform(-0.4, 1.4), 0, 1) * (length - size))
    return range(start, start + size)
