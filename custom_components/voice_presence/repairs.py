"""The repairs that a user can answer."""

from typing import Any

from homeassistant.components.repairs import ConfirmRepairFlow, RepairsFlow, RepairsFlowResult
from homeassistant.core import HomeAssistant
from homeassistant.exceptions import HomeAssistantError

from .actions.household import async_request
from .addon.requests import DismissSource
from .assist.pipelines import async_use_wrappers
from .const import DOMAIN
from .coordinator import loaded_home
from .problems import SENDER_DOWN, UNKNOWN_VOICE
from .texts import error_text
from .voice_flow import VoiceFlow


class UseWrappersFlow(ConfirmRepairFlow):
    """Asks, then changes the pipelines."""

    async def async_step_confirm(
        self, user_input: dict[str, str] | None = None
    ) -> RepairsFlowResult:
        """Change the pipelines once the user agrees."""
        if user_input is not None:
            for entry in self.hass.config_entries.async_loaded_entries(DOMAIN):
                await async_use_wrappers(self.hass, entry)
        return await super().async_step_confirm(user_input)


class DismissSenderFlow(ConfirmRepairFlow):
    """Asks, then has the add-on stop waiting for a sender."""

    def __init__(self, request: DismissSource) -> None:
        self._request = request

    async def async_step_confirm(
        self, user_input: dict[str, str] | None = None
    ) -> RepairsFlowResult:
        """Dismiss the sender once the user agrees."""
        if user_input is not None:
            try:
                await async_request(loaded_home(self.hass).link.client, self._request)
            except HomeAssistantError as error:
                return self.async_abort(
                    reason="not_dismissed",
                    description_placeholders={"error": error_text(self.hass, error)},
                )
        return await super().async_step_confirm(user_input)


async def async_create_fix_flow(
    hass: HomeAssistant, issue_id: str, data: dict[str, Any] | None
) -> RepairsFlow:
    """Return a repair's flow."""
    if data and data["key"] == SENDER_DOWN:
        return DismissSenderFlow(DismissSource.from_dict(data))
    if data and data["key"] == UNKNOWN_VOICE:
        return VoiceFlow()
    return UseWrappersFlow()
