"""A stand-in for Home Assistant's ingress: a proxy on loopback, under a path prefix."""

from contextlib import asynccontextmanager

import aiohttp
from aiohttp import web

from harness.addon import HOST

PREFIX = "/api/hassio_ingress/Zx81"
PANEL = f"""<!doctype html>
<html lang="en" style="--primary-text-color: #e1e1e1; --primary-background-color: #102030">
<iframe src="{PREFIX}/" style="width: 100%; height: 90vh"></iframe>"""


@asynccontextmanager
async def ingress(port, delay=None):
    """Yield the proxy's origin. Its root is a panel with a dark theme that frames the page.

    `delay(request)` is awaited before a request that has arrived whole is passed on.
    """

    async def panel(request):
        return web.Response(text=PANEL, content_type="text/html")

    async def forward(request):
        url = f"http://{HOST}:{port}/{request.match_info['path']}"
        body = await request.read()
        if delay:
            await delay(request)
        try:
            async with session.request(
                request.method, url, headers=request.headers, data=body or None
            ) as answer:
                content = await answer.read()
        except aiohttp.ClientError:
            raise web.HTTPBadGateway from None
        return web.Response(status=answer.status, headers=answer.headers, body=content)

    app = web.Application()
    app.add_routes([web.get("/", panel), web.route("*", PREFIX + "/{path:.*}", forward)])
    runner = web.AppRunner(app, access_log=None)
    connector = aiohttp.TCPConnector(resolver=aiohttp.ThreadedResolver(), force_close=True)
    async with aiohttp.ClientSession(connector=connector) as session:
        await runner.setup()
        try:
            await web.TCPSite(runner, HOST, 0).start()
            yield f"http://{HOST}:{runner.addresses[0][1]}"
        finally:
            await runner.cleanup()
