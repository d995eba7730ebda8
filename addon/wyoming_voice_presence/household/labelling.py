"""Saying whose a recurring voice is."""

from collections.abc import Sequence
from dataclasses import replace

from ..classify.verdict import CHILD
from ..voices.likeness import OTHER_VOICE, SAME_VOICE, likeness
from ..voices.samples import Sample
from .enrolling import Candidate, childs_voice
from .errors import HouseholdError
from .members import MAX_VOICES_OF_MEMBER, Member, Roster, VoiceLabel
from .prints import StoredPrints
from .screening import Screen, Skip
from .snapshot import Snapshot

YOUNG_CHILD = 0.9
"""A voice that sounds this childlike over all that it has said is plainly no high-voiced adult."""


def name_voice(
    snapshot: Snapshot,
    member: Member,
    voice_id: str,
    sample: Sample,
    candidates: Sequence[Candidate],
    *,
    force: bool,
) -> tuple[Roster, list[Skip | None]]:
    """Return the roster with a voice as this member's, and why each candidate was skipped."""
    roster = snapshot.roster.without_voice(voice_id)
    earlier = next((voice.clip_ids for voice in member.voices if voice.id == voice_id), ())
    member = replace(member, voices=tuple(each for each in member.voices if each.id != voice_id))
    if len(member.voices) >= MAX_VOICES_OF_MEMBER:
        message = f"{member.name!r} has {MAX_VOICES_OF_MEMBER} voices: take one back first"
        raise HouseholdError("too_many_voices", message, limit=MAX_VOICES_OF_MEMBER)
    if member.is_adult and not force:
        _refuse_a_child(snapshot, roster, member, sample)

    # Each clip will also match alone, so none may be a stray in the voice's group.
    skips = Screen(snapshot.engine, member, [sample], {}).judge([c.sample for c in candidates])
    fit = [each.clip for each, skip in zip(candidates, skips, strict=True) if not skip]
    named = member.with_clips(fit)
    clip_ids = (*earlier, *(clip.id for clip in named.clips if clip.id not in member.clip_ids))
    label = VoiceLabel(voice_id, "member", StoredPrints.of(snapshot.engine, sample), clip_ids)
    named = replace(named, voices=(*named.voices, label))
    skips = [
        skip or (None if each.clip.id in named.clip_ids else Skip("member_full"))
        for each, skip in zip(candidates, skips, strict=True)
    ]
    return roster.without_clips(clip_ids).put(named), skips


def _refuse_a_child(snapshot: Snapshot, roster: Roster, adult: Member, sample: Sample) -> None:
    def fit(member: Member) -> float:
        anchors = snapshot.anchors(member)
        return likeness(snapshot.engine, sample, anchors) if anchors else OTHER_VOICE

    child = max((member for member in roster if not member.is_adult), key=fit, default=None)
    if child and fit(child) > max(SAME_VOICE, fit(adult)):
        raise childs_voice(adult, child.name)
    bar = 0.5 if fit(adult) < OTHER_VOICE else YOUNG_CHILD
    if sample.probabilities[CHILD] > bar and fit(adult) < SAME_VOICE:
        raise childs_voice(adult, None)
