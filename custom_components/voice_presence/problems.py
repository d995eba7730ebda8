"""Raises a repair for whatever keeps a room from being heard, and clears it again."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, Final

from homeassistant.config_entries import SOURCE_REAUTH
from homeassistant.core import CoreState, HomeAssistant, callback
from homeassistant.helpers import issue_registry as ir
from homeassistant.helpers.event import async_track_time_interval
from homeassistant.helpers.start import async_at_started
from homeassistant.util import dt as dt_util
from homeassistant.util.hass_dict import HassKey

from .addon.client import INCOMPATIBLE, UNAUTHORIZED
from .assist.pipelines import (
    async_satellite_pipeline,
    async_usable_wrappers,
    async_wake_word_engine,
)
from .const import DOMAIN
from .coordinator import VoicePresenceCoordinator
from .rooms.equipment import async_equipment_by_area
from .rooms.room import AreaRoom

# Pipelines change without an event.
CHECK_EVERY: Final = timedelta(seconds=30)
OUTAGE: Final = timedelta(minutes=2)
HELP_URL: Final = "https://github.com/OWNER/voice-presence/blob/main/docs/guide/troubleshooting.md"
PIPELINE_NOT_WRAPPED: Final = "pipeline_not_wrapped"
WATCHER: HassKey[ProblemWatcher] = HassKey(f"{DOMAIN}_problems")


@dataclass(frozen=True)
class Problem:
    """A reason for a repair, once it has lasted for `patience`."""

    key: str
    subject: str = ""
    placeholders: dict[str, str] = field(default_factory=dict)
    patience: timedelta = timedelta()
    severity: ir.IssueSeverity = ir.IssueSeverity.WARNING

    @property
    def issue_id(self) -> str:
        """Return an id that is the same for as long as the problem is."""
        return f"{self.key}_{self.subject}" if self.subject else self.key


@callback
def async_clear_issues(hass: HomeAssistant, keep: frozenset[str] = frozenset()) -> None:
    """Delete this integration's repairs."""
    for domain, issue_id in list(ir.async_get(hass).issues):
        if domain == DOMAIN and issue_id not in keep:
            ir.async_delete_issue(hass, DOMAIN, issue_id)


@callback
def async_check_problems(hass: HomeAssistant) -> None:
    """Look now, after a change of which no event tells."""
    if watcher := hass.data.get(WATCHER):
        watcher.async_check()


class ProblemWatcher:
    """Keeps the repairs in step with the problems."""

    def __init__(self, coordinator: VoicePresenceCoordinator) -> None:
        self._coordinator = coordinator
        self._home = coordinator.home
        self._hass = coordinator.hass
        self._entry = coordinator.config_entry
        self._since: dict[str, datetime] = {}

    @callback
    def async_start(self) -> None:
        """Check until the entry unloads."""
        self._hass.data[WATCHER] = self
        self._coordinator.async_on_set_up_change(self.async_check)
        for stop in (
            self._async_stop,
            async_track_time_interval(
                self._hass, self.async_check, CHECK_EVERY, cancel_on_shutdown=True
            ),
            async_at_started(self._hass, self.async_check),
        ):
            self._entry.async_on_unload(stop)

    @callback
    def _async_stop(self) -> None:
        del self._hass.data[WATCHER]

    @callback
    def async_check(self, _: Any = None) -> None:
        """Raise and clear repairs."""
        if self._hass.state is not CoreState.running:
            return
        self._async_check_token()
        now = dt_util.utcnow()
        problems = {problem.issue_id: problem for problem in self._problems()}
        self._since = {issue_id: self._since.get(issue_id, now) for issue_id in problems}
        async_clear_issues(self._hass, keep=frozenset(problems))
        for issue_id, problem in problems.items():
            if now - self._since[issue_id] >= problem.patience:
                ir.async_create_issue(
                    self._hass,
                    DOMAIN,
                    issue_id,
                    is_fixable=problem.key == PIPELINE_NOT_WRAPPED,
                    learn_more_url=HELP_URL,
                    severity=problem.severity,
                    translation_key=problem.key,
                    translation_placeholders=problem.placeholders,
                )

    @callback
    def _async_check_token(self) -> None:
        link = self._home.link
        if link.error and link.error.code == UNAUTHORIZED:
            self._entry.async_start_reauth(self._hass)
        elif link.connected:
            for flow in list(self._entry.async_get_active_flows(self._hass, {SOURCE_REAUTH})):
                self._hass.config_entries.flow.async_abort(flow["flow_id"])

    def _problems(self) -> Iterator[Problem]:
        home = self._home
        rooms = home.rooms.values()
        yield from self._addon_problems()
        yield from self._pipeline_problems()
        if damage := home.household_problems:
            yield Problem("household_damaged", "", {"problems": "\n".join(damage)})
        if not rooms:
            yield Problem("no_rooms")
        for room in rooms:
            yield from self._room_problems(room)
        for entity_id in async_equipment_by_area(self._hass)[None].satellites:
            if (state := self._hass.states.get(entity_id)) and home.room_of_satellite(
                entity_id
            ) is None:
                yield Problem("satellite_without_area", entity_id, {"satellite": state.name})
        if home.streams_identified is False and any(r.overhears_satellites for r in rooms):
            yield Problem("stream_not_identified")

    def _addon_problems(self) -> Iterator[Problem]:
        link = self._home.link
        if link.error is None or link.error.code == UNAUTHORIZED:
            return
        details = {"address": str(link.client), "error": str(link.error)}
        if link.error.code == INCOMPATIBLE:
            yield Problem(INCOMPATIBLE, "", details, severity=ir.IssueSeverity.ERROR)
        else:
            yield Problem("addon_unavailable", "", details, OUTAGE, ir.IssueSeverity.ERROR)

    def _pipeline_problems(self) -> Iterator[Problem]:
        """Find pipelines that the rooms' satellites use, and that one click would mend."""
        wrappers = async_usable_wrappers(self._hass, self._entry)
        names = set()
        for room in self._home.rooms.values():
            for satellite_id in room.inputs.equipment.satellites:
                pipeline = async_satellite_pipeline(self._hass, satellite_id)
                if pipeline.stt_engine in wrappers or (
                    room.overhears_satellites
                    and async_wake_word_engine(self._hass, pipeline) in wrappers
                ):
                    names.add(pipeline.name)
        if names:
            yield Problem(PIPELINE_NOT_WRAPPED, "", {"pipelines": ", ".join(sorted(names))})

    def _room_problems(self, room: AreaRoom) -> Iterator[Problem]:
        named = {"room": room.name}
        if room.area is None:
            yield Problem("area_deleted", room.id, named)
        elif not self._can_be_heard(room):
            yield Problem("room_not_heard", room.id, named)
        for camera in room.inputs.cameras.addresses:
            if camera.uri is None:
                details = {**named, "source": camera.name}
                yield Problem("camera_without_stream", f"{room.id}_{camera.id}", details, OUTAGE)
        for source in self._home.source_health:
            if source.room == room.id and source.state == "down":
                details = {**named, "source": source.name, "error": source.error or "No audio"}
                yield Problem("source_down", f"{room.id}_{source.id}", details, OUTAGE)

    def _can_be_heard(self, room: AreaRoom) -> bool:
        """Return whether anything feeds the room, or will once its pipeline is mended."""
        wrappers = async_usable_wrappers(self._hass, self._entry, commands=True)
        engines = {*wrappers, *wrappers.values()}
        return bool(
            room.inputs.sources
            or room.has_overheard
            or any(source.room == room.id for source in self._home.source_health)
            or any(
                async_satellite_pipeline(self._hass, satellite_id).stt_engine in engines
                for satellite_id in room.inputs.equipment.satellites
            )
        )
