"""The household requests of the protocol, which the page makes too."""

import asyncio
import io
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import Any, BinaryIO, TypeVar

import voluptuous as vol
from wyoming.event import Event

from ..classify.verdict import Verdict
from ..household.members import MAX_SAMPLES
from ..household.recordings import Recording, read_labelled, read_recordings
from ..protocol.messages import Refused, Reply, Request
from .enrolment import record_in_room

_T = TypeVar("_T")
_OPTIONAL_TEXT = vol.Any(None, str)
_MAX_LABEL_LENGTH = 200

_MEMBER: dict[vol.Marker, object] = {vol.Required("member"): str}
_ENROLL = {
    vol.Required("name"): str,
    vol.Optional("speaker_class", default=None): _OPTIONAL_TEXT,
    vol.Optional("person", default=None): _OPTIONAL_TEXT,
}
_ENROLL_ROOM = {
    **_ENROLL,
    vol.Required("room"): str,
    vol.Optional("utterances", default=5): vol.All(int, vol.Range(1, MAX_SAMPLES)),
    vol.Optional("timeout_seconds", default=120): vol.All(vol.Any(int, float), vol.Range(0, 600)),
}
_CORRECT = {
    **_MEMBER,
    vol.Optional("speaker_class", default=None): _OPTIONAL_TEXT,
    vol.Optional("utterance_id", default=None): _OPTIONAL_TEXT,
    vol.Optional("room", default=None): _OPTIONAL_TEXT,
}


async def _list_members(request: Request) -> Reply:
    return Reply((await asyncio.to_thread(request.hub.household.refresh)).as_dict())


async def _enroll(request: Request) -> Reply:
    fields = _fields(request, _ENROLL)
    return await _store(request, fields, await asyncio.to_thread(read_recordings, _files(request)))


async def _enroll_room(request: Request) -> Reply:
    fields = _fields(request, _ENROLL_ROOM)
    # Refuse a bad name or a full household before anybody has spoken.
    snapshot = await asyncio.to_thread(request.hub.household.refresh)
    snapshot.roster.enrollee(fields["name"], fields["speaker_class"], fields["person"])
    recordings = await record_in_room(
        request.hub,
        fields["room"],
        wanted=fields["utterances"],
        timeout_seconds=fields["timeout_seconds"],
        progress=request.progress,
    )
    return await _store(request, fields, recordings)


async def _store(request: Request, fields: dict[str, Any], recordings: list[Recording]) -> Reply:
    enroll = partial(request.hub.household.enroll, fields["name"], fields["speaker_class"])
    enrolment = await _change(request, lambda: enroll(recordings, person=fields["person"]))
    return Reply(enrolment.as_dict())


async def _correct(request: Request) -> Reply:
    fields, hub = _fields(request, _CORRECT), request.hub
    if fields["utterance_id"]:
        heard, missing = hub.recent.get(fields["utterance_id"]), "that utterance is no longer kept"
    elif fields["room"]:
        room = hub.rooms.find(fields["room"])
        heard, missing = hub.recent.last_in(room.id), f"nothing was said in {room.name!r} lately"
    else:
        raise Refused("bad_request", "a correction needs an utterance_id or a room")
    if heard is None:
        raise Refused("unknown_utterance", missing)
    correct = partial(hub.household.correct, fields["member"], heard.samples)
    enrolment = await _change(request, lambda: correct(speaker_class=fields["speaker_class"]))
    result = {**enrolment.as_dict(), "utterance_id": heard.id, "room": heard.room_id}
    for link in hub.subscribers:
        link.push(Event("corrected", result))
    return Reply(result)


async def _forget(request: Request) -> Reply:
    name = _fields(request, _MEMBER)["member"]
    member = await _change(request, lambda: request.hub.household.forget(name))
    # Any of these may be theirs, named or not.
    request.hub.recent.clear()
    return Reply({"member": member.name})


async def _update(request: Request, changes: Mapping[Any, Any]) -> Reply:
    fields = _fields(request, {**_MEMBER, **changes})
    update = partial(
        request.hub.household.update,
        fields["member"],
        new_name=fields.get("name"),
        speaker_class=fields.get("speaker_class"),
        person=fields.get("person"),
    )
    return Reply({"member": (await _change(request, update)).name})


async def _delete_sample(request: Request) -> Reply:
    fields = _fields(request, {**_MEMBER, vol.Required("sample"): str})
    delete = partial(request.hub.household.delete_sample, fields["member"], fields["sample"])
    return Reply({"member": (await _change(request, delete)).name})


async def _undo(request: Request) -> Reply:
    return Reply({"undone": await _change(request, request.hub.household.undo)})


async def _discard_damaged(request: Request) -> Reply:
    await _change(request, request.hub.household.discard_damaged)
    return Reply({})


async def _export(request: Request) -> Reply:
    file = io.BytesIO()
    await asyncio.to_thread(request.hub.household.export_to, file)
    return Reply({}, file.getvalue())


async def _import(request: Request) -> Reply:
    _, file = _only_file(request)
    names = await _change(request, lambda: request.hub.household.import_from(file))
    return Reply({"imported": names, **request.hub.household.snapshot.as_dict()})


async def _classify(request: Request) -> Reply:
    (label, file), hub = _only_file(request), request.hub

    def classify() -> Verdict:
        samples = read_labelled(label, file)
        return hub.household.voices.decide(hub.engine.analyse_recording([samples]))

    return Reply((await asyncio.to_thread(classify)).to_dict())


async def _change(request: Request, change: Callable[[], _T]) -> _T:
    """Make a change off the event loop, and tell the subscribers."""
    result = await asyncio.to_thread(change)
    await request.hub.members_changed()
    return result


def _fields(request: Request, schema: Mapping[Any, Any]) -> dict[str, Any]:
    return dict(vol.Schema(schema, extra=vol.REMOVE_EXTRA)(request.data))


def _files(request: Request) -> list[tuple[str, BinaryIO]]:
    return [(name[:_MAX_LABEL_LENGTH], io.BytesIO(data)) for name, data in request.files]


def _only_file(request: Request) -> tuple[str, BinaryIO]:
    if len(request.files) != 1:
        raise Refused("bad_request", f"this request takes one file, not {len(request.files)}")
    return _files(request)[0]


HANDLERS: Mapping[str, Callable[[Request], Awaitable[Reply]]] = {
    "list-members": _list_members,
    "enroll": _enroll,
    "enroll-room": _enroll_room,
    "correct": _correct,
    "forget": _forget,
    "rename": partial(_update, changes={vol.Required("name"): str}),
    "set-class": partial(_update, changes={vol.Required("speaker_class"): str}),
    "update": partial(_update, changes={"name": str, "speaker_class": str, "person": str}),
    "delete-sample": _delete_sample,
    "undo": _undo,
    "discard-damaged": _discard_damaged,
    "export": _export,
    "import": _import,
    "classify": _classify,
}
