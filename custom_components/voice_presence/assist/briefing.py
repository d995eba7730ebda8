"""Tells a conversation agent who is speaking, in its prompt, with each command."""

import json
from typing import Any, Final

from homeassistant.components import conversation
from homeassistant.components.conversation.chat_log import DATA_CHAT_LOGS, async_subscribe_chat_logs
from homeassistant.core import callback

from ..rooms.home import LiveHome
from .exposure import ExposedHome

HEADING: Final = "The speaker of the latest message, by their voice: "
ADVICE: Final = (
    "Earlier messages may be from somebody else. Where the speaker is unknown or uncertain, do not "
    "assume an adult. A voice is not proof of identity."
)
FIELDS: Final = ("speaker_class", "age_group", "member", "person")


def briefing(home: LiveHome, assistant: str) -> str:
    """Return the lines for the prompt. As JSON, a name cannot pass for an instruction."""
    speaker = ExposedHome(home, assistant).speaker()
    known = {name: speaker[name] for name in FIELDS if speaker[name]}
    return f"{HEADING}{json.dumps(known, ensure_ascii=False) if known else 'unknown'}\n{ADVICE}"


@callback
def async_keep_briefings_fresh(home: LiveHome) -> None:
    """Have a conversation's prompt made anew when the speaker has changed.

    From 2026.12 on, core keeps the prompt between turns for as long as the chat log has its API.
    """

    @callback
    def changed(conversation_id: str, _: Any, data: dict[str, Any]) -> None:
        if data.get("content", {}).get("role") != "user":
            return
        chat_log = home.hass.data.get(DATA_CHAT_LOGS, {}).get(conversation_id)
        if chat_log and chat_log.llm_api and HEADING in (prompt := chat_log.llm_api.api_prompt):
            assistant = chat_log.llm_api.llm_context.assistant or conversation.DOMAIN
            if briefing(home, assistant) not in prompt:
                chat_log.llm_api = None

    home.entry.async_on_unload(async_subscribe_chat_logs(home.hass, changed))
