"""Home Assistant under a frozen clock, and what the real add-on made of a real family."""

import pytest

from studies.presence.recordings import FamilyRecording
from tests.corpus import corpus_path
from tests.integration.conftest import addon, frozen_house, house, patient  # noqa: F401

from .evening import Evening

DEV_FAMILY = 2
"""One whose broadcast voices do get members' names now and then."""


@pytest.fixture(scope="package")
def verdicts(tmp_path_factory):
    """Return the family's verdicts, by whether they have enrolled."""
    return {
        enrol: FamilyRecording(corpus_path(), "dev", DEV_FAMILY, exchanges=1).judge(
            tmp_path_factory.mktemp("family"), enrol=enrol
        )
        for enrol in (False, True)
    }


@pytest.fixture
def evening(verdicts, frozen_house):  # noqa: F811
    return Evening(frozen_house, verdicts)
