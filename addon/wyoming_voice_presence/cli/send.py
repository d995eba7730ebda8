"""Stream a file or a live microphone into a room, and print each verdict."""

import argparse
import asyncio
import io
import json
import os
import re
import stat
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..audio import AudioError, Samples
from ..classify.verdict import Verdict
from ..errors import VoicePresenceError
from .connecting import TOKEN_VARIABLE, add_address_and_token, token_from

_CONTAINER = re.compile(rb"RIFF|RF64|FORM|OggS|fLaC|ID3|\x1aE\xdf\xa3|....ftyp", re.DOTALL)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of `send`."""
    add_address_and_token(parser)
    parser.add_argument("--room", required=True, help="a room's name, known to the add-on or not")
    parser.add_argument("--json", action="store_true", help="print each verdict as a JSON line")
    parser.add_argument("file", metavar="FILE", help="a recording, or - for standard input")
    raw = parser.add_argument_group("standard input without a header")
    raw.add_argument("--rate", type=int, default=16000, help="in Hz (default: %(default)s)")
    raw.add_argument("--width", type=int, default=2, help="bytes a sample (default: %(default)s)")
    raw.add_argument("--channels", type=int, default=1, help="default: %(default)s")


def run(args: argparse.Namespace) -> int:
    """Send the audio, and return after its last verdict."""
    from ..audio.decode import read_blocks
    from ..protocol.messages import Kind
    from ..sources.sender import Sender

    token = token_from(args)
    if token is None:
        raise VoicePresenceError(f"Give the token by --token, --token-file or {TOKEN_VARIABLE}")
    if not args.room or not args.room.isprintable():
        raise VoicePresenceError("The room must be one line of text, and not empty")

    def show(data: dict[str, Any]) -> None:
        verdict, start = Verdict.from_dict(data), data["start"]
        fields = {**verdict.to_dict(), "room": args.room, "start": start}
        print(json.dumps(fields) if args.json else f"{start:7.1f} s  {verdict}", flush=True)

    piped = args.file == "-"
    live = piped and not stat.S_ISREG(os.fstat(sys.stdin.fileno()).st_mode)
    kind = Kind.OVERHEARD if live else Kind.RECORDING
    sender = Sender(uri=args.uri, token=token, room=args.room, kind=kind, on_verdict=show)
    try:
        asyncio.run(sender.send(_standard_input(args) if piped else read_blocks(Path(args.file))))
    except AudioError as error:
        raise AudioError(f"{'standard input' if piped else args.file}: {error}") from error
    return 0


class _Pipe(io.BufferedReader):
    def read(self, size: int | None = -1, /) -> bytes:
        """Return what has arrived, rather than wait for all that FFmpeg asks for."""
        return self.read1(size or -1)


def _standard_input(args: argparse.Namespace) -> Iterator[Samples]:
    from ..audio.decode import LIVE_BLOCK_SECONDS, read_blocks
    from ..audio.pcm import PcmDecoder

    # Not sys.stdin: Python aborts on exit if another thread is still reading that.
    with _Pipe(io.FileIO(sys.stdin.fileno(), closefd=False)) as pipe:
        if _CONTAINER.match(pipe.peek()):
            yield from read_blocks(pipe, block_seconds=LIVE_BLOCK_SECONDS)
            return
        decoder = PcmDecoder(rate_hz=args.rate, width=args.width, channels=args.channels)
        while pcm := pipe.read1():
            yield decoder.feed(pcm)
        yield decoder.finish()
