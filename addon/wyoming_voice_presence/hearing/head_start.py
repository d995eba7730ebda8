"""Analyses a command's last piece during the pause that ends the command.

A piece is complete only after a long pause, and Assist ends a command sooner than that. So a short
pause starts an analysis, which counts if no more speech follows.
"""

import copy
from collections.abc import Callable

import numpy as np

from ..classify.analysis import speech_frames
from ..speech.utterances import FRAME_SECONDS, Segmenter, Utterance
from .piece import Piece

PAUSE_SECONDS = 0.2


class HeadStart:
    """Holds at most one early analysis."""

    def __init__(self, start: Callable[[Utterance], Piece]) -> None:
        self._start = start
        self._span: tuple[float, float] | None = None
        self._piece: Piece | None = None

    def watch(self, segmenter: Segmenter, *, heard_seconds: float) -> None:
        """Start on the open piece if its speech has paused."""
        if not segmenter.speaking or (self._piece and not self._piece.analysis.done()):
            return
        for piece in copy.deepcopy(segmenter).finish()[-1:]:
            _, end_seconds = span = _speech_span(piece)
            if span != self._span and heard_seconds - end_seconds >= PAUSE_SECONDS:
                self.cancel()
                self._span, self._piece = span, self._start(piece)

    def analyse(self, piece: Utterance) -> Piece:
        """Return the analysis of a complete piece: the early one, if that had all its speech."""
        if self._piece and _speech_span(piece) == self._span:
            early, self._piece = self._piece, None
            return early
        self.cancel()
        return self._start(piece)

    def cancel(self) -> None:
        """Drop the early analysis."""
        if self._piece:
            self._piece.cancel()
            self._piece = None


def _speech_span(piece: Utterance) -> tuple[float, float]:
    last_frame = int(np.flatnonzero(speech_frames(piece))[-1])
    return piece.start_seconds, piece.start_seconds + last_frame * FRAME_SECONDS
