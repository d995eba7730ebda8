import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from sklearn.mixture import GaussianMixture

from wyoming_voice_presence.classify.calibration import Calibration, Step
from wyoming_voice_presence.classify.decision import Caution
from wyoming_voice_presence.classify.engines import Engine, load_engine
from wyoming_voice_presence.classify.evidence import Evidence, Part
from wyoming_voice_presence.classify.mixtures import Mixtures, frame_counts
from wyoming_voice_presence.classify.pitch_votes import BINS_HZ, count_pitches, majority
from wyoming_voice_presence.classify.verdict import CHILD, CLASSES, FEMALE, MALE, NO_SPEECH, Verdict
from wyoming_voice_presence.errors import VoicePresenceError
from wyoming_voice_presence.voices.pitch_adaptation import adapt_pitch

CURVES = load_engine("two_step").pitch_classes


def pitches(pitch_hz):
    return count_pitches(np.full(50, pitch_hz, np.float32))


def heard(probabilities, pitch_hz=np.nan, seconds=2.0, speech_score=1.0):
    """Return evidence whose first step gives these probabilities in `plain_engine`."""
    part = Part(
        seconds=seconds,
        speech_score=speech_score,
        scores={"given": np.log(probabilities)},
        pitch_counts=pitches(pitch_hz),
        voice_print=np.empty(0, np.float32),
    )
    return Evidence([part], np.full(50, pitch_hz))


def plain_engine(caution=Caution.NORMAL):
    calibration = Calibration(
        speech_bar=0,
        speech_sure=1,
        first=Step(weights={"given": 1}, bias=[0, 0, 0]),
        second=Step(weights={"majority": 3}, bias=[0, 0, 0]),
        pitch_density=CURVES.density.tolist(),
    )
    return Engine("plain", None, calibration, caution=caution)


def test_mixtures_score_as_scikit_learn_does():
    frames = np.random.default_rng(0).normal(size=(300, 5)) * [1, 2, 3, 4, 5]
    fitted = GaussianMixture(4, covariance_type="diag", random_state=0).fit(frames)
    mixtures = Mixtures(
        weights=fitted.weights_[None],
        means=fitted.means_[None],
        variances=fitted.covariances_[None],
    )
    found = mixtures.log_likelihoods(frames.astype(np.float32))[:, 0]
    np.testing.assert_allclose(found, fitted.score_samples(frames), atol=1e-3)


def test_each_frame_counts_for_one_class():
    assert frame_counts(np.array([[3, 1, 2, 9], [0, 1, 2, 0], [1, 0, 0, 0]])).tolist() == [2, 0, 1]


@pytest.mark.parametrize(("pitch_hz", "winner"), [(110, MALE), (200, FEMALE), (330, CHILD)])
def test_both_pitch_votes(pitch_hz, winner):
    assert CURVES.counts(pitches(pitch_hz))[winner] == 50
    assert CURVES.sums(pitches(pitch_hz)).argmax() == winner


@given(st.integers(0, 2), st.integers(0, 2), st.integers(0, 2))
def test_two_votes_win_and_a_three_way_split_goes_to_the_first_step(first, counts, sums):
    votes = [first, counts, sums]
    assert majority(*votes) == max(votes, key=votes.count)


def test_pitch_settles_only_close_calls():
    engine = plain_engine()
    assert engine.decide([heard([0.01, 0.55, 0.44], 330)]).speaker_class == "child"
    assert engine.decide([heard([0.005, 0.99, 0.005], 330)]).speaker_class == "female"


@pytest.mark.parametrize(
    ("probabilities", "speaker_class", "age_group"),
    [
        ([0.01, 0.97, 0.02], "female", "adult"),
        ([0.5, 0.49, 0.01], "uncertain", "adult"),
        ([0.01, 0.7, 0.29], "female", "uncertain"),
        ([0.01, 0.5, 0.49], "uncertain", "uncertain"),
        ([0.01, 0.29, 0.7], "child", "child"),
    ],
)
def test_adult_has_the_stricter_bar(probabilities, speaker_class, age_group):
    verdict = plain_engine().decide([heard(probabilities)])
    assert (verdict.speaker_class, verdict.age_group) == (speaker_class, age_group)
    assert verdict.confidence == pytest.approx(max(probabilities))
    assert Verdict.from_dict(verdict.to_dict()) == verdict


def test_more_caution_claims_less():
    evidence = [heard([0.01, 0.92, 0.07])]
    assert plain_engine(Caution.NORMAL).decide(evidence).age_group == "adult"
    assert plain_engine(Caution.STRICT).decide(evidence).age_group == "uncertain"


@given(st.lists(st.floats(0.3, 4), min_size=1, max_size=8), st.floats(0.3, 4), st.integers(0, 8))
def test_one_doubtful_part_is_never_outweighed(adult_seconds, child_seconds, place):
    evidence = [heard([0.998, 0.001, 0.001], seconds=seconds) for seconds in adult_seconds]
    assert plain_engine().decide(evidence).age_group == "adult"
    evidence.insert(place, heard([0.1, 0.6, 0.3], seconds=child_seconds))
    assert plain_engine().decide(evidence).age_group != "adult"


def test_doubtful_speech_gets_no_sure_class():
    verdict = plain_engine().decide([heard([0.005, 0.005, 0.99], speech_score=0.1)])
    assert (verdict.speaker_class, verdict.age_group) == ("uncertain", "uncertain")
    assert verdict.confidence == verdict.probabilities["child"]


def test_other_sound_has_no_say():
    engine, bark = plain_engine(), heard([0.01, 0.01, 0.98], 500, speech_score=-1)
    assert engine.decide([]) == engine.decide([bark]) == NO_SPEECH
    verdict = engine.decide([bark, heard([0.98, 0.01, 0.01], 100)])
    assert (verdict.age_group, verdict.pitch_hz, verdict.speech_seconds) == ("adult", 100, 2)


def test_adaptation_moves_the_boundary_and_the_sums_but_keeps_guests():
    high_voice = pitches(275)
    assert CURVES.counts(high_voice).argmax() == CURVES.sums(high_voice).argmax() == CHILD
    adapted = adapt_pitch(CURVES, [("female", high_voice / 50)])
    assert BINS_HZ[adapted.boundaries[1]] == 280
    assert adapted.sums(high_voice).argmax() == FEMALE
    assert adapted.counts(pitches(195)).argmax() == FEMALE
    assert adapted.sums(pitches(330)).argmax() == CHILD


@given(st.lists(st.integers(60, 599), min_size=3, max_size=3))
@example([120, 400, 200])
def test_members_of_any_pitch_leave_three_count_areas(pitches_hz):
    members = zip(CLASSES, (pitches(each) / 50 for each in pitches_hz), strict=True)
    adapted = adapt_pitch(CURVES, list(members))
    assert 0 < adapted.boundaries[0] < adapted.boundaries[1] < len(BINS_HZ)
    assert adapted.counts(pitches(200)).sum() == 50


def test_missing_weights_are_named(tmp_path):
    with pytest.raises(VoicePresenceError, match=r"cannot load the fused engine.*fused\.json"):
        load_engine(weights=tmp_path)
