"""The main token, and the one that can only send audio."""

import secrets
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import VoicePresenceError
from ..household.files import write_atomically
from ..protocol.messages import Role


@dataclass(frozen=True)
class Tokens:
    """The secrets that open the port and the page."""

    main: str = field(repr=False)
    send: str = field(repr=False)

    @classmethod
    def load(cls, data_dir: Path, main: str | None = None) -> "Tokens":
        """Read the tokens from the data folder, making any that is neither there nor given."""
        return cls(main or _stored(data_dir / "token"), _stored(data_dir / "send-token"))

    def role(self, token: object) -> Role | None:
        """Return what a token allows, or None if it is wrong."""
        if not isinstance(token, str):
            return None
        given = token.encode(errors="replace")
        if secrets.compare_digest(given, self.main.encode()):
            return "main"
        return "send" if secrets.compare_digest(given, self.send.encode()) else None


def _stored(path: Path) -> str:
    try:
        if path.exists() and (token := path.read_text("utf-8", "replace").strip()):
            return token
        # Hexadecimal, since a token that began with a dash would look like an option.
        token = secrets.token_hex(20)
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically({path: f"{token}\n".encode()})
    except OSError as error:
        raise VoicePresenceError(f"Cannot keep a token in {path}: {error.strerror}") from error
    return token
