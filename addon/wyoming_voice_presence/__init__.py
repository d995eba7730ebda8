"""Voice Presence: tells man, woman and child apart by voice."""

import os

__version__ = "0.2.0"

# Each library reads its switch once, as it loads. Every way into the package passes here first.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")
