"""Reads the page's uploads."""

import json
from typing import Any

from aiohttp import BodyPartReader, web
from aiohttp.http import HttpProcessingError

from ..protocol import limits
from ..protocol.errors import Refused


async def read_form(request: web.Request) -> tuple[dict[str, Any], list[tuple[str, bytes]]]:
    """Read a JSON object and then any files. Unlike `request.post`, this puts no audio on disk."""
    too_large = Refused(
        "too_large",
        f"Upload at most {limits.UPLOAD_FILES} files and {limits.UPLOAD_BYTES // limits.MIB} MiB",
    )
    if (request.content_length or 0) > limits.UPLOAD_BYTES:
        raise too_large
    parts: list[tuple[str, bytes]] = []
    space = limits.UPLOAD_BYTES
    try:
        async for part in await request.multipart():
            if not isinstance(part, BodyPartReader):
                raise ValueError("nested parts")
            content = bytearray()
            while chunk := await part.read_chunk(64 * limits.KIB):
                content += chunk
                if len(content) > space:
                    raise too_large
            space -= len(content)
            parts.append((part.filename or "", bytes(content)))
            if len(parts) > 1 + limits.UPLOAD_FILES:
                raise too_large
        (_, fields), *files = parts
        return {**json.loads(fields[: limits.HEADER_BYTES])}, files
    except (
        AssertionError,
        HttpProcessingError,
        KeyError,
        RecursionError,
        TypeError,
        ValueError,
    ) as error:
        raise Refused("bad_request", "Expected a form: a JSON object, then any files") from error
