"""Stands in for `wyoming-mic-external`, with its options and its fault.

It starts a recorder for each client, and leaves that running when the client goes.
"""

import argparse
import asyncio
import shlex
from urllib.parse import urlsplit

from wyoming.audio import AudioChunk
from wyoming.event import async_write_event


async def main(args):
    left_running = []

    async def serve(_reader, writer):
        program = shlex.split(args.program)
        recorder = await asyncio.create_subprocess_exec(*program, stdout=asyncio.subprocess.PIPE)
        left_running.append((recorder, writer))
        while pcm := await recorder.stdout.read(2048):
            chunk = AudioChunk(int(args.rate), int(args.width), int(args.channels), pcm)
            await async_write_event(chunk.event(), writer)

    address = urlsplit(args.uri)
    await (await asyncio.start_server(serve, address.hostname, address.port)).serve_forever()


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    for option in ("--uri", "--program", "--rate", "--width", "--channels"):
        parser.add_argument(option)
    asyncio.run(main(parser.parse_args()))
