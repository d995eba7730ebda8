"""What a real add-on makes of real speakers, arranged as families with a radio and a television.

Each family's audio is one recording, which goes through `enroll`, `serve` and `send`. Those
commands are the same in every release, so an earlier one can be measured on the same audio.
"""

import json
import os
import subprocess
import wave
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from io import StringIO
from itertools import permutations
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import numpy as np

from harness.addon import AddonProcess, cli
from wyoming_voice_presence.audio import SAMPLE_RATE_HZ, Samples
from wyoming_voice_presence.training.acoustics import excerpt, reverberate, rms
from wyoming_voice_presence.training.manifest import LabelledClip, read_corpus

from ..common import STEADY_NOISES
from .schedule import ADULT_VOICES, CHILD, CHILD_VOICES, FAMILY, GUEST, MAN, SIBLING, TURNS, WOMAN

CACHE = Path("build/studies/presence")
CLASS_OF = {MAN: "male", WOMAN: "female", CHILD: "child", SIBLING: "child", GUEST: "female"}
ENROLLED_CLIPS = 5
EXCHANGES = 3
"""For each ordered pair of speakers."""
BROADCAST_SPEAKERS = {ADULT_VOICES: 40, CHILD_VOICES: 12}
BROADCAST_CLIPS = 4
"""A voice on the air says this much running, if the corpus has as much of it."""
TURN_GAP_SECONDS = (0.1, 0.5)
PAUSE_SECONDS = 2.0
SNR_DB = (10, 20)
SPEECH_LEVEL = 0.03

Passage = list[dict[str, Any]]
"""The verdicts on one utterance, exchange or broadcast voice. `start` counts from its beginning."""
Passages = dict[str, list[Passage]]
"""By who speaks: a person, two people joined by a comma, or a kind of broadcast."""


@dataclass(frozen=True)
class Release:
    """An add-on to measure: this checkout's, or that of another."""

    name: str
    checkout: Path = Path()
    speaker_model: Path | None = None

    def environment(self) -> dict[str, str]:
        """Return the variables under which `voice-presence` is this release."""
        model = {"VOICE_PRESENCE_SPEAKER_MODEL": str(self.speaker_model)}
        path = {"PYTHONPATH": str(self.checkout.resolve() / "addon")}
        return path | (model if self.speaker_model else {})


def passages(release: Release, corpus: Path, split: str, family: int, *, enrol: bool) -> Passages:
    """Return a release's verdicts on one family, from the cache if they are in it."""
    cache = CACHE / f"{release.name}-{split}-{family}-{'enrolled' if enrol else 'unenrolled'}.json"
    if not cache.exists():
        with TemporaryDirectory() as folder, patch.dict(os.environ, release.environment()):
            found = FamilyRecording(corpus, split, family).judge(Path(folder), enrol=enrol)
        CACHE.mkdir(parents=True, exist_ok=True)
        cache.write_text(json.dumps(found))
    cached: Passages = json.loads(cache.read_text())
    return cached


class FamilyRecording:
    """A family, a guest and broadcast voices in one room, over unbroken noise."""

    def __init__(self, folder: Path, split: str, family: int, exchanges: int = EXCHANGES) -> None:
        self._exchanges = exchanges
        self._random = random = Random(f"{split} family {family}")
        corpus = read_corpus([folder])
        self._clips: dict[str, list[LabelledClip]] = defaultdict(list)
        for clip in corpus.split(split).speech:
            if clip.scored:
                self._clips[clip.speaker].append(clip)
        self._people: dict[str, list[LabelledClip]] = {}
        for person, label in CLASS_OF.items():
            speaker = random.choice(
                [
                    speaker
                    for speaker, own in self._clips.items()
                    if own[0].label == label and own[0].corpus == "speechocean762"
                ]
            )
            own = self._clips.pop(speaker)
            self._people[person] = random.sample(own, len(own))
        self._responses = corpus.split("test" if split == "test" else "train").rooms
        self._noises = [clip for clip in corpus.split(split).noise if clip.label in STEADY_NOISES]

    def judge(self, folder: Path, *, enrol: bool) -> Passages:
        """Play the recording to an add-on, and sort its verdicts by passage."""
        keys, sounds = zip(*self._sounds(), strict=True)
        self._write(np.concatenate(sounds), folder / "family.wav")
        for person in FAMILY if enrol else ():
            files = [clip.path for clip in self._people[person][:ENROLLED_CLIPS]]
            options = ("--class", CLASS_OF[person], "--data-dir", folder / "data")
            subprocess.run(cli("enroll", *options, person, *files), check=True, capture_output=True)
        with redirect_stdout(StringIO()), AddonProcess(folder / "data") as addon:  # Its log.
            command = addon.send_command("room", folder / "family.wav")
            lines = subprocess.run(command, check=True, capture_output=True).stdout.splitlines()
        verdicts = [json.loads(line) for line in lines]
        found: Passages = defaultdict(list)
        start = 0.0
        for key, sound in zip(keys, sounds, strict=True):
            end = start + len(sound) / SAMPLE_RATE_HZ
            within = (verdict for verdict in verdicts if start <= verdict["start"] < end)
            found[key].append([verdict | {"start": verdict["start"] - start} for verdict in within])
            start = end
        return found

    def _sounds(self) -> Iterator[tuple[str, Samples]]:
        """Yield every passage, shuffled, so that no run of one voice helps the add-on."""
        random = self._random
        spoken = {person: own[ENROLLED_CLIPS:] for person, own in self._people.items()}
        scripts = [(person, [clip]) for person, own in spoken.items() for clip in own]
        for pair in [*permutations(FAMILY, 2), *permutations((WOMAN, GUEST))] * self._exchanges:
            turns = [random.choice(spoken[pair[turn % 2]]) for turn in range(TURNS)]
            scripts.append((",".join(pair), turns))
        for content, count in BROADCAST_SPEAKERS.items():
            voices = [
                own
                for own in self._clips.values()
                if (own[0].label == "child") == (content == CHILD_VOICES)
            ]
            random.shuffle(voices)
            voices.sort(key=lambda own: len(own) < BROADCAST_CLIPS)
            scripts += [(content, own[:BROADCAST_CLIPS]) for own in voices[:count]]
        random.shuffle(scripts)
        responses: dict[str, Samples] = defaultdict(lambda: random.choice(self._responses).read())
        for key, clips in scripts:
            parts = [_silence(PAUSE_SECONDS / 2)]
            for clip in clips:
                gap = 1.0 if key in BROADCAST_SPEAKERS else random.uniform(*TURN_GAP_SECONDS)
                dry = np.concatenate([_trimmed(clip.read()), _silence(gap)])
                parts.append(reverberate(dry, responses[clip.speaker]) * (SPEECH_LEVEL / rms(dry)))
            yield key, np.concatenate([*parts, _silence(PAUSE_SECONDS / 2)])

    def _write(self, speech: Samples, path: Path) -> None:
        noise = excerpt(
            self._random.choice(self._noises).read(), len(speech), np.random.default_rng(0)
        )
        gain = SPEECH_LEVEL / rms(noise) / 10 ** (self._random.uniform(*SNR_DB) / 20)
        with wave.open(str(path), "wb") as file:
            file.setparams((1, 2, SAMPLE_RATE_HZ, 0, "NONE", ""))
            file.writeframes(((speech + noise * gain).clip(-1, 1) * 32767).astype("<i2").tobytes())


def _silence(seconds: float) -> Samples:
    return np.zeros(int(seconds * SAMPLE_RATE_HZ), np.float32)


def _trimmed(samples: Samples) -> Samples:
    """Cut the silence from both ends: what lies 26 dB under the peak."""
    loud: Sequence[int] = np.flatnonzero(np.abs(samples) > np.abs(samples).max() / 20).tolist()
    return samples[loud[0] : loud[-1] + 1]
