"""Ties a command to its satellite, and to the automations that it sets off.

Core tells a speech-to-text entity nothing of who is calling. But a satellite turns `listening`
in the very task that then calls the entity, and the intent runs in that task or its children.
So context variables carry the satellite in and the verdict out, whatever else runs meanwhile.
"""

import asyncio
from collections.abc import Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, Final

from homeassistant.components.assist_satellite.entity import AssistSatelliteState
from homeassistant.config_entries import ConfigEntry
from homeassistant.const import EVENT_STATE_CHANGED, EVENT_STATE_REPORTED, Platform
from homeassistant.core import Event, HomeAssistant, callback
from homeassistant.util import dt as dt_util

from ..addon.messages import Verdict
from ..rooms.home import LiveHome
from ..rooms.room import AreaRoom

STALE_AFTER: Final = timedelta(seconds=60)

_listening: ContextVar[tuple[str, asyncio.Task[Any] | None] | None] = ContextVar(
    "voice_presence_satellite", default=None
)
_command: ContextVar[Command | None] = ContextVar("voice_presence_command", default=None)


@dataclass(kw_only=True)
class Command:
    """One spoken command, from its first sound to the end of its pipeline run."""

    home: LiveHome
    satellite_id: str | None
    room: AreaRoom | None
    verdict: Verdict | None = None
    transcript: str | None = None
    transcribed_at: datetime | None = None
    run: asyncio.Task[Any] | None = field(default_factory=asyncio.current_task)

    @property
    def may_be_heard(self) -> bool:
        """Return whether the add-on is there and no Listening switch forbids it."""
        return self.home.link.connected and self.home.switches.allow(self.room, self.satellite_id)


@callback
def async_track_satellites(hass: HomeAssistant, entry: ConfigEntry) -> None:
    """Note, in each pipeline run, which satellite it is for."""

    @callback
    def is_listening(data: Mapping[str, Any]) -> bool:
        state = data["new_state"]
        return (
            state is not None
            and state.domain == Platform.ASSIST_SATELLITE
            and state.state == AssistSatelliteState.LISTENING
        )

    @callback
    def note(event: Event[Any]) -> None:
        _listening.set((event.data["entity_id"], asyncio.current_task()))

    # A satellite whose last run was cut short may be `listening` already.
    entry.async_on_unload(hass.bus.async_listen(EVENT_STATE_CHANGED, note, is_listening))
    entry.async_on_unload(hass.bus.async_listen(EVENT_STATE_REPORTED, note, is_listening))


@callback
def async_begin_command(home: LiveHome) -> Command:
    """Start the command of this pipeline run, in place of any that it inherited."""
    satellite_id, task = _listening.get() or (None, None)
    _listening.set(None)
    if task is not asyncio.current_task():
        satellite_id = None
    room = home.room_of_satellite(satellite_id)
    command = Command(home=home, satellite_id=satellite_id, room=room)
    _command.set(command)
    return command


@callback
def async_running_command() -> Command | None:
    """Return the command on whose behalf the caller runs, if its verdict can be relied on."""
    command = _command.get()
    if (
        command is None
        or not command.may_be_heard
        or command.run is None
        or command.run.done()
        or command.transcribed_at is None
        or dt_util.utcnow() - command.transcribed_at > STALE_AFTER
    ):
        return None
    return command


@callback
def async_why_unknown() -> str:
    """Return why the caller has no verdict."""
    command = _command.get()
    if command and command.run and not command.run.done():
        if not command.home.switches.allow(command.room, command.satellite_id):
            return "not_listening"
        if not command.home.link.connected:
            return "addon_down"
    return "no_verdict" if async_running_command() else "no_spoken_command"


@callback
def async_describe_speaker() -> dict[str, Any]:
    """Return who spoke the running command. A field is None where that is not known."""
    command = async_running_command()
    verdict = command and command.verdict
    return {
        "speaker_class": verdict and verdict.speaker_class,
        "age_group": verdict and verdict.age_group,
        "member": verdict and verdict.member,
        "person": command and verdict and command.home.member_inputs.person_of(verdict),
        "confidence": verdict and verdict.confidence,
        "area_id": command and command.room and command.room.area_id,
        "unknown_reason": None if verdict else async_why_unknown(),
    }
