"""Tells conversation agents who is speaking, as far as the user has exposed that."""

from typing import Any

from homeassistant.components.llm import LLMTools
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import llm

from .assist.briefing import briefing
from .assist.exposure import ExposedHome
from .const import DOMAIN
from .coordinator import loaded_home


class GetSpeakersTool(llm.Tool):
    """Says who is speaking now, and who has been heard where."""

    name = f"{DOMAIN}__GetSpeakers"
    title = "Get speakers"
    description = (
        "Tells who spoke the current message (man, woman or child, and their name if enrolled), "
        "and who has lately been heard in each room. The speaker can change with every message, "
        "so ask again each time. Null or 'uncertain' means unknown: do not assume an adult. "
        "Someone who has not been heard may still be there. A voice is not proof of identity."
    )
    annotations = llm.ToolAnnotations(read_only=True, destructive=False, open_world=False)
    integration = DOMAIN

    async def async_call(
        self, hass: HomeAssistant, tool_input: llm.ToolInput, llm_context: llm.LLMContext
    ) -> llm.ToolResult:
        """Return the speaker and the rooms."""
        exposed = ExposedHome(loaded_home(hass), llm_context.assistant)
        data: dict[str, Any] = {"speaker": exposed.speaker(), "rooms": exposed.rooms()}
        return llm.ToolResult(data=data)


class SpeakerApi(llm.API):
    """For an agent that may not control the home. It is told who speaks, and gets no tools."""

    async def async_get_api_instance(self, llm_context: llm.LLMContext) -> llm.APIInstance:
        """Return the briefing, if the integration is running."""
        is_loaded = self.hass.config_entries.async_loaded_entries(DOMAIN)
        prompt = briefing(loaded_home(self.hass), llm_context.assistant) if is_loaded else ""
        return llm.APIInstance(self, prompt, llm_context, [])


@callback
def async_get_tools(
    hass: HomeAssistant, llm_context: llm.LLMContext, api_id: str
) -> LLMTools | None:
    """Offer the tool to Assist, and say who is speaking."""
    if api_id != llm.LLM_API_ASSIST or not hass.config_entries.async_loaded_entries(DOMAIN):
        return None
    return LLMTools([GetSpeakersTool()], briefing(loaded_home(hass), llm_context.assistant))
