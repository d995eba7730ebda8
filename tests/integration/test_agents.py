"""A conversation agent is told who speaks with each command, through core's own chat log."""

import pytest
from homeassistant.components import conversation
from homeassistant.helpers import llm
from homeassistant.setup import async_setup_component
from pytest_homeassistant_custom_component.common import MockEntityPlatform

from .scripted_addon import spell


class Agent(conversation.ConversationEntity):
    """Prepares its prompt as agents with a language model do, and keeps it."""

    _attr_name = "Model"
    supported_languages = "*"

    def __init__(self, api):
        self._api = api
        self.prompts = []
        self.conversation_ids = set()

    async def _async_handle_message(self, user_input, chat_log):
        await chat_log.async_provide_llm_data(user_input.as_llm_context("test"), self._api)
        self.prompts.append(chat_log.content[0].content)
        self.conversation_ids.add(chat_log.conversation_id)
        reply = conversation.AssistantContent(agent_id=self.entity_id, content="Yes.")
        chat_log.async_add_assistant_content_without_tools(reply)
        return conversation.async_get_result_from_chat_log(user_input, chat_log)


@pytest.fixture(params=[llm.LLM_API_ASSIST, "voice_presence"])
async def agent(home, request):
    assert await async_setup_component(home.hass, "llm", {})
    platform = MockEntityPlatform(home.hass, domain="conversation", platform_name="test")
    await platform.async_add_entities([agent := Agent(request.param)])
    await home.use(conversation_engine=agent.entity_id)
    await home.enrol({"Ana": "person.ana", "Zoë": "person.zoe"}, Ana="female", Zoë="child")
    return agent


async def test_each_turn_of_one_conversation_has_its_own_speaker(home, agent):
    home.expose("sensor.ana_room")
    for voice in ("female:Ana", "child:Zoë", ""):
        assert await home.kitchen.command(spell(voice)) == "Yes."

    assert len(agent.conversation_ids) == 1
    told = [prompt.partition("by their voice: ")[2].splitlines()[0] for prompt in agent.prompts]
    assert told == [
        '{"speaker_class": "female", "age_group": "adult", '
        '"member": "Ana", "person": "person.ana"}',
        '{"speaker_class": "child", "age_group": "child"}',
        "unknown",
    ]
    assert "Zo" not in "".join(agent.prompts)
