"""Keeps entities that change with every utterance from filling the recorder."""

from collections.abc import Callable
from datetime import datetime

from homeassistant.core import CALLBACK_TYPE, HassJob, HomeAssistant, callback
from homeassistant.helpers.event import async_call_later
from homeassistant.util import dt as dt_util


class RowBudget:
    """Allows a burst of rows, and then one every so often. What it holds back is shown later."""

    def __init__(self, *, burst_rows: int, seconds_per_row: float) -> None:
        self._burst_seconds = burst_rows * seconds_per_row
        self._seconds_per_row = seconds_per_row
        self._spent_until = 0.0
        self._cancel_catch_up: CALLBACK_TYPE | None = None

    @property
    def wait_seconds(self) -> float:
        """Return how long it is until the next row is allowed."""
        return max(self._spent_until - dt_util.utcnow().timestamp() - self._burst_seconds, 0)

    def spend(self) -> None:
        """Count a row. Rows beyond the budget delay the next by one interval at most."""
        now = dt_util.utcnow().timestamp()
        spent_until = min(max(self._spent_until, now), now + self._burst_seconds)
        self._spent_until = spent_until + self._seconds_per_row

    @callback
    def async_catch_up(self, hass: HomeAssistant, seconds: float, show: Callable[[], None]) -> None:
        """Call `show` after some time, in place of any earlier plan."""

        @callback
        def due(_: datetime) -> None:
            self._cancel_catch_up = None
            show()

        self.async_cancel()
        self._cancel_catch_up = async_call_later(
            hass, seconds, HassJob(due, cancel_on_shutdown=True)
        )

    @callback
    def async_cancel(self) -> None:
        """Drop the plan to catch up."""
        if self._cancel_catch_up:
            self._cancel_catch_up()
            self._cancel_catch_up = None
