"""A sentence trigger whose reply is true and prompt.

With core's, Assist says "Done" when the automation has failed, and nothing until it has ended.
"""

import asyncio
from typing import Any, Final, cast

import probatio
from homeassistant.components.conversation import trigger as conversation
from homeassistant.const import CONF_COMMAND, CONF_OPTIONS, CONF_PLATFORM, CONF_TARGET
from homeassistant.core import CALLBACK_TYPE, Context, HomeAssistant
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.script import ScriptRunResult
from homeassistant.helpers.trigger import (
    Trigger,
    TriggerActionRunner,
    TriggerConfig,
    TriggerInfo,
    TriggerNotTriggeredReporter,
)
from homeassistant.helpers.typing import ConfigType

from .const import CONF_MEMBER
from .targets import with_member_devices

CONF_FAILURE_REPLY: Final = "failure_reply"
CONF_FAVOURITES: Final = "favourites"
CONF_REPLY: Final = "reply"
# Long enough for a device to refuse, and short enough to wait for.
REPLY_SECONDS: Final = 3
# While an automation is being edited, a copy of its trigger runs nothing, and so seems to fail.
# Assist takes the first reply, so a failure waits until the real one has been given.
FAILURE_SECONDS: Final = REPLY_SECONDS + 0.2

SCHEMA = probatio.Schema(
    {
        probatio.Required(CONF_OPTIONS): {
            probatio.Required(CONF_COMMAND): object,
            probatio.Required(CONF_REPLY): cv.string,
            probatio.Required(CONF_FAILURE_REPLY): cv.string,
            # From the blueprint "Play my music", so that its members' pages list the automation.
            probatio.Optional(CONF_FAVOURITES, default=[]): [dict],
        },
        probatio.Optional(CONF_TARGET): cv.TARGET_FIELDS,
    }
)


class SentenceTrigger(Trigger):
    """Somebody said one of some sentences to Assist."""

    @classmethod
    async def async_validate_config(cls, hass: HomeAssistant, config: ConfigType) -> ConfigType:
        """Validate the options, and the sentences as core does."""
        options = SCHEMA(config)[CONF_OPTIONS]
        core = {CONF_PLATFORM: "conversation", CONF_COMMAND: options[CONF_COMMAND]}
        options[CONF_COMMAND] = conversation.TRIGGER_SCHEMA(core)[CONF_COMMAND]
        members = [str(favourite.get(CONF_MEMBER)) for favourite in options[CONF_FAVOURITES]]
        return with_member_devices(hass, {CONF_OPTIONS: options}, members)

    def __init__(self, hass: HomeAssistant, config: TriggerConfig) -> None:
        super().__init__(hass, config)
        self._options = config.options or {}

    async def async_attach_runner(
        self,
        run_action: TriggerActionRunner,
        did_not_trigger: TriggerNotTriggeredReporter | None = None,
    ) -> CALLBACK_TYPE:
        """Listen for the sentences through core's trigger."""

        async def reply(run_variables: dict[str, Any], context: Context | None = None) -> Any:
            loop = self._hass.loop
            fail_at = loop.time() + FAILURE_SECONDS
            run = run_action(run_variables["trigger"], "sentence", context)
            await asyncio.wait([run], timeout=REPLY_SECONDS)
            if not run.done():
                return ScriptRunResult(self._options[CONF_REPLY], None, {})
            if not run.cancelled() and run.result() is not None:
                return run.result()
            await asyncio.sleep(fail_at - loop.time())
            return ScriptRunResult(self._options[CONF_FAILURE_REPLY], None, {})

        info = cast(TriggerInfo, {"trigger_data": {}})
        return await conversation.async_attach_trigger(self._hass, self._options, reply, info)
