"""Any sequence of changes, made through either of two handles, matches a plain dictionary."""

import io
import shutil
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from wyoming_voice_presence.household import formats, history, members
from wyoming_voice_presence.household.errors import HouseholdError
from wyoming_voice_presence.household.household import Household

from .home import engine, said

CAP, UNDO_STEPS = 2, 3
NAMES = st.sampled_from(["Zoë", "../x", "Tom"])
CLASSES = st.sampled_from(["male", "female", "child"])
CLIPS = st.integers(0, 3)


def clip_id(number):
    return formats.clip_id(formats.encode_clip(said("man", number)[0].samples))


@contextmanager
def refused_if(condition):
    if condition:
        with pytest.raises(HouseholdError):
            yield
    else:
        yield


class Changes(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.one, self.other = Household(self.folder, engine()), Household(self.folder, engine())
        self.members = {}  # id: (name, class, clip ids)
        self.done, self.undone = [], []  # (change id, members before, members after)

    def teardown(self):
        shutil.rmtree(self.folder)

    def named(self, name):
        return next((key for key, member in self.members.items() if member[0] == name), None)

    def clips_of(self, name):
        return self.members[self.named(name)][2] if self.named(name) else ()

    def record(self, result, members):
        touched = [key for key in members if members[key] != self.members.get(key)]
        assert bool(result.change) == bool(touched)
        if touched:
            before, after = ({k: each.get(k) for k in touched} for each in (self.members, members))
            self.done = [*self.done, (result.change, before, after)][-UNDO_STEPS:]
        self.members = members

    def with_clip(self, members, key, clip):
        name, speaker_class, clips = members[key]
        clips = clips if clip in clips else (*clips, clip)[-CAP:]
        return members | {key: (name, speaker_class, clips)}

    @rule()
    def restart_and_swap(self):
        self.one, self.other = self.other, Household(self.folder, engine())

    @rule(name=NAMES, speaker_class=CLASSES, clip=CLIPS, replace=st.booleans())
    def enroll(self, name, speaker_class, clip, replace):
        member = self.members.get(self.named(name), (name, speaker_class, ()))
        full = len(member[2]) == CAP and clip_id(clip) not in member[2]
        with refused_if(member[1] != speaker_class or (full and not replace)):
            result = self.one.enroll(
                name, speaker_class, said("man", clip), force=True, replace_oldest=replace
            )
            key = result.member.id
            self.record(result, self.with_clip(self.members | {key: member}, key, clip_id(clip)))

    @rule(name=NAMES, clip=CLIPS)
    def correct(self, name, clip):
        with refused_if(not (key := self.named(name))):
            [utterance] = said("man", clip)
            result = self.one.correct(name, utterance.samples, force=True, replace_oldest=True)
            members = {
                other: (*who, tuple(c for c in clips if other == key or c != clip_id(clip)))
                for other, (*who, clips) in self.members.items()
            }
            self.record(result, self.with_clip(members, key, clip_id(clip)))

    @rule(name=NAMES, new_name=NAMES, speaker_class=CLASSES)
    def update(self, name, new_name, speaker_class):
        key = self.named(name)
        with refused_if(not key or self.named(new_name) not in (None, key)):
            result = self.one.update(name, new_name=new_name, speaker_class=speaker_class)
            self.record(
                result, self.members | {key: (new_name, speaker_class, self.clips_of(name))}
            )

    @rule(name=NAMES, clip=CLIPS)
    def delete_sample(self, name, clip):
        key, clips = self.named(name), self.clips_of(name)
        with refused_if(clip_id(clip) not in clips):
            result = self.one.delete_sample(name, clip_id(clip))
            rest = tuple(each for each in clips if each != clip_id(clip))
            self.record(result, self.members | {key: (*self.members[key][:2], rest)})

    @rule(name=NAMES)
    def forget(self, name):
        with refused_if(not self.named(name)):
            self.one.forget(name)
            del self.members[self.named(name)]
            self.done, self.undone = [], []

    @rule(back=st.booleans(), age=st.integers(1, UNDO_STEPS))
    def undo_or_redo(self, back, age):
        source, target = (self.done, self.undone) if back else (self.undone, self.done)
        change, before, after = source[-age] if age <= len(source) else ("gone", {}, {})
        members = {key: each for key, each in (self.members | before).items() if each}
        stands = after and all(self.members.get(key) == after[key] for key in after)
        clash = len({member[0] for member in members.values()}) < len(members)
        with refused_if(not stands or clash):
            (self.one.undo_change if back else self.one.redo_change)(change)
            del source[-age]
            target[:] = [*target, (change, after, before)][-UNDO_STEPS:]
            self.members = members

    @rule()
    def importing_ones_own_export_changes_nothing(self):
        self.one.export_to(file := io.BytesIO())
        self.other.import_archive(file)

    @invariant()
    def both_handles_agree_with_the_model(self):
        for household in (self.one, self.other):
            listing = household.refresh().as_dict()
            assert self.members == {
                each["id"]: (
                    each["name"],
                    each["speaker_class"],
                    tuple(sample["id"] for sample in each["samples"]),
                )
                for each in listing["members"]
            }
            assert listing["problems"] == []

    @invariant()
    def the_disk_holds_only_what_can_be_reached(self):
        states = (self.members, *(before for _, before, _ in self.done + self.undone))
        reachable = {
            clip for state in states for each in state.values() if each for clip in each[2]
        }
        assert {path.stem for path in self.folder.glob("household/clips/*")} == reachable
        assert {path.stem for path in self.folder.glob("household/derived/*")} <= reachable


def test_changes_match_the_model(monkeypatch):
    said("man")  # Skips without the corpus.
    monkeypatch.setattr(members, "MAX_SAMPLES", CAP)
    monkeypatch.setattr(history, "UNDO_STEPS", UNDO_STEPS)
    run_state_machine_as_test(Changes, settings=settings(max_examples=20, stateful_step_count=30))
