"""Tells everyone whom a verdict concerns."""

import asyncio
import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from ..audio import Samples
from ..classify.evidence import Evidence
from ..classify.verdict import SpeakerClass, Verdict
from ..protocol import limits
from ..protocol.messages import Kind, Room, VerdictReport
from .recent import Recent, RecentUtterance
from .source import Origin
from .subscribers import Subscribers

_LOGGER = logging.getLogger(__name__)


class Timing(NamedTuple):
    """Where an utterance lies in its stream, and how long ago it ended."""

    start: float
    seconds: float
    age_seconds: float = 0.0


class Reporter:
    """Passes verdicts to the log, the recent utterances, enrolments and subscribers."""

    def __init__(self, recent: Recent, subscribers: Subscribers) -> None:
        self._recent = recent
        self._subscribers = subscribers
        self._listeners: list[asyncio.Queue[RecentUtterance]] = []

    @contextmanager
    def utterances(self) -> Iterator[asyncio.Queue[RecentUtterance]]:
        """Collect the next utterances of every room."""
        queue: asyncio.Queue[RecentUtterance] = asyncio.Queue(limits.RECENT_UTTERANCES)
        self._listeners.append(queue)
        try:
            yield queue
        finally:
            self._listeners.remove(queue)

    def report(
        self,
        verdict: Verdict,
        evidence: Sequence[Evidence],
        samples: Samples,
        *,
        room: Room | None,
        origin: Origin,
        kind: Kind,
        timing: Timing,
    ) -> VerdictReport:
        """Pass on the verdict on a turn or a command, and return its message."""
        heard = RecentUtterance(
            room_id=room.id if room else None,
            room_name=room.name if room else None,
            origin=origin,
            kind=kind,
            samples=samples,
            evidence=evidence,
            verdict=verdict,
        )
        speech = verdict.speaker_class is not SpeakerClass.NO_SPEECH
        report = VerdictReport(
            **verdict.to_dict(),
            utterance_id=heard.id if speech else None,
            room=heard.room_id,
            source=origin.name,
            kind=kind,
            start=round(timing.start, 2),
            seconds=round(timing.seconds, 2),
            age_seconds=round(max(0.0, timing.age_seconds), 2),
        )
        level = logging.INFO if speech or kind is not Kind.OVERHEARD else logging.DEBUG
        place = repr(room.name) if room else "No room"
        _LOGGER.log(level, "%s, %s from %r: %s", place, kind, origin.name, verdict)
        if speech:
            self._recent.add(heard)
            for queue in self._listeners:
                with suppress(asyncio.QueueFull):
                    queue.put_nowait(heard)
            if kind is not Kind.COMMAND:
                self._subscribers.push(report.event())
        return report
