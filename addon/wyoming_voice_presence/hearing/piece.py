"""A few seconds of a command, analysed while the rest is still being spoken."""

import asyncio
from collections.abc import Callable
from functools import partial

from ..classify.evidence import Evidence
from ..speech.utterances import Utterance
from .scheduler import Scheduler

Refine = Callable[[Evidence], Evidence]


class Piece:
    """The built-in analysis, which a verdict needs, and the speaker model's, which it may use."""

    def __init__(self, scheduler: Scheduler, utterance: Utterance, refine: Refine | None) -> None:
        self.analysis = scheduler.analyse_now(utterance)
        self.refinement = (
            asyncio.ensure_future(self._refine(scheduler, refine)) if refine else self.analysis
        )

    @property
    def evidence(self) -> Evidence:
        """Return the best that is ready. The analysis must be."""
        return (self.refinement if self.refinement.done() else self.analysis).result()

    def cancel(self) -> None:
        """Drop the work that has not begun."""
        self.analysis.cancel()
        self.refinement.cancel()

    async def _refine(self, scheduler: Scheduler, refine: Refine) -> Evidence:
        return await scheduler.refine(partial(refine, await self.analysis))
