"""Measure an utterance with the mixtures, the network, or both."""

from itertools import pairwise

import numpy as np

from ..speech.features import mixture_features, spectrogram
from ..speech.frames import FRAME_SECONDS, Floats, Mask
from ..speech.pitch import track_pitch
from ..speech.utterances import Utterance
from .calibration import log_shares
from .evidence import Evidence, Part
from .mixtures import Mixtures, frame_votes
from .network import Network
from .pitch_votes import pitch_bins
from .timeline import Indices, Stretches, Timeline, all_runs, cut_pieces, pause_depths_db, run_index

NETWORK_PART_FRAMES = 400
MIXTURE_PART_FRAMES = 200
"""The network learns to notice a child beside an adult. Mixtures need a finer cut for that."""
SPEECH_RANGE_DB = 30.0
MIN_VOICED_FRAMES = 5
NOT_SPEECH_SCORE = -100.0


def speech_frames(utterance: Utterance) -> Mask:
    """Return the active frames without the breaths and echoes far below the voice."""
    level_db = utterance.envelope_db
    frames: Mask = utterance.active & (
        level_db > level_db[utterance.active].max() - SPEECH_RANGE_DB
    )
    return frames


def _speech_score(voiced_likelihoods: Floats) -> float:
    """Return how much better a class explains the voiced frames than other sound does.

    Only the better half counts, since noise behind a voice takes some frames for itself.
    """
    if len(voiced_likelihoods) < MIN_VOICED_FRAMES:
        return NOT_SPEECH_SCORE
    margins = np.sort(voiced_likelihoods[:, :-1].max(axis=1) - voiced_likelihoods[:, -1])
    better = margins[len(margins) // 2 :]
    return float(better.sum() / len(better))


class Analyser:
    """The expensive half of an engine. It keeps no state, so threads can share it."""

    def __init__(self, *, mixtures: Mixtures | None, network: Network | None) -> None:
        self._mixtures, self._network = mixtures, network

    def analyse(self, utterance: Utterance) -> Evidence:
        """Measure each part of an utterance."""
        power = spectrogram(utterance.samples)
        pitch_hz = track_pitch(utterance.samples)
        speech = speech_frames(utterance)
        amplitude = np.where(speech, 10 ** (utterance.envelope_db / 20), 0).astype(np.float32)
        features = mixture_features(utterance.samples, power, pitch_hz) if self._mixtures else None
        count = -(-len(power) // (NETWORK_PART_FRAMES if self._network else MIXTURE_PART_FRAMES))
        edges = [len(power) * index // count for index in range(count + 1)]
        parts, runs, cuts = [], [], []
        for start, end in pairwise(edges):
            span, own = (
                slice(start, end),
                [*cut_pieces(utterance.envelope_db[start:end]), end - start],
            )
            stretches = self._measure(
                np.array(own),
                power[span],
                pitch_hz[span],
                amplitude[span],
                None if features is None else features[span],
            )
            if speech[span].any():
                parts.append(Part.of(stretches, run_index(0, len(own) - 1)))
            runs.append((len(own) - 1, stretches))
            cuts += [start + cut for cut in own[:-1]]
        cuts.append(len(power))
        timeline = Timeline(np.array(cuts), pause_depths_db(utterance.envelope_db, cuts), runs)
        return Evidence(parts, pitch_hz, timeline)

    def _measure(
        self,
        edges: Indices,
        power: Floats,
        pitch_hz: Floats,
        amplitude: Floats,
        features: Floats | None,
    ) -> Stretches:
        """Measure every run of the pieces between these edges.

        `amplitude` is zero for the frames that are not speech.
        """
        speech = amplitude > 0
        first, last = (edges[side, None] for side in all_runs(len(edges) - 1))
        frames = np.arange(len(power))
        inside = ((first <= frames) & (frames < last)).astype(np.float32)
        scores, speech_score, voice_print = {}, np.empty(len(inside), np.float32), inside[:, :0]
        if self._mixtures and features is not None:
            likelihoods = self._mixtures.log_likelihoods(features[speech])
            speech_score[:] = _speech_score(likelihoods[~np.isnan(pitch_hz[speech])])
            scores["frame_counts"] = log_shares(inside[:, speech] @ frame_votes(likelihoods))
        if self._network:
            scores["network"], speech_score, voice_print = self._network.run(power, inside)
        spoken = inside @ speech
        return Stretches.of(
            seconds=spoken * np.float32(FRAME_SECONDS),
            amplitude=inside @ amplitude / np.maximum(spoken, 1),
            speech_score=speech_score,
            scores=scores,
            pitch_counts=inside @ pitch_bins(pitch_hz),
            voice_print=voice_print,
        )
