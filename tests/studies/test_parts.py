"""The simulation, the cache and the page that the studies share."""

from pathlib import Path

import numpy as np
import pytest
from scipy.signal import coherence

from studies.papers import array, bagging, rooms, two_step
from studies.papers.__main__ import ROOT, STUDIES, main
from studies.papers.bench import Bench, answers
from studies.papers.hmm import GMMHMM, fit_hmm
from studies.papers.report import Report, gain, panels, publish
from wyoming_voice_presence.errors import VoicePresenceError
from wyoming_voice_presence.training.evaluation import Table
from wyoming_voice_presence.training.manifest import Corpus, LabelledClip

ROOM = rooms.RoomAcoustics(reverberation_seconds=0.4, snr_at_1_m_db=20)


def clip(speaker, split="test", label="male"):
    return LabelledClip(path=Path(f"{speaker}.wav"), label=label, split=split, speaker=str(speaker))


def test_distance_fades_the_direct_sound_and_not_the_echoes():
    near, far = (ROOM.response(metres, np.random.default_rng(0)) for metres in (1, 4))
    assert np.square(near).sum() == pytest.approx(1)
    assert far[0] == pytest.approx(near[0] / 4)
    assert far[1:] == pytest.approx(near[1:], abs=1e-6)


def test_the_microphone_that_faces_the_speaker_hears_first_and_loudest():
    rng = np.random.default_rng(0)
    ring = rooms.on_ring(ROOM.response(1, rng), np.pi / 2, rng)
    front, back = ring[2, :20], ring[6, :20]
    assert (front.argmax(), back.argmax()) == (0, 14)
    assert 20 * np.log10(front.max() / back.max()) == pytest.approx(rooms.SHADOW_DB)
    assert (array.combine(ring, np.pi / 2)["8 chosen"] == ring[2]).all()


def test_echoes_agree_between_microphones_only_at_low_frequencies():
    rng = np.random.default_rng(0)
    ring = rooms.on_ring(rng.standard_normal(32000), 0, rng)
    frequency_hz, agreement = coherence(ring[0], ring[1], 16000)
    assert agreement[frequency_hz < 300].mean() > 0.8
    assert agreement[frequency_hz > 3000].mean() < 0.1


def test_the_wiener_filter_removes_noise_and_keeps_the_tone():
    time = np.arange(32000) / 16000
    tone = np.sin(2 * np.pi * 440 * time) * (time > 1)
    noise = np.random.default_rng(0).normal(0, 0.1, len(time))
    assert np.std(array.wiener((tone + noise).astype(np.float32)) - tone) < 0.5 * np.std(noise)


def test_an_hmm_learns_order_and_scores_as_the_library_does():
    rng = np.random.default_rng(0)
    frames = np.tile(np.repeat([0, 5, 10], 4), 50)[:, None] + rng.normal(0, 1, (600, 2))
    model = fit_hmm(frames, states=16, iterations=15)
    assert model.score(frames) > model.score(rng.permutation(frames)) + 100
    expected = GMMHMM._compute_log_likelihood(model, frames)
    assert model._compute_log_likelihood(frames) == pytest.approx(expected, rel=0.01, abs=0.01)


def test_adaptation_never_sees_the_clip_that_it_judges():
    pitches = list(np.eye(54, dtype=np.float32)[[5, 15, 25, 35]])
    adapted = two_step._adapted([clip(0)] * 4, pitches)
    for index, curves in enumerate(adapted):
        assert curves.sums(pitches[index])[0] == 0
        assert curves.sums(pitches[index - 1])[0] > 0


def test_folds_score_each_clip_once_and_never_fit_on_its_speaker_or_on_test():
    clips = [clip(n // 3, "test" if n < 9 else "train") for n in range(36)]
    folds = list(bagging._folds(clips, cross_validate=True))
    assert sorted(np.concatenate([held for _, held in folds])) == list(range(36))
    for fitted, held in folds:
        assert {clips[i].split for i in fitted} == {"train"}
        assert not {clips[i].speaker for i in fitted} & {clips[i].speaker for i in held}


def test_a_clip_without_speech_is_missed():
    scores = np.array([[1, 2, 3], [np.nan] * 3])
    assert answers(scores) == ["child", "missed"]
    assert answers(scores, ("male", "female")) == ["female", "missed"]


def test_a_gain_is_paired():
    clips = [clip(speaker) for speaker in range(4) for _ in range(2)]
    right, half_right = np.eye(3)[[0] * 8], np.eye(3)[[0, 1] * 4]
    assert gain(clips, half_right, right) == "-50.0 (-50.0 to -50.0)"
    uneven = np.eye(3)[[0] * 4 + [1] * 4]
    assert gain(clips, uneven, uneven) == "+0.0 (+0.0 to +0.0)"


def test_a_result_is_reused_only_for_the_same_name_and_clips(tmp_path):
    bench = Bench(Corpus([], [], []), tmp_path)
    calls = [("a", 0), ("a", 0), ("b", 0), ("a", 1)]
    found = [bench.remember(name, [clip(n)], lambda i=i: i) for i, (name, n) in enumerate(calls)]
    assert found == [0, 0, 2, 3]


def test_results_of_older_code_are_forgotten(tmp_path):
    bench, source, found = Bench(Corpus([], [], []), tmp_path / "cache"), tmp_path / "code.py", []
    for index, code in enumerate("aaba"):
        source.write_text(code)
        bench.forget_unless_made_by([source])
        found.append(bench.remember("result", [], lambda index=index: index))
    assert found == [0, 0, 2, 3]


def test_publishing_replaces_one_study_and_leaves_the_prose(tmp_path):
    original = (ROOT / "docs/development/studies.md").read_text("utf-8")
    page = tmp_path / "studies.md"
    page.write_text(original, "utf-8")
    for name in STUDIES * 2:
        publish(name, Report([Table("New", {"row": {"cell": 1.25}})], panels("Plot", 1)[0]), page)
    text = page.read_text("utf-8")
    assert text.count("| row | 1.2  |") == len(STUDIES)
    assert "(h) two steps" not in text
    assert [x for x in text.splitlines() if x.startswith("#")] == [
        x for x in original.splitlines() if x.startswith("#")
    ]
    assert (tmp_path / "images/study-array.png").exists()
    with pytest.raises(VoicePresenceError, match="lacks the lines"):
        publish("other", Report([]), page)
    assert page.read_text("utf-8") == text


@pytest.mark.parametrize(
    ("option", "message"),
    [("--corpus", "lists no recordings"), ("--tidigits", "no recordings like")],
)
def test_an_empty_folder_is_refused_in_one_line(option, message, tmp_path, capsys):
    assert main(["two_step", option, str(tmp_path)]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
