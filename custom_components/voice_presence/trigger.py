"""Triggers for the automation editor."""

from contextlib import ExitStack
from datetime import datetime, timedelta
from typing import ClassVar, Final

import probatio
from homeassistant.const import CONF_OPTIONS, STATE_OFF, STATE_ON, Platform
from homeassistant.core import (
    CALLBACK_TYPE,
    Event,
    EventStateChangedData,
    HomeAssistant,
    State,
    callback,
)
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.automation import DomainSpec
from homeassistant.helpers.event import async_call_later, async_track_state_change_event
from homeassistant.helpers.target import TargetSelection, async_extract_referenced_entity_ids
from homeassistant.helpers.trigger import (
    ENTITY_STATE_TRIGGER_SCHEMA,
    ENTITY_STATE_TRIGGER_SCHEMA_WITH_BEHAVIOR,
    EntityTargetStateTriggerBase,
    NotTriggeredReasonReporter,
    StatelessEntityTriggerBase,
    Trigger,
    TriggerActionRunner,
    TriggerNotTriggeredReporter,
)
from homeassistant.helpers.typing import ConfigType
from homeassistant.util import dt as dt_util

from .addon.messages import ADULT, SPEAKER_CLASSES, is_speaker
from .assist.sentence import SentenceTrigger
from .const import (
    CONF_SPEAKER,
    KEY_ADULT_PRESENT,
    KEY_CHILD_PRESENT,
    KEY_ONLY_CHILDREN_HEARD,
    KEY_SPEECH,
)
from .targets import (
    MEMBER_OPTIONS,
    chosen_members,
    entities_with_key,
    is_member,
    with_fitting_entities,
    with_member_devices,
)

CONF_INCLUDE_CURRENT: Final = "include_current"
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
                **MEMBER_OPTIONS,
                probatio.Optional(CONF_INCLUDE_BACKGROUND): cv.boolean,
            }
        }
    )

    @classmethod
    async def async_validate_config(cls, hass: HomeAssistant, config: ConfigType) -> ConfigType:
        """Validate the target and the options."""
        config = await super().async_validate_config(hass, config)
        return with_member_devices(hass, with_fitting_entities(hass, config, KEY_SPEECH))

    def entity_filter(self, entities: set[str]) -> set[str]:
        """Keep the Speech events."""
        return entities_with_key(self._hass, entities, KEY_SPEECH)

    def is_valid_state(
        self, state: State, report_not_triggered: NotTriggeredReasonReporter
    ) -> bool:
        """Return whether the utterance meets every option that is set."""
        heard = state.attributes
        speakers, members = self._options.get(CONF_SPEAKER), chosen_members(self._options)
        if not (heard["accepted"] or self._options.get(CONF_INCLUDE_BACKGROUND)):
            return False
        if members and not is_member(self._hass, heard["member"], members):
            return False
        return not speakers or any(
            is_speaker(speaker, heard["speaker_class"], heard["age_group"]) for speaker in speakers
        )


class PresenceTrigger(EntityTargetStateTriggerBase):
    """A presence sensor turned on or off, or with `include_current`, was found so."""

    _key: ClassVar[str]
    _domain_specs = {Platform.BINARY_SENSOR: DomainSpec()}  # noqa: RUF012
    _schema = ENTITY_STATE_TRIGGER_SCHEMA_WITH_BEHAVIOR.extend(
        {
            probatio.Required(CONF_OPTIONS, default={}): {
                probatio.Optional(CONF_INCLUDE_CURRENT): cv.boolean
            }
        }
    )

    @classmethod
    async def async_validate_config(cls, hass: HomeAssistant, config: ConfigType) -> ConfigType:
        """Validate the target and the options."""
        return with_fitting_entities(
            hass, await super().async_validate_config(hass, config), cls._key
        )

    def entity_filter(self, entities: set[str]) -> set[str]:
        """Keep the sensors of this kind."""
        return entities_with_key(self._hass, entities, self._key)

    async def async_attach_runner(
        self,
        run_action: TriggerActionRunner,
        did_not_trigger: TriggerNotTriggeredReporter | None = None,
    ) -> CALLBACK_TYPE:
        """Follow the sensors."""
        stops = ExitStack()
        if self._options.get(CONF_INCLUDE_CURRENT):
            # A sensor that comes back after a restart of the add-on counts too.
            self._excluded_from_states = frozenset()  # type: ignore[misc]
            for state in self._matching_states():
                stops.callback(self._async_fire_if_it_lasts(state, run_action))
        stops.callback(await super().async_attach_runner(run_action, did_not_trigger))
        return stops.close

    def _matching_states(self) -> list[State]:
        """Return the sensors for which to fire because of how they are now."""
        found = async_extract_referenced_entity_ids(self._hass, TargetSelection(self._target))
        entity_ids = sorted(self.entity_filter(found.referenced | found.indirectly_referenced))
        states = filter(None, map(self._hass.states.get, entity_ids))
        matching = [state for state in states if state.state in self._to_states]
        match self._options.get("behavior"):
            case "all":
                matches, included = self.count_matches(entity_ids)
                return matching[:1] if matches == included else []
            case "first":
                return matching[:1]
            case _:
                return matching

    @callback
    def _async_fire_if_it_lasts(
        self, state: State, run_action: TriggerActionRunner
    ) -> CALLBACK_TYPE:
        stops = ExitStack()

        @callback
        def fire(_: datetime) -> None:
            stops.close()
            found = {"from_state": None, "to_state": state, "for": self._duration}
            run_action({"entity_id": state.entity_id, **found}, f"state of {state.entity_id}")

        @callback
        def changed(event: Event[EventStateChangedData]) -> None:
            if (new := event.data["new_state"]) is None or new.state != state.state:
                stops.close()

        left = state.last_changed + (self._duration or timedelta()) - dt_util.utcnow()
        stops.callback(async_call_later(self._hass, max(left, timedelta()), fire))
        stops.callback(async_track_state_change_event(self._hass, state.entity_id, changed))
        return stops.close


def _presence_trigger(key: str, to_state: str) -> type[Trigger]:
    class KeyedTrigger(PresenceTrigger):
        _key = key
        _to_states = {to_state}  # noqa: RUF012

    return KeyedTrigger


TRIGGERS: dict[str, type[Trigger]] = {
    "sentence": SentenceTrigger,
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
