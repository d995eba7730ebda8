"""The requests that say whose a voice or an utterance was."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, cast

from ..classify.evidence import pool
from ..classify.verdict import CHILD, AgeGroup
from ..hearing.recent import RecentUtterance
from ..household.enrolling import childs_voice
from ..household.errors import HouseholdError
from ..household.members import Member
from ..household.recordings import Recording
from ..household.screening import Reason, Skip
from ..protocol.errors import Refused
from ..protocol.requests import Correct, Corrected, Result
from ..protocol.voices import AnswerVoice, MergeVoices
from ..voices.discovery import ESTABLISHED_TURNS
from ..voices.family import VoiceKind
from ..voices.questions import put_off
from ..voices.recurring import RecurringVoice
from .request import Request

_CLIPS_OF_A_VOICE = 5
"""Of a named voice, this many of its recent utterances are stored, to outlive a change of model."""


async def answer_voice(request: Request) -> Result:
    """Say who or what a voice is, put the question off, or take an answer back."""
    asked = AnswerVoice.from_dict(request.data)
    voice, household = _voice(request, asked.voice), request.household
    result: dict[str, Any] = dict.fromkeys(("member", "member_id", "speaker_class", "change"))
    if asked.answer == "member":
        if asked.member is None:
            raise Refused("bad_request", "the answer `member` needs the member's name")
        result |= await _name(
            request, voice, asked.member, asked.speaker_class, asked.person, force=asked.force
        )
    elif asked.answer == "later":
        put_off(voice)
        request.services.hearing.voices.changed()
    elif asked.answer == "unknown":
        result["change"] = (await request.change(partial(household.unlabel_voice, voice.id))).change
    else:
        label = partial(household.label_voice, voice.id, voice.sample, asked.answer)
        result["change"] = (await request.change(label)).change
    result |= {"answer": asked.answer, "voice": voice.id, "utterance_ids": []}
    if asked.answer == "later":
        return Result(result)
    return _announce(request, result, voice, voice.habits.utterance_ids)


async def merge_voices(request: Request) -> Result:
    """Make two voices one. An answer that either has holds for both, that of `into` first."""
    asked, watch = MergeVoices.from_dict(request.data), request.services.hearing.voices
    if asked.voice == asked.into:
        raise Refused("bad_request", "a voice cannot be merged with itself")
    voice, resident = _voice(request, asked.voice), watch.family.resident(asked.into)
    if resident is None:
        into = _voice(request, asked.into)
        voice, into = (into, voice) if voice.kind and not into.kind else (voice, into)
        resident = watch.family.resident(into.member_id)
    if resident:
        result = await _name(request, voice, resident.name, None, None, force=False)
        _announce(request, result, voice, voice.habits.utterance_ids)
        return Result({"voice": watch.family.voice_id(resident.id)})
    merged = watch.discovery.book.merge(voice, into)
    merged.turns = ()  # What the user has joined is never split.
    if merged.kind:
        label = partial(request.household.label_voice, merged.id, merged.sample, merged.kind.value)
        await request.change(label)
        await request.change(partial(request.household.unlabel_voice, voice.id))
        _announce(request, {}, merged, merged.habits.utterance_ids)
    watch.changed()
    return Result({"voice": merged.id})


async def correct(request: Request) -> Result:
    """Say whose an utterance was, and so whose its voice is."""
    asked, watch = Correct.from_dict(request.data), request.services.hearing.voices
    heard = _utterance(request, asked)
    roster = request.household.snapshot.roster
    member = roster.find(asked.member) if asked.speaker_class else roster.named(asked.member)
    voice = watch.discovery.voice_of(heard.id)
    is_theirs = bool(voice and member and voice.member_id == member.id)
    if voice and not is_theirs and (voice.kind or voice.habits.turns >= ESTABLISHED_TURNS):
        result = await _name(
            request, voice, asked.member, asked.speaker_class, None, force=asked.force, only=heard
        )
    else:
        result = await _correct_utterance(request, asked, heard)
    if (mistaken := heard.verdict.member_id) and mistaken != result["member_id"]:
        # Their profile may have learned from this speaker.
        watch.discovery.learner.forget(mistaken)
        await request.change(partial(request.household.learn, mistaken, ()))
    utterance_ids = [heard.id, *(voice.habits.utterance_ids if voice else ())]
    utterance_ids += _now_recognised(request, result["member_id"])
    if voice and not voice.kind and watch.discovery.book.get(voice.id):
        watch.discovery.book.remove(voice)
    result |= {"utterance_id": heard.id, "room": heard.room_id}
    return _announce(request, result, voice, utterance_ids)


def _now_recognised(request: Request, member_id: str) -> Iterator[str]:
    """Yield the ids of other utterances that a member's new sample shows to be theirs."""
    watch = request.services.hearing.voices
    voices = watch.family.voices
    for heard in request.services.recent.all():
        if heard.verdict.member_id != member_id == voices.decide(heard.evidence).member_id:
            yield heard.id
    for voice in watch.discovery.book:
        if voice.kind is None and voices.judge(voice.part).member_id == member_id:
            yield from voice.habits.utterance_ids


def _voice(request: Request, voice_id: str) -> RecurringVoice:
    watch = request.services.hearing.voices
    watch.discovery.book.follow_labels(watch.family)
    if (voice := watch.discovery.book.get(voice_id)) is None:
        text = "that voice is no longer known: unnamed voices go at a restart, or join another"
        raise Refused("unknown_voice", text)
    return voice


def _utterance(request: Request, asked: Correct) -> RecentUtterance:
    services = request.services
    if asked.utterance_id:
        heard, missing = services.recent.get(asked.utterance_id), "that utterance is no longer kept"
    elif asked.room:
        room = services.hearing.rooms.require(asked.room)
        heard = services.recent.last_in(room.id)
        missing = f"nothing was said in {room.name!r} lately"
    else:
        raise Refused("bad_request", "a correction needs an utterance_id or a room")
    if heard is None:
        raise Refused("unknown_utterance", missing)
    return heard


async def _name(
    request: Request,
    voice: RecurringVoice,
    name: str,
    speaker_class: str | None,
    person: str | None,
    *,
    force: bool,
    only: RecentUtterance | None = None,
) -> dict[str, Any]:
    own = [each for each in request.services.recent.all() if each.id in voice.habits.utterance_ids]
    own.sort(key=lambda heard: -heard.verdict.speech_seconds)
    recordings = [
        Recording(f"utterance {number}", heard.samples, "correction")
        for number, heard in enumerate([only] if only else own[:_CLIPS_OF_A_VOICE], 1)
    ]
    name_voice = partial(
        request.household.name_voice,
        *(voice.id, voice.sample, name),
        speaker_class=speaker_class,
        person=person,
        recordings=recordings,
        force=force,
        cancel=request.cancel,
    )
    return (await request.change(name_voice)).as_dict()


async def _correct_utterance(
    request: Request, asked: Correct, heard: RecentUtterance
) -> dict[str, Any]:
    """Store an utterance as a sample. One that is too short for that is still the member's."""
    household = request.household
    store = partial(
        household.correct,
        *(asked.member, heard.samples),
        speaker_class=asked.speaker_class,
        force=asked.force,
        replace_oldest=asked.replace_oldest,
        cancel=request.cancel,
    )
    try:
        return (await request.change(store)).as_dict()
    except HouseholdError as error:
        if error.code != "no_usable_sample":
            raise
        skips = [Skip(cast(Reason, error.values["reason"]))]
    member = household.snapshot.roster.enrollee(asked.member, asked.speaker_class, None)
    if member.is_adult and not asked.force and _is_childlike(request, heard, member):
        raise childs_voice(member, None)
    added = await request.change(partial(household.add_member, member.name, member.speaker_class))
    member = added.member
    return household.report(member, member, added.change, ["the utterance"], skips).as_dict()


def _is_childlike(request: Request, heard: RecentUtterance, adult: Member) -> bool:
    """Return whether an utterance was taken for a child's, or sounded so before any doubt."""
    voices = request.services.hearing.voices.family.voices
    parts = voices.engine.speech_parts(heard.evidence)
    by_sound = voices.sound(pool(parts))[CHILD] if parts else 0.0
    child = max(by_sound, heard.verdict.probabilities["child"])
    return bool(child > 0.5 and heard.verdict.member_id != adult.id)


def _announce(
    request: Request,
    result: dict[str, Any],
    voice: RecurringVoice | None,
    utterance_ids: Collection[str],
) -> Result:
    """Put an answer into the recent verdicts, and push it so that presence follows."""
    services, watch = request.services, request.services.hearing.voices
    member = request.household.snapshot.roster.get(result.get("member_id") or "")
    watch.changed()
    watch.push()
    for heard in services.recent.all():
        if heard.id in utterance_ids:
            _relabel(heard, member)
    kind = VoiceKind.MEMBER if member else voice and voice.kind
    result = result | {
        "voice": voice and voice.id,
        "voice_kind": kind,
        "utterance_ids": [*dict.fromkeys(utterance_ids)],
    }
    services.subscribers.push(Corrected(result).event())
    return Result(result)


def _relabel(heard: RecentUtterance, member: Member | None) -> None:
    if member is None:
        heard.verdict = replace(heard.verdict, member=None, member_id=None)
        return
    heard.verdict = replace(
        heard.verdict,
        member=member.name,
        member_id=member.id,
        speaker_class=member.speaker_class,
        age_group=AgeGroup.ADULT if member.is_adult else AgeGroup.CHILD,
    )
