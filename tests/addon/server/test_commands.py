"""`serve` and `send`, as real processes."""

import json
import os
import subprocess

import pytest

from harness.addon import HOST, AddonProcess, cli, free_port
from tests.corpus import voice
from wyoming_voice_presence.audio.pcm import to_pcm16
from wyoming_voice_presence.errors import VoicePresenceError
from wyoming_voice_presence.server.tokens import Tokens

from .conftest import talk

FIELDS = [
    "speaker_class",
    "age_group",
    "probabilities",
    "confidence",
    "member",
    "member_id",
    "pitch_hz",
]


@pytest.fixture(scope="module")
def addon(tmp_path_factory):
    with AddonProcess(tmp_path_factory.mktemp("data"), token=None) as addon:
        addon.token = (addon.data_dir / "token").read_text().strip()
        yield addon
        assert addon.stop() == 0
        assert addon.token not in addon.log
        assert "Traceback" not in addon.log


def run(command, **options):
    return subprocess.run(command, capture_output=True, timeout=90, **options)


def assert_one_line_failure(result, cause):
    assert (result.returncode, result.stdout) == (1, b"")
    [line] = result.stderr.decode().splitlines()
    assert cause in line


def test_a_file_gets_its_verdict_and_one_log_line(addon):
    [verdict] = addon.send("Zoë's room", voice("man")[0])
    assert list(verdict) == [*FIELDS, "speech_seconds", "voice", "room", "start", "seconds"]
    assert (verdict["speaker_class"], verdict["room"]) == ("male", "Zoë's room")
    [line] = [line for line in addon.log.splitlines() if "Zoë's room" in line]
    assert "male" in line


def test_standard_input_may_be_raw_or_a_streamed_wav(addon):
    pcm = to_pcm16(talk("man", "child"))
    to_wav = "ffmpeg -v error -f s16le -ar 16000 -i - -ar 44100 -ac 2 -f wav -"
    command = cli("send", "--uri", addon.uri, "--room", "hall", "--json", "-")
    environment = os.environ | {"VOICE_PRESENCE_TOKEN": addon.send_token}
    for audio in (pcm, run(to_wav.split(), input=pcm).stdout):
        result = run(command, input=audio, env=environment)
        man, child = map(json.loads, result.stdout.splitlines())
        assert man["speaker_class"] == "male"
        assert child["start"] > man["start"] + man["speech_seconds"]


@pytest.mark.parametrize(
    "form", ["-id3v2_version 0 -f mp3", "-f adts", "-f caf", "-f mpegts", "-f ipod"]
)
def test_standard_input_may_be_any_recording(addon, tmp_path, form):
    file = tmp_path / "recording"
    run(["ffmpeg", "-i", voice("man")[0], *form.split(), file], check=True)
    with file.open("rb") as redirected:
        result = run(addon.send_command("hall", "-"), stdin=redirected)
    assert json.loads(result.stdout)["speaker_class"] == "male"


def test_send_never_ends_without_a_word(addon):
    command = addon.send_command("hall", "-")
    assert_one_line_failure(run(command, input=b""), "holds no audio")
    assert b"nothing was heard" in run(command, input=bytes(32_000)).stderr


def test_a_wrong_token_ends_even_a_live_send(addon, tmp_path):
    (tmp_path / "token").write_text("wrong\n")
    options = ("--uri", addon.uri, "--token-file", tmp_path / "token", "--room", "hall")
    silent, open_end = os.pipe()
    try:
        assert_one_line_failure(run(cli("send", *options, "-"), stdin=silent), "token is wrong")
    finally:
        os.close(silent)
        os.close(open_end)


def test_failures_name_their_cause(addon, tmp_path):
    assert_one_line_failure(run(addon.send_command("hall", tmp_path / "gone.wav")), "gone.wav")
    nobody = ("--uri", f"tcp://{HOST}:{free_port()}", "--token", "t", "--room", "hall")
    assert_one_line_failure(run(cli("send", *nobody, voice("man")[0])), "refused")
    taken = run(cli("serve", "--uri", addon.uri, "--data-dir", tmp_path))
    assert_one_line_failure(taken, "already in use")


def test_tokens_are_made_once_and_kept_private(tmp_path):
    first = Tokens.load(tmp_path / "new")
    assert Tokens.load(tmp_path / "new") == first != Tokens.load(tmp_path / "other")
    assert [first.role(token) for token in (first.main, first.send, "")] == ["main", "send", None]
    assert {path.stat().st_mode & 0o777 for path in (tmp_path / "new").iterdir()} == {0o600}
    assert Tokens.load(tmp_path / "new", "given") == Tokens("given", first.send)
    with pytest.raises(VoicePresenceError, match="Cannot keep a token"):
        Tokens.load(tmp_path / "new/token")
