"""Every source of continuous audio, with the senders that have gone."""

import asyncio
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ..protocol import limits
from ..protocol.errors import Refused
from ..protocol.messages import SourceReport, Sources
from .rooms import Rooms
from .senders import KnownSender, KnownSenders
from .source import Source
from .subscribers import Subscribers


class SourceList:
    """Keeps the subscribers told of each source's health. Creating one blocks."""

    def __init__(self, rooms: Rooms, subscribers: Subscribers, data_dir: Path) -> None:
        self._rooms = rooms
        self._subscribers = subscribers
        self._sources: list[Source] = []
        self._known = KnownSenders(data_dir)
        self._started_at = time.monotonic()
        self._awaited = set(self._known)
        """Those that have not been seen since the start, and get a while to reconnect."""
        self._push_due = False

    def __iter__(self) -> Iterator[Source]:
        return iter(self._sources)

    def __len__(self) -> int:
        return len(self._sources)

    def add(self, source: Source) -> None:
        """List a source."""
        self._sources.append(source)
        self._awaited.discard(self._identity(source))
        self.changed()

    def remove(self, source: Source) -> None:
        """Take a source off the list. A sender's microphone is then shown as down."""
        self._remember_microphones()
        self._sources.remove(source)
        self.changed()

    def dismiss(self, room: str, source_id: str) -> None:
        """Stop showing a sender that is down, until it sends again."""
        sender = KnownSender(room=self._rooms.find(room).id, name=source_id)
        pushed = (report for report in self.reports() if report.kind == "pushed")
        if not any((r.room, r.id) == (sender.room, sender.name) for r in pushed):
            raise Refused("unknown_source", f"No sender {source_id[:80]!r} is listed in that room")
        for source in self._senders():
            if self._identity(source) == sender:
                source.is_microphone = False
        self._known.replace(known for known in self._known if known != sender)
        self.changed()

    def reports(self) -> list[SourceReport]:
        """Return the health of every source."""
        # A sender that is down is reported once, however many dead connections it has left.
        working = [s for s in self._sources if s.kind != "pushed" or s.state != "down"]
        present = {self._identity(source) for source in working if source.kind == "pushed"}
        return [
            *(source.report(self._rooms.find(source.room).id) for source in working),
            *(self._missing(sender) for sender in self._known if sender not in present),
        ]

    def changed(self) -> None:
        """Push the health of the sources, once for all that change together."""
        if not self._push_due:
            self._push_due = True
            asyncio.get_running_loop().call_soon(self.push)

    def push(self) -> None:
        """Push the health of the sources now, if it has changed."""
        self._push_due = False
        self._subscribers.push_state(Sources(sources=self.reports()).event())

    async def keep_up(self) -> None:
        """Notice the senders whose audio has stopped, and store which there are."""
        now, most_seconds = time.monotonic(), limits.SOURCE_SILENCE_SECONDS
        if now - self._started_at > most_seconds:
            self._awaited.clear()
        for source in self._senders():
            if source.waiting_since is None or now - source.waiting_since < most_seconds:
                continue
            if source.transient:
                source.set_state("closed")
            elif source.state != "down":
                source.is_microphone = True
                source.set_state("down", "Its audio has stopped")
        self._remember_microphones()
        self.push()
        await self._known.save()

    def _senders(self) -> Iterator[Source]:
        return (source for source in self._sources if source.kind == "pushed")

    def _identity(self, source: Source) -> KnownSender:
        return KnownSender(room=self._rooms.find(source.room).id, name=source.id)

    def _remember_microphones(self) -> None:
        sending = (
            self._identity(s) for s in self._senders() if s.is_microphone and not s.transient
        )
        self._known.replace(
            replace(sender, room=self._rooms.find(sender.room).id)
            for sender in (*self._known, *sending)
            if self._rooms.exists(sender.room)
        )

    def _missing(self, sender: KnownSender) -> SourceReport:
        report = SourceReport(
            room=sender.room, id=sender.name, name=sender.name, kind="pushed", state="connecting"
        )
        if any(self._identity(source) == sender for source in self._senders()):
            return replace(report, state="down", error="Its audio has stopped")
        if sender in self._awaited:
            return report
        return replace(report, state="down", error="It has disconnected")
