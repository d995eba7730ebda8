"""Hears a Wyoming microphone."""

import time

from ..errors import VoicePresenceError
from ..hearing.feed import PcmFeed
from ..hearing.overheard import OverheardStream
from ..protocol import limits
from ..protocol.addresses import host_and_port
from ..protocol.errors import Refused
from ..protocol.framing import Link
from ..protocol.messages import AudioFormat, ConfiguredSource

_NO_AUDIO = "It answers, but sends no audio. An earlier recorder may still hold its sound card"


async def pull_microphone(address: ConfiguredSource, stream: OverheardStream) -> None:
    """Feed a microphone's audio to a stream, until it ends."""
    link = await Link.connect(*host_and_port(address.uri))
    link.gather_seconds = stream.source.gather_seconds
    feed: PcmFeed | None = None
    heard_at = time.monotonic()
    try:
        while event := await link.read(limits.SOURCE_SILENCE_SECONDS):
            if event.type == "audio-chunk" and event.payload:
                feed = feed or PcmFeed(
                    stream, AudioFormat.from_dict(event.data), block_seconds=limits.BLOCK_SECONDS
                )
                await feed.feed(event.data, event.payload, more=link.has_gathered)
                heard_at = time.monotonic()
            elif time.monotonic() - heard_at > limits.SOURCE_SILENCE_SECONDS:
                raise VoicePresenceError(_NO_AUDIO)
    except Refused as refusal:
        if refusal.code == "timeout" and feed is None:
            raise VoicePresenceError(_NO_AUDIO) from None
        raise
    finally:
        link.abort()
