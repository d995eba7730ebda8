"""Requests that take a while. The page polls them, because proxies cut and buffer long ones."""

import asyncio
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from ..protocol.errors import Refused, as_refusal
from ..protocol.requests import Progress
from ..server.request import Request
from ..server.requests import HANDLERS
from ..server.services import Services

UNPOLLED_SECONDS = 10.0
"""A job whose page has not asked for this long is cancelled, since nobody could stop it."""
_KEPT_JOBS = 32

_CANCELLED = {"error": Refused("cancelled", "Cancelled: nothing was changed").event().data}


class Job:
    """One request, under an id that the page chose before sending it."""

    def __init__(self) -> None:
        self.state: dict[str, Any] = {}
        self.polled_at = time.monotonic()
        self._cancelled = asyncio.Event()
        self._task: asyncio.Task[None] | None = None

    def start(
        self,
        services: Services,
        request_type: str,
        fields: Mapping[str, Any],
        files: Sequence[tuple[str, bytes]],
    ) -> None:
        """Begin, unless the job has begun before or was cancelled first."""
        if self._task is None and not self._cancelled.is_set():
            self.polled_at = time.monotonic()
            request = Request(services, fields, files, self._progress)
            self._task = asyncio.create_task(self._run(request_type, request))

    async def cancel(self) -> None:
        """Stop, and wait until the state says whether the change was made all the same."""
        self._cancelled.set()
        if self._task:
            await asyncio.wait([self._task])
        else:
            self.state = _CANCELLED

    def _progress(self, progress: Progress) -> None:
        self.state = {"progress": progress.to_dict()}

    async def _run(self, request_type: str, request: Request) -> None:
        work = asyncio.ensure_future(HANDLERS[request_type](request))
        watching = asyncio.create_task(self._until_unwanted())
        await asyncio.wait((work, watching), return_when=asyncio.FIRST_COMPLETED)
        watching.cancel()
        work.cancel()
        try:
            self.state = {"result": (await work).data}
        except asyncio.CancelledError:
            self.state = _CANCELLED
        except Exception as error:
            self.state = {"error": as_refusal(error).event().data}

    async def _until_unwanted(self) -> None:
        while (seconds := self.polled_at + UNPOLLED_SECONDS - time.monotonic()) > 0:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._cancelled.wait(), seconds)
                return


class Jobs:
    """The latest jobs, finished or not."""

    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}

    async def named(self, job_id: str) -> Job:
        """Return a job, making it if it is new: a Cancel may overtake its upload."""
        job = self._jobs.setdefault(job_id, Job())
        if len(self._jobs) > _KEPT_JOBS:
            await self._jobs.pop(next(iter(self._jobs))).cancel()
        return job

    def poll(self, job_id: str) -> dict[str, Any]:
        """Return a job's state, and keep it alive."""
        if (job := self._jobs.get(job_id)) is None:
            raise Refused("unknown_job", "The add-on stopped listening: try again")
        job.polled_at = time.monotonic()
        return job.state

    async def close(self) -> None:
        """Cancel every job."""
        await asyncio.gather(*(job.cancel() for job in self._jobs.values()))
