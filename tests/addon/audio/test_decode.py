import io
import socket

import numpy as np
import pytest

from tests.sounds import RATE, buzz, encode
from wyoming_voice_presence.audio import AudioError
from wyoming_voice_presence.audio.decode import read_audio, read_blocks
from wyoming_voice_presence.speech.pitch import track_pitch

TONE = buzz(200, 2)


def assert_is_the_tone(samples):
    assert samples.dtype == np.float32
    assert len(samples) == pytest.approx(len(TONE), abs=0.15 * RATE)
    assert np.nanmedian(track_pitch(samples)) == pytest.approx(200, rel=0.01)
    assert samples.std() == pytest.approx(TONE.std(), rel=0.35)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        *(
            ("a.wav", f"-c:a pcm_{codec} -ar 44100")
            for codec in ("u8", "s16le", "s24le", "s32le", "s64le", "f32le", "f64le", "mulaw")
        ),
        ("a.wav", "-c:a adpcm_ima_wav -ar 8000"),
        ("a.wav", "-rf64 always -ac 6 -ar 96000"),
        ("a.flac", "-ar 48000 -ac 2"),
        ("a.mp3", "-ar 44100 -ac 2"),
        ("a.m4a", "-ar 44100"),
        ("a.m4a", "-ar 48000 -ac 8"),
        ("a.ogg", "-c:a libvorbis"),
        ("a.webm", "-c:a libopus"),
        ("a.ts", "-c:a aac"),
        ("a.m2ts", "-c:a ac3 -ar 48000"),
        ("a.mpg", "-ar 44100"),
        ("a.caf", ""),
        ("phone.wav", "-f 3gp -c:a aac"),
        ("phone.wav", "-f mp4 -c:a aac"),
        ("concat:odd name.mp3", "-f wav"),
    ],
)
def test_every_usual_format_opens(tmp_path, name, options):
    path = encode(TONE, tmp_path / name, *options.split())
    assert_is_the_tone(read_audio(path))
    assert_is_the_tone(read_audio(io.BytesIO(path.read_bytes())))


@pytest.mark.parametrize("name", ["video.mkv", "video.mp4"])
def test_the_default_track_is_read(tmp_path, name):
    inputs = "-f lavfi -i sine=440:d=2 -f lavfi -i color=s=16x16:d=2 -map 2 -map 1 -map 0"
    options = "-c:v mpeg4 -c:a aac -disposition:a:0 0 -disposition:a:1 default"
    assert_is_the_tone(read_audio(encode(TONE, tmp_path / name, *inputs.split(), *options.split())))


def test_tags_need_not_be_utf8(tmp_path):
    path = encode(TONE, tmp_path / "a.wav", "-metadata", "title=ZoX")
    path.write_bytes(path.read_bytes().replace(b"ZoX", "Zoë".encode("latin-1")))
    assert_is_the_tone(read_audio(path))


def test_a_damaged_packet_or_cut_end_loses_only_itself(tmp_path):
    data = bytearray(encode(TONE, tmp_path / "a.mp3").read_bytes())
    data[3000:3100] = b"\xff" * 100
    assert len(read_audio(io.BytesIO(data[:-50]))) > 0.85 * len(TONE)


def test_recordings_of_two_rates_joined_end_to_end(tmp_path):
    files = [encode(TONE, tmp_path / "a.aac", "-ar", r).read_bytes() for r in ("16k", "48k")]
    assert len(read_audio(io.BytesIO(b"".join(files)))) == pytest.approx(4 * RATE, rel=0.1)


def test_samples_that_are_not_numbers_become_silence(tmp_path):
    broken = TONE.copy()
    broken[100:104] = np.nan, np.inf, -np.inf, 1e38
    samples = read_audio(encode(broken, tmp_path / "a.wav", "-c:a", "pcm_f32le"))
    assert samples[99:105].tolist() == [TONE[99], 0, 0, 0, 0, TONE[104]]


@pytest.mark.parametrize("content", [b"", b"just some text\n" * 50, b"RIFF\0\0\0\0WAVE"])
def test_other_files_are_refused(content):
    with pytest.raises(AudioError, match="not readable as audio"):
        read_audio(io.BytesIO(content))


def test_each_fault_is_named(tmp_path):
    with pytest.raises(AudioError, match="No such file"):
        read_audio(tmp_path / "missing.wav")
    with pytest.raises(AudioError, match="Is a directory"):
        read_audio(tmp_path)
    with pytest.raises(AudioError, match="holds no audio"):
        read_audio(encode(TONE[:0], tmp_path / "empty.wav"))
    with pytest.raises(AudioError, match="1000 Hz is outside"):
        read_audio(encode(TONE, tmp_path / "slow.wav", "-ar", "1000"))
    with pytest.raises(AudioError, match="longer than the limit of 1 s"):
        read_audio(encode(TONE, tmp_path / "long.wav"), max_seconds=1)


@pytest.mark.usefixtures("socket_enabled")
def test_a_playlist_opens_nothing_else(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    encode(TONE, tmp_path / "private.wav")
    with pytest.raises(AudioError):
        read_audio(io.BytesIO(b"ffconcat version 1.0\nfile private.wav\n"))
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/a.ts"
        playlist = tmp_path / "a.m3u8"
        playlist.write_text(
            f"#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\n{address}\n#EXT-X-ENDLIST\n"
        )
        with pytest.raises(AudioError):
            read_audio(playlist)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_a_long_file_comes_in_bounded_blocks(tmp_path):
    blocks = list(read_blocks(encode(buzz(200, 30), tmp_path / "a.flac")))
    assert sum(map(len, blocks)) == 30 * RATE
    assert max(map(len, blocks)) < 5 * RATE
