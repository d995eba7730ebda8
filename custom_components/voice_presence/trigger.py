"""Triggers for the automation editor."""

from typing import Final

import probatio
from homeassistant.const import CONF_OPTIONS, STATE_OFF, STATE_ON, Platform
from homeassistant.core import HomeAssistant, State
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.automation import DomainSpec
from homeassistant.helpers.trigger import (
    ENTITY_STATE_TRIGGER_SCHEMA,
    EntityTargetStateTriggerBase,
    NotTriggeredReasonReporter,
    StatelessEntityTriggerBase,
    Trigger,
)

from .addon.messages import ADULT, SPEAKER_CLASSES, is_speaker
from .const import (
    CONF_MEMBER,
    CONF_SPEAKER,
    KEY_ADULT_PRESENT,
    KEY_CHILD_PRESENT,
    KEY_ONLY_CHILDREN_HEARD,
    KEY_SPEECH,
)
from .targets import MEMBERS, entities_with_key, is_member

CONF_INCLUDE_BACKGROUND: Final = "include_background"


class SpeechHeardTrigger(StatelessEntityTriggerBase):
    """Someone spoke in a room."""

    _domain_specs = {Platform.EVENT: DomainSpec()}  # noqa: RUF012
    _schema = ENTITY_STATE_TRIGGER_SCHEMA.extend(
        {
            probatio.Required(CONF_OPTIONS, default={}): {
                probatio.Optional(CONF_SPEAKER): probatio.All(
                    cv.ensure_list, [probatio.In((ADULT, *SPEAKER_CLASSES))]
                ),
                probatio.Optional(CONF_MEMBER): MEMBERS,
                probatio.Optional(CONF_INCLUDE_BACKGROUND): cv.boolean,
            }
        }
    )

    def entity_filter(self, entities: set[str]) -> set[str]:
        """Keep the Speech events."""
        return entities_with_key(self._hass, entities, KEY_SPEECH)

    def is_valid_state(
        self, state: State, report_not_triggered: NotTriggeredReasonReporter
    ) -> bool:
        """Return whether the utterance meets every option that is set."""
        heard = state.attributes
        speakers, members = self._options.get(CONF_SPEAKER), self._options.get(CONF_MEMBER)
        if not (heard["accepted"] or self._options.get(CONF_INCLUDE_BACKGROUND)):
            return False
        if members and not is_member(self._hass, heard["member"], members):
            return False
        return not speakers or any(
            is_speaker(speaker, heard["speaker_class"], heard["age_group"]) for speaker in speakers
        )


def _presence_trigger(key: str, to_state: str) -> type[Trigger]:
    class PresenceTrigger(EntityTargetStateTriggerBase):
        _domain_specs = {Platform.BINARY_SENSOR: DomainSpec()}  # noqa: RUF012
        _to_states = {to_state}  # noqa: RUF012

        def entity_filter(self, entities: set[str]) -> set[str]:
            return entities_with_key(self._hass, entities, key)

    return PresenceTrigger


TRIGGERS: dict[str, type[Trigger]] = {
    "speech_heard": SpeechHeardTrigger,
    "child_detected": _presence_trigger(KEY_CHILD_PRESENT, STATE_ON),
    "child_cleared": _presence_trigger(KEY_CHILD_PRESENT, STATE_OFF),
    "adult_detected": _presence_trigger(KEY_ADULT_PRESENT, STATE_ON),
    "adult_cleared": _presence_trigger(KEY_ADULT_PRESENT, STATE_OFF),
    "only_children_heard": _presence_trigger(KEY_ONLY_CHILDREN_HEARD, STATE_ON),
}


async def async_get_triggers(hass: HomeAssistant) -> dict[str, type[Trigger]]:
    """Return the triggers."""
    return TRIGGERS
