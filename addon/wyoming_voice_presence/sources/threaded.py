"""Reads blocking audio without blocking the event loop."""

import asyncio
import threading
from collections.abc import Iterable
from contextlib import suppress

from ..audio import Samples

_BLOCKS_AHEAD = 8
_JOIN_SECONDS = 1.0


class ThreadedBlocks:
    """Iterates in a daemon thread, since a read from a camera or a pipe cannot be interrupted."""

    def __init__(self, blocks: Iterable[Samples]) -> None:
        self.ended = False
        self._loop = asyncio.get_running_loop()
        self._queue: asyncio.Queue[Samples | Exception] = asyncio.Queue()
        self._space = threading.Semaphore(_BLOCKS_AHEAD)
        self._thread = threading.Thread(target=self._read, args=[blocks], name="audio", daemon=True)
        self._thread.start()

    def _read(self, blocks: Iterable[Samples]) -> None:
        try:
            for block in blocks:
                self._space.acquire()
                if self.ended:
                    return
                self._hand_over(block)
        except Exception as error:
            self._hand_over(error)
        else:
            self._hand_over(StopAsyncIteration())

    def _hand_over(self, item: Samples | Exception) -> None:
        with suppress(RuntimeError):  # The loop has closed.
            self._loop.call_soon_threadsafe(self._queue.put_nowait, item)

    def __aiter__(self) -> "ThreadedBlocks":
        return self

    async def __anext__(self) -> Samples:
        if self.ended:
            raise StopAsyncIteration
        item = await self._queue.get()
        if isinstance(item, Exception):
            self.ended = True
            raise item
        self._space.release()
        return item

    async def aclose(self) -> None:
        """Make the thread end after the read that it is in, and give that a moment."""
        self.ended = True
        self._space.release()
        await asyncio.to_thread(self._thread.join, _JOIN_SECONDS)
