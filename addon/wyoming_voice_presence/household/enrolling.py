"""Which recordings of an enrolment or a correction become a member's clips."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..classify.verdict import CHILD
from ..voices.samples import Sample
from .errors import Code, HouseholdError
from .members import MAX_AUDIO_SECONDS, MAX_SAMPLES, Clip, Member
from .screening import Skip
from .snapshot import Snapshot

_TELLING_FIRST = ("member_full", "other_voice", "too_short", "no_speech")
"""The reason that a refusal gives is the first of these that any recording had."""


@dataclass(frozen=True)
class Candidate:
    """A recording as it would be stored."""

    label: str
    clip: Clip
    data: bytes
    sample: Sample


def admit(
    snapshot: Snapshot,
    member: Member,
    candidates: Sequence[Candidate],
    *,
    force: bool,
    replace_oldest: bool,
) -> tuple[Member, list[Skip | None]]:
    """Return the member with their new clips, and why each candidate was skipped, or refuse."""
    new = {each.clip.id: each for each in candidates[::-1] if each.clip.id not in member.clip_ids}
    batch = [each for each in candidates if new.get(each.clip.id) is each]
    faults = _faults(snapshot, member, batch, force=force)
    accepted = (each.clip for each in batch if not faults[each.clip.id])
    after = member.with_clips(accepted, replace_oldest=replace_oldest)

    def skip(candidate: Candidate) -> Skip | None:
        if fault := faults.get(candidate.clip.id):
            return fault
        if new.get(candidate.clip.id) is not candidate:
            return Skip("duplicate")
        return None if candidate.clip.id in after.clip_ids else Skip("member_full")

    skips = [skip(candidate) for candidate in candidates]
    if not any(each.clip.id in after.clip_ids for each in candidates):
        raise _refusal(member, candidates, [each for each in skips if each])
    return after, skips


def _faults(
    snapshot: Snapshot, member: Member, batch: Sequence[Candidate], *, force: bool
) -> Mapping[str, Skip | None]:
    corrected = {each.clip.id for each in batch if each.clip.origin == "correction"}
    samples = [each.sample for each in batch]
    skips = snapshot.screen(member, samples, force=force, ignoring=corrected)
    faults = {}
    for each, skip in zip(batch, skips, strict=True):
        faults[each.clip.id] = skip
        if each.clip.id in corrected:
            if (
                skip
                and skip.reason == "other_voice"
                and not _a_childs(snapshot, member, each, skip)
            ):
                # A correction is for speech that was taken for somebody else's.
                faults[each.clip.id] = None
        elif member.is_adult and not force and (child := _child_with(snapshot, each.clip)):
            faults[each.clip.id] = Skip("other_voice", child.name)
    return faults


def _a_childs(snapshot: Snapshot, member: Member, candidate: Candidate, skip: Skip) -> bool:
    """Return whether this would give an adult what seems to be a child's voice."""
    if skip.seemed:
        return member.is_adult and not snapshot.roster.named(skip.seemed).is_adult
    return member.is_adult and bool(candidate.sample.probabilities[CHILD] > 0.5)


def _child_with(snapshot: Snapshot, clip: Clip) -> Member | None:
    children = (member for member in snapshot.roster if not member.is_adult)
    return next((child for child in children if clip.id in child.clip_ids), None)


def _refusal(
    member: Member, candidates: Sequence[Candidate], skips: Sequence[Skip]
) -> HouseholdError:
    telling = (each for reason in _TELLING_FIRST for each in skips if each.reason == reason)
    main = next(telling, Skip("no_speech"))
    why = "; ".join(f"{each.label!r}: {skip}" for each, skip in zip(candidates, skips, strict=True))
    code: Code = "no_usable_sample"
    message = f"nothing to enrol: {why or 'no audio'}"
    if main.reason == "member_full":
        code = "member_full"
        message = (
            f"{member.name!r} has no room for more ({MAX_SAMPLES} samples, {MAX_AUDIO_SECONDS} s "
            "in all): delete some samples, or ask to replace the oldest"
        )
    elif main.reason == "other_voice":
        if candidates[0].clip.origin == "correction":
            return childs_voice(member, main.seemed)
        message += f". If it really is {member.name!r}, force it"
    return HouseholdError(code, message, member=member.name, reason=main.reason, seemed=main.seemed)


def childs_voice(adult: Member, seemed: str | None) -> HouseholdError:
    """Return the refusal to label a child's voice as an adult's."""
    whose = repr(seemed) if seemed else "a child"
    message = f"that sounded like {whose}. If it really was {adult.name!r}, force it"
    return HouseholdError(
        "other_voice", message, member=adult.name, reason="other_voice", seemed=seemed
    )
