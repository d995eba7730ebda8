"""Finds whatever keeps a room from being heard."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Final

from homeassistant.helpers.issue_registry import IssueSeverity

from .addon.client import INCOMPATIBLE, UNAUTHORIZED
from .addon.messages import SourceHealth
from .assist.pipelines import (
    async_satellite_pipelines,
    async_usable_wrappers,
    async_wake_word_engine,
)
from .orphans import orphaned_automations
from .rooms.equipment import async_equipment_by_area
from .rooms.home import LiveHome
from .rooms.room import AreaRoom, can_ever_listen
from .rooms.sources import is_on_loopback
from .texts import escape_markdown

OUTAGE: Final = timedelta(minutes=2)
PIPELINE_NOT_WRAPPED: Final = "pipeline_not_wrapped"
SENDER_DOWN: Final = "sender_down"
UNKNOWN_VOICE: Final = "unknown_voice"
# Those that cannot be judged before the add-on has answered, or failed to.
ADDON_PROBLEMS: Final = (
    "addon_unavailable",
    "camera_on_loopback",
    "household_damaged",
    INCOMPATIBLE,
    "member_fading",
    "room_never_listens",
    "room_not_heard",
    SENDER_DOWN,
    "source_down",
    "speaker_model_failed",
    UNKNOWN_VOICE,
)


@dataclass(frozen=True)
class Problem:
    """A reason for a repair, once it has lasted for `patience`."""

    key: str
    subject: str = ""
    placeholders: dict[str, str] = field(default_factory=dict)
    patience: timedelta = timedelta()
    severity: IssueSeverity = IssueSeverity.WARNING
    fix: dict[str, str] | None = None
    """What the repair's flow needs, if it has one."""
    is_undecided: bool = False
    """Whether this only keeps a known problem from counting as over."""

    @property
    def issue_id(self) -> str:
        """Return an id that is the same for as long as the problem is."""
        return f"{self.key}_{self.subject}" if self.subject else self.key


def find_problems(home: LiveHome) -> Iterator[Problem]:
    """Yield every problem that the home has now."""
    rooms = home.rooms.values()
    yield from _addon_problems(home)
    yield from _pipeline_problems(home)
    if names := orphaned_automations(home):
        listing = "\n".join(f"- {escape_markdown(name)}" for name in names)
        yield Problem("automation_without_member", "", {"automations": listing})
    if not rooms:
        yield Problem("no_rooms")
    for room in rooms:
        yield from _room_problems(home, room)
    for entity_id in async_equipment_by_area(home.hass)[None].satellites:
        if (state := home.hass.states.get(entity_id)) and not home.room_of_satellite(entity_id):
            yield Problem("satellite_without_area", entity_id, {"satellite": state.name})
    if home.streams_identified is False and any(room.overhears_satellites for room in rooms):
        yield Problem("stream_not_identified")


def _addon_problems(home: LiveHome) -> Iterator[Problem]:
    link = home.link
    if link.error and link.error.code != UNAUTHORIZED:
        details = {"address": str(link.client), "error": str(link.error)}
        if link.error.code == INCOMPATIBLE:
            yield Problem(INCOMPATIBLE, "", details, severity=IssueSeverity.ERROR)
        else:
            yield Problem("addon_unavailable", "", details, OUTAGE, IssueSeverity.ERROR)
    if damage := home.household_problems:
        yield Problem("household_damaged", "", {"problems": "\n".join(damage)})
    if home.has_questions:
        yield Problem(UNKNOWN_VOICE, fix={})
    if fading := home.fading_members:
        yield Problem("member_fading", "", {"members": ", ".join(m.name for m in fading)})
    if link.welcome and (model := link.welcome.speaker_model) and model.state == "failed":
        yield Problem("speaker_model_failed", "", {"error": model.error or ""})


def _pipeline_problems(home: LiveHome) -> Iterator[Problem]:
    """Find pipelines that the rooms' satellites use, and that one click would mend."""
    wrappers = async_usable_wrappers(home.hass, home.entry)
    names = {
        pipeline.name
        for room in home.rooms.values()
        for satellite_id in room.inputs.equipment.satellites
        for pipeline in async_satellite_pipelines(home.hass, satellite_id)
        if pipeline.stt_engine in wrappers
        or (room.overhears_satellites and async_wake_word_engine(home.hass, pipeline) in wrappers)
    }
    if names:
        yield Problem(PIPELINE_NOT_WRAPPED, "", {"pipelines": ", ".join(sorted(names))}, fix={})


def _room_problems(home: LiveHome, room: AreaRoom) -> Iterator[Problem]:
    named = {"room": room.name}
    sources = [source for source in home.source_health if source.room == room.id]
    has_source = bool(sources or room.inputs.sources or room.has_overheard)
    if room.area is None:
        yield Problem("area_deleted", room.id, named)
    elif has_source and not can_ever_listen(room.subentry.data, room.inputs.equipment):
        yield Problem("room_never_listens", room.id, named)
    elif not (has_source or _hears_commands(home, room)):
        # Only the add-on knows of senders.
        yield Problem("room_not_heard", room.id, named, is_undecided=not home.link.connected)
    for camera in room.inputs.cameras.addresses:
        if camera.uri is None:
            details = {**named, "source": camera.name}
            yield Problem("camera_without_stream", f"{room.id}_{camera.id}", details, OUTAGE)
    for source in sources:
        if source.state in ("down", "connecting"):
            yield from _source_problems(room, source)


def _source_problems(room: AreaRoom, source: SourceHealth) -> Iterator[Problem]:
    details = {"room": room.name, "source": source.name, "error": source.error or "No audio"}
    about = (f"{room.id}_{source.id}", details, OUTAGE)
    is_undecided = source.state == "connecting"
    if source.kind == "pushed":
        fix = {"room": room.id, "source": source.id}
        yield Problem(SENDER_DOWN, *about, fix=fix, is_undecided=is_undecided)
    elif any(c.id == source.id and is_on_loopback(c.uri) for c in room.inputs.cameras.addresses):
        yield Problem("camera_on_loopback", *about, is_undecided=is_undecided)
    else:
        yield Problem("source_down", *about, is_undecided=is_undecided)


def _hears_commands(home: LiveHome, room: AreaRoom) -> bool:
    """Return whether a satellite feeds the room, or would with the wrappers in its pipeline."""
    wrappers = async_usable_wrappers(home.hass, home.entry, commands=True)
    return any(
        pipeline.stt_engine in (*wrappers, *wrappers.values())
        for satellite_id in room.inputs.equipment.satellites
        for pipeline in async_satellite_pipelines(home.hass, satellite_id)
    )
