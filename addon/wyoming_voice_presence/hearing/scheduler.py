"""Runs the engine off the event loop, commands first."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from ..classify.engines import Engine
from ..classify.evidence import Evidence
from ..speech.utterances import Utterance

_T = TypeVar("_T")


class Scheduler:
    """Gives commands threads of their own, and holds other audio back while they work."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._command_threads = ThreadPoolExecutor(2, "command")
        self._model_thread = ThreadPoolExecutor(1, "model")
        self._other_thread = ThreadPoolExecutor(1, "overheard")
        self._commands: set[asyncio.Future[Evidence]] = set()
        self._turn = asyncio.Lock()

    def analyse_now(self, utterance: Utterance) -> asyncio.Future[Evidence]:
        """Start on a piece of a command."""
        future = asyncio.wrap_future(self._command_threads.submit(self._engine.analyse, utterance))
        self._commands.add(future)
        future.add_done_callback(self._commands.discard)
        return future

    async def refine(self, work: Callable[[], Evidence]) -> Evidence:
        """Run the speaker model on a piece of a command, where it can hold up no analysis."""
        return await asyncio.wrap_future(self._model_thread.submit(work))

    async def in_turn(self, work: Callable[[], _T]) -> _T:
        """Do work while no command waits. Each stream queues one thing, so none can starve."""
        async with self._turn:
            while waiting := [future for future in self._commands if not future.done()]:
                await asyncio.wait(waiting)
            return await asyncio.wrap_future(self._other_thread.submit(work))

    def close(self) -> None:
        """Drop the work that has not begun, and wait for the rest."""
        for threads in (self._command_threads, self._model_thread, self._other_thread):
            threads.shutdown(cancel_futures=True)
