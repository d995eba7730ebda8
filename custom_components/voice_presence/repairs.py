"""The repair that puts the wrappers into Assist's pipelines."""

from typing import Any

from homeassistant.components.repairs import ConfirmRepairFlow, RepairsFlow, RepairsFlowResult
from homeassistant.core import HomeAssistant

from .assist.pipelines import async_use_wrappers
from .const import DOMAIN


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


async def async_create_fix_flow(
    hass: HomeAssistant, issue_id: str, data: dict[str, Any] | None
) -> RepairsFlow:
    """Return the flow of the one repair that has any."""
    return UseWrappersFlow()
