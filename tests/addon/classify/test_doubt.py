import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wyoming_voice_presence.classify.calibration import Doubt
from wyoming_voice_presence.classify.engines import load_engine

SHIPPED = load_engine().calibration.doubt


@given(st.lists(st.floats(0, 1), min_size=3, max_size=3))
def test_doubt_only_moves_chance_between_woman_and_child(chances):
    man, woman, child = SHIPPED.tempered(np.array(chances))
    assert (man, woman + child) == pytest.approx((chances[0], chances[1] + chances[2]))
    assert Doubt().tempered(np.array(chances)) == pytest.approx(chances)


def test_the_shipped_doubt_makes_a_stranger_less_sure_either_way():
    childlike, womanly = SHIPPED.tempered(np.array([[0, 0.1, 0.9], [0, 0.9, 0.1]]))[:, 2]
    assert 0.5 < childlike < 0.7
    assert 0.15 < womanly < 0.25
