"""Actions. All that touch the household are for administrators."""

from collections.abc import Callable, Coroutine, Sequence
from typing import Any, Final

import probatio
from homeassistant.const import CONF_FILENAME, CONF_NAME
from homeassistant.core import HomeAssistant, ServiceCall, SupportsResponse, callback
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.selector import MediaSelector, MediaSelectorConfig
from homeassistant.helpers.service import async_register_admin_service
from homeassistant.util import dt as dt_util

from .actions.enrolment import RoomEnrolment
from .actions.files import archive_path, async_read_media, read_files, write_new_file
from .actions.household import async_enrol, async_request
from .actions.report import async_report
from .addon import requests, voices
from .addon.messages import CLASSES, Message
from .addon.requests import File
from .assist.command import async_describe_speaker
from .const import DOMAIN
from .coordinator import loaded_home
from .rooms.room import AreaRoom
from .texts import name_key, refusal, translated

type Response = dict[str, Any]
type Handler = Callable[[ServiceCall], Coroutine[Any, Any, Response]]

ANSWER: Final = "answer"
VOICE: Final = "voice"
CHANGE: Final = "change"
FORCE: Final = "force"
REPLACE_OLDEST: Final = "replace_oldest"
SENDER: Final = "sender"
MEDIA: Final = "media"
PERSON: Final = "person"
ROOM: Final = "room"
SPEAKER_CLASS: Final = "speaker_class"
UTTERANCE_ID: Final = "utterance_id"
UTTERANCES: Final = "utterances"

AUDIO_FILES = probatio.All(
    MediaSelector(MediaSelectorConfig(accept=["audio/*", "video/*"], multiple=True)),
    probatio.Length(min=1),
)
NAMED = {probatio.Required(CONF_NAME): cv.string}
NAME_OR_PERSON = {
    probatio.Optional(CONF_NAME): cv.string,
    probatio.Optional(PERSON): cv.entity_domain(PERSON),
}
NEW_SAMPLES = {
    probatio.Optional(SPEAKER_CLASS): probatio.In(CLASSES),
    probatio.Optional(FORCE): cv.boolean,
    probatio.Optional(REPLACE_OLDEST): cv.boolean,
}


def _room(call: ServiceCall) -> AreaRoom:
    wanted = name_key(call.data[ROOM])
    for room in loaded_home(call.hass).rooms.values():
        if wanted in (room.area_id, name_key(room.name)):
            return room
    raise refusal("unknown_room", room=call.data[ROOM])


def _require_one(call: ServiceCall, first: str, second: str) -> None:
    if (first in call.data) == (second in call.data):
        fields = f"services.{call.service}.fields"
        first, second = (translated(call.hass, f"{fields}.{key}.name") for key in (first, second))
        raise refusal("one_of", first=first, second=second)


def _new_samples(call: ServiceCall) -> dict[str, Any]:
    return {str(field): call.data.get(str(field)) for field in NEW_SAMPLES}


def _name(call: ServiceCall) -> str:
    """Return the name that was given, or else the person's."""
    name = call.data.get(CONF_NAME)
    if person_id := call.data.get(PERSON):
        if (person := call.hass.states.get(person_id)) is None:
            raise refusal("unknown_person", person=person_id)
        name = name or person.name
    if not name:
        raise refusal("name_required")
    return str(name)


async def _add_member(call: ServiceCall) -> Response:
    return await _ask(call, requests.AddMember.from_dict({**call.data, CONF_NAME: _name(call)}))


async def _answer_voice(call: ServiceCall) -> Response:
    name = _name(call) if call.data[ANSWER] == voices.MEMBER else None
    return await _ask(call, voices.AnswerVoice.from_dict({**call.data, "member": name}))


async def _enroll(call: ServiceCall) -> Response:
    _require_one(call, ROOM, MEDIA)
    home = loaded_home(call.hass)
    member = requests.Enroll(name=_name(call), person=call.data.get(PERSON), **_new_samples(call))
    if ROOM in call.data:
        enrolment = RoomEnrolment(call, home, _room(call), member, call.data[UTTERANCES])
        return await enrolment.async_run(call.data.get(SENDER))
    files = await async_read_media(call.hass, call.data[MEDIA])
    result = (await async_enrol(home, member, files)).data
    if not call.return_response:
        async_report(call.hass, f"enrolment_{result['member_id']}", result)
    return result


async def _cancel_enrolment(call: ServiceCall) -> Response:
    enrolment = _room(call).enrolment
    return {"cancelled": enrolment is not None and enrolment.cancel()}


async def _correct(call: ServiceCall) -> Response:
    _require_one(call, ROOM, UTTERANCE_ID)
    request = requests.Correct(
        member=call.data[CONF_NAME],
        **_new_samples(call),
        utterance_id=call.data.get(UTTERANCE_ID),
        room=_room(call).id if ROOM in call.data else None,
    )
    return await _ask(call, request)


async def _clear_room(call: ServiceCall) -> Response:
    room = _room(call)
    loaded_home(call.hass).async_clear_room(room)
    return {ROOM: room.name}


async def _place_member(call: ServiceCall) -> Response:
    home = loaded_home(call.hass)
    room = _room(call) if ROOM in call.data else None
    if (member := home.member_inputs.find(call.data[CONF_NAME])) is None:
        raise refusal("unknown_member", name=call.data[CONF_NAME])
    home.async_place_member(member, room)
    return {"member": member.name, ROOM: room.name if room else None}


async def _classify(call: ServiceCall) -> Response:
    files = await async_read_media(call.hass, call.data[MEDIA])
    return await _ask(call, requests.Classify(), files)


async def _export(call: ServiceCall) -> Response:
    filename = call.data.get(CONF_FILENAME) or f"household-{dt_util.now():%Y%m%d-%H%M%S}.zip"
    path = archive_path(call.hass, filename)
    archive = (await async_request(loaded_home(call.hass).link.client, requests.Export())).payload
    await call.hass.async_add_executor_job(write_new_file, path, archive)
    return {CONF_FILENAME: filename, "path": str(path)}


async def _import(call: ServiceCall) -> Response:
    path = archive_path(call.hass, call.data[CONF_FILENAME])
    files = await call.hass.async_add_executor_job(read_files, [path])
    return await _ask(call, requests.Import(), files)


async def _ask(call: ServiceCall, request: Message, files: Sequence[File] = ()) -> Response:
    return (await async_request(loaded_home(call.hass).link.client, request, files)).data


def _relay(request: type[Message], **fields: str) -> Handler:
    """Make an action that is one request, given the action's field for each of the request's."""

    async def relay(call: ServiceCall) -> Response:
        data = {field: call.data.get(source) for field, source in fields.items()}
        return await _ask(call, request.from_dict(data))

    return relay


ACTIONS: Final[dict[str, tuple[Handler, dict[Any, Any]]]] = {
    "enroll": (
        _enroll,
        {
            **NAME_OR_PERSON,
            **NEW_SAMPLES,
            probatio.Optional(ROOM): cv.string,
            probatio.Optional(UTTERANCES, default=5): probatio.All(
                probatio.Coerce(int), probatio.Range(min=1, max=20)
            ),
            probatio.Optional(SENDER): cv.string,
            probatio.Optional(MEDIA): AUDIO_FILES,
        },
    ),
    "cancel_enrolment": (_cancel_enrolment, {probatio.Required(ROOM): cv.string}),
    "correct": (
        _correct,
        {
            **NAMED,
            **NEW_SAMPLES,
            probatio.Optional(ROOM): cv.string,
            probatio.Optional(UTTERANCE_ID): cv.string,
        },
    ),
    "forget": (_relay(requests.Forget, member=CONF_NAME), NAMED),
    "rename_member": (
        _relay(requests.Rename, member=CONF_NAME, name="new_name"),
        {**NAMED, probatio.Required("new_name"): cv.string},
    ),
    "set_member_class": (
        _relay(requests.SetClass, member=CONF_NAME, speaker_class=SPEAKER_CLASS),
        {**NAMED, probatio.Required(SPEAKER_CLASS): probatio.In(CLASSES)},
    ),
    "delete_sample": (
        _relay(requests.DeleteSample, member=CONF_NAME, sample="sample_id"),
        {**NAMED, probatio.Required("sample_id"): cv.string},
    ),
    "undo": (_relay(requests.Undo, change=CHANGE), {probatio.Optional(CHANGE): cv.string}),
    "redo": (_relay(requests.Redo, change=CHANGE), {probatio.Optional(CHANGE): cv.string}),
    "add_member": (
        _add_member,
        {**NAME_OR_PERSON, probatio.Required(SPEAKER_CLASS): probatio.In(CLASSES)},
    ),
    "list_voices": (_relay(voices.ListVoices), {}),
    "answer_voice": (
        _answer_voice,
        {
            probatio.Required(VOICE): cv.string,
            probatio.Optional(ANSWER, default=voices.MEMBER): probatio.In(voices.ANSWERS),
            **NAME_OR_PERSON,
            probatio.Optional(SPEAKER_CLASS): probatio.In(CLASSES),
            probatio.Optional(FORCE): cv.boolean,
        },
    ),
    "merge_voices": (
        _relay(voices.MergeVoices, voice=VOICE, into="into"),
        {probatio.Required(VOICE): cv.string, probatio.Required("into"): cv.string},
    ),
    "reset_learning": (_relay(voices.ResetLearning, member=CONF_NAME), NAMED),
    "clear_room": (_clear_room, {probatio.Required(ROOM): cv.string}),
    "place_member": (_place_member, {**NAMED, probatio.Optional(ROOM): cv.string}),
    "list_members": (_relay(requests.ListMembers), {}),
    "classify": (
        _classify,
        {probatio.Required(MEDIA): probatio.All(AUDIO_FILES, probatio.Length(max=1))},
    ),
    "export_household": (_export, {probatio.Optional(CONF_FILENAME): cv.string}),
    "import_household": (_import, {probatio.Required(CONF_FILENAME): cv.string}),
}
QUERIES: Final = ("classify", "list_members", "list_voices")


@callback
def _get_speaker(call: ServiceCall) -> Response:
    return async_describe_speaker()


@callback
def async_setup_services(hass: HomeAssistant) -> None:
    """Register the actions."""
    for name, (handler, fields) in ACTIONS.items():
        response = SupportsResponse.ONLY if name in QUERIES else SupportsResponse.OPTIONAL
        async_register_admin_service(hass, DOMAIN, name, handler, probatio.Schema(fields), response)
    hass.services.async_register(
        DOMAIN, "get_speaker", _get_speaker, probatio.Schema({}), SupportsResponse.ONLY
    )
