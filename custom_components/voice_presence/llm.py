"""A tool that tells conversation agents who is speaking. A prompt would go stale between turns."""

from typing import Any

from homeassistant.components.llm import LLMTools
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import llm

from .assist.command import async_describe_speaker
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
        home = loaded_home(hass)
        rooms: list[Any] = []
        for room in home.rooms.values():
            state = home.presence.room(room.id)
            heard = {
                "child_heard": state.child_present,
                "adult_heard": state.adult_present,
                "members_heard": sorted(
                    m.name for m in home.members.values() if m.id in state.members
                ),
            }
            if not home.link.connected:
                heard = dict.fromkeys(heard)
            rooms.append({"name": room.name, "occupied": state.occupied, **heard})
        return llm.ToolResult(data={"speaker": async_describe_speaker(), "rooms": rooms})


@callback
def async_get_tools(
    hass: HomeAssistant, llm_context: llm.LLMContext, api_id: str
) -> LLMTools | None:
    """Offer the tool to Assist."""
    if api_id != llm.LLM_API_ASSIST or not hass.config_entries.async_loaded_entries(DOMAIN):
        return None
    return LLMTools(tools=[GetSpeakersTool()])
