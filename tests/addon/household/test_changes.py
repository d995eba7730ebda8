"""Enrolling, correcting, editing, forgetting and undoing."""

import io
import os
import stat
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import numpy as np
import pytest

from wyoming_voice_presence.audio import SAMPLE_RATE_HZ
from wyoming_voice_presence.household.errors import HouseholdError
from wyoming_voice_presence.household.formats import MAX_CLIP_SECONDS
from wyoming_voice_presence.household.history import UNDO_STEPS
from wyoming_voice_presence.household.members import MAX_AUDIO_SECONDS, MAX_MEMBERS
from wyoming_voice_presence.household.recordings import Recording, excerpt

from .home import contents, names, said, sample_ids

SILENCE = Recording("silence", np.zeros(SAMPLE_RATE_HZ, np.float32))


def test_opening_an_unused_folder_creates_nothing(reopen, data_dir):
    assert not any(reopen().snapshot.as_dict().values())
    reopen().export_to(io.BytesIO())
    assert not data_dir.exists()


def test_members_outlive_the_process(household, reopen):
    assert names(household) == ["Tom", "Zoë"]
    assert reopen().snapshot.as_dict() == household.snapshot.as_dict()


def test_everything_is_private_whatever_the_umask(reopen, data_dir):
    umask = os.umask(0)
    try:
        reopen().enroll("Tom", "male", said("man"))
    finally:
        os.umask(umask)
    modes = {(p.is_dir(), stat.S_IMODE(p.stat().st_mode)) for p in (data_dir, *data_dir.rglob("*"))}
    assert modes == {(True, 0o700), (False, 0o600)}


def test_more_samples_join_the_same_member_who_needs_no_class(household):
    before = household.snapshot.roster.named("Zoë")
    enrolment = household.enroll("ZOE\N{COMBINING DIAERESIS} ", None, said("child", 2, 4))
    assert (enrolment.member.id, enrolment.member.name) == (before.id, "Zoë")
    assert (enrolment.added, len(enrolment.member.clips)) == (2, 4)


def test_unusable_and_repeated_recordings_are_skipped_with_the_reason(household):
    old, new = said("man", 1, 3)
    enrolment = household.enroll("Tom", None, [SILENCE, old, new, new])
    assert enrolment.added == 1
    assert [(label, skip.reason) for label, skip in enrolment.skipped] == [
        ("silence", "no_speech"),
        (old.label, "duplicate"),
        (new.label, "duplicate"),
    ]


@pytest.mark.parametrize(
    "name", ["../x", "/etc/passwd", ".", "<img src=x onerror=alert(1)>", "小明", "👧", "%s{0}", "-"]
)
def test_any_name_stays_text(reopen, tmp_path, name):
    reopen().enroll(name, "child", said("child"))
    assert names(reopen()) == [name]
    folders = {str(path.parent.relative_to(tmp_path)) for path in tmp_path.rglob("*.*")}
    assert folders == {"data/household", "data/household/clips", "data/household/derived"}


@pytest.mark.parametrize(
    ("code", "change"),
    [
        ("invalid_name", lambda h: h.enroll(" ", "male", said("man"))),
        ("invalid_name", lambda h: h.enroll("x" * 65, "male", said("man"))),
        ("invalid_name", lambda h: h.update("Tom", new_name="\x1b[2J")),
        ("invalid_name", lambda h: h.update("Tom", new_name="\udcff")),
        ("invalid_class", lambda h: h.update("Tom", speaker_class="uncertain")),
        ("invalid_person", lambda h: h.update("Tom", person="light.kitchen")),
        ("class_required", lambda h: h.enroll("Ann", None, said("woman"))),
        ("no_usable_sample", lambda h: h.enroll("Ann", "female", [SILENCE])),
        ("no_usable_sample", lambda h: h.enroll("Ann", "female", [])),
        ("name_taken", lambda h: h.update("Tom", new_name="zoë")),
        ("class_differs", lambda h: h.enroll("Zoë", "female", said("child", 0))),
        ("class_differs", lambda h: h.enroll("zoë", "male", said("child", 2), force=True)),
        (
            "class_differs",
            lambda h: h.correct("Zoë", said("child", 2)[0].samples, speaker_class="female"),
        ),
        ("unknown_member", lambda h: h.forget("Ann")),
        ("unknown_member", lambda h: h.correct("Ann", said("woman")[0].samples)),
        ("unknown_sample", lambda h: h.delete_sample("Tom", sample_ids(h, "Zoë")[0])),
    ],
)
def test_a_refused_change_touches_nothing(household, data_dir, code, change):
    before = contents(data_dir)
    with pytest.raises(HouseholdError) as refusal:
        change(household)
    assert refusal.value.code == code
    assert contents(data_dir) == before


def test_a_full_household_refuses_newcomers_but_not_more_samples(reopen):
    household = reopen()
    for number in range(MAX_MEMBERS):
        household.enroll(f"Member {number}", "male", said("man"))
    with pytest.raises(HouseholdError, match="at most 16 members"):
        household.enroll("One more", "male", said("man"))
    assert household.enroll("Member 0", None, said("man", 1)).added == 1


def test_a_person_is_followed_whatever_the_name(household):
    household.update("Zoë", person="person.zoe")
    assert household.enroll("Zo", None, said("child", 2), person="person.zoe").member.name == "Zoë"
    with pytest.raises(HouseholdError, match="already 'Zoë'"):
        household.update("Tom", person="person.zoe")
    with pytest.raises(HouseholdError, match=r"already person\.zoe"):
        household.enroll("Zoë", None, said("child", 3), person="person.other_zoe")
    with pytest.raises(HouseholdError, match="enrolled as child, not female"):
        household.enroll("Ann", "female", said("woman"), person="person.zoe")
    with pytest.raises(HouseholdError, match="already 'Zoë'"):
        household.enroll("Tom", None, said("man", 2), person="person.zoe")
    assert household.update("Zoë", person="").member.person is None


def long_recordings(count):
    speech = said("man", 2)[0].samples
    length = MAX_CLIP_SECONDS * SAMPLE_RATE_HZ
    padded = (np.pad(speech, (n, length - len(speech) - n)) for n in range(count))
    return [Recording(f"long {n}", samples) for n, samples in enumerate(padded)]


def test_what_does_not_fit_is_skipped_and_no_sample_goes(household):
    oldest = sample_ids(household, "Tom")
    result = household.enroll("Tom", None, long_recordings(4)).as_dict()
    assert (result["added"], result["samples"], result["displaced"]) == (3, 5, 0)
    assert result["skipped"] == [{"label": "long 3", "reason": "member_full", "seemed": None}]
    assert sample_ids(household, "Tom")[:2] == oldest

    with pytest.raises(HouseholdError, match="replace the oldest") as refusal:
        household.correct("Tom", long_recordings(4)[3].samples)
    assert refusal.value.code == "member_full"


def test_long_samples_displace_the_oldest_when_asked_to(household):
    oldest = sample_ids(household, "Tom")
    long = long_recordings(MAX_AUDIO_SECONDS // MAX_CLIP_SECONDS + 1)
    enrolment = household.enroll("Tom", None, long, replace_oldest=True)
    assert (enrolment.added, enrolment.displaced, len(enrolment.skipped)) == (4, 2, 1)
    assert not set(oldest) & set(sample_ids(household, "Tom"))
    household.undo_change()
    assert sample_ids(household, "Tom") == oldest


class CancelledAfter(Event):
    """A user who cancels once the household has looked so many times."""

    def __init__(self, looks):
        super().__init__()
        self.looks = looks

    def is_set(self):
        self.looks -= 1
        return self.looks < 0


@pytest.mark.parametrize("way", ["enroll", "import"])
def test_a_change_can_be_cancelled_until_it_commits(household, data_dir, way):
    household.enroll("Ann", "female", said("woman", 0, 2))
    household.export_to(file := io.BytesIO())
    household.forget("Ann")
    change = {
        "enroll": lambda stop: household.enroll("Ann", "female", said("woman", 0, 2), cancel=stop),
        "import": lambda stop: household.import_archive(file, cancel=stop),
    }[way]
    before = contents(data_dir)
    for looks in range(3):  # Before each of two clips, and when they have been written.
        with pytest.raises(HouseholdError) as refusal:
            change(CancelledAfter(looks))
        assert refusal.value.code == "cancelled"
        assert contents(data_dir) == before
    assert change(CancelledAfter(3)).added == 2


def test_of_a_long_recording_the_talk_is_kept():
    talk = np.concatenate([recording.samples for recording in said("man", 0, 4)])
    pause = np.zeros(45 * SAMPLE_RATE_HZ, np.float32)
    kept = excerpt(np.concatenate([said("man", 5)[0].samples, pause, talk, pause]))
    assert len(kept) == MAX_CLIP_SECONDS * SAMPLE_RATE_HZ
    assert np.sum(kept**2) == pytest.approx(np.sum(talk**2), rel=0.01)


def test_audio_past_full_scale_is_stored_unclipped(household):
    samples = said("woman")[0].samples
    [clip] = household.enroll("Ann", "female", [Recording("loud", samples * 32768)]).member.clips
    stored = np.frombuffer(household.clip_path(clip.id).read_bytes()[44:], "<i2")
    assert np.corrcoef(stored, samples)[0, 1] > 0.9999


def test_forgetting_leaves_no_trace_even_of_samples_deleted_or_mislabelled(reopen, data_dir):
    household = reopen()
    household.enroll("Tom", "male", said("man", 0, 2))
    only_tom = contents(data_dir)
    household.enroll("Zoë", "child", said("child", 0, 2))
    household.delete_sample("Zoë", sample_ids(household, "Zoë")[0])
    household.correct("Tom", said("child", 2)[0].samples, force=True)
    household.correct("Zoë", said("child", 2)[0].samples)
    household.update("Zoë", new_name="Zo")

    household.forget("Zo")

    assert contents(data_dir).keys() == only_tom.keys()
    assert not any(b"Zo" in data for name, data in contents(data_dir).items() if "index" in name)
    assert household.snapshot.samples.keys() == set(sample_ids(household, "Tom"))
    with pytest.raises(HouseholdError, match="no change to undo"):
        household.undo_change()


def test_a_deleted_sample_leaves_the_disk_when_it_can_no_longer_be_undone(household):
    deleted = sample_ids(household, "Tom")[0]
    household.delete_sample("Tom", deleted)
    for number in range(UNDO_STEPS):
        assert household.clip_path(deleted).exists()
        household.update("Zoë", person=f"person.zoe_{number}")
    assert not household.clip_path(deleted).exists()


def test_writers_on_one_folder_lose_nothing_and_see_each_other(household, reopen):
    writers = {f"Child {n}": (reopen(), said("child", n)) for n in range(6)}

    def enrol(name):
        writer, recordings = writers[name]
        writer.enroll(name, "child", recordings)

    voices = household.voices
    with ThreadPoolExecutor(len(writers)) as pool:
        list(pool.map(enrol, writers))
    assert household.voices is not voices
    assert household.voices is household.voices
    assert sorted(names(household)) == [*writers, "Tom", "Zoë"]
    assert household.snapshot.problems == ()
