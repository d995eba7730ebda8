"""Serve as the container image does: as a Supervisor add-on, or on its own.

It takes the options of `voice-presence serve`. Under Supervisor, the add-on's options apply, the
page is shown only through ingress, and the address and token are sent to Home Assistant.
"""

import argparse
import asyncio
import json
import logging
import os
import socket
import sys
from functools import partial
from pathlib import Path

import aiohttp

from .cli import fail, serve
from .cli.options import SPEAKER_MODEL_FILE
from .errors import VoicePresenceError
from .server.tokens import Tokens

_LOGGER = logging.getLogger(__name__)

DEFAULTS = {"uri": "tcp://0.0.0.0:10650", "web_port": 8099, "data_dir": Path("/data")}
OPTIONS = ("engine", "caution", "speaker_model", "learning", "log_level")
SWITCHES = {"speaker_model": True, "learning": True}
"""Options that are on unless they are turned off. What 0.1.0 saved has neither."""
IMAGE_MODEL = Path(__file__).parents[1] / "models" / SPEAKER_MODEL_FILE
"""Where the Dockerfile puts the speaker model, if its hub could be reached."""
INGRESS_ADDRESS = "172.30.32.2"
DISCOVERY_SERVICE = "voice_presence"

_ANSWER_SECONDS = 30.0
_FIRST_RETRY_SECONDS = 1.0
_LAST_RETRY_SECONDS = 300.0
_tasks: set[asyncio.Task[None]] = set()


def main(arguments: list[str]) -> int:
    """Serve until stopped, and return the exit status."""
    parser = argparse.ArgumentParser(prog="voice-presence", description=__doc__)
    serve.add_arguments(parser)
    parser.add_argument(
        "--supervisor", default="http://supervisor", metavar="URL", help="default: %(default)s"
    )
    parser.set_defaults(**DEFAULTS)
    if not parser.get_default("speaker_model") and IMAGE_MODEL.exists():
        parser.set_defaults(speaker_model=str(IMAGE_MODEL))
    args = parser.parse_args(arguments)
    try:
        if not (token := os.environ.get("SUPERVISOR_TOKEN")):
            return serve.run(args)
        parser.set_defaults(ingress_address=INGRESS_ADDRESS)
        args = parser.parse_args([*_options(args.data_dir / "options.json"), *arguments])
        return serve.run(args, partial(_start_announcing, args.supervisor, token))
    except (VoicePresenceError, OSError) as error:
        return fail(str(error))


def _options(path: Path) -> list[str]:
    """Return the add-on's options as arguments. A switch that is on needs none."""
    try:
        options = SWITCHES | json.loads(path.read_bytes())
        return [
            f"--{name.replace('_', '-')}={options[name] or 'off'}"
            for name in OPTIONS
            if options[name] is not True
        ]
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise VoicePresenceError(f"Cannot read the options in {path}: {error!r}") from error


async def _start_announcing(supervisor: str, token: str, tokens: Tokens, port: int) -> None:
    """Announce in the background: a busy Supervisor must hold up neither serving nor stopping."""
    # Supervisor gives the container the name by which Home Assistant finds it.
    config = {"host": socket.gethostname(), "port": port, "token": tokens.main}
    _tasks.add(asyncio.create_task(_announce(supervisor, token, config)))


async def _announce(supervisor: str, token: str, config: dict[str, object]) -> None:
    retry_seconds = _FIRST_RETRY_SECONDS
    while True:
        try:
            async with aiohttp.request(
                "POST",
                f"{supervisor}/discovery",
                json={"service": DISCOVERY_SERVICE, "config": config},
                headers={"Authorization": f"Bearer {token}"},
                timeout=aiohttp.ClientTimeout(_ANSWER_SECONDS),
                raise_for_status=True,
            ):
                _LOGGER.info("Sent the address and the token to Home Assistant")
                return
        except (aiohttp.ClientError, TimeoutError) as error:
            why = str(error) or "no answer"
            _LOGGER.warning("Discovery failed, trying again in %g s: %s", retry_seconds, why)
        await asyncio.sleep(retry_seconds)
        retry_seconds = min(2 * retry_seconds, _LAST_RETRY_SECONDS)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
