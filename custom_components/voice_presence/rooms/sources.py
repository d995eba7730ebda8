"""The addresses from which the add-on pulls a room's audio. They may hold passwords."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from ipaddress import ip_address
from typing import Any, Final
from urllib.parse import urlsplit

from homeassistant.core import HomeAssistant

from ..const import CONF_CAMERAS, CONF_MICROPHONES, CONF_STREAMS
from .equipment import async_entity_ids

# What cameras give core's `stream`, and the add-on opens.
STREAM_SCHEMES: Final = ("rtsp", "rtsps", "http", "https", "rtmp", "rtmps", "rtp", "udp", "srt")


@dataclass(frozen=True)
class SourceAddress:
    """A microphone or camera. Only `uri` may hold a secret; it is None until a camera gives one."""

    id: str
    name: str
    uri: str | None = field(default=None, repr=False)
    options: Mapping[str, Any] | None = None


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
    """Return whether this is the address of a camera's stream."""
    try:
        parts = urlsplit(uri)
        # An @ after the host means that an unescaped password was taken for the host.
        return (
            parts.scheme in STREAM_SCHEMES
            and bool(parts.hostname)
            and parts.port != 0
            and ("@" in parts.netloc or "@" not in uri)
        )
    except ValueError:
        return False


def is_on_loopback(uri: str | None) -> bool:
    """Return whether an address means the machine that uses it."""
    return _is_loopback(urlsplit(uri or "").hostname or "")


def as_seen_by_addon(uri: str, own_host: str | None) -> str:
    """Return a camera's address with Home Assistant's own host in place of its loopback."""
    if own_host is None or _is_loopback(own_host) or not is_on_loopback(uri):
        return uri
    parts = urlsplit(uri)
    login = "".join(parts.netloc.rpartition("@")[:2])
    host = f"[{own_host}]" if ":" in own_host else own_host
    return uri.replace(parts.netloc, login + host + (f":{parts.port}" if parts.port else ""), 1)


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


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
