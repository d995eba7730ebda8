"""A process that talks without end: `python -m tests.stress.source KIND PORT CLIP`."""

import asyncio
import sys
from pathlib import Path

import numpy as np

from harness.devices import Air, Camera, Microphone
from wyoming_voice_presence.audio import SAMPLE_RATE_HZ
from wyoming_voice_presence.audio.decode import read_audio
from wyoming_voice_presence.audio.pcm import to_pcm16

KINDS = {"microphone": Microphone, "camera": Camera}
REPEATS = 300


async def main(kind, port, clip):
    air = Air()
    air.say(np.tile(np.pad(read_audio(Path(clip)), (0, SAMPLE_RATE_HZ)), REPEATS))
    if kind == "pipe":
        async for block in air.blocks():
            sys.stdout.buffer.write(to_pcm16(block))
            sys.stdout.buffer.flush()
    device = KINDS[kind](air)
    device.port = int(port)
    async with device:
        await asyncio.Future()


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
