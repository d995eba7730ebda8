"""Serves the page, to Supervisor's ingress alone or else to whoever has the token."""

import ipaddress
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from urllib.parse import unquote

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from ..errors import VoicePresenceError
from ..protocol.errors import Refused, as_refusal, reason
from ..server.services import Services
from ..server.tokens import Tokens
from .api import Api

_LOGGER = logging.getLogger(__name__)

TOKEN_HEADER = "X-Voice-Presence-Token"

_STATIC = Path(__file__).parent / "static"
_SHUTDOWN_SECONDS = 1.0
_STATUS = {"unauthorized": 401, "forbidden": 403, "too_large": 413, "internal": 500}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; media-src blob:; base-uri 'none'; frame-ancestors 'self'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


@asynccontextmanager
async def serve_page(
    services: Services,
    *,
    host: str,
    port: int,
    wyoming_port: int,
    ingress_address: str | None = None,
) -> AsyncIterator[int]:
    """Serve the page, and give the port that was bound."""
    api = Api(services, wyoming_port=wyoming_port, ingress=ingress_address is not None)
    app = web.Application(middlewares=[_answer_errors, _guard(services.tokens, ingress_address)])
    app.add_routes([web.get("/", _index), web.static("/static", _STATIC), *api.routes()])
    app.on_response_prepare.append(_add_headers)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=_SHUTDOWN_SECONDS)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as error:
            message = f"Cannot serve the page on {host}:{port}: {reason(error)}"
            raise VoicePresenceError(message) from error
        yield runner.addresses[0][1]
    finally:
        await runner.cleanup()
        await api.jobs.close()


def _guard(tokens: Tokens, ingress_address: str | None) -> Middleware:
    """Admit by the socket's own peer address, never by a header that claims one."""
    try:
        ingress = None if ingress_address is None else ipaddress.ip_address(ingress_address)
    except ValueError as error:
        raise VoicePresenceError(f"The ingress address: {error}") from error

    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        if ingress and request.remote != str(ingress):
            raise Refused("forbidden", "Open this page from Home Assistant")
        if request.path != "/" and not request.match_info.get("filename"):
            # Ingress needs no token, but still the header: no other site can make a browser add it.
            token = request.headers.get(TOKEN_HEADER)
            if token is None or not (ingress or tokens.role(unquote(token)) == "main"):
                raise Refused("unauthorized", "The token is wrong")
        return await handler(request)

    return guard


@web.middleware
async def _answer_errors(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except (web.HTTPException, ConnectionError):
        raise
    except Exception as error:
        refusal = as_refusal(error)
        _LOGGER.debug("Refused %s: %s", request.remote, refusal)
        return web.json_response(refusal.event().data, status=_STATUS.get(refusal.code, 400))


async def _index(_: web.Request) -> web.FileResponse:
    return web.FileResponse(_STATIC / "index.html")


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
    private = request.path.startswith("/api/")
    response.headers["Cache-Control"] = "no-store" if private else "no-cache"
