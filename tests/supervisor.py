"""A stand-in Supervisor on loopback, and the container's entry point run as Supervisor runs it."""

import json
import queue
import subprocess
import tempfile
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from types import SimpleNamespace
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import yaml

from harness.addon import HOST, PATIENCE_SECONDS, free_port

REPOSITORY = Path(__file__).parents[1]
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
def container(entry_point, data_dir, *arguments, supervisor=None, env=(), cwd=None):
    """Run the entry point on loopback ports, from the moment that it is ready or has ended."""
    port, web_port = free_port(), free_port()
    uri, env = f"tcp://{HOST}:{port}", dict(env)
    arguments = [f"--uri={uri}", f"--web-port={web_port}", f"--data-dir={data_dir}", *arguments]
    if supervisor:
        arguments.append(f"--supervisor=http://{HOST}:{supervisor.server_port}")
        env["SUPERVISOR_TOKEN"] = TOKEN
    with (
        tempfile.NamedTemporaryFile() as output,
        subprocess.Popen(
            [*entry_point, *arguments], env=env, cwd=cwd, stdout=output, stderr=output
        ) as process,
    ):
        log = Path(output.name).read_text

        def stop():
            process.terminate()
            return process.wait(PATIENCE_SECONDS)

        def page_status(path="", token=""):
            headers = {"X-Voice-Presence-Token": token}
            try:
                response = urlopen(Request(f"http://{HOST}:{web_port}/{path}", headers=headers))
            except HTTPError as error:
                response = error
            with response:
                return response.status

        try:
            while "Ready on" not in log() and process.poll() is None:
                time.sleep(0.02)
            yield SimpleNamespace(
                process=process, port=port, uri=uri, log=log, stop=stop, page_status=page_status
            )
        finally:
            process.kill()
            print(log())
