"""Loading, checking, changing and fetching the speaker model."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from tests.corpus import speaker_model_path, voice
from wyoming_voice_presence.classify import speaker_model
from wyoming_voice_presence.classify.engines import NETWORK_FILE, SHIPPED_WEIGHTS, load_engine
from wyoming_voice_presence.classify.prints import unit
from wyoming_voice_presence.cli import fetch_model, main

from .family import engine, home, said


def with_a_hole(data):
    return data[:3_000_000] + bytes(20_000_000) + data[23_000_000:]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "is not a file"),
        (lambda _: b"<html>Not found</html>", "Protobuf parsing failed"),
        (lambda _: (SHIPPED_WEIGHTS / NETWORK_FILE).read_bytes(), "metadata has no output_dim"),
        (lambda model: model[:9_000_000], "Protobuf parsing failed"),
        (with_a_hole, "cannot use"),
    ],
    ids=["missing", "a page", "another network", "cut short", "a hole"],
)
def test_a_wrong_file_is_one_clear_line(content, cause, tmp_path, capfd):
    path = tmp_path / "model.onnx"
    if content:
        path.write_bytes(content(speaker_model_path().read_bytes()))
    options = ["--data-dir", str(tmp_path), "--speaker-model", str(path)]
    assert main(["classify", str(voice("man")[0]), *options]) == 1
    printed, error = capfd.readouterr()
    assert (printed, error.count("\n")) == ("", 1)
    assert str(path) in error
    assert cause in error


def altered(monkeypatch, alter):
    """Load the test model as a processor that does `alter(print, optimised)` to its results."""

    class Altered(speaker_model.SpeakerModel):
        def __init__(self, path, *, optimised):
            super().__init__(path, optimised=optimised)
            self.optimised = optimised

        def embed(self, samples):
            return unit(alter(super().embed(samples), self.optimised).astype(np.float32))

    monkeypatch.setattr(speaker_model, "SpeakerModel", Altered)
    return load_engine().with_speaker_model(speaker_model_path())


@pytest.mark.parametrize(
    "fault", [np.ones_like, lambda x: x * np.nan, np.random.default_rng(0).permutation]
)
def test_a_faulty_processor_is_found(fault, monkeypatch):
    with pytest.raises(speaker_model.SpeakerModelError, match="does not tell known voices apart"):
        altered(monkeypatch, lambda found, _: fault(found))


def test_a_faulty_optimiser_is_done_without(monkeypatch):
    loaded = altered(monkeypatch, lambda found, optimised: found[::-1] if optimised else found)
    words = said("man", 5)
    assert loaded.speaker_model.embed(words) @ engine(True).speaker_model.embed(words) > 0.999


def test_a_model_that_puts_all_voices_close_together_names_no_guest(monkeypatch):
    voices = home(altered(monkeypatch, lambda found, _: np.append(found, 1.5)), ["woman"])
    for person, name in (("woman", "woman"), ("guest", None)):
        assert {voices.decide_recording([said(person, i)]).member for i in range(5, 10)} == {name}


def test_adding_and_removing_the_model_loses_nobody(tmp_path, capsys, monkeypatch):
    files, data = [str(path) for path in voice("woman")], ["--data-dir", str(tmp_path)]
    assert main(["enroll", "Ann", *files[:3], "--class", "female", *data]) == 0
    for model in (speaker_model_path(), "off"):
        monkeypatch.setenv("VOICE_PRESENCE_SPEAKER_MODEL", str(model))
        capsys.readouterr()
        assert main(["classify", "--json", files[8], *data]) == 0
        assert json.loads(capsys.readouterr().out)["member"] == "Ann"


@pytest.fixture
def hub(monkeypatch):
    """Serve `hub.body` as the hub does, after a redirect. The right file is `hub.model`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.paths.append(self.path)
            is_file = self.path == "/file"
            self.send_response(server.status if is_file else 302)
            self.send_header("Location", "/file")
            self.send_header("Content-Length", str(server.length if is_file else 0))
            self.end_headers()
            self.wfile.write(server.body if is_file else b"")

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.body = server.model = b"Not really a model. " * 20_000
        server.paths, server.status, server.length = [], 200, len(server.model)
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setattr("tqdm.tqdm.monitor_interval", 0)  # Or a thread outlives the test.
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(fetch_model, "SHA256", hashlib.sha256(server.model).hexdigest())
        monkeypatch.setattr(fetch_model, "SIZE_BYTES", len(server.model))
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_a_fetched_model_is_used_from_then_on(hub, tmp_path, capsys):
    data, target = ["--data-dir", str(tmp_path / "new")], tmp_path / "new/speaker-model.onnx"
    assert main(["fetch-model", *data]) == 0
    assert "100%" in capsys.readouterr().err
    assert target.read_bytes() == hub.model
    assert main(["fetch-model", *data]) == 0
    assert hub.paths == [f"/{fetch_model.HUB_PATH}", "/file"]

    assert main(["classify", str(voice("man")[0]), *data]) == 1
    assert f"cannot use {target}" in capsys.readouterr().err
    assert main(["classify", str(voice("man")[0]), "--speaker-model", "off", *data]) == 0


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"status": 503, "body": b"", "length": 0}, "HTTP Error 503"),
        ({"body": b"Log in first", "length": 12}, "SHA-256 differs"),
        ({"body": b"Not really"}, "broke off"),
    ],
)
def test_a_failed_fetch_changes_nothing(hub, fault, cause, tmp_path, capsys):
    vars(hub).update(fault)
    (earlier := tmp_path / "speaker-model.onnx").write_bytes(b"earlier")
    assert main(["fetch-model", "--data-dir", str(tmp_path)]) == 1
    assert cause in capsys.readouterr().err
    assert [(path, path.read_bytes()) for path in tmp_path.iterdir()] == [(earlier, b"earlier")]
