"""Each study runs end to end on a few real clips, and finds what even those must show."""

from importlib import import_module

import numpy as np
import pytest
import soxr
from threadpoolctl import threadpool_limits

from studies.papers.__main__ import main
from studies.papers.bench import Bench
from tests.corpus import corpus_path, voice
from wyoming_voice_presence.audio.decode import read_audio
from wyoming_voice_presence.audio.pcm import to_pcm16
from wyoming_voice_presence.training.manifest import read_corpus


@pytest.fixture(scope="module")
def corpus():
    return read_corpus([corpus_path()])


@pytest.fixture
def study(corpus, tmp_path):
    def tables(name):
        with threadpool_limits(1):
            report = import_module(f"studies.papers.{name}").run(Bench(corpus, tmp_path, True))
        if report.figure:
            report.figure.savefig(tmp_path / "plot.png", dpi=20)
        return [table.rows for table in report.tables]

    return tables


def test_two_step(study):
    scores, confusion, speakers, paths = study("two_step")
    assert [name[1] for name in scores] == list("abcdefghi")
    for name, row in scores.items():
        assert row["mean recall, close"].percent > 40, name
        men = [int(share) for share in confusion[name]["male"].split("/")]
        assert sum(men) == 100
        assert men[0] >= 50
        *bands, _ = speakers[name].values()
        assert sum(int(count) for band in bands for count in band.split("/")) == 12
    assert list(paths) == ["close", "room", "unseen"]


def test_pitch(study):
    against_praat, against_makers = study("pitch")
    shipped = against_praat["shipped tracker"]["all"].percent
    assert shipped >= 90
    assert shipped > against_praat["printed picker"]["all"].percent > 20
    assert against_makers["Praat"]["all"].percent > 60


def test_distance(study):
    gender, furnished, bare, noisy, _ = study("distance")
    assert list(bare) == ["16 Gaussians", "64 Gaussians", "`fused`", "`two_step`"]
    assert gender["64 Gaussians"]["1 m"].percent >= 75
    assert gender["`fused`"]["5 m"].percent >= 75
    quiet, loud = (
        sum(cell.percent for row in rows.values() for cell in row.values())
        for rows in (furnished, noisy)
    )
    assert quiet > loud


def test_array(study):
    mixtures, shipped, _ = study("array")
    assert len(shipped) == 10
    assert np.mean([mixtures[way]["gender"].percent for way in shipped]) > 55
    assert all(row["three classes"].percent > 60 for row in shipped.values())


def test_bagging(study):
    gender, age, accent = study("bagging")
    assert gender["majority class"]["mean recall"].percent == 50
    assert gender["one network"]["mean recall"].percent > 50
    assert age["majority class"]["mean recall"].percent == pytest.approx(100 / 6)
    assert "the same on the shipped voice print" in age
    assert accent["bagged networks"]["accuracy"].high > accent["bagged networks"]["accuracy"].low


def test_transfer(study):
    pytest.importorskip("torch", reason="needs PyTorch: run scripts/study --test")
    gender, classes = study("transfer")
    assert list(classes) == ["dense network", "ResNet-18", "`fused`"]
    assert gender["`fused`"]["Common Voice"].percent >= 75
    for method in ("dense network", "ResNet-18"):
        assert classes[method]["speechocean762"].percent > 40


def test_tidigits_is_read_as_it_is_sold(tmp_path, capsys):
    """A stand-in with its layout and format: SPHERE files at 20 kHz, with upper-case names."""
    for group, person in {"MAN": "man", "WOMAN": "woman", "GIRL": "child"}.items():
        for index, clip in enumerate(voice(person)[:4]):
            pcm = to_pcm16(soxr.resample(read_audio(clip), 16000, 20000).astype(np.float32))
            header = (
                "NIST_1A\n   1024\nchannel_count -i 1\nsample_rate -i 20000\nsample_n_bytes -i 2\n"
                f"sample_byte_format -s2 01\nsample_count -i {len(pcm) // 2}\nend_head\n"
            )
            path = tmp_path / "TIDIGITS" / ("TRAIN", "TEST")[index % 2] / group / f"AE/{index}A.WAV"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(header.encode().ljust(1024) + pcm)
    options = ["--tidigits", tmp_path, "--cache", tmp_path / "cache", "--page", tmp_path / "none"]
    assert main(["two_step", *map(str, options)]) == 0
    row = next(line for line in capsys.readouterr().out.splitlines() if "(h) two steps" in line)
    assert float(row.split("|")[3].split()[0]) > 60
