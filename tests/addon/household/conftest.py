import pytest

from wyoming_voice_presence.household.household import Household

from .home import FAMILY, engine, said


@pytest.fixture
def data_dir(tmp_path):
    return tmp_path / "data"


@pytest.fixture
def reopen(data_dir):
    """Open the data folder as a new process would."""
    return lambda: Household(data_dir, engine())


@pytest.fixture
def household(reopen):
    """A father and a daughter, with two samples each."""
    household = reopen()
    household.enroll("Tom", "male", said("man", 0, 2))
    household.enroll("Zoë", "child", said("child", 0, 2))
    return household


@pytest.fixture
def family(data_dir):
    """Parents and a daughter, with five samples each, under the engine that gives names."""
    household = Household(data_dir, engine("fused"))
    for name, (person, speaker_class) in FAMILY.items():
        household.enroll(name, speaker_class, said(person, 0, 5))
    return household
