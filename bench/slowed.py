"""The command line with a classifier twenty times slower, as on a Raspberry Pi 4."""

import sys
import threading
import time
from collections.abc import Callable
from typing import Any

from wyoming_voice_presence.classify.engines import Engine
from wyoming_voice_presence.classify.speaker_model import SpeakerModel
from wyoming_voice_presence.cli import main
from wyoming_voice_presence.speech.utterances import Segmenter
from wyoming_voice_presence.voices.conversation import Conversation

FACTOR = 20


def _slow_down(owner: type, name: str, core: Any) -> None:
    method: Callable[..., object] = getattr(owner, name)

    def slowed(*arguments: object, **options: object) -> object:
        with core:
            start = time.thread_time()
            result = method(*arguments, **options)
            time.sleep((FACTOR - 1) * (time.thread_time() - start))
        return result

    setattr(owner, name, slowed)


if __name__ == "__main__":
    # Each model's runs take turns on one core. The rest runs on the event loop, and holds that up.
    _slow_down(Engine, "analyse", threading.Lock())
    _slow_down(SpeakerModel, "embed", threading.Lock())
    for owner, name in (
        (Conversation, "decide_command"),
        (Segmenter, "feed"),
        (Segmenter, "finish"),
    ):
        _slow_down(owner, name, threading.RLock())
    sys.exit(main())
