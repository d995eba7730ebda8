"""Failures, as they travel to a client."""

import logging
import os
from typing import Any

import voluptuous as vol
from wyoming.event import Event

from ..audio import AudioError
from ..errors import VoicePresenceError

_LOGGER = logging.getLogger(__name__)


class Refused(VoicePresenceError):  # noqa: N818
    """A failure that travels as an `error` event."""

    def __init__(self, code: str, text: str, /, **details: Any) -> None:
        super().__init__(text)
        self.code = code
        self.details = details

    def event(self) -> Event:
        """Return the `error` event."""
        return Event("error", {"text": str(self), "code": self.code, **self.details})

    @classmethod
    def from_event(cls, event: Event) -> "Refused":
        """Rebuild a failure from its `error` event."""
        details = dict(event.data)
        return cls(str(details.pop("code", "failed")), str(details.pop("text", "")), **details)


def as_refusal(error: Exception) -> Refused:
    """Return what to tell a client of any failure. A fault of ours is logged instead."""
    match error:
        case Refused():
            return error
        case vol.Invalid():
            field = ".".join(map(str, error.path))
            return Refused("bad_request", f"Bad field {field[:80]!r}: {error.msg}")
        case AudioError():
            return Refused("bad_request", str(error), values=getattr(error, "values", {}))
        case VoicePresenceError():
            code, values = getattr(error, "code", "failed"), getattr(error, "values", {})
            return Refused(code, str(error), values=values)
    _LOGGER.error("Fault while serving a client", exc_info=error)
    return Refused("internal", "A fault in the add-on; see its log")


def reason(error: OSError) -> str:
    """Say why a socket failed, without the addresses that asyncio adds."""
    if error.errno and error.errno > 0:
        return os.strerror(error.errno)
    return error.strerror or ("No answer" if isinstance(error, TimeoutError) else str(error))
