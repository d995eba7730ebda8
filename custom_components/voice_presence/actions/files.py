"""The recordings and archives that actions read and write."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Final

from homeassistant.components import media_source
from homeassistant.core import HomeAssistant

from ..addon.requests import File
from ..const import DOMAIN
from ..texts import refusal

MAX_UPLOAD_MIB: Final = 64


def archive_path(hass: HomeAssistant, filename: str) -> Path:
    """Return where an archive lives: not under `media` or `www`, which others can read."""
    if filename != Path(filename).name or filename.startswith(".") or not filename.isprintable():
        raise refusal("invalid_filename", filename=filename)
    return Path(hass.config.path(DOMAIN, filename))


async def async_read_media(hass: HomeAssistant, media: Sequence[Mapping[str, Any]]) -> list[File]:
    """Read what the media selector chose."""
    paths = []
    for item in media:
        media_id = item["media_content_id"]
        try:
            path = (await media_source.async_resolve_media(hass, media_id, None)).path
        except media_source.Unresolvable as error:
            raise refusal("unreadable_file", file=media_id, error=error) from error
        if path is None:
            raise refusal("not_a_local_file", file=media_id)
        paths.append(path)
    return await hass.async_add_executor_job(read_files, paths)


def read_files(paths: Sequence[Path]) -> list[File]:
    """Read files, unless together they are more than the add-on takes."""
    try:
        if sum(path.stat().st_size for path in paths) > MAX_UPLOAD_MIB * 2**20:
            raise refusal("files_too_large", limit=MAX_UPLOAD_MIB)
        return [File(name=path.name, payload=path.read_bytes()) for path in paths]
    except OSError as error:
        raise refusal("unreadable_file", file=error.filename, error=error.strerror) from error


def write_new_file(path: Path, content: bytes) -> None:
    """Write a file that only Home Assistant can read, and never over another."""
    try:
        path.parent.mkdir(mode=0o700, exist_ok=True)
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.write(content)
        except OSError:
            path.unlink()
            raise
    except OSError as error:
        raise refusal("unwritable_file", file=path, error=error.strerror) from error
