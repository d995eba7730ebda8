"""The system's Firefox, driven over WebDriver BiDi, which Playwright cannot do for an ESR."""

import asyncio
import itertools
import json
import re
import socket
from contextlib import asynccontextmanager

import aiohttp

from harness.addon import HOST, free_port
from harness.waiting import until

TEXT = "(selector) => document.querySelector(selector)?.textContent ?? ''"
USABLE = """(selector) => {
  const element = document.querySelector(selector);
  element?.scrollIntoView({ block: "center" });
  return Boolean(element?.checkVisibility() && !element.disabled);
}"""


class Tab:
    """One tab. Elements are given by CSS selectors."""

    def __init__(self, websocket):
        self._websocket, self._ids = websocket, itertools.count()
        self.context, self.script_errors = None, []

    async def send(self, method, **params):
        command = {"id": next(self._ids), "method": method, "params": params}
        await self._websocket.send_json(command)
        while (answer := await self._websocket.receive_json()).get("id") != command["id"]:
            if answer["params"].get("type") == "javascript":
                self.script_errors.append(answer["params"]["text"])
        assert answer["type"] == "success", answer
        return answer["result"]

    async def run(self, function, text):
        """Call a JavaScript function with one string, and return its result."""
        answer = await self.send(
            "script.callFunction",
            functionDeclaration=function,
            arguments=[{"type": "string", "value": text}],
            target={"context": self.context},
            awaitPromise=True,
        )
        assert answer["type"] == "success", answer
        return answer["result"]

    async def expect(self, selector, pattern):
        async def matches():
            return re.search(pattern, (await self.run(TEXT, selector))["value"])

        try:
            await until(matches, what=f"{pattern!r} in {selector}")
        except TimeoutError as error:
            shown = await self.run(
                "(selector) => document.querySelector(selector).innerText", "body"
            )
            error.add_note(f"The page shows: {shown['value']!r}")
            raise

    async def click(self, selector):
        origin = {"type": "element", "element": await self._element(selector)}
        steps = [{"type": "pointerMove", "x": 0, "y": 0, "origin": origin}]
        steps += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        mouse = {"type": "pointer", "id": "mouse", "actions": steps}
        await self.send("input.performActions", context=self.context, actions=[mouse])

    async def choose_files(self, selector, paths):
        element, files = await self._element(selector), [*map(str, paths)]
        await self.send("input.setFiles", context=self.context, element=element, files=files)

    async def _element(self, selector):
        async def usable():
            return (await self.run(USABLE, selector))["value"]

        await until(usable, what=selector)
        node = await self.run("(selector) => document.querySelector(selector)", selector)
        return {"sharedId": node["sharedId"]}


def write_profile(folder, dead_port):
    """Turn name look-ups off, and send all but loopback to a proxy that is not there."""
    preferences = {
        "network.dns.disabled": True,
        "network.trr.mode": 5,
        "network.connectivity-service.enabled": False,
        "network.proxy.type": 1,
        "network.proxy.allow_bypass": False,
        "network.proxy.failover_direct": False,
        **dict.fromkeys(("network.proxy.http", "network.proxy.ssl"), HOST),
        **dict.fromkeys(("network.proxy.http_port", "network.proxy.ssl_port"), dead_port),
        "media.autoplay.default": 0,
        "intl.accept_languages": "en",
    }
    folder.mkdir()
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in preferences.items())
    (folder / "user.js").write_text("".join(lines))


@asynccontextmanager
async def firefox(profile, url):
    """Yield a tab with this page. A script error in it fails the test."""
    port, connector = free_port(), aiohttp.TCPConnector(resolver=aiohttp.ThreadedResolver())
    with socket.socket() as dead_end:
        dead_end.bind((HOST, 0))
        write_profile(profile, dead_end.getsockname()[1])
        process = await asyncio.create_subprocess_exec(
            *("env", f"HOME={profile}", "firefox-esr", "--headless", "--no-remote"),
            *("--profile", profile, "--remote-debugging-port", str(port)),
        )
        try:
            await until((profile / "WebDriverBiDiServer.json").exists, what="Firefox to start")
            async with (
                aiohttp.ClientSession(connector=connector) as session,
                session.ws_connect(f"ws://{HOST}:{port}/session") as websocket,
            ):
                tab = Tab(websocket)
                await tab.send("session.new", capabilities={})
                tab.context = (await tab.send("browsingContext.create", type="tab"))["context"]
                await tab.send(
                    "session.subscribe", events=["log.entryAdded"], contexts=[tab.context]
                )
                await tab.send(
                    "browsingContext.navigate", context=tab.context, url=url, wait="complete"
                )
                yield tab
                assert tab.script_errors == []
        finally:
            process.terminate()
            await process.wait()
