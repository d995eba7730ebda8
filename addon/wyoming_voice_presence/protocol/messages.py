"""The messages that clients send, and the ways to answer them."""

import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import voluptuous as vol
from wyoming.event import Event

from ..audio import AudioError
from ..errors import VoicePresenceError
from . import limits

if TYPE_CHECKING:
    from ..server.hub import Hub

_LOGGER = logging.getLogger(__name__)

PROTOCOL = 1


class Kind(StrEnum):
    """What an audio stream carries."""

    COMMAND = "command"
    OVERHEARD = "overheard"
    RECORDING = "recording"


class Refused(VoicePresenceError):  # noqa: N818
    """A failure that travels as an `error` event."""

    def __init__(self, code: str, text: str, **details: Any) -> None:
        super().__init__(text)
        self.code = code
        self.details = details

    def event(self) -> Event:
        """Return the `error` event."""
        return Event("error", {"text": str(self), "code": self.code, **self.details})


def as_refusal(error: Exception) -> Refused:
    """Return what to tell a client of any failure. A fault of ours is logged instead."""
    match error:
        case Refused():
            return error
        case vol.Invalid():
            field = ".".join(map(str, error.path))
            return Refused("bad_request", f"Bad field {field[:80]!r}: {error.msg}")
        case AudioError():
            return Refused("bad_request", str(error))
        case VoicePresenceError():
            return Refused(getattr(error, "code", "failed"), str(error))
    _LOGGER.error("Fault while serving a client", exc_info=error)
    return Refused("internal", "A fault in the add-on; see its log")


@dataclass(frozen=True)
class Request:
    """A household request. Its handler validates `data`."""

    hub: "Hub"
    data: dict[str, Any]
    files: list[tuple[str, bytes]]
    progress: Callable[[dict[str, Any]], Awaitable[None]]


@dataclass(frozen=True)
class Reply:
    """The `result` of a household request."""

    data: dict[str, Any] = field(default_factory=dict)
    payload: bytes | None = None


def host_and_port(uri: str) -> tuple[str, int]:
    """Split a `tcp://host:port` address."""
    try:
        parts = urlsplit(uri)
        if parts.scheme == "tcp" and parts.hostname and parts.port is not None:
            return parts.hostname, parts.port
    except ValueError:
        pass
    raise VoicePresenceError("The address must look like tcp://HOST:PORT")


def _message(fields: dict[Any, Any]) -> vol.Schema:
    return vol.Schema(fields, extra=vol.REMOVE_EXTRA)


def _list_of(item: Any, most: int) -> vol.All:
    return vol.All(list, vol.Length(max=most), [item])


_NAME = vol.All(str, vol.Length(min=1, max=limits.NAME_CHARACTERS))
_FORMAT = {vol.Required(key): int for key in ("rate", "width", "channels")}
_SOURCE = _message(
    {vol.Required("id"): _NAME, vol.Required("name"): _NAME, vol.Required("uri"): str}
)
_ROOM = _message(
    {
        vol.Required("id"): _NAME,
        vol.Required("name"): _NAME,
        vol.Optional("aliases", default=list): [_NAME],
        vol.Optional("listening", default=True): bool,
        vol.Optional("gate_open", default=True): bool,
        vol.Optional("satellite_speaking", default=False): bool,
        vol.Optional("sources", default=list): _list_of(_SOURCE, limits.SOURCES_PER_ROOM),
    }
)

CONFIGURE = _message({vol.Required("rooms"): _list_of(_ROOM, limits.ROOMS)})
AUDIO_FORMAT = _message(_FORMAT)
AUDIO_START = _message(
    {
        **_FORMAT,
        vol.Required("kind"): vol.All(str, vol.Coerce(Kind)),
        vol.Optional("room", default=None): vol.Any(None, _NAME),
        vol.Optional("source", default=None): vol.Any(None, _NAME),
    }
)
FILE = _message({vol.Required("name"): _NAME})
