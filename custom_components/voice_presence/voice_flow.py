"""The repair that asks who each frequent voice is."""

from typing import Any, Final

import probatio
from homeassistant.components.repairs import RepairsFlow, RepairsFlowResult
from homeassistant.const import CONF_NAME
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import selector
from homeassistant.util import dt as dt_util

from .actions.household import async_request
from .addon.messages import CLASSES
from .addon.voices import MEMBER, AnswerVoice, VoiceSummary
from .const import CONF_PERSON, DOMAIN
from .coordinator import loaded_home
from .texts import error_text, escape_markdown, translated

CONF_CLASS: Final = "speaker_class"
CONF_FORCE: Final = "force"
CONF_WHO: Final = "who"
NEW: Final = "new"
LOOK_AGAIN: Final = "look_again"
OTHER_ANSWERS: Final = (NEW, "guest", "media", "assistant", "later", LOOK_AGAIN)
USUAL_HOURS: Final = 3
NONE: Final = "-"

NEW_MEMBER_SCHEMA = probatio.Schema(
    {
        probatio.Required(CONF_NAME): selector.TextSelector(),
        probatio.Required(CONF_CLASS): selector.SelectSelector(
            selector.SelectSelectorConfig(options=list(CLASSES), translation_key="speaker")
        ),
        probatio.Optional(CONF_PERSON): selector.EntitySelector(
            selector.EntitySelectorConfig(domain=CONF_PERSON)
        ),
    }
)


class VoiceFlow(RepairsFlow):
    """Goes through the voices that nobody has named, one form for each."""

    _voice_id: str

    def __init__(self) -> None:
        self._answered: set[str] = set()
        self._error: HomeAssistantError | None = None

    async def async_step_init(self, user_input: dict[str, Any] | None = None) -> RepairsFlowResult:
        """Take the next voice, or finish."""
        if not self.hass.config_entries.async_loaded_entries(DOMAIN):
            return self.async_abort(reason="not_loaded")
        for voice in loaded_home(self.hass).voices.voices:
            if voice.ask and voice.id not in self._answered:
                self._voice_id = voice.id
                return await self.async_step_who()
        return self.async_create_entry(data={})

    async def async_step_who(self, user_input: dict[str, Any] | None = None) -> RepairsFlowResult:
        """Describe the voice, and take the answer."""
        if not self.hass.config_entries.async_loaded_entries(DOMAIN):
            return self.async_abort(reason="not_loaded")
        home = loaded_home(self.hass)
        voice = next((each for each in home.voices.voices if each.id == self._voice_id), None)
        if voice is None:
            return self.async_abort(reason="voice_gone")
        who = user_input[CONF_WHO] if user_input else LOOK_AGAIN
        if who == NEW:
            return await self.async_step_new_member()
        if user_input and who != LOOK_AGAIN:
            member = home.members.get(who)
            answer = {"answer": MEMBER, "member": member.name} if member else {"answer": who}
            if await self._async_answer(user_input, **answer):
                return await self.async_step_init()
        options = [
            selector.SelectOptionDict(value=m.id, label=m.name) for m in home.members.values()
        ]
        options += [selector.SelectOptionDict(value=key, label=key) for key in OTHER_ANSWERS]
        choice = selector.SelectSelectorConfig(
            options=options, translation_key="voice_answer", mode=selector.SelectSelectorMode.LIST
        )
        schema = probatio.Schema({probatio.Required(CONF_WHO): selector.SelectSelector(choice)})
        values = {CONF_WHO: voice.suggestion_id if who == LOOK_AGAIN else who}
        return self._form("who", schema, values, self._describe(voice))

    async def async_step_new_member(
        self, user_input: dict[str, Any] | None = None
    ) -> RepairsFlowResult:
        """Ask for the name and class. No class is suggested, so that none is taken by a slip."""
        if user_input and await self._async_answer(
            user_input,
            answer=MEMBER,
            member=user_input[CONF_NAME],
            speaker_class=user_input[CONF_CLASS],
            person=user_input.get(CONF_PERSON),
        ):
            return await self.async_step_init()
        return self._form("new_member", NEW_MEMBER_SCHEMA, user_input or {}, {})

    async def _async_answer(self, user_input: dict[str, Any], **fields: Any) -> bool:
        request = AnswerVoice(voice=self._voice_id, force=user_input.get(CONF_FORCE), **fields)
        try:
            await async_request(loaded_home(self.hass).link.client, request)
        except HomeAssistantError as error:
            self._error = error
            return False
        self._answered.add(self._voice_id)
        return True

    def _form(
        self, step_id: str, schema: probatio.Schema, values: dict[str, Any], facts: dict[str, str]
    ) -> RepairsFlowResult:
        error, self._error = self._error, None
        if error and error.translation_key == "addon_other_voice":
            schema = schema.extend({probatio.Optional(CONF_FORCE): selector.BooleanSelector()})
        return self.async_show_form(
            step_id=step_id,
            data_schema=self.add_suggested_values_to_schema(schema, values),
            errors={"base": "refused"} if error else {},
            description_placeholders=facts | {"error": error_text(self.hass, error)},
        )

    def _describe(self, voice: VoiceSummary) -> dict[str, str]:
        rooms = loaded_home(self.hass).rooms
        names = {key: escape_markdown(room.name) for key, room in rooms.items()}
        busiest = sorted(range(len(voice.hours)), key=lambda hour: -voice.hours[hour])
        today = dt_util.utcnow().replace(minute=0)
        hours = sorted(
            f"{dt_util.as_local(today.replace(hour=hour)):%H:%M}"
            for hour in busiest[:USUAL_HOURS]
            if voice.hours[hour]
        )
        last = dt_util.as_local(dt_util.utc_from_timestamp(voice.last_heard or 0))
        return {
            "sounds_like": translated(self.hass, f"selector.speaker.options.{voice.speaker_class}"),
            "pitch": f"{voice.pitch_hz:.0f} Hz" if voice.pitch_hz else NONE,
            "turns": str(voice.turns),
            "rooms": ", ".join(names[key] for key in voice.rooms if key in names) or NONE,
            "hours": ", ".join(hours) or NONE,
            "last_heard": f"{last:%Y-%m-%d %H:%M:%S}" if voice.last_heard else NONE,
            "last_room": names.get(voice.last_room or "", NONE),
        }
