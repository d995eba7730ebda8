"""Time Resemblyzer on audio files. This runs in Resemblyzer's own environment."""

import json
import os
import sys
from typing import Any

import librosa
import torch
from resemblyzer import VoiceEncoder, preprocess_wav

from harness.usage import memory_mb

from .timing import time_each

torch.set_num_threads(1)
encoder = VoiceEncoder("cpu", verbose=False)
clips: list[Any] = sys.argv[1:]
if clips[0] == "--decoded":
    clips = [librosa.load(file, sr=None)[0] for file in clips[1:]]
seconds = time_each(lambda clip: encoder.embed_utterance(preprocess_wav(clip)), clips)
print(json.dumps({"seconds": seconds, "peak_mb": memory_mb(os.getpid(), peak=True)}))
