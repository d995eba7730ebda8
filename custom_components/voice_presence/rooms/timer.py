"""The clock of the rules of presence."""

from collections.abc import Callable
from datetime import datetime

from homeassistant.core import CALLBACK_TYPE, HassJob, HomeAssistant, callback
from homeassistant.helpers.event import async_track_point_in_utc_time
from homeassistant.util import dt as dt_util


def now() -> float:
    """Return the time in Unix seconds."""
    return dt_util.utcnow().timestamp()


class DeadlineTimer:
    """Calls back at a deadline, with a time that is not before it."""

    def __init__(self, hass: HomeAssistant, on_deadline: Callable[[float], None]) -> None:
        self._hass = hass
        self._on_deadline = on_deadline
        self._cancel: CALLBACK_TYPE | None = None

    @callback
    def async_set(self, deadline: float | None) -> None:
        """Wait for this deadline, or for none, in place of the one before."""
        if self._cancel:
            self._cancel()
            self._cancel = None
        if deadline is None:
            return

        @callback
        def due(_: datetime) -> None:
            # A timer's microseconds may fall just short of the deadline.
            self._on_deadline(max(now(), deadline))

        job = HassJob(due, cancel_on_shutdown=True)
        at = dt_util.utc_from_timestamp(deadline)
        self._cancel = async_track_point_in_utc_time(self._hass, job, at)
