"""Set-up shared by all tests."""

from hypothesis import settings

import custom_components  # noqa: F401  (or the harness's package of that name wins)
import wyoming_voice_presence  # noqa: F401  (turns telemetry off before any test loads a library)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
