"""Follows changes to the household, whether this process made them or another."""

import asyncio
import logging
from contextlib import suppress

from ..errors import VoicePresenceError
from ..hearing.parts import Hearing
from ..hearing.recent import Recent
from ..hearing.subscribers import Subscribers
from ..protocol.requests import Members

_LOGGER = logging.getLogger(__name__)

_REFRESH_SECONDS = 5.0


class HouseholdWatch:
    """Pushes the listing, and drops what was heard of a member who has gone."""

    def __init__(self, hearing: Hearing, subscribers: Subscribers, recent: Recent) -> None:
        self._hearing = hearing
        self._household = hearing.household
        self._subscribers = subscribers
        self._recent = recent
        self._snapshot = self._household.snapshot
        self._problem: str | None = None
        self.refresh_due = asyncio.Event()

    async def run(self) -> None:
        """Look for changes now and then, and whenever that is due, for ever."""
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(self.refresh_due.wait(), _REFRESH_SECONDS)
            self.refresh_due.clear()
            await self.refresh()

    async def refresh(self) -> None:
        """Pick up any change, and pass it on."""
        try:
            await asyncio.to_thread(self._household.refresh)
            self._problem = None
        except (VoicePresenceError, OSError) as error:
            if self._problem != str(error):
                _LOGGER.warning("Cannot reload the household: %s", error)
            self._problem = str(error)
        if self._household.snapshot is not self._snapshot:
            self.push()

    def push(self) -> None:
        """Pass on what was loaded last."""
        before, self._snapshot = self._snapshot, self._household.snapshot
        if self._snapshot is not before:
            names = {member.id: member.name for member in self._snapshot.roster}
            gone = any(member.id not in names for member in before.roster)
            if gone and not self._snapshot.index.next_redo:
                # They were forgotten, not undone. Any of these may be theirs, named or not.
                self._recent.clear()
                self._hearing.conversation.forget()
            self._recent.rename(names)
        self._subscribers.push_state(Members(self._snapshot.as_dict()).event())
        self._hearing.voices.push()
