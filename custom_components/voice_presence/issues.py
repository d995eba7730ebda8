"""Keeps the repairs, and the entry's title, in step with the problems."""

from datetime import datetime, timedelta
from typing import Any, Final

from homeassistant.config_entries import SOURCE_REAUTH
from homeassistant.core import CoreState, HomeAssistant, callback
from homeassistant.helpers import issue_registry as ir
from homeassistant.helpers.event import async_track_time_interval
from homeassistant.helpers.start import async_at_started
from homeassistant.util import dt as dt_util
from homeassistant.util.hass_dict import HassKey

from .addon.client import UNAUTHORIZED
from .const import DOMAIN
from .coordinator import VoicePresenceCoordinator
from .problems import ADDON_PROBLEMS, Problem, find_problems
from .texts import text

# Pipelines change without an event.
CHECK_EVERY: Final = timedelta(seconds=30)
HELP_URL: Final = "https://github.com/OWNER/voice-presence/blob/main/docs/guide/troubleshooting.md"
TITLE_MARK: Final = " ⚠ "

WATCHER: HassKey[ProblemWatcher] = HassKey(f"{DOMAIN}_problem_watcher")
# Outside the watcher, so that a reload does not make a lasting problem new again.
KNOWN_SINCE: HassKey[dict[str, datetime]] = HassKey(f"{DOMAIN}_problems")


@callback
def async_clear_issues(hass: HomeAssistant) -> None:
    """Delete this integration's repairs."""
    hass.data.pop(KNOWN_SINCE, None)
    _async_delete_issues_but(hass, set())


@callback
def async_check_problems(hass: HomeAssistant) -> None:
    """Look now, after a change of which no event tells."""
    if watcher := hass.data.get(WATCHER):
        watcher.async_check()


def _issue_ids(hass: HomeAssistant) -> set[str]:
    return {issue_id for domain, issue_id in ir.async_get(hass).issues if domain == DOMAIN}


@callback
def _async_delete_issues_but(hass: HomeAssistant, kept: set[str]) -> None:
    for issue_id in _issue_ids(hass) - kept:
        ir.async_delete_issue(hass, DOMAIN, issue_id)


class ProblemWatcher:
    """Raises a repair for each problem that has lasted, and clears it again."""

    def __init__(self, coordinator: VoicePresenceCoordinator) -> None:
        self._coordinator = coordinator
        self._link = coordinator.home.link
        self._hass = coordinator.hass
        self._entry = coordinator.config_entry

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
    def async_check(self, _: Any = None) -> None:
        """Raise and clear repairs."""
        if self._hass.state is not CoreState.running or self._entry.disabled_by:
            return
        known, now = self._hass.data.get(KNOWN_SINCE, {}), dt_util.utcnow()
        kept = set()
        if self._link.connected or self._link.error:
            self._async_check_token()
            self._async_mark_title()
        else:
            # Until the first attempt to connect has ended, what was true of the add-on stands.
            kept = {
                key for key in (*known, *_issue_ids(self._hass)) if key.startswith(ADDON_PROBLEMS)
            }
        for problem in find_problems(self._coordinator.home):
            kept.add(problem.issue_id)
            if problem.is_undecided:
                continue
            if now - known.setdefault(problem.issue_id, now) >= problem.patience:
                self._async_raise(problem)
        self._hass.data[KNOWN_SINCE] = {key: known[key] for key in kept & known.keys()}
        _async_delete_issues_but(self._hass, kept)

    @callback
    def _async_stop(self) -> None:
        del self._hass.data[WATCHER]

    @callback
    def _async_raise(self, problem: Problem) -> None:
        ir.async_create_issue(
            self._hass,
            DOMAIN,
            problem.issue_id,
            data=None if problem.fix is None else {"key": problem.key, **problem.fix},
            is_fixable=problem.fix is not None,
            learn_more_url=HELP_URL,
            severity=problem.severity,
            translation_key=problem.key,
            translation_placeholders=problem.placeholders,
        )

    @callback
    def _async_check_token(self) -> None:
        if self._link.error and self._link.error.code == UNAUTHORIZED:
            self._entry.async_start_reauth(self._hass)
        elif self._link.connected:
            for flow in list(self._entry.async_get_active_flows(self._hass, {SOURCE_REAUTH})):
                self._hass.config_entries.flow.async_abort(flow["flow_id"])

    @callback
    def _async_mark_title(self) -> None:
        """Show an outage on the integration's page, since for Assist the entry stays loaded."""
        title = self._entry.title.partition(TITLE_MARK)[0]
        if not self._link.connected:
            title += TITLE_MARK + text(self._hass, "title_outage")
        self._hass.config_entries.async_update_entry(self._entry, title=title)
