"""Keep a member's profile up to date from sure matches, without letting it drift."""

from collections.abc import Sequence
from dataclasses import replace

from ..classify.evidence import Part, pool
from ..classify.verdict import CHILD
from .family import Family, FamilyMember
from .likeness import SAME_VOICE, likeness
from .roles import childlikeness
from .samples import Sample

LESSON_SECONDS = 6.0
"""Turns are pooled to this much speech before they are judged, since one turn can be lucky."""
LEARNED_PER_ANCHOR, MOST_LEARNED = 2, 20
"""So what the user enrolled or labelled always keeps at least a third of a profile's weight."""
SETTLED_LESSON_SECONDS = 60.0
"""An adult's lesson once the profile is full, so that one talk does not push out other days."""
LATEST_LESSONS = 4
"""A child grows away from the anchors, so a lesson may match only the latest ones."""
ADULT_ANCHOR_LIKENESS = 0.6
"""An adult's voice stays as it was labelled."""
RIVAL_LEAD = 0.3
"""A lesson must be this much more like the member than like any other member."""
CHILDLIKE_SLACK = 3.0
"""How much more childlike than their anchors an adult's lesson may be: two sigmas of a lesson."""


def sample_of(family: Family, part: Part) -> Sample:
    """Return the prints of pooled speech, as a profile holds them."""
    return Sample.of(part, family.voices.sound(part))


def is_surely(family: Family, resident: FamilyMember, sample: Sample) -> bool:
    """Return whether pooled speech is beyond doubt a member's."""
    engine, latest = family.voices.engine, resident.learned[-LATEST_LESSONS:]
    fit = likeness(engine, sample, [resident.profile])
    if resident.is_child and latest:
        fit = max(fit, likeness(engine, sample, latest))
    rivals = [other for other in family.voiced if other is not resident]
    if fit < SAME_VOICE or any(
        likeness(engine, sample, [other.profile]) > fit - RIVAL_LEAD for other in rivals
    ):
        return False
    if resident.is_child:
        return True
    # Judged by the anchors alone, so that many small steps cannot lead an adult to a child.
    sound, usual = sample.probabilities, resident.anchor.probabilities
    return likeness(engine, sample, [resident.anchor]) > ADULT_ANCHOR_LIKENESS and (
        sound[CHILD] < 0.5
        or childlikeness(sound) < max(0.0, childlikeness(usual) + CHILDLIKE_SLACK)
    )


class Learner:
    """Gathers each member's sure turns, and says what their profile should then hold."""

    def __init__(self) -> None:
        self._gathered: dict[str, Part] = {}

    def add(self, family: Family, resident: FamilyMember, part: Part) -> Sequence[Sample] | None:
        """Take a member's speech. Return their new learned samples, if those have changed."""
        earlier = self._gathered.pop(resident.id, None)
        lesson = pool([earlier, part]) if earlier else part
        engine = family.voices.engine
        most = min(MOST_LEARNED, LEARNED_PER_ANCHOR * len(resident.anchors))
        is_settled = not resident.is_child and len(resident.learned) >= most
        least_seconds = SETTLED_LESSON_SECONDS if is_settled else LESSON_SECONDS
        if lesson.seconds < least_seconds or (engine.speaker_model and not lesson.speaker_seconds):
            self._gathered[resident.id] = lesson
            return None
        sample = sample_of(family, lesson)
        if not is_surely(family, resident, sample):
            return None
        if not resident.is_child:
            sample = replace(sample, probabilities=resident.anchor.probabilities)
        return [*resident.learned, sample][-most:]

    def forget(self, member_id: str) -> None:
        """Drop what has been gathered of a member."""
        self._gathered.pop(member_id, None)
