"""Long runs against the real add-on and a real Home Assistant. `scripts/stress` runs them."""

import pytest

from harness.house import running_house
from harness.sounds import Sounds
from tests.corpus import corpus_path


def pytest_addoption(parser):
    parser.addoption("--hours", type=int, default=7 * 24, help="of simulated audio")
    parser.addoption("--kills", type=int, default=100)
    parser.addoption("--seed", type=int, default=0, help="decides who is killed when")


@pytest.fixture(scope="session")
def sounds():
    return Sounds(corpus_path())


@pytest.fixture
async def house(tmp_path):
    """Return the simulated house. The test fails if our code logs a traceback on either side."""
    async with running_house(tmp_path) as house:
        house.speech.delay_seconds = 0
        yield house
    assert "Traceback" not in house.addon.log
    assert "custom_components/voice_presence" not in house.hass.log
