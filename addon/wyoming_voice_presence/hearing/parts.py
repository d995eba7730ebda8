"""The parts that every stream of audio goes through."""

from dataclasses import dataclass
from functools import partial

from ..household.household import Household
from ..speech.utterances import Utterance
from ..voices.conversation import Conversation, Turn
from ..voices.printing import hear_turns, refine_piece
from .arbiter import Arbiter
from .piece import Piece
from .reporter import Reporter
from .rooms import Rooms
from .scheduler import Scheduler
from .spans import SoundSpans
from .voice_watch import VoiceWatch


@dataclass(frozen=True, kw_only=True)
class Hearing:
    """What a stream needs, in the order in which its audio meets them."""

    rooms: Rooms
    arbiter: Arbiter
    replies: SoundSpans
    media: SoundSpans
    scheduler: Scheduler
    household: Household
    conversation: Conversation
    voices: VoiceWatch
    reporter: Reporter

    async def turns(
        self, utterance: Utterance, conversation: Conversation, *, at: float
    ) -> list[Turn]:
        """Judge an utterance that is no command, and began `at` on its conversation's clock."""
        hear = partial(hear_turns, self.voices.discovery, self.voices.family, conversation)
        return await self.scheduler.in_turn(partial(hear, utterance, at=at))

    def piece(self, utterance: Utterance) -> Piece:
        """Start on a piece of a command."""
        family = self.voices.family
        refine = partial(refine_piece, self.voices.discovery, family, utterance)
        return Piece(
            self.scheduler, utterance, refine if family.voices.engine.speaker_model else None
        )
