"""The parts of universal modelling, on inputs whose answers are known."""

import numpy as np
import pytest

from studies.papers import universal
from wyoming_voice_presence.classify.mixtures import Mixtures


@pytest.mark.parametrize(("tone_hz", "band"), [(60, 0), (440, 3), (1375, 9), (7500, 19)])
def test_wavelet_packets_keep_the_energy_and_come_in_order_of_frequency(tone_hz, band):
    frames = np.sin(2 * np.pi * tone_hz * np.arange(384) / 16000)[None]
    energies = [np.sum(packet**2) for packet in universal.wavelet_packets(frames)]
    assert (len(energies), np.argmax(energies)) == (20, band)
    assert sum(energies) == pytest.approx(np.sum(frames**2))


def test_divergence_is_that_of_the_closed_form_and_finds_the_centre():
    centres = np.array([0.0, 5.0, 1.0, 1.5, -1.0])
    ones = np.ones((len(centres), 1, 1))
    mixtures = Mixtures(weights=ones[:, 0], means=centres[:, None, None], variances=ones)
    noise = np.random.default_rng(0).normal(size=(2000, 1))
    distances = universal.divergences(mixtures, [centre + noise for centre in centres])
    np.testing.assert_allclose(distances, np.subtract.outer(centres, centres) ** 2, atol=0.01)
    assert universal.nearest_the_centre(distances).tolist() == [3, 2, 0, 4, 1]
