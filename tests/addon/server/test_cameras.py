"""Cameras behind a real RTSP server, MediaMTX, with a certificate that it signed itself."""

import shutil
import socket
import subprocess
from contextlib import ExitStack, suppress

import pytest
import yaml

from harness.addon import HOST, free_port
from harness.waiting import until
from tests.corpus import voice

pytestmark = pytest.mark.skipif(not shutil.which("mediamtx"), reason="mediamtx is not on the PATH")


def listens(port):
    with suppress(ConnectionRefusedError), socket.create_connection((HOST, port)):
        return True
    return False


@pytest.fixture
async def addresses(tmp_path):
    """Play a man without end, and give his address by each scheme."""
    ports = {scheme: free_port() for scheme in ("rtsp", "rtsps", "rtmp", "http")}
    certificate = "req -x509 -newkey rsa:2048 -nodes -keyout key -out crt -subj /CN=camera"
    subprocess.run(["openssl", *certificate.split()], cwd=tmp_path, check=True, capture_output=True)
    settings = {
        "rtspTransports": ["tcp"],
        "rtspEncryption": "optional",
        "rtspServerKey": "key",
        "rtspServerCert": "crt",
        "webrtc": False,
        "srt": False,
        "hlsVariant": "mpegts",
        "paths": {"live": {}},
        **{f"{s.replace('http', 'hls')}Address": f"{HOST}:{port}" for s, port in ports.items()},
    }
    (tmp_path / "server.yml").write_text(yaml.safe_dump(settings))
    addresses = {scheme: f"{scheme}://{HOST}:{port}/live" for scheme, port in ports.items()}
    publish = ["ffmpeg", "-v", "error", "-re", "-stream_loop", "-1", "-i", voice("man")[0]]
    publish += [*["-c:a", "aac", "-rtsp_transport", "tcp", "-f", "rtsp"], addresses["rtsp"]]
    with ExitStack() as stack:

        def start(command):
            process = subprocess.Popen(command, cwd=tmp_path, stdin=subprocess.DEVNULL)
            stack.enter_context(process)
            stack.callback(process.kill)

        start(["mediamtx", "server.yml"])
        await until(lambda: all(map(listens, ports.values())))
        start(publish)
        yield addresses | {"http": f"{addresses['http']}/index.m3u8"}


async def test_every_kind_of_address_is_heard_and_a_certificate_checked_only_if_asked(
    app, connect, addresses
):
    sources = [{"id": scheme, "name": scheme, "uri": uri} for scheme, uri in addresses.items()]
    strict = {"id": "strict", "name": "strict", "uri": addresses["rtsps"]}
    strict["options"] = {"verify_ssl": True, "rtsp_transport": "tcp", "extra_part_wait_time": 1}
    control = await connect()
    await control.configure({"id": "porch", "sources": [*sources, strict]})
    expected = dict.fromkeys(addresses, "up") | {"strict": "down"}
    await until(lambda: {source.id: source.state for source in app.sources} == expected)

    await control.configure({"id": "porch", "sources": [sources[1]]})
    await until(lambda: len(app.sources) == 1)
    app.recent.clear()
    [heard, *_] = await until(app.recent.all)
    assert (heard.origin.name, heard.verdict.speaker_class) == ("rtsps", "male")
    await control.configure()
