"""Count the utterances found, and the children imagined, in an hour of noise and music."""

import numpy as np
from scipy.signal import fftconvolve

from custom_components.voice_presence.presence import Home, Readings, RoomSettings
from wyoming_voice_presence.audio import Samples
from wyoming_voice_presence.classify.engines import load_engine
from wyoming_voice_presence.classify.verdict import CLASSES, SpeakerClass, Verdict
from wyoming_voice_presence.protocol.limits import BLOCK_SECONDS
from wyoming_voice_presence.speech.utterances import Segmenter
from wyoming_voice_presence.training.acoustics import reverberate
from wyoming_voice_presence.voices.conversation import Conversation
from wyoming_voice_presence.voices.recognition import Voices

from ..presence.verdicts import as_speech
from .scenes import Scenes, arguments, at_level, blocks, count, share

MINUTE_SECONDS = 60
SPEECH_AT_SECONDS = (12, 42)


def minute(scenes: Scenes, offset: float) -> tuple[Samples, list[tuple[float, float, str]]]:
    """Return a minute of noises of any kind, 5 to 20 dB under two utterances, and their spans."""
    length, response = count(MINUTE_SECONDS), scenes.response()
    noises = [
        at_level(scenes.sound(scenes.noises), -scenes.rng.uniform(5, 20))
        for _ in range(MINUTE_SECONDS // 4)
    ]
    sound = fftconvolve(np.resize(np.concatenate(noises), length), response / _norm(response))
    sound = sound[:length] + scenes.steady_noise(length, -30)
    spans: list[tuple[float, float, str]] = []
    for start in SPEECH_AT_SECONDS:
        label = scenes.pick(CLASSES)
        speech = at_level(reverberate(scenes.speech(label), response))
        sound[count(start) : count(start) + len(speech)] += speech
        spans.append((offset + start, offset + start + len(speech) / count(1), label))
    return sound.astype(np.float32), spans


def _norm(response: Samples) -> float:
    """Return a response's gain for sound like the noises, most of which lies under 4 kHz."""
    spectrum = np.abs(np.fft.rfft(response))
    return float(np.sqrt(np.mean(spectrum[: len(spectrum) // 2] ** 2)))


class OccupiedRoom:
    """An occupied room with nobody enrolled and no media player: every stranger counts."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        """Forget all speech, so that each false alarm is counted."""
        self._home = Home({"room": RoomSettings()}, 0.0)
        self._home.set_readings("room", Readings(motion={"sensor": True}), 0.0)

    def hears_a_child(self, verdict: Verdict, now: float) -> bool:
        """Return whether this verdict switches Child present on."""
        self._home.hear("room", as_speech(verdict), now)
        if present := self._home.room("room").child_present:
            self.reset()
        return present


def main() -> None:
    """Print the share found, and the false alarms. A trial is a minute."""
    args = arguments(__doc__, trials=60)
    scenes, voices = Scenes(args), Voices(load_engine(args.engine))
    segmenter, conversation = Segmenter(), Conversation()
    spans, verdicts = [], []
    for index in range(args.trials):
        sound, placed = minute(scenes, index * MINUTE_SECONDS)
        spans += placed
        for block in blocks(sound, BLOCK_SECONDS):
            for utterance in segmenter.feed(block):
                verdicts += [
                    (turn.start_seconds, turn.start_seconds + turn.seconds, turn.verdict)
                    for turn in conversation.hear(voices, utterance, at=utterance.start_seconds)
                    if turn.verdict.speaker_class is not SpeakerClass.NO_SPEECH
                ]

    found, alarms, invented, room = set(), {"noise": 0, "adults": 0}, 0, OccupiedRoom()
    for start, end, verdict in verdicts:
        spoken = {span for span in spans if min(end, span[1]) - max(start, span[0]) > 0.3}
        found |= spoken
        invented += not spoken
        if any(label == "child" for *_, label in spoken):
            continue  # Kept from the room, so that every alarm is a false one.
        alarms["adults" if spoken else "noise"] += room.hears_a_child(verdict, end)
    print("Utterances found      ", share([span in found for span in spans]))
    print("Noises taken as speech", invented)
    print("False Child present   ", f"{alarms['noise']} by noise, {alarms['adults']} by adults")


if __name__ == "__main__":
    main()
