import numpy as np
import pytest

from wyoming_voice_presence.classify.verdict import CHILD
from wyoming_voice_presence.training.batches import Batches
from wyoming_voice_presence.training.examples import Examples
from wyoming_voice_presence.training.manifest import read_corpus
from wyoming_voice_presence.training.takes import draw_take

from .small_corpus import write_manifest


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    return Examples(read_corpus([write_manifest(tmp_path_factory.mktemp("takes"))]).split("train"))


def test_a_span_holds_its_own_voice_and_a_mix_with_a_child_is_a_child(examples):
    rng, turns = np.random.default_rng(0), 0
    for _ in range(100):
        samples, span, (whole, outer, inner) = draw_take(examples, 40_000, rng)
        if outer is not inner and inner.speaker >= 0:
            turns += 1
            own, heard = (each[span.start : span.stop] for each in (inner.samples, samples))
            assert np.corrcoef(own, heard)[0, 1] > 0.5
            assert whole.target[CHILD] == max(outer.target[CHILD], inner.target[CHILD])
    assert turns > 20


def test_a_step_gives_the_same_batch_again_and_no_span_is_empty(examples):
    batches = Batches(examples, size=8, steps=20)
    for step in range(len(batches)):
        batch = batches[step]
        assert batch.spans.sum(axis=2).min() > 0
    assert all(np.array_equal(*pair) for pair in zip(batch, batches[step], strict=True))
