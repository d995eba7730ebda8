"""What the page's script asks for. Changes are the protocol's own requests."""

import asyncio
import secrets
import time

from aiohttp import web

from ..protocol.errors import Refused
from ..protocol.requests import Enroll, EnrollRoom, Import
from ..server.request import Request
from ..server.requests import HANDLERS
from ..server.services import Services
from . import views
from .forms import read_form
from .jobs import Jobs

_JOB = "/api/jobs/{id:[0-9a-f]{16,32}}"


class Api:
    """The routes under /api."""

    def __init__(self, services: Services, *, wyoming_port: int, ingress: bool) -> None:
        self._services = services
        self._household = services.hearing.household
        self._connecting = {
            "send_token": services.tokens.send,
            "port": wyoming_port,
            "ingress": ingress,
        }
        self._run_id = secrets.token_hex(4)
        self.jobs = Jobs()

    def routes(self) -> list[web.RouteDef]:
        """Return the routes."""
        instant = "|".join(sorted(HANDLERS.keys() - {EnrollRoom.TYPE}))
        lasting = "|".join((Enroll.TYPE, EnrollRoom.TYPE, Import.TYPE))
        return [
            web.get("/api/live", self._live),
            web.get("/api/setup", self._setup),
            web.get("/api/household", self._members),
            web.get("/api/utterances", self._utterances),
            web.get("/api/samples/{id}", self._sample),
            web.post(f"/api/requests/{{type:{instant}}}", self._request),
            web.post(f"{_JOB}/{{type:{lasting}}}", self._start_job),
            web.get(_JOB, self._poll_job),
            web.delete(_JOB, self._cancel_job),
        ]

    async def _live(self, _: web.Request) -> web.Response:
        """Answer the page's poll. The revisions tell it when to fetch the larger parts."""
        services, household = self._services, self._household.snapshot.revision
        revisions = {
            "setup": self._run_id,
            "household": household,
            "utterances": " ".join(f"{h.id}:{h.verdict.member}" for h in services.recent.all())
            + household,
        }
        live: dict[str, object] = {
            "listening": services.hearing.rooms.listening,
            "rooms": views.rooms(services),
        }
        live["voices"] = services.hearing.voices.listing().to_dict()
        return web.json_response({"now": time.time(), **live, "revisions": revisions})

    async def _setup(self, _: web.Request) -> web.Response:
        engine, model = self._services.engine, self._services.speaker_model
        about = {"engine": engine.name, "speaker_model": model.to_dict()}
        return web.json_response({**about, **self._connecting, **views.class_curves(engine)})

    async def _members(self, _: web.Request) -> web.Response:
        return web.json_response(views.household(self._services.engine, self._household.snapshot))

    async def _utterances(self, _: web.Request) -> web.Response:
        recent = self._services.recent.all()
        return web.json_response(await asyncio.to_thread(views.utterances, recent))

    async def _sample(self, request: web.Request) -> web.FileResponse:
        """Give an enrolled clip. What was merely overheard can never be fetched."""
        sample_id = request.match_info["id"]
        if sample_id not in self._household.snapshot.samples:
            raise Refused("unknown_sample", "That sample is gone")
        return web.FileResponse(self._household.clip_path(sample_id))

    async def _request(self, request: web.Request) -> web.Response:
        handler = HANDLERS[request.match_info["type"]]
        result = await handler(Request(self._services, *await read_form(request)))
        if result.payload is None:
            return web.json_response(result.data)
        return web.Response(body=result.payload, content_type="application/zip")

    async def _start_job(self, request: web.Request) -> web.Response:
        form = await read_form(request)
        job = await self.jobs.named(request.match_info["id"])
        job.start(self._services, request.match_info["type"], *form)
        return web.json_response({})

    async def _poll_job(self, request: web.Request) -> web.Response:
        return web.json_response(self.jobs.poll(request.match_info["id"]))

    async def _cancel_job(self, request: web.Request) -> web.Response:
        job = await self.jobs.named(request.match_info["id"])
        await job.cancel()
        return web.json_response(job.state)
