"""Adding an export's members to a household."""

from collections.abc import Mapping
from dataclasses import replace

from ..voices.samples import Sample
from .errors import HouseholdError
from .members import MAX_OTHER_VOICES, MAX_VOICES_OF_MEMBER, Member, Roster
from .snapshot import Snapshot


def merge(
    snapshot: Snapshot, incoming: Roster, samples: Mapping[str, Sample]
) -> tuple[Roster, int, int]:
    """Return the merged roster, and the numbers of clips that were added and left out.

    Somebody who is here already keeps their details and every clip that they have.
    """
    roster, added, left_out = snapshot.roster, 0, 0
    labelled = roster.labels
    for member in incoming:
        here = snapshot.roster.get(member.id) or _same_person(snapshot, incoming, member, samples)
        before = (here and roster.get(here.id)) or replace(member, clips=(), voices=())
        # A clip that another member has was corrected after the export was made.
        offered = member.without_clips(snapshot.roster.clip_ids).clips
        after = before.with_clips(reversed(offered))
        if after != before:
            ranks = {clip.id: rank for rank, clip in enumerate((*before.clips, *offered))}
            clips = sorted(after.clips, key=lambda clip: (clip.added, ranks[clip.id]))
            after = replace(after, clips=tuple(clips))
        voices = (*after.voices, *(each for each in member.voices if each.id not in labelled))
        roster = roster.put(replace(after, voices=voices[:MAX_VOICES_OF_MEMBER]))
        added += len(after.clips) - len(before.clips)
        left_out += len(member.clip_ids - after.clip_ids)
    others = [each for each in incoming.others if each.id not in labelled]
    return roster.put_others(*others[: MAX_OTHER_VOICES - len(roster.others)]), added, left_out


def _same_person(
    snapshot: Snapshot, incoming: Roster, member: Member, samples: Mapping[str, Sample]
) -> Member | None:
    """Return who a member with an unknown id is here, or None for a newcomer, or refuse."""
    named, linked = snapshot.roster.find(member.name), snapshot.roster.linked_to(member.person)
    here = named or linked
    if here and here.speaker_class is not member.speaker_class:
        detail = f"counts as {here.speaker_class} here and as {member.speaker_class} in the file"
        raise _clash(member, here, "class", detail)
    if here and member.person and here.person not in (None, member.person):
        detail = f"is {here.person} here and {member.person} in the file"
        raise _clash(member, here, "person", detail)
    if here and (incoming.get(here.id) or linked not in (None, here)):
        raise _clash(member, here, "person", "is somebody else")

    spoken = [samples[clip.id] for clip in member.clips if samples[clip.id].speech_seconds]
    spoken += snapshot.anchors(replace(member, clips=()))
    skips = snapshot.screen(here or replace(member, clips=(), voices=()), spoken)
    others = [skip for skip in skips if skip and skip.reason == "other_voice"]
    if 2 * len(others) > len(spoken):
        if here:
            raise _clash(member, here, "voice", "has another voice")
        seemed = (snapshot.roster.named(skip.seemed) for skip in others if skip.seemed)
        if member.is_adult and (child := next((m for m in seemed if not m.is_adult), None)):
            raise _clash(member, child, "child", "is a child with the same voice")
    return here


def _clash(member: Member, here: Member, clash: str, detail: str) -> HouseholdError:
    message = (
        f"cannot import {member.name!r}: this household's {here.name!r} {detail}. "
        f"Edit or forget {here.name!r} first. Nothing was imported"
    )
    return HouseholdError("import_clash", message, member=member.name, other=here.name, clash=clash)
