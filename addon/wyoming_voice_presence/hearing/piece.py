"""A few seconds of a command, analysed while the rest is still being spoken."""

import asyncio
from functools import partial

from ..classify.evidence import Evidence
from ..speech.utterances import Utterance
from ..voices.recognition import Voices
from .scheduler import Scheduler


class Piece:
    """The built-in analysis, which a verdict needs, and the speaker model's, which it may use."""

    def __init__(self, scheduler: Scheduler, voices: Voices, utterance: Utterance) -> None:
        self.analysis = scheduler.analyse_now(utterance)
        self.refinement = asyncio.create_task(self._refine(scheduler, voices, utterance))

    @property
    def evidence(self) -> Evidence:
        """Return the best that is ready. The analysis must be."""
        return (self.refinement if self.refinement.done() else self.analysis).result()

    def cancel(self) -> None:
        """Drop the work that has not begun."""
        self.analysis.cancel()
        self.refinement.cancel()

    async def _refine(self, scheduler: Scheduler, voices: Voices, utterance: Utterance) -> Evidence:
        evidence = await self.analysis
        if voices.engine.speaker_model is None:
            return evidence
        return await scheduler.refine(partial(voices.refine, utterance, evidence))
