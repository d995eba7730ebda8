"""Time Resemblyzer on an .npz file of clips. This runs in Resemblyzer's own environment."""

import json
import os
import sys

import numpy as np
import torch
from resemblyzer import VoiceEncoder, preprocess_wav

from harness.usage import memory_mb

from .timing import time_each

torch.set_num_threads(1)
encoder = VoiceEncoder("cpu", verbose=False)
clips = list(np.load(sys.argv[1]).values())
seconds = time_each(lambda clip: encoder.embed_utterance(preprocess_wav(clip)), clips)
print(json.dumps({"seconds": seconds, "peak_mb": memory_mb(os.getpid(), peak=True)}))
