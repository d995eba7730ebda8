"""Set-up shared by all tests."""

import pytest
import pytest_socket
from hypothesis import settings

import custom_components  # noqa: F401  (or the Home Assistant plugin's package of that name wins)
import wyoming_voice_presence  # noqa: F401  (turns telemetry off before any test loads a library)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_fixture_setup():
    """Allow sockets, which Home Assistant's plugin forbids anew for each test.

    Its rule that they connect only to loopback stays.
    """
    pytest_socket.enable_socket()
