"""Hears a camera, opened as Home Assistant's own `stream` integration opens it."""

from collections.abc import Iterator
from contextlib import aclosing

from ..audio import Samples
from ..errors import VoicePresenceError
from ..hearing.overheard import OverheardStream
from ..protocol import limits
from ..protocol.messages import ConfiguredSource
from .threaded import ThreadedBlocks

SCHEMES = ("rtsp", "rtsps", "http", "https", "rtmp", "rtmps", "rtp", "udp", "srt")
# No `file`: neither an address nor a playlist may make the add-on read its own disk.
_PROTOCOLS = ",".join((*SCHEMES, "tcp", "tls", "crypto"))


def is_camera(uri: str) -> bool:
    """Return whether an address is one that FFmpeg opens."""
    return uri.partition("://")[0] in SCHEMES


async def pull_camera(address: ConfiguredSource, stream: OverheardStream) -> None:
    """Feed a camera's audio to a stream, until it ends."""
    async with aclosing(ThreadedBlocks(_blocks(address))) as blocks:
        async for block in blocks:
            await stream.feed(block)


def _ffmpeg_options(address: ConfiguredSource) -> dict[str, str]:
    chosen = address.options
    options = {
        "allowed_media_types": "audio",
        "protocol_whitelist": _PROTOCOLS,
        "analyzeduration": "500000",
        "rtsp_flags": "prefer_tcp",
        # Cameras sign their own certificates, so one is checked only where the user asked for it.
        "tls_verify": str(int(chosen.verify_ssl)),
        "use_wallclock_as_timestamps": str(int(chosen.use_wallclock_as_timestamps)),
    }
    return options | ({"rtsp_transport": chosen.rtsp_transport} if chosen.rtsp_transport else {})


def _blocks(address: ConfiguredSource) -> Iterator[Samples]:
    """Decode a camera's audio. FFmpeg's errors quote the address, so only their cause is kept."""
    import av  # FFmpeg's libraries cost memory that a home without cameras should not pay.

    from ..audio.decode import decode_blocks

    timeouts = (limits.CAMERA_OPEN_SECONDS, limits.SOURCE_SILENCE_SECONDS)
    try:
        with av.open(address.uri, options=_ffmpeg_options(address), timeout=timeouts) as camera:
            yield from decode_blocks(camera, limits.BLOCK_SECONDS)
    except av.ExitError:
        raise VoicePresenceError("The camera stopped answering") from None
    except av.HTTPServerError:
        raise VoicePresenceError("The camera would not play; it may have no audio track") from None
    except av.FFmpegError as error:
        raise VoicePresenceError(error.strerror) from None
