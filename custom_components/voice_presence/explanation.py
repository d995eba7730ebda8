"""The attributes that say why a presence sensor is on."""

from abc import abstractmethod
from dataclasses import replace
from typing import Any, Final

from homeassistant.core import callback
from homeassistant.helpers.entity import Entity
from homeassistant.util import dt as dt_util

from .coordinator import Explanation
from .throttle import RowBudget

# A change of attributes is a recorder row even if they are not recorded, and the times move with
# every utterance. These keep a busy room under the 2,000 rows a day that the tests allow.
BURST_ROWS: Final = 10
SECONDS_PER_ROW: Final = 3600
CALM_SECONDS: Final = 90

ATTRIBUTES: Final = ("reason", "members", "sensors", "last_heard", "clears_at")


def _time(seconds: float | None) -> str | None:
    return None if seconds is None else dt_util.utc_from_timestamp(round(seconds)).isoformat()


class ExplainedEntity(Entity):
    """Shows who or what holds the entity on, when they were last heard and when it will clear.

    In a busy room it says only that there is no end in sight, and catches up once things are calm.
    A change of who is there always shows at once.
    """

    _unrecorded_attributes = frozenset(ATTRIBUTES)
    _budget: RowBudget
    _newest: Explanation | None = None
    _explained: Explanation | None = None

    @property
    @abstractmethod
    def _explanation(self) -> Explanation | None:
        """Return why the entity is on now, or None if it is off."""

    @property
    def extra_state_attributes(self) -> dict[str, Any]:
        """Return the explanation."""
        if (why := self._explained) is None:
            return {}
        times = (_time(why.last_heard_at), _time(why.clears_at))
        values = (why.cause.value, why.members, why.sensors, *times)
        return dict(zip(ATTRIBUTES, values, strict=True))

    async def async_added_to_hass(self) -> None:
        """Start from the present explanation."""
        await super().async_added_to_hass()
        self._budget = RowBudget(burst_rows=BURST_ROWS, seconds_per_row=SECONDS_PER_ROW)
        self.async_on_remove(self._budget.async_cancel)
        self._newest = self._explained = self._explanation

    @callback
    def _async_explain(self) -> None:
        """Write the state, with as much of the latest explanation as the recorder can bear."""
        shown, old, new = self._explained, self._newest, self._explanation
        self._newest = new
        if new is None:
            self._budget.async_cancel()
            self._explained = None
        elif new != old and not self._budget.wait_seconds:
            self._async_show_latest()
        elif new != old:
            if shown is None or shown.clears_at or not shown.is_of_the_same(new):
                self._explained = replace(new, clears_at=None)
            self._budget.async_catch_up(self.hass, CALM_SECONDS, self._async_show_latest)
        self.async_write_ha_state()

    @callback
    def _async_show_latest(self) -> None:
        self._budget.async_cancel()
        self._budget.spend()
        self._explained = self._newest
        self.async_write_ha_state()
