"""A request, as its handler sees it."""

import asyncio
import io
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, BinaryIO, TypeVar

from ..household.household import Household
from ..protocol.errors import Refused
from .enrolment import OnProgress
from .services import Services

_T = TypeVar("_T")
_MAX_LABEL_LENGTH = 200


@dataclass(frozen=True)
class Request:
    """A request as it arrived. Its handler checks `data`."""

    services: Services
    data: Mapping[str, Any]
    files: Sequence[tuple[str, bytes]] = ()
    on_progress: OnProgress = lambda _: None
    cancel: threading.Event = field(default_factory=threading.Event)
    """Stops a change that a thread is working on, unless it has already been stored."""

    @property
    def household(self) -> Household:
        """Return the household that the request is about."""
        return self.services.hearing.household

    async def in_thread(self, work: Callable[[], _T]) -> _T:
        """Do blocking work. Cancelling asks it to stop, and waits to see whether it did."""
        thread = asyncio.ensure_future(asyncio.to_thread(work))
        try:
            await asyncio.wait([thread])
        except asyncio.CancelledError:
            self.cancel.set()
        return await thread

    async def change(self, change: Callable[[], _T]) -> _T:
        """Make a change off the event loop, and tell the subscribers."""
        result = await self.in_thread(change)
        self.services.watch.push()
        return result

    def labelled_files(self) -> list[tuple[str, BinaryIO]]:
        """Return the files, with names that are fit for an error."""
        return [(name[:_MAX_LABEL_LENGTH], io.BytesIO(data)) for name, data in self.files]

    def only_file(self) -> tuple[str, BinaryIO]:
        """Return the file of a request that takes one."""
        if len(self.files) != 1:
            raise Refused("bad_request", f"this request takes one file, not {len(self.files)}")
        return self.labelled_files()[0]
