"""The microphones that push their audio, remembered so that one that has gone is missed."""

import asyncio
import json
import logging
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import voluptuous as vol

from ..household.files import write_atomically
from ..protocol import limits
from ..protocol.records import Record

_LOGGER = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class KnownSender(Record):
    """A pushed microphone, by its room's id and its own name."""

    room: str
    name: str


@dataclass(frozen=True, kw_only=True)
class _SenderFile(Record):
    version: Literal[1]
    senders: list[KnownSender]


class KnownSenders:
    """A bounded list that outlives a restart. Creating one blocks."""

    def __init__(self, data_dir: Path) -> None:
        self._path = data_dir / "senders.json"
        self._senders: list[KnownSender] = []
        try:
            self._senders = _SenderFile.from_dict(json.loads(self._path.read_bytes())).senders
        except FileNotFoundError:
            pass
        except (OSError, ValueError, RecursionError, vol.Invalid) as error:
            _LOGGER.warning("Cannot read %s: %s", self._path, error)
        self._saved = self._senders
        self._saving = asyncio.Lock()

    def __iter__(self) -> Iterator[KnownSender]:
        return iter(self._senders)

    def replace(self, senders: Iterable[KnownSender]) -> None:
        """Keep these, each once, or the last of them if there are too many."""
        self._senders = list(dict.fromkeys(senders))[-limits.SENDERS :]

    async def save(self) -> None:
        """Store any change. If the disk refuses, the next call tries again."""
        async with self._saving:
            if (senders := self._senders) != self._saved:
                content = json.dumps(_SenderFile(version=1, senders=senders).to_dict()).encode()
                with suppress(OSError):
                    await asyncio.to_thread(write_atomically, {self._path: content})
                    self._saved = senders
