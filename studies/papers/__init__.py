"""The experiments of five papers, rerun on open speech. See docs/development/studies.md."""

import wyoming_voice_presence  # noqa: F401  (turns telemetry off before a study loads a library)
