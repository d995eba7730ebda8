"""Analyses a command's last piece during the pause that ends the command.

A piece is complete only after a long pause, and Assist ends a command sooner than that. So a short
pause starts an analysis, which counts if no more speech follows.
"""

import asyncio
import copy

import numpy as np

from ..classify.analysis import speech_frames
from ..classify.evidence import Evidence
from ..speech.utterances import FRAME_SECONDS, Segmenter, Utterance
from .scheduler import Analyser

PAUSE_SECONDS = 0.2


class HeadStart:
    """Holds at most one early analysis."""

    def __init__(self, analyser: Analyser) -> None:
        self._analyser = analyser
        self._span: tuple[float, float] | None = None
        self._analysis: asyncio.Future[Evidence] | None = None

    def watch(self, segmenter: Segmenter, *, heard_seconds: float) -> None:
        """Start on the open piece if its speech has paused."""
        if not segmenter.speaking or (self._analysis and not self._analysis.done()):
            return
        for piece in copy.deepcopy(segmenter).finish()[-1:]:
            _, end_seconds = span = _speech_span(piece)
            if span != self._span and heard_seconds - end_seconds >= PAUSE_SECONDS:
                self._span, self._analysis = span, self._analyser.analyse_now(piece)

    def analyse(self, piece: Utterance) -> asyncio.Future[Evidence]:
        """Return the analysis of a complete piece: the early one, if that had all its speech."""
        if self._analysis and _speech_span(piece) == self._span:
            return self._analysis
        return self._analyser.analyse_now(piece)

    def cancel(self) -> None:
        """Drop the early analysis."""
        if self._analysis:
            self._analysis.cancel()


def _speech_span(piece: Utterance) -> tuple[float, float]:
    last_frame = int(np.flatnonzero(speech_frames(piece))[-1])
    return piece.start_seconds, piece.start_seconds + last_frame * FRAME_SECONDS
