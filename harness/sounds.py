"""Real audio from the corpus, for benchmarks and long runs."""

import wave
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from wyoming_voice_presence.audio import SAMPLE_RATE_HZ, Samples
from wyoming_voice_presence.audio.decode import read_audio
from wyoming_voice_presence.audio.pcm import to_pcm16
from wyoming_voice_presence.speech.utterances import FRAME_SECONDS, find_utterances
from wyoming_voice_presence.training.cast import Cast
from wyoming_voice_presence.training.conditions import Conditions
from wyoming_voice_presence.training.manifest import LabelledClip, read_corpus

CLIPS = 150
COMMAND_SECONDS = 3
CLIPS_PER_MEMBER = 20
WORD_RANGE_DB = 25


def seconds_of(clips: Iterable[Samples]) -> float:
    """Return the length of clips together."""
    return sum(map(len, clips)) / SAMPLE_RATE_HZ


def repeated(samples: Samples, seconds: float) -> Samples:
    """Return audio cut or looped to a length."""
    return np.resize(samples, round(seconds * SAMPLE_RATE_HZ))


def write_wav(path: Path, blocks: Iterable[Samples]) -> Path:
    """Write a 16-bit file."""
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE_HZ, 0, "NONE", ""))
        for block in blocks:
            file.writeframes(to_pcm16(block))
    return path


def _unsteadiness(samples: Samples) -> float:
    power = [np.mean(part**2) for part in np.array_split(samples, 100)]
    return float(max(power) / np.median(power))


class Sounds:
    """Picks the same audio from a corpus in every run."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._corpus = read_corpus([folder])

    @cached_property
    def clips(self) -> list[LabelledClip]:
        """Return clips spread evenly over the test split."""
        clips = self._corpus.split("test").speech
        return clips[:: len(clips) // CLIPS][:CLIPS]

    def clips_of_length(self, count: int, shortest: float, longest: float) -> list[LabelledClip]:
        """Return clips of the test split, evenly spread, whose seconds lie in a range."""
        clips = self._corpus.split("test").speech
        clips = [clip for clip in clips if shortest <= float(clip.columns["seconds"]) <= longest]
        return [clips[index * len(clips) // count] for index in range(count)]

    @cached_property
    def speech(self) -> list[Samples]:
        """Return those clips, decoded."""
        return [clip.read() for clip in self.clips]

    @cached_property
    def room_tone(self) -> Samples:
        """Return the steadiest recording of an empty room."""
        return min(self.room_tones, key=_unsteadiness)

    @cached_property
    def room_tones(self) -> list[Samples]:
        """Return every recording of an empty room. Most have some clicks and bumps."""
        return [clip.read() for clip in self._corpus.noise if clip.label == "room_tone"]

    def talk(self, seconds: float, *, first_clip: int = 0, pause_seconds: float = 0) -> Samples:
        """Return one clip after another."""
        pause = np.zeros(round(pause_seconds * SAMPLE_RATE_HZ), np.float32)
        clips = self.speech[first_clip:] + self.speech[:first_clip]
        return repeated(np.concatenate([part for clip in clips for part in (clip, pause)]), seconds)

    def commands(self, count: int, *, quiet_seconds: float) -> list[Samples]:
        """Return the three seconds of spoken commands that end this long after the last word."""
        commands = []
        for path in sorted((self._folder / "commands").iterdir()):
            samples = read_audio(path)
            pieces = list(find_utterances([samples]))
            floor_db = max(piece.envelope_db.max() for piece in pieces) - WORD_RANGE_DB
            end_seconds = quiet_seconds + max(
                piece.start_seconds + frame * FRAME_SECONDS
                for piece in pieces
                for frame in np.flatnonzero(piece.active & (piece.envelope_db > floor_db))
            )
            end, length = round(end_seconds * SAMPLE_RATE_HZ), COMMAND_SECONDS * SAMPLE_RATE_HZ
            if length <= end <= len(samples):
                commands.append(samples[end - length : end])
        return [commands[index % len(commands)] for index in range(count)]

    @cached_property
    def people(self) -> list[Sequence[LabelledClip]]:
        """Return the clips of each speaker who has enough of them to be a member."""
        speakers = defaultdict(list)
        for clip in self._corpus.split("dev", "test").speech:
            if clip.scored:
                speakers[clip.speaker].append(clip)
        return [clips for clips in speakers.values() if len(clips) == CLIPS_PER_MEMBER]

    def strangers(self, count: int) -> list[LabelledClip]:
        """Return one clip each of many speakers, none of whom is among `people`."""
        known = {clips[0].speaker for clips in self.people}
        clips = {clip.speaker: clip for clip in self._corpus.speech if clip.speaker not in known}
        return [*clips.values()][:: len(clips) // count][:count]

    @cached_property
    def family(self) -> list[Sequence[LabelledClip]]:
        """Return the clips of a man, a woman and two children of the test split."""
        people = [clips for clips in self.people if clips[0].split == "test"]
        men, women, children = (
            [clips for clips in people if clips[0].label == label]
            for label in ("male", "female", "child")
        )
        return [men[0], women[0], *children[:2]]

    def conversation(self, turns: int, *, seed: int = 0) -> Samples:
        """Return the family taking turns across a noisy room, in clips that are not enrolled."""
        tones = [clip for clip in self._corpus.noise if clip.label == "room_tone"]
        conditions = Conditions(rooms=self._corpus.split("test").rooms, noise=tones)
        cast = Cast([clip for clips in self.family for clip in clips], conditions)
        rng = np.random.default_rng(seed)
        return cast.conversation(list(cast.labels), rng, turns=turns).samples
