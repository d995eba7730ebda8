"""Carries out the requests of the protocol, which the page makes too."""

import asyncio
import io
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import Any

from ..classify.verdict import Verdict
from ..household.recordings import Recording, read_labelled, read_recordings
from ..protocol import requests as messages
from ..protocol.requests import Result
from ..protocol.voices import AnswerVoice, ListVoices, MergeVoices, ResetLearning
from . import answers
from .request import Request


async def _list_members(request: Request) -> Result:
    return Result((await asyncio.to_thread(request.household.refresh)).as_dict())


async def _enroll(request: Request) -> Result:
    asked = messages.Enroll.from_dict(request.data)
    recordings = await request.in_thread(
        partial(read_recordings, request.labelled_files(), cancel=request.cancel)
    )
    return Result(await _store(request, asked, recordings))


async def _enroll_room(request: Request) -> Result:
    asked = messages.EnrollRoom.from_dict(request.data)
    # Refuse a bad name or a full household before anybody has spoken.
    snapshot = await asyncio.to_thread(request.household.refresh)
    member = snapshot.roster.enrollee(asked.name, asked.speaker_class, asked.person)
    take = await request.services.recorder.record(member, asked, request.on_progress)
    enrolment = await _store(request, asked, take.recordings)
    return Result({**enrolment, "timed_out": take.usable < asked.utterances})


async def _store(
    request: Request, asked: messages.Enroll, recordings: list[Recording]
) -> dict[str, Any]:
    enroll = partial(
        request.household.enroll,
        *(asked.name, asked.speaker_class, recordings),
        person=asked.person,
        force=asked.force,
        replace_oldest=asked.replace_oldest,
        cancel=request.cancel,
    )
    return (await request.change(enroll)).as_dict()


async def _add_member(request: Request) -> Result:
    asked = messages.AddMember.from_dict(request.data)
    add = partial(request.household.add_member, asked.name, asked.speaker_class, asked.person)
    return Result((await request.change(add)).as_dict())


async def _list_voices(request: Request) -> Result:
    return Result(request.services.hearing.voices.listing().to_dict())


async def _reset_learning(request: Request) -> Result:
    reset = partial(request.household.reset_learning, ResetLearning.from_dict(request.data).member)
    edit = await request.change(reset)
    request.services.hearing.voices.discovery.forget(edit.member.id)
    return Result(edit.as_dict())


async def _forget(request: Request) -> Result:
    forget = partial(request.household.forget, messages.Forget.from_dict(request.data).member)
    return Result({"member": (await request.change(forget)).name})


async def _update(
    message: type[messages.Update | messages.Rename | messages.SetClass], request: Request
) -> Result:
    asked = messages.Update(**message.from_dict(request.data).to_dict())
    update = partial(
        request.household.update,
        asked.member,
        new_name=asked.name,
        speaker_class=asked.speaker_class,
        person=asked.person,
    )
    return Result((await request.change(update)).as_dict())


async def _delete_sample(request: Request) -> Result:
    asked = messages.DeleteSample.from_dict(request.data)
    delete = partial(request.household.delete_sample, asked.member, asked.sample)
    return Result((await request.change(delete)).as_dict())


async def _undo(request: Request) -> Result:
    undo = partial(request.household.undo_change, messages.Undo.from_dict(request.data).change)
    return Result((await request.change(undo)).as_dict())


async def _redo(request: Request) -> Result:
    redo = partial(request.household.redo_change, messages.Redo.from_dict(request.data).change)
    return Result((await request.change(redo)).as_dict())


async def _discard_unlisted(request: Request) -> Result:
    return Result({"deleted": await request.change(request.household.discard_unlisted)})


async def _discard_damaged(request: Request) -> Result:
    await request.change(request.household.discard_damaged)
    return Result()


async def _export(request: Request) -> Result:
    file = io.BytesIO()
    await asyncio.to_thread(request.household.export_to, file)
    return Result(payload=file.getvalue())


async def _import(request: Request) -> Result:
    _, file = request.only_file()
    merge = partial(request.household.import_archive, file, cancel=request.cancel)
    return Result(
        {**(await request.change(merge)).as_dict(), **request.household.snapshot.as_dict()}
    )


async def _classify(request: Request) -> Result:
    label, file = request.only_file()

    def classify() -> Verdict:
        return request.household.voices.decide_recording([read_labelled(label, file)])

    return Result((await asyncio.to_thread(classify)).to_dict())


async def _dismiss_source(request: Request) -> Result:
    asked, sources = messages.DismissSource.from_dict(request.data), request.services.sources
    sources.dismiss(asked.room, asked.source)
    await sources.keep_up()
    return Result()


HANDLERS: Mapping[str, Callable[[Request], Awaitable[Result]]] = {
    messages.ListMembers.TYPE: _list_members,
    messages.Enroll.TYPE: _enroll,
    messages.EnrollRoom.TYPE: _enroll_room,
    messages.AddMember.TYPE: _add_member,
    messages.Correct.TYPE: answers.correct,
    ListVoices.TYPE: _list_voices,
    AnswerVoice.TYPE: answers.answer_voice,
    MergeVoices.TYPE: answers.merge_voices,
    ResetLearning.TYPE: _reset_learning,
    messages.Forget.TYPE: _forget,
    messages.Rename.TYPE: partial(_update, messages.Rename),
    messages.SetClass.TYPE: partial(_update, messages.SetClass),
    messages.Update.TYPE: partial(_update, messages.Update),
    messages.DeleteSample.TYPE: _delete_sample,
    messages.Undo.TYPE: _undo,
    messages.Redo.TYPE: _redo,
    messages.DiscardDamaged.TYPE: _discard_damaged,
    messages.DiscardUnlisted.TYPE: _discard_unlisted,
    messages.Export.TYPE: _export,
    messages.Import.TYPE: _import,
    messages.Classify.TYPE: _classify,
    messages.DismissSource.TYPE: _dismiss_source,
}
