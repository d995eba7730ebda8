"""The addresses from which the add-on pulls a room's audio. They may hold passwords."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Final
from urllib.parse import urlsplit

from homeassistant.core import HomeAssistant

from ..const import CONF_CAMERAS, CONF_MICROPHONES, CONF_STREAMS
from .equipment import async_entity_ids

RTSP_SCHEMES: Final = ("rtsp", "rtsps")


@dataclass(frozen=True)
class SourceAddress:
    """A microphone or camera. Only `uri` may hold a secret; it is None until a camera gives one."""

    id: str
    name: str
    uri: str | None = field(default=None, repr=False)


def is_microphone_address(uri: str) -> bool:
    """Return whether this is tcp://host:port and no more."""
    try:
        parts = urlsplit(uri)
        return bool(parts.hostname and parts.port and uri == f"tcp://{parts.netloc}") and (
            "@" not in uri
        )
    except ValueError:
        return False


def is_stream_address(uri: str) -> bool:
    """Return whether this is an RTSP address."""
    try:
        parts = urlsplit(uri)
        # An @ after the host means that an unescaped password was taken for the host.
        return (
            parts.scheme in RTSP_SCHEMES
            and bool(parts.hostname)
            and parts.port != 0
            and ("@" in parts.netloc or "@" not in uri)
        )
    except ValueError:
        return False


def fixed_sources(config: Mapping[str, Any]) -> list[SourceAddress]:
    """Return the room's microphones and RTSP addresses."""
    microphones = [
        SourceAddress(uri, uri.removeprefix("tcp://"), uri)
        for uri in config.get(CONF_MICROPHONES, ())
    ]
    streams = [
        SourceAddress(f"stream-{number}", f"RTSP stream {number}", uri)
        for number, uri in enumerate(config.get(CONF_STREAMS, ()), start=1)
    ]
    return microphones + streams


def camera_ids(hass: HomeAssistant, config: Mapping[str, Any]) -> list[str]:
    """Return the entity ids of the room's cameras."""
    return async_entity_ids(hass, config.get(CONF_CAMERAS, ()))
