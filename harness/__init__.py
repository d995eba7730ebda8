"""What the demo, tests, benchmarks and studies share. Everything runs on loopback."""

from pathlib import Path

HOST = "127.0.0.1"
PATIENCE_SECONDS = 90
"""Long enough for a busy machine, and shorter than a test's time limit."""
REPOSITORY = Path(__file__).parents[1]


class HarnessError(RuntimeError):
    """A process or a simulated device did not do what it was asked."""
