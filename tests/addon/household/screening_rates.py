"""How often enrolment skips a member's own voice, and how often somebody else's.

Run as `python -m tests.addon.household.screening_rates SPLIT [SPEAKER_MODEL]`. Each home has a man,
a woman and two children, enrolled from five clips. New samples are heard in measured rooms with
noise, and come from another sitting where the speaker has one.
"""

import random
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from tests.corpus import corpus_path
from wyoming_voice_presence.classify.engines import load_engine
from wyoming_voice_presence.classify.verdict import SpeakerClass
from wyoming_voice_presence.household.members import Member
from wyoming_voice_presence.household.screening import Screen, length_fault
from wyoming_voice_presence.training.conditions import Conditions
from wyoming_voice_presence.training.manifest import read_corpus
from wyoming_voice_presence.voices.samples import make_sample

HOMES = 200
SPEAKERS_OF_A_CLASS = 15


@dataclass(eq=False)
class Speaker:
    member: Member
    enrolled: list
    later: list


def read_speakers(engine, split):
    corpus = read_corpus([corpus_path("speech.csv"), corpus_path("sittings.csv")])
    part = corpus.split(split)
    rooms = part.rooms if split == "test" else corpus.split("train", split).rooms
    conditions = Conditions(rooms=rooms, noise=part.noise)
    by_speaker = defaultdict(list)
    for clip in part.speech:
        if not clip.doubtful and clip.label != "teen":
            by_speaker[clip.speaker].append(clip)

    def heard(condition, clips):
        samples = (make_sample(engine, conditions.apply(condition, c, c.read())) for c in clips)
        return [sample for sample in samples if not length_fault(sample)]

    counts = Counter()
    for name, clips in random.Random(0).sample([*by_speaker.items()], len(by_speaker)):
        if len(clips) >= 10 and counts[clips[0].label] < SPEAKERS_OF_A_CLASS:
            counts[clips[0].label] += 1
            first = clips[0].columns.get("sitting")
            later = [clip for clip in clips if clip.columns.get("sitting") != first] or clips[5:]
            member = Member(id=name, name=name, speaker_class=SpeakerClass(clips[0].label))
            yield Speaker(member, heard("close", clips[:5]), heard("room", later[:10]))


def rates(engine, speakers):
    """Return for each case the share of samples that were skipped."""
    rng, skipped = random.Random(0), defaultdict(list)
    of_class = {c: [s for s in speakers if s.member.speaker_class == c] for c in SpeakerClass}

    def some(speaker, count=5):
        return rng.sample(speaker.later, min(count, len(speaker.later)))

    def enrol(member, home, cases):
        others = {each.member: each.enrolled for each in home}
        screen = Screen(engine, member, others.pop(member, []), others)
        skips = iter(screen.judge([sample for samples in cases.values() for sample in samples]))
        for case, samples in cases.items():
            skipped[case] += [bool(next(skips)) for _ in samples]

    for _ in range(HOMES):
        man, woman = rng.choice(of_class["male"]), rng.choice(of_class["female"])
        child, sibling = rng.sample(of_class["child"], 2)
        home = [man, woman, child, sibling]
        stranger = rng.choice([s for s in of_class["male"] + of_class["female"] if s not in home])
        for each in home:
            enrol(each.member, home, {"own voice, more samples": some(each)})
            rest = [other for other in home if other is not each]
            enrol(each.member, rest, {"own voice, new member": some(each)})
            enrol(each.member, home, {"an adult stranger, added to a member": some(stranger)})
        enrol(woman.member, home, {"a child, added to the mother": some(child)})
        enrol(woman.member, home[:2], {"the same, child not enrolled": some(child)})
        enrol(child.member, home, {"a sibling, added to a child": some(sibling)})
        enrol(child.member, home, {"the mother, added to a child": some(woman)})
        reading = {"mother reads for a new child: hers": some(woman)}
        enrol(child.member, [], reading | {"the same: the child's": some(child, 3)})
        enrol(woman.member, [man, child], {"a child, enrolled again as an adult": some(child)})
    return {case: sum(flags) / len(flags) for case, flags in skipped.items()}


def main(split, speaker_model=None):
    engine = load_engine("fused").with_speaker_model(speaker_model and Path(speaker_model))
    for case, share in rates(engine, [*read_speakers(engine, split)]).items():
        print(f"{share:6.1%}  {case}")


if __name__ == "__main__":
    main(*sys.argv[1:])
