"""Even out the directions in which voice prints vary."""

from collections import defaultdict

import numpy as np
from tqdm import tqdm

from ..classify.analysis import Analyser
from ..classify.network import Network
from ..speech.frames import Floats
from ..speech.utterances import find_utterances
from .examples import Examples
from .manifest import Corpus

CLIPS_A_SPEAKER = 4
DAMPING = 3.0
"""This many mean variances are added to each, so that only the strongest directions shrink."""


def fit_whitening(network: Network, corpus: Corpus, examples: Examples, *, count: int) -> Floats:
    """Return the mean print above a whitening matrix, from training clips as homes hear them.

    A few directions, those of class and microphone, hold much of the variance. They make any two
    women on one microphone alike, and drown what tells them apart.
    """
    rng, by_speaker = np.random.default_rng(0), defaultdict(list)
    for clip in corpus.split("train").speech:
        by_speaker[clip.speaker].append(clip)
    clips = [clip for own in by_speaker.values() for clip in own[:CLIPS_A_SPEAKER]]
    analyser, prints = Analyser(mixtures=None, network=network), []
    for index in tqdm(rng.permutation(len(clips))[:count], "Whitening", disable=None, leave=False):
        heard = find_utterances([examples.in_a_home(clips[index].read(), rng)])
        if longest := max(heard, key=lambda utterance: utterance.seconds, default=None):
            prints.append(analyser.analyse(longest).parts[0].voice_print)
    variances, directions = np.linalg.eigh(np.cov(np.transpose(prints)))
    matrix = directions / np.sqrt(variances / variances.mean() + DAMPING)
    return np.vstack([np.mean(prints, axis=0), matrix], dtype=np.float32)
