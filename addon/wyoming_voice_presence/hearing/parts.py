"""The parts that every stream of audio goes through."""

from dataclasses import dataclass
from functools import partial

from ..household.household import Household
from ..speech.utterances import Utterance
from ..voices.conversation import Conversation, Turn
from .arbiter import Arbiter
from .replies import Replies
from .reporter import Reporter
from .rooms import Rooms
from .scheduler import Scheduler


@dataclass(frozen=True, kw_only=True)
class Hearing:
    """What a stream needs, in the order in which its audio meets them."""

    rooms: Rooms
    arbiter: Arbiter
    replies: Replies
    scheduler: Scheduler
    household: Household
    conversation: Conversation
    reporter: Reporter

    async def turns(
        self, utterance: Utterance, conversation: Conversation, *, at: float
    ) -> list[Turn]:
        """Judge an utterance that is no command, and began `at` on its conversation's clock."""
        voices = self.household.snapshot.voices
        return await self.scheduler.in_turn(partial(conversation.hear, voices, utterance, at=at))
