"""A stand-in Supervisor on loopback, and the container's entry point run as Supervisor runs it."""

import json
import queue
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import yaml

from harness import HOST, PATIENCE_SECONDS, REPOSITORY, HarnessError
from harness.addon import AddonProcess, free_port

ADDON = REPOSITORY / "addon"
CONFIG = yaml.safe_load((ADDON / "config.yaml").read_text())
TOKEN = "supervisor-token"


class Supervisor(HTTPServer):
    """Takes discovery by Supervisor's rules, after failing `outages` times."""

    def __init__(self, outages=0):
        super().__init__((HOST, free_port()), _Discovery)
        self.outages = outages
        self.discovered = queue.Queue()
        self._thread = threading.Thread(target=self.serve_forever, args=[0.02])

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self._thread.join()
        self.server_close()

    def next_discovery(self):
        return self.discovered.get(timeout=PATIENCE_SECONDS)


class _Discovery(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.server.outages:
            self.server.outages -= 1
            self.send_error(503)
        elif self.headers["Authorization"] != f"Bearer {TOKEN}":
            self.send_error(401)
        elif self.path != "/discovery" or body.keys() != {"service", "config"}:
            self.send_error(400)
        elif body["service"] not in CONFIG["discovery"]:
            self.send_error(403)
        else:
            self.send_response(200)
            self.end_headers()
            self.server.discovered.put(body["config"])


def write_options(data_dir, **changes):
    """Write the add-on's options where Supervisor puts them."""
    (data_dir / "options.json").write_text(json.dumps(CONFIG["options"] | changes))


@contextmanager
def container(entry_point, data_dir, *arguments, supervisor=None, env=None, cwd=None):
    """Run the entry point on loopback ports, from the moment that it is ready or has ended."""
    env = {"PYTHONPATH": str(ADDON)} if env is None else dict(env)
    if supervisor:
        arguments += (f"--supervisor=http://{HOST}:{supervisor.server_port}",)
        env["SUPERVISOR_TOKEN"] = TOKEN
    addon = AddonProcess(
        data_dir, *arguments, token=None, web=True, entry_point=entry_point, env=env, cwd=cwd
    )

    def page_status(path="", token=""):
        headers = {"X-Voice-Presence-Token": token}
        try:
            response = urlopen(Request(f"http://{HOST}:{addon.web_port}/{path}", headers=headers))
        except HTTPError as error:
            response = error
        with response:
            return response.status

    try:
        with suppress(HarnessError):
            addon.start()
        yield SimpleNamespace(
            process=addon.process,
            port=addon.port,
            uri=addon.uri,
            log=lambda: addon.log,
            stop=addon.stop,
            page_status=page_status,
        )
    finally:
        addon.kill()
        print(addon.log)
