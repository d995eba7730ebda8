"""A real Home Assistant in a new folder, and a client for it."""

import asyncio
import json
import secrets
import shutil
import socket
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any, Self

from aiohttp import ClientSession

from . import HOST, REPOSITORY, HarnessError
from .processes import ServerProcess, free_port
from .waiting import until

USERNAME = "demo"
_INTEGRATION = "custom_components/voice_presence"


class HomeAssistant(ServerProcess):
    """One instance, with the integration in place but not set up."""

    name = "Home Assistant"

    def __init__(self, folder: Path) -> None:
        self.port = free_port()
        self.url = f"http://{HOST}:{self.port}"
        self.password = secrets.token_hex(4)
        self.tokens: dict[str, Any] = {}
        self._config = folder / "config"
        self._message_ids = count(1)
        self._turn = asyncio.Lock()
        options = ("--config", self._config, "--skip-pip")
        super().__init__([sys.executable, "-Pm", "homeassistant", *options])

        shutil.copytree(Path(__file__).with_name("config"), self._config)
        shutil.copytree(REPOSITORY / _INTEGRATION, self._config / _INTEGRATION)
        # A `server_host` in YAML would be reverted after five minutes.
        self._store("http", 1, {"server_host": [HOST], "server_port": self.port})
        # Carrying out `core_config` would add integrations that use the internet.
        self._store("onboarding", 4, {"done": ["core_config", "analytics", "integration"]})
        # These two would be set up unasked, and use it too.
        entries = [
            {"domain": domain, "entry_id": domain, "title": domain, "source": "system"}
            | {"version": 1, "data": {}, "disabled_by": "user"}
            for domain in ("analytics", "marketplace")
        ]
        self._store("core.config_entries", 1, {"entries": entries})

    def is_ready(self, output: str) -> bool:
        """Return whether its port is open."""
        with suppress(ConnectionRefusedError), socket.create_connection((HOST, self.port)):
            return True
        return False

    @asynccontextmanager
    async def running(self) -> AsyncIterator[Self]:
        """Run, logged in as the owner, until the block ends."""
        async with super().running(), ClientSession(self.url) as self._session:
            if not self.tokens:
                await self._create_owner()
            async with self._session.ws_connect("/api/websocket", max_msg_size=0) as self._socket:
                await self._socket.receive_json()
                token = self.tokens["access_token"]
                await self._socket.send_json({"type": "auth", "access_token": token})
                await self._socket.receive_json()
                await until(self._has_started, what="Home Assistant to start")
                yield self

    async def ask(self, message_type: str, /, **fields: Any) -> Any:
        """Return the result of a WebSocket command."""
        async with self._turn:
            message = {"id": next(self._message_ids), "type": message_type, **fields}
            await self._socket.send_json(message)
            reply = await self._socket.receive_json()
        if not reply["success"]:
            raise HarnessError(f"{message_type} failed: {reply['error']['message']}")
        return reply["result"]

    async def call(self, action: str, /, **data: Any) -> None:
        """Carry out an action."""
        domain, service = action.split(".")
        await self.ask("call_service", domain=domain, service=service, service_data=data)

    async def response(self, action: str, /, **data: Any) -> Any:
        """Carry out an action, and return its response."""
        domain, service = action.split(".")
        call = {"domain": domain, "service": service, "service_data": data}
        return (await self.ask("call_service", **call, return_response=True))["response"]

    async def states(self) -> dict[str, str]:
        """Return the state of every entity."""
        return {state["entity_id"]: state["state"] for state in await self.ask("get_states")}

    async def until_state(self, entity_id: str, state: str) -> None:
        """Wait for an entity to have a state."""

        async def has_state() -> bool:
            return (await self.states()).get(entity_id) == state

        await until(has_state, what=f"{entity_id} to be {state}")

    async def post(self, path: str, data: dict[str, Any]) -> Any:
        """Return the answer of the REST API."""
        headers = {"Authorization": f"Bearer {self.tokens['access_token']}"} if self.tokens else {}
        async with self._session.post(path, json=data, headers=headers) as response:
            if not response.ok:
                raise HarnessError(f"{path} failed: {await response.text()}")
            return await response.json()

    async def add_integration(self, domain: str, *answers: dict[str, Any]) -> None:
        """Go through a config flow."""
        flows = "/api/config/config_entries/flow"
        step = await self.post(flows, {"handler": domain})
        for answer in answers:
            step = await self.post(f"{flows}/{step['flow_id']}", answer)
        if step["type"] != "create_entry":
            raise HarnessError(f"{domain} was not added: {step}")

    def _store(self, key: str, version: int, data: dict[str, Any]) -> None:
        path = self._config / ".storage" / key
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps({"version": version, "key": key, "data": data}))

    async def _create_owner(self) -> None:
        async def can_onboard() -> bool:
            async with self._session.get("/api/onboarding") as response:
                return response.ok

        await until(can_onboard, what="onboarding")
        client = {"client_id": f"{self.url}/"}
        owner = {"name": "Demo", "username": USERNAME, "password": self.password, "language": "en"}
        code = (await self.post("/api/onboarding/users", owner | client))["auth_code"]
        grant = {"grant_type": "authorization_code", "code": code} | client
        async with self._session.post("/auth/token", data=grant, raise_for_status=True) as response:
            self.tokens = await response.json()

    async def _has_started(self) -> bool:
        return bool((await self.ask("get_config"))["state"] == "RUNNING")
