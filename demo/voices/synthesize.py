"""Make the demo's synthetic voices. README.md in this folder has the command."""

import os
from pathlib import Path

os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")

import numpy as np
import parselmouth
from huggingface_hub import hf_hub_download
from piper import PiperVoice

SENTENCES = {
    "man": [
        "I have put the kettle on, would anybody like a cup of tea?",
        "Has anyone seen where I left my keys this morning?",
        "Dinner will be ready in about ten minutes.",
    ],
    "woman": [
        "I am going out into the garden for a little while.",
        "Please remember to take your umbrella tomorrow.",
        "Shall we all read a story after dinner?",
        "Who else lives in that tower of yours?",
        "And what does a dragon like to eat?",
        "Then we had better go and make some.",
    ],
    "child": [
        "Look at my tower, it goes all the way up to the ceiling!",
        "Can I have another one of those biscuits, please?",
        "I want to play with my red fire engine now.",
        "There is a dragon who sleeps on the roof.",
        "He only eats pancakes with strawberry jam.",
        "Can he come and have dinner with us tonight?",
        "I will build him a bigger house tomorrow.",
        "He is not scary, he is just very sleepy.",
    ],
}
PIPER_VOICES = {"man": "john", "woman": "ljspeech", "child": "ljspeech"}
CHILD_FORMANT_RATIO = 1.25
CHILD_PITCH_HZ = 310


def load(name: str) -> PiperVoice:
    """Download and open one of Piper's American voices."""
    path = f"en/en_US/{name}/medium/en_US-{name}-medium.onnx"
    files = [hf_hub_download("rhasspy/piper-voices", path + ending) for ending in ("", ".json")]
    return PiperVoice.load(*files)


for person, sentences in SENTENCES.items():
    voice = load(PIPER_VOICES[person])
    for number, sentence in enumerate(sentences, 1):
        file = Path(__file__).parent / f"synthetic-{person}-{number}.flac"
        if file.exists():  # Piper says a sentence differently each time.
            continue
        samples = np.concatenate([chunk.audio_float_array for chunk in voice.synthesize(sentence)])
        rate_hz = voice.config.sample_rate
        sound = parselmouth.Sound(np.pad(samples, rate_hz // 4), rate_hz)
        if person == "child":
            sound = parselmouth.praat.call(
                sound, "Change gender", 100, 500, CHILD_FORMANT_RATIO, CHILD_PITCH_HZ, 1.0, 1.1
            )
        sound = sound.resample(16000)
        sound.scale_peak(0.5)
        sound.save(str(file), "FLAC")
