"""The audio that a client sends, between `audio-start` and `audio-stop`."""

from dataclasses import replace

from ..hearing.feed import PcmFeed, Stream
from ..hearing.overheard import OverheardStream
from ..hearing.source import Origin, Source
from ..hearing.streams import CommandStream, RecordingStream
from ..protocol import limits
from ..protocol.errors import Refused
from ..protocol.framing import Link
from ..protocol.messages import Kind, StartAudio, Started, VerdictReport
from .services import Services


class AudioInput:
    """Leads one stream into its room, and sends its verdicts back."""

    def __init__(
        self, services: Services, link: Link, start: StartAudio, *, send_only: bool
    ) -> None:
        self._services = services
        self._link = link
        self._origin = Origin(name=start.source or link.peer, send_only=send_only)
        self._source: Source | None = None
        rooms = services.hearing.rooms
        room_id = None if start.room is None else rooms.require(start.room).id
        if start.kind is not Kind.OVERHEARD:
            rooms.require_listening(room_id)
        is_command = start.kind is Kind.COMMAND
        block_seconds = limits.COMMAND_BLOCK_SECONDS if is_command else limits.BLOCK_SECONDS
        self.feed = PcmFeed(self._stream(start, room_id), start, block_seconds=block_seconds)
        if self._source:
            services.sources.add(self._source)
            link.gather_seconds = self._source.gather_seconds
        if start.acknowledge:
            link.push(Started(room=room_id).event())

    def close(self) -> None:
        """Let go of the stream, finished or not."""
        self.feed.stream.close()
        self._link.gather_seconds = None
        if self._source:
            self._services.sources.remove(self._source)

    def _stream(self, start: StartAudio, room_id: str | None) -> Stream:
        hearing, origin = self._services.hearing, self._origin
        if start.kind is Kind.COMMAND:
            return CommandStream(hearing, room_id, origin, self._send_verdict)
        if room_id is None:
            raise Refused("bad_request", "Only a command may come without a room")
        if start.kind is Kind.RECORDING:
            return RecordingStream(hearing, room_id, origin, self._send_verdict)
        self._source = Source(
            room=room_id,
            id=origin.name,
            name=origin.name,
            kind="pushed",
            state="connecting",
            send_only=origin.send_only,
            transient=start.transient,
            on_change=self._services.sources.changed,
        )
        return OverheardStream(hearing, self._source, on_verdict=self._send_verdict)

    def _send_verdict(self, verdict: VerdictReport) -> None:
        if self._origin.send_only:
            verdict = replace(verdict, member=None, member_id=None, voice=None, voice_kind=None)
        self._link.push(verdict.event())
