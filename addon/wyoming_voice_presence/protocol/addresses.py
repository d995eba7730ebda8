"""The addresses of servers and cameras."""

import re
from urllib.parse import urlsplit

from ..errors import VoicePresenceError


def host_and_port(uri: str) -> tuple[str, int]:
    """Split a `tcp://host:port` address."""
    try:
        parts = urlsplit(uri)
        if parts.scheme == "tcp" and parts.hostname and parts.port is not None:
            return parts.hostname, parts.port
    except ValueError:
        pass
    raise VoicePresenceError("The address must look like tcp://HOST:PORT")


def without_secrets(text: str) -> str:
    """Cut any address down to its host: cameras take passwords in the path and query too."""
    return re.sub(r"://(?:.*@)?([^/?#\s]*)\S*", r"://\1", text, flags=re.DOTALL)
