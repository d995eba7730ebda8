import pytest

from .flat import Flat, move


@pytest.fixture
def home():
    """The den has a motion sensor, and the hall has none."""
    home = Flat()
    move(home, False, 0)
    return home
