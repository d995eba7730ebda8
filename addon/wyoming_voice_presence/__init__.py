"""Voice Presence: tells man, woman and child apart by voice."""

import os
import sys
import warnings

__version__ = "0.2.0"

if "onnxruntime" in sys.modules and os.environ.get("ORT_DISABLE_TELEMETRY") != "1":
    # This keeps our models out of its reports. Nothing stops the reporter once it has started.
    sys.modules["onnxruntime"].disable_telemetry_events()
    warnings.warn(
        "onnxruntime was imported first, and reports to Microsoft. "
        "Import wyoming_voice_presence before it, or set ORT_DISABLE_TELEMETRY=1.",
        stacklevel=2,
    )

# Each library reads its switch once, as it loads. Every way into the package passes here first.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")
