"""Stream a file or a live microphone into a room, and print each verdict."""

import argparse
import asyncio
import json
import os
import socket
import stat
import sys
from pathlib import Path

from ..audio import AudioError
from ..classify.verdict import Verdict
from ..errors import VoicePresenceError
from .connecting import TOKEN_VARIABLE, add_address_and_token, token_from


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of `send`."""
    add_address_and_token(parser)
    parser.add_argument("--room", required=True, help="the name of one of the integration's rooms")
    parser.add_argument(
        "--name", default=socket.gethostname(), help="this microphone's name (default: the host's)"
    )
    parser.add_argument("--json", action="store_true", help="print each verdict as a JSON line")
    parser.add_argument("file", metavar="FILE", help="a recording, or - for standard input")
    raw = parser.add_argument_group("standard input without a header")
    raw.add_argument("--rate", type=int, default=16000, help="in Hz (default: %(default)s)")
    raw.add_argument("--width", type=int, default=2, help="bytes a sample (default: %(default)s)")
    raw.add_argument("--channels", type=int, default=1, help="default: %(default)s")


def run(args: argparse.Namespace) -> int:
    """Send the audio, and return after its last verdict."""
    from ..audio.decode import read_blocks
    from ..protocol.messages import AudioFormat, Kind, VerdictReport
    from ..sources.sender import Sender
    from ..sources.standard_input import read_standard_input

    token = token_from(args)
    if token is None:
        raise VoicePresenceError(f"Give the token by --token, --token-file or {TOKEN_VARIABLE}")
    for what, text in (("room", args.room), ("name", args.name)):
        if not text.strip() or len(text.splitlines()) != 1:
            raise VoicePresenceError(f"The {what} must be one line of text, and not empty")
    verdicts = 0

    def show(report: VerdictReport) -> None:
        nonlocal verdicts
        verdicts += 1
        verdict, start = Verdict.from_dict(report.to_dict()), report.start
        fields = {
            **verdict.to_dict(),
            "voice": report.voice,
            "room": args.room,
            "start": start,
            "seconds": report.seconds,
        }
        print(json.dumps(fields) if args.json else f"{start:7.1f} s  {verdict}", flush=True)

    piped = args.file == "-"
    live = piped and not stat.S_ISREG(os.fstat(sys.stdin.fileno()).st_mode)
    sender = Sender(
        uri=args.uri,
        token=token,
        room=args.room,
        name=args.name,
        kind=Kind.OVERHEARD if live else Kind.RECORDING,
        on_verdict=show,
    )
    raw = AudioFormat(rate=args.rate, width=args.width, channels=args.channels)
    audio = read_standard_input(raw) if piped else read_blocks(Path(args.file))
    try:
        asyncio.run(sender.send(audio))
    except AudioError as error:
        raise AudioError(f"{'standard input' if piped else args.file}: {error}") from error
    if not verdicts:
        print("voice-presence: the audio ended, and nothing was heard in it", file=sys.stderr)
    return 0
