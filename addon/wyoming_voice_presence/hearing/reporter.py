"""Gives a verdict its voice, and tells everyone whom it concerns."""

import asyncio
import logging
import math
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from ..audio import Samples
from ..classify.evidence import Evidence
from ..classify.verdict import SpeakerClass, Verdict
from ..protocol import limits
from ..protocol.messages import Kind, Room, VerdictReport
from ..voices.recurring import Sighting
from .recent import Recent, RecentUtterance
from .source import Origin
from .spans import SoundSpans
from .subscribers import Subscribers
from .voice_watch import VoiceWatch

_LOGGER = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Occasion:
    """Where a turn or a command was heard, where it lies in its stream, and how long ago."""

    room: Room | None
    origin: Origin
    kind: Kind
    start: float
    seconds: float
    age_seconds: float = 0.0
    overlapped: bool = False


class Reporter:
    """Passes verdicts to the log, the recent utterances, enrolments, voices and subscribers."""

    def __init__(
        self, recent: Recent, subscribers: Subscribers, voices: VoiceWatch, media: SoundSpans
    ) -> None:
        self._recent = recent
        self._subscribers = subscribers
        self._voices = voices
        self._media = media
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
        occasion: Occasion,
        *,
        late_evidence: "asyncio.Future[list[Evidence]] | None" = None,
    ) -> VerdictReport:
        """Pass on a verdict, and return its message.

        With `late_evidence`, the voice gets that instead, once the verdict has gone out.
        """
        room, kind, voices = occasion.room, occasion.kind, self._voices
        found = voices.discovery.judge(
            voices.family, evidence, verdict, is_command=kind is Kind.COMMAND
        )
        heard = RecentUtterance(
            room_id=room.id if room else None,
            room_name=room.name if room else None,
            origin=occasion.origin,
            kind=kind,
            samples=samples,
            evidence=evidence,
            verdict=found.verdict,
        )
        speech = verdict.speaker_class is not SpeakerClass.NO_SPEECH
        report = VerdictReport(
            **found.verdict.to_dict(),
            voice=found.voice_id,
            voice_kind=found.kind,
            utterance_id=heard.id if speech else None,
            room=heard.room_id,
            source=occasion.origin.name,
            kind=kind,
            start=round(occasion.start, 2),
            seconds=round(occasion.seconds, 2),
            age_seconds=round(max(0.0, occasion.age_seconds), 2),
        )
        level = logging.INFO if speech or kind is not Kind.OVERHEARD else logging.DEBUG
        place = repr(room.name) if room else "No room"
        _LOGGER.log(level, "%s, %s from %r: %s", place, kind, occasion.origin.name, found.verdict)
        if speech:
            self._recent.add(heard)
            for queue in self._listeners:
                with suppress(asyncio.QueueFull):
                    queue.put_nowait(heard)
            if kind is not Kind.COMMAND:
                self._subscribers.push(report.event())
            self._observe(heard, occasion, late_evidence)
        return report

    def _observe(
        self,
        heard: RecentUtterance,
        occasion: Occasion,
        late_evidence: "asyncio.Future[list[Evidence]] | None",
    ) -> None:
        room, end = occasion.room, heard.monotonic_time - occasion.age_seconds
        over_media = bool(room and self._media.overlap(room, end - occasion.seconds, math.inf))
        sighting = Sighting(
            utterance_id=heard.id,
            room_id=heard.room_id,
            unix_time=time.time() - occasion.age_seconds,
            monotonic_time=end,
            # A command is a person's, whatever plays beside them, but its print is not clean.
            from_media=over_media and occasion.kind is not Kind.COMMAND,
            overlapped=occasion.overlapped,
            may_teach=not (over_media or occasion.origin.send_only),
        )

        def observe(evidence: "asyncio.Future[list[Evidence]]") -> None:
            if not (evidence.cancelled() or evidence.exception()):
                self._voices.observe(evidence.result(), heard.verdict, sighting)

        if late_evidence:
            late_evidence.add_done_callback(observe)
        else:
            self._voices.observe(heard.evidence, heard.verdict, sighting)
