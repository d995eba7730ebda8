"""Measure how often speech that leaks into a second room is placed once, and rightly."""

import numpy as np
from scipy.ndimage import uniform_filter1d

from wyoming_voice_presence.audio import SAMPLE_RATE_HZ, Samples
from wyoming_voice_presence.classify.engines import Engine, load_engine
from wyoming_voice_presence.classify.verdict import CLASSES, SpeakerClass
from wyoming_voice_presence.hearing.arbiter import MAX_LAG_SECONDS, Arbiter, Trace
from wyoming_voice_presence.protocol.limits import BLOCK_SECONDS
from wyoming_voice_presence.speech.utterances import Segmenter, Utterance
from wyoming_voice_presence.training.acoustics import random_microphone, reverberate

from .scenes import Scenes, arguments, at_level, blocks, count, low_pass, share

LEAD_SECONDS = 5.0

Outcomes = list[tuple[Utterance, bool]]
"""A room's utterances, and whether it was the one to report each."""


def through_a_door(scenes: Scenes, heard: Samples) -> Samples:
    """Return what reaches the next room: 6 to 25 dB weaker, muffled, with that room's echo."""
    muffled = low_pass(heard, np.exp(scenes.rng.uniform(np.log(1000), np.log(6000))))
    leak = np.roll(reverberate(muffled, scenes.response()), scenes.rng.integers(count(0.02)))
    gain = heard.std() / leak.std() * 10 ** (-scenes.rng.uniform(6, 25) / 20)
    return np.asarray(leak * gain, np.float32)


def microphone(scenes: Scenes, sound: Samples) -> Samples:
    """Add the room's own noise, 10 to 30 dB under speech, any colour and any gain."""
    sound = sound + scenes.steady_noise(len(sound), -scenes.rng.uniform(10, 30))
    sound = random_microphone(sound, scenes.rng)
    if scenes.rng.random() < 0.5:  # Automatic gain.
        power = uniform_filter1d(sound.astype(float) ** 2, count(2.0), origin=count(0.9))
        gain = np.minimum(np.sqrt(power.max() / (np.abs(power) + 1e-12)), 4.0)
        sound = sound * gain
    return at_level(sound, scenes.rng.uniform(-20, 6))


def overhear(scenes: Scenes, sounds: list[Samples]) -> list[Outcomes]:
    """Stream two rooms, each up to 0.8 s late, and return their utterances and outcomes."""
    traces = [Trace("near"), Trace("far")]
    events: list[tuple[float, int, Samples | tuple[float, float, Utterance]]] = []
    for index, sound in enumerate(sounds):
        now, segmenter = scenes.rng.uniform(0, 0.8), Segmenter()
        origin = now
        for block in [*blocks(sound, BLOCK_SECONDS), np.zeros(0, np.float32)]:
            now += len(block) / SAMPLE_RATE_HZ
            events.append((now, index, block))
            for utterance in segmenter.feed(block) if len(block) else segmenter.finish():
                start = origin + utterance.start_seconds
                end = start + utterance.seconds
                events.append(
                    (max(now, end + MAX_LAG_SECONDS) + 1e-3, index, (start, end, utterance))
                )
    arbiter = Arbiter()
    utterances: list[Outcomes] = [[], []]
    for now, index, item in sorted(events, key=lambda event: event[0]):
        if isinstance(item, tuple):
            start, end, utterance = item
            won = arbiter.claim(traces[index], start, end)()
            utterances[index].append((utterance, won))
        else:
            arbiter.add(traces[index], item, now=now)
    return utterances


def during(engine: Engine, heard: Outcomes, speech: Samples) -> list[bool]:
    """Return the outcomes of utterances that are judged speech and hold a fifth of its energy."""
    energy = speech**2 / np.sum(speech**2)
    return [
        won
        for utterance, won in heard
        if energy[count(utterance.start_seconds) :][: len(utterance.samples)].sum() > 1 / 5
        and engine.decide([engine.analyse(utterance)]).speaker_class is not SpeakerClass.NO_SPEECH
    ]


def main() -> None:
    """Print the rates."""
    args = arguments(__doc__, trials=400)
    scenes, engine = Scenes(args), load_engine(args.engine)
    placed: list[bool] = []
    lost, doubled, both = [], [], []
    while len(placed) < args.trials:
        clips = [scenes.speech(scenes.pick(CLASSES)) for _ in range(2)]
        length = max(map(len, clips)) + count(LEAD_SECONDS + 3)
        one, other = (
            scenes.in_a_room(clip, before_seconds=LEAD_SECONDS, length=length) for clip in clips
        )
        leak = through_a_door(scenes, one)
        heard = overhear(scenes, [microphone(scenes, one), microphone(scenes, leak)])
        near, far = during(engine, heard[0], one), during(engine, heard[1], leak)
        if not far:
            continue  # The second room heard no speech, so there was nothing to decide.
        placed.append(any(near) and not any(far))
        lost.append(not any(near) and not any(far))
        doubled.append(any(near) and any(far))

        sounds = [one + through_a_door(scenes, other), other + leak]
        heard = overhear(scenes, [microphone(scenes, sound) for sound in sounds])
        near, far = during(engine, heard[0], one), during(engine, heard[1], other)
        if near and far:
            both.append(any(near) and any(far))
    print("One speaker, heard by both rooms")
    print("  right room only ", share(placed))
    print("  both rooms      ", share(doubled))
    print("  neither room    ", share(lost))
    print("Two speakers in two rooms at once, each leaking into the other")
    print("  both count      ", share(both))


if __name__ == "__main__":
    main()
