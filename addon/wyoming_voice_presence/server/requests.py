"""Carries out the requests of the protocol, which the page makes too."""

import asyncio
import io
import threading
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, BinaryIO, TypeVar

from ..classify.verdict import Verdict
from ..household.household import Household
from ..household.recordings import Recording, read_labelled, read_recordings
from ..protocol import requests as messages
from ..protocol.errors import Refused
from ..protocol.requests import Result
from .enrolment import OnProgress
from .services import Services

_T = TypeVar("_T")
_MAX_LABEL_LENGTH = 200


@dataclass(frozen=True)
class Request:
    """A request as it arrived. Its handler checks `data`."""

    services: Services
    data: Mapping[str, Any]
    files: Sequence[tuple[str, bytes]] = ()
    on_progress: OnProgress = lambda _: None
    cancel: threading.Event = field(default_factory=threading.Event)
    """Stops a change that a thread is working on, unless it has already been stored."""

    @property
    def household(self) -> Household:
        """Return the household that the request is about."""
        return self.services.hearing.household

    async def in_thread(self, work: Callable[[], _T]) -> _T:
        """Do blocking work. Cancelling asks it to stop, and waits to see whether it did."""
        thread = asyncio.ensure_future(asyncio.to_thread(work))
        try:
            await asyncio.wait([thread])
        except asyncio.CancelledError:
            self.cancel.set()
        return await thread

    async def change(self, change: Callable[[], _T]) -> _T:
        """Make a change off the event loop, and tell the subscribers."""
        result = await self.in_thread(change)
        self.services.watch.push()
        return result

    def labelled_files(self) -> list[tuple[str, BinaryIO]]:
        """Return the files, with names that are fit for an error."""
        return [(name[:_MAX_LABEL_LENGTH], io.BytesIO(data)) for name, data in self.files]

    def only_file(self) -> tuple[str, BinaryIO]:
        """Return the file of a request that takes one."""
        if len(self.files) != 1:
            raise Refused("bad_request", f"this request takes one file, not {len(self.files)}")
        return self.labelled_files()[0]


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


async def _correct(request: Request) -> Result:
    asked, services = messages.Correct.from_dict(request.data), request.services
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
    correct = partial(
        request.household.correct,
        *(asked.member, heard.samples),
        speaker_class=asked.speaker_class,
        force=asked.force,
        replace_oldest=asked.replace_oldest,
        cancel=request.cancel,
    )
    enrolment = await request.change(correct)
    result = {**enrolment.as_dict(), "utterance_id": heard.id, "room": heard.room_id}
    services.subscribers.push(messages.Corrected(result).event())
    return Result(result)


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
    messages.Correct.TYPE: _correct,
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
