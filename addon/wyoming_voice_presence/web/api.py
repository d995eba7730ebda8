"""What the page's script asks for. Changes are the protocol's own household requests."""

import asyncio
import json
import secrets
import time
from dataclasses import dataclass, field
from typing import Any

from aiohttp import BodyPartReader, web
from aiohttp.http import HttpProcessingError

from ..protocol import limits
from ..protocol.messages import Refused, Request, as_refusal
from ..server.hub import Hub
from ..server.requests import HANDLERS
from . import views

_KEPT_RECORDINGS = 8


@dataclass
class _Recording:
    """An enrolment in a room. It is polled, because proxies cut and buffer long requests."""

    state: dict[str, Any] = field(default_factory=dict)
    task: asyncio.Task[None] = field(init=False)

    async def run(self, hub: Hub, fields: dict[str, Any]) -> None:
        try:
            reply = await HANDLERS["enroll-room"](Request(hub, fields, [], self._progress))
            self.state = {"result": reply.data}
        except Exception as error:
            self.state = {"error": as_refusal(error).event().data}

    async def _progress(self, progress: dict[str, Any]) -> None:
        self.state = {"progress": progress}


class Api:
    """The routes under /api."""

    def __init__(self, hub: Hub, *, ingress: bool) -> None:
        self._hub = hub
        self._ingress = ingress
        self._run_id = secrets.token_hex(4)
        self._recordings: dict[str, _Recording] = {}

    def routes(self) -> list[web.RouteDef]:
        """Return the routes."""
        instant = "|".join(sorted(HANDLERS.keys() - {"enroll-room"}))
        return [
            web.get("/api/live", self._live),
            web.get("/api/setup", self._setup),
            web.get("/api/household", self._household),
            web.get("/api/utterances", self._utterances),
            web.get("/api/samples/{id}", self._sample),
            web.post(f"/api/requests/{{type:{instant}}}", self._request),
            web.post("/api/recordings", self._start_recording),
            web.get("/api/recordings/{id}", self._recording),
            web.delete("/api/recordings/{id}", self._cancel_recording),
        ]

    async def close(self) -> None:
        """Cancel the enrolments that are under way."""
        tasks = [recording.task for recording in self._recordings.values()]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _live(self, _: web.Request) -> web.Response:
        """Answer the page's poll. The revisions tell it when to fetch the larger parts."""
        hub = self._hub
        revisions = {
            "setup": self._run_id,
            "household": hub.household.snapshot.revision,
            "utterances": " ".join(heard.id for heard in hub.recent.all()),
        }
        live = {"now": time.time(), "rooms": hub.snapshot(), "revisions": revisions}
        return web.json_response(live)

    async def _setup(self, _: web.Request) -> web.Response:
        hub = self._hub
        connecting = {"send_token": hub.tokens.send, "port": hub.port, "ingress": self._ingress}
        return web.json_response(
            {"engine": hub.engine.name, **connecting, **views.class_curves(hub.engine)}
        )

    async def _household(self, _: web.Request) -> web.Response:
        return web.json_response(views.household(self._hub.engine, self._hub.household.snapshot))

    async def _utterances(self, _: web.Request) -> web.Response:
        return web.json_response(await asyncio.to_thread(views.utterances, self._hub.recent.all()))

    async def _sample(self, request: web.Request) -> web.FileResponse:
        """Give an enrolled clip. What was merely overheard can never be fetched."""
        household, sample_id = self._hub.household, request.match_info["id"]
        if sample_id not in household.snapshot.samples:
            raise Refused("unknown_sample", "That sample is gone")
        return web.FileResponse(household.clip_path(sample_id))

    async def _request(self, request: web.Request) -> web.Response:
        fields, files = await _read_form(request)
        handler = HANDLERS[request.match_info["type"]]
        reply = await handler(Request(self._hub, fields, files, _ignore))
        if reply.payload is None:
            return web.json_response(reply.data)
        return web.Response(body=reply.payload, content_type="application/zip")

    async def _start_recording(self, request: web.Request) -> web.Response:
        fields, _ = await _read_form(request)
        if len(self._recordings) >= _KEPT_RECORDINGS:
            self._recordings.pop(next(iter(self._recordings))).task.cancel()
        recording_id = secrets.token_hex(8)
        recording = self._recordings[recording_id] = _Recording()
        recording.task = asyncio.create_task(recording.run(self._hub, fields))
        return web.json_response({"id": recording_id})

    async def _recording(self, request: web.Request) -> web.Response:
        if (recording := self._recordings.get(request.match_info["id"])) is None:
            raise Refused("failed", "The add-on stopped listening: try again")
        return web.json_response(recording.state)

    async def _cancel_recording(self, request: web.Request) -> web.Response:
        if recording := self._recordings.pop(request.match_info["id"], None):
            recording.task.cancel()
        return web.json_response({})


async def _ignore(_: dict[str, Any]) -> None:
    """Drop progress that nobody is waiting for."""


async def _read_form(request: web.Request) -> tuple[dict[str, Any], list[tuple[str, bytes]]]:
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
