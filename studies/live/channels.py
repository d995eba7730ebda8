"""Measure whether the add-on's mix of four channels classifies as well as a plain one."""

from functools import partial

import numpy as np

from wyoming_voice_presence.audio import Samples
from wyoming_voice_presence.audio.channels import ChannelMixer
from wyoming_voice_presence.training.acoustics import reverberate

from .scenes import Scenes, arguments, at_level, compare, count

CHANNELS = 4


def array(scenes: Scenes, speech: Samples, *, spread_db: float) -> Samples:
    """Return four microphones' sound, each with its own paths from a speaker and an appliance.

    `spread_db` is how far the speech, the noise and the gain can each differ between them.
    """
    rng, room = scenes.rng, scenes.pick(scenes.responses).columns["room"]
    paths = [clip for clip in scenes.responses if clip.columns["room"] == room]
    speech = np.pad(speech, (count(2.0), count(0.5)))
    noise, snr_db = scenes.steady_noise(len(speech), 0), rng.uniform(5, 25)
    channels = []
    for _ in range(CHANNELS):
        voice, hum = (reverberate(sound, scenes.sound(paths)) for sound in (speech, noise))
        weaker, louder, gain = rng.uniform(0, spread_db, 3)
        sound = at_level(voice, -weaker) + at_level(hum, louder - spread_db - snr_db)
        channels.append(sound * 10 ** (-gain / 20))
    return np.array(channels, np.float32)


def as_shipped(channels: Samples) -> Samples:
    """Return what the add-on hears."""
    return ChannelMixer(CHANNELS).feed(channels, last=True)


def main() -> None:
    """Print the mean recall of each way."""
    args = arguments(__doc__, trials=600)
    ways = {
        "as shipped": as_shipped,
        "mixed": lambda x: x.mean(axis=0),
        "first channel": lambda x: x[0],
    }
    for title, spread_db in (("Alike microphones", 2.0), ("Unlike microphones", 12.0)):
        print(f"{title}, within {spread_db:g} dB")
        compare(args, partial(array, spread_db=spread_db), ways)


if __name__ == "__main__":
    main()
