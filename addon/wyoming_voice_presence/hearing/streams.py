"""Commands and recordings: audio with an end, of which nothing may be dropped."""

import asyncio
import time
from collections.abc import Callable

import numpy as np

from ..audio import SAMPLE_RATE_HZ, Samples
from ..classify.evidence import Evidence
from ..protocol import limits
from ..protocol.errors import Refused
from ..protocol.messages import Kind, Room, VerdictReport
from ..speech.utterances import COMMAND_SECONDS, Segmenter, Utterance
from ..voices.conversation import Conversation
from .arbiter import Trace
from .head_start import HeadStart
from .parts import Hearing
from .piece import Piece
from .reporter import Occasion
from .source import Origin

OnVerdict = Callable[[VerdictReport], None]

MODEL_GRACE_SECONDS = 0.15
"""How long after its audio ends a command may wait for the speaker model. Assist waits 0.25 s."""
QUICK_MODEL_SHARE = 0.075
"""A model that takes more of real time cannot hear two seconds within that, and is not awaited."""


class CommandStream:
    """One command. Its pieces are analysed as they arrive, so little is left at the end."""

    def __init__(
        self, hearing: Hearing, room_id: str | None, origin: Origin, on_verdict: OnVerdict
    ) -> None:
        self._hearing = hearing
        self._room_id = room_id
        self._origin = origin
        self._on_verdict = on_verdict
        self._segmenter = Segmenter(max_seconds=COMMAND_SECONDS)
        self._head_start = HeadStart(hearing.piece)
        self._utterances: list[Utterance] = []
        self._pieces: list[Piece] = []
        self._audio = [np.zeros(0, np.float32)]
        self._trace = Trace(room_id, command=True)

    def _listening_room(self) -> Room | None:
        return self._hearing.rooms.require_listening(self._room_id)

    async def feed(self, samples: Samples) -> None:
        """Take the next audio."""
        self._listening_room()
        self._hearing.arbiter.add(self._trace, samples, now=time.monotonic())
        if self._trace.seconds > limits.COMMAND_AUDIO_SECONDS:
            raise Refused("too_large", f"A command is over {limits.COMMAND_AUDIO_SECONDS:g} s")
        self._audio.append(samples)
        self._analyse(self._segmenter.feed(samples))
        self._head_start.watch(self._segmenter, heard_seconds=self._trace.seconds)

    def _analyse(self, utterances: list[Utterance]) -> None:
        self._utterances += utterances
        self._pieces += map(self._head_start.analyse, utterances)

    async def finish(self) -> None:
        """Report one verdict for the whole command."""
        hearing, ended_at = self._hearing, time.monotonic()
        self._listening_room()
        self._analyse(self._segmenter.finish())
        await asyncio.gather(*(piece.analysis for piece in self._pieces))
        await self._wait_for_model(until=ended_at + MODEL_GRACE_SECONDS)
        room = self._listening_room()
        evidence = [piece.evidence for piece in self._pieces]
        start = min((each.start_seconds for each in self._utterances), default=0.0)
        end = max((each.start_seconds + each.seconds for each in self._utterances), default=0.0)
        first, last = (round(seconds * SAMPLE_RATE_HZ) for seconds in (start, end))
        verdict = hearing.conversation.decide_command(
            hearing.household.snapshot.voices, evidence, at=ended_at - self._trace.seconds + start
        )
        occasion = Occasion(
            room=room,
            origin=self._origin,
            kind=Kind.COMMAND,
            start=start,
            seconds=end - start,
            age_seconds=self._trace.seconds - end,
        )
        samples = np.concatenate(self._audio)[first:last].copy()
        self._on_verdict(
            hearing.reporter.report(
                verdict, evidence, samples, occasion, late_evidence=self._whole_evidence()
            )
        )

    async def _wait_for_model(self, *, until: float) -> None:
        """Give the speaker model a moment, on a machine where that can be enough."""
        model = self._hearing.household.snapshot.engine.speaker_model
        if self._pieces and model and model.seconds_per_second < QUICK_MODEL_SHARE:
            refinements = [piece.refinement for piece in self._pieces]
            await asyncio.wait(refinements, timeout=max(0.0, until - time.monotonic()))

    def _whole_evidence(self) -> "asyncio.Future[list[Evidence]]":
        """Let a late model finish, so that a slow machine still learns its voices."""
        pieces, self._pieces = self._pieces, []
        return asyncio.gather(*(piece.refinement for piece in pieces))

    def close(self) -> None:
        """Drop the pieces that are still waiting."""
        self._trace.closed_at = time.monotonic()
        self._head_start.cancel()
        for piece in self._pieces:
            piece.cancel()


class RecordingStream:
    """A file. Reading waits for the analysis, which is what slows the sender down."""

    def __init__(
        self, hearing: Hearing, room_id: str, origin: Origin, on_verdict: OnVerdict
    ) -> None:
        self._hearing = hearing
        self._room_id = room_id
        self._origin = origin
        self._on_verdict = on_verdict
        self._segmenter = Segmenter()
        self._conversation = Conversation()

    def _listening_room(self) -> Room | None:
        return self._hearing.rooms.require_listening(self._room_id)

    async def feed(self, samples: Samples) -> None:
        """Take the next audio."""
        self._listening_room()
        await self._report(self._segmenter.feed(samples))

    async def finish(self) -> None:
        """Report the last utterance."""
        await self._report(self._segmenter.finish())

    async def _report(self, utterances: list[Utterance]) -> None:
        hearing = self._hearing
        for utterance in utterances:
            self._listening_room()
            at = utterance.start_seconds
            for turn in await hearing.turns(utterance, self._conversation, at=at):
                occasion = Occasion(
                    room=self._listening_room(),
                    origin=self._origin,
                    kind=Kind.RECORDING,
                    start=turn.start_seconds,
                    seconds=turn.seconds,
                    overlapped=turn.overlapped,
                )
                self._on_verdict(
                    hearing.reporter.report(turn.verdict, [turn.evidence], turn.samples, occasion)
                )

    def close(self) -> None:
        """Do nothing: a recording holds nothing that outlives it."""
