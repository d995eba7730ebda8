"""A speaker at a distance in a simulated room, heard by one microphone or a ring of them."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from scipy.signal import fftconvolve

from wyoming_voice_presence.audio import SAMPLE_RATE_HZ, Samples
from wyoming_voice_presence.training import acoustics
from wyoming_voice_presence.training.manifest import LabelledClip

from ..common import STEADY_NOISES
from .bench import Bench

VOLUME_M3 = 75.0
VOICE_DIRECTIVITY = 2.0
SOUND_M_PER_SECOND = 343.0
NOISE_DISTANCE_M = 2.0

MICROPHONES = 8
RING_RADIUS_M = 0.15
SHADOW_DB = 10.0
"""How much the body inside the ring dims a sound that comes from behind it."""


def seeded(clip: LabelledClip) -> Generator:
    """Return the same random numbers whenever this clip is heard."""
    return np.random.default_rng(zlib.crc32(clip.path.name.encode()))


def steady_noises(bench: Bench, split: str) -> list[Samples]:
    """Return a split's recordings of appliances, water and room tone."""
    clips = (clip for clip in bench.corpus.split(split).noise if clip.label in STEADY_NOISES)
    return [clip.read() for clip in bench.sample(clips)]


@dataclass(frozen=True, kw_only=True)
class RoomAcoustics:
    """A room with a steady noise. Speech fades with distance, and the noise does not."""

    reverberation_seconds: float
    snr_at_1_m_db: float

    def response(self, distance_m: float, rng: Generator) -> Samples:
        """Return the response at a distance, by Sabine's formula, with an energy of one at 1 m."""
        critical_m = 0.057 * np.sqrt(VOICE_DIRECTIVITY * VOLUME_M3 / self.reverberation_seconds)
        response = acoustics.simulated_room(
            rng,
            reverberation_seconds=self.reverberation_seconds,
            direct_db=20 * np.log10(critical_m / distance_m),
        )
        return np.asarray(response / distance_m / np.sqrt(1 + critical_m**-2), np.float32)

    def hear(
        self, speech: Samples, distance_m: float, noises: Sequence[Samples], rng: Generator
    ) -> Samples:
        """Return what a microphone that is equally keen in all directions picks up."""
        noise = self._noise(speech, noises, rng)
        return _through(speech, self.response(distance_m, rng)) + noise

    def hear_ring(
        self,
        speech: Samples,
        distance_m: float,
        bearing: float,
        noises: Sequence[Samples],
        rng: Generator,
    ) -> Samples:
        """Return the ring's channels. The noise comes from a random direction."""
        noise = self._noise(speech, noises, rng)
        noise_path = self.response(NOISE_DISTANCE_M, rng)
        noise_path /= np.linalg.norm(noise_path)
        voice = _through(speech[None], on_ring(self.response(distance_m, rng), bearing, rng))
        return voice + _through(noise[None], on_ring(noise_path, rng.uniform(0, 2 * np.pi), rng))

    def _noise(self, speech: Samples, noises: Sequence[Samples], rng: Generator) -> Samples:
        noise = noises[int(rng.integers(len(noises)))]
        return acoustics.add_noise(speech, noise, snr_db=self.snr_at_1_m_db, rng=rng) - speech


def on_ring(response: Samples, bearing: float, rng: Generator) -> Samples:
    """Return a response for each microphone. The first faces a bearing of zero radians.

    The direct sound comes from the bearing, and each echo from a random direction. So the channels
    agree at low frequencies and not at high ones, as in a real diffuse field.
    """
    azimuth = rng.uniform(0, 2 * np.pi, len(response))
    level = np.sqrt(1 - rng.random(len(response)) ** 2)
    azimuth[0], level[0] = bearing, 1
    facing = level * np.cos(azimuth - 2 * np.pi * np.arange(MICROPHONES)[:, None] / MICROPHONES)
    radius = RING_RADIUS_M / SOUND_M_PER_SECOND * SAMPLE_RATE_HZ
    arrivals = np.arange(len(response)) + np.rint(radius * (1 - facing)).astype(int)
    heights = response * 10 ** (SHADOW_DB * (facing - 1) / 40)
    length = int(arrivals.max()) + 1
    return np.array(
        [np.bincount(*channel, length) for channel in zip(arrivals, heights, strict=True)],
        np.float32,
    )


def _through(samples: Samples, response: Samples) -> Samples:
    heard: Samples = fftconvolve(samples, response, axes=-1)[..., : samples.shape[-1]]
    return heard
