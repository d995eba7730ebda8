"""Triggers for the automation editor."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from datetime import datetime, timedelta
from typing import Any, ClassVar, Final

import probatio
from homeassistant.const import ATTR_AREA_ID, CONF_OPTIONS, STATE_OFF, STATE_ON, Platform
from homeassistant.core import (
    CALLBACK_TYPE,
    Event,
    EventStateChangedData,
    HomeAssistant,
    State,
    callback,
)
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.automation import DomainSpec
from homeassistant.helpers.event import async_call_later, async_track_state_change_event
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
from .const import (
    CONF_ROOM,
    CONF_SPEAKER,
    KEY_ADULT_PRESENT,
    KEY_CHILD_PRESENT,
    KEY_ONLY_CHILDREN_HEARD,
    KEY_SPEECH,
    SPEAKER_NAMES,
)
from .sentence import SentenceTrigger
from .targets import (
    MEMBER_OPTIONS,
    chosen_members,
    entities_with_key,
    is_member,
    targeted_entities,
    targeted_members,
    with_fitting_entities,
    with_member_devices,
    with_only_members,
)

CONF_INCLUDE_CURRENT: Final = "include_current"
CONF_INCLUDE_BACKGROUND: Final = "include_background"


def _speech_schema(options: dict[Any, Any]) -> probatio.Schema:
    options = {**options, probatio.Optional(CONF_INCLUDE_BACKGROUND): cv.boolean}
    return ENTITY_STATE_TRIGGER_SCHEMA.extend(
        {probatio.Required(CONF_OPTIONS, default={}): options}
    )


class SpeechTrigger(StatelessEntityTriggerBase):
    """Somebody spoke. The editor's row shows only a trigger's name and its target."""

    _domain_specs = {Platform.EVENT: DomainSpec()}  # noqa: RUF012

    @abstractmethod
    def _is_wanted(self, heard: Mapping[str, Any]) -> bool:
        """Return whether a Speech event's attributes are of the speaker to wait for."""

    def is_valid_state(
        self, state: State, report_not_triggered: NotTriggeredReasonReporter
    ) -> bool:
        """Return whether the utterance counts, and is the wanted speaker's."""
        counts = state.attributes["accepted"] or self._options.get(CONF_INCLUDE_BACKGROUND)
        return bool(counts) and self._is_wanted(state.attributes)


class SpeechHeardTrigger(SpeechTrigger):
    """Somebody who meets every option spoke in the target's rooms."""

    _speakers: ClassVar[Sequence[str]] = ()
    _schema = _speech_schema(
        {
            probatio.Optional(CONF_SPEAKER): probatio.All(
                cv.ensure_list, [probatio.In((ADULT, *SPEAKER_CLASSES))]
            ),
            **MEMBER_OPTIONS,
        }
    )

    @classmethod
    async def async_validate_config(cls, hass: HomeAssistant, config: ConfigType) -> ConfigType:
        """Validate the target and the options."""
        config = with_fitting_entities(
            hass, await super().async_validate_config(hass, config), KEY_SPEECH
        )
        return with_member_devices(hass, config, chosen_members(config[CONF_OPTIONS]))

    def entity_filter(self, entities: set[str]) -> set[str]:
        """Keep the Speech events."""
        return entities_with_key(self._hass, entities, KEY_SPEECH)

    def _is_wanted(self, heard: Mapping[str, Any]) -> bool:
        members = chosen_members(self._options)
        if members and not is_member(self._hass, heard["member"], members):
            return False
        speakers = self._options.get(CONF_SPEAKER, self._speakers)
        return not speakers or any(
            is_speaker(speaker, heard["speaker_class"], heard["age_group"]) for speaker in speakers
        )


def _speaker_trigger(speaker: str) -> type[Trigger]:
    class SpeakerTrigger(SpeechHeardTrigger):
        _speakers = (speaker,)
        _schema = _speech_schema({})

    return SpeakerTrigger


class MemberSpokeTrigger(SpeechTrigger):
    """One of the target's members spoke, in any room or in some."""

    _schema = _speech_schema({probatio.Optional(CONF_ROOM): probatio.All(cv.ensure_list, [str])})

    @classmethod
    async def async_validate_config(cls, hass: HomeAssistant, config: ConfigType) -> ConfigType:
        """Validate the target and the options."""
        return with_only_members(hass, await super().async_validate_config(hass, config))

    def entity_filter(self, entities: set[str]) -> set[str]:
        """Return the Speech events of the chosen rooms, since the target says who and not where."""
        if rooms := self._options.get(CONF_ROOM):
            entities = targeted_entities(self._hass, {ATTR_AREA_ID: rooms})
        else:
            entities = {
                each for each in er.async_get(self._hass).entities if each.startswith("event.")
            }
        return entities_with_key(self._hass, entities, KEY_SPEECH)

    def _is_wanted(self, heard: Mapping[str, Any]) -> bool:
        return is_member(self._hass, heard["member"], targeted_members(self._hass, self._target))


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
        entity_ids = sorted(self.entity_filter(targeted_entities(self._hass, self._target)))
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
    **{f"{name}_spoke": _speaker_trigger(speaker) for speaker, name in SPEAKER_NAMES.items()},
    "member_spoke": MemberSpokeTrigger,
    "child_detected": _presence_trigger(KEY_CHILD_PRESENT, STATE_ON),
    "child_cleared": _presence_trigger(KEY_CHILD_PRESENT, STATE_OFF),
    "adult_detected": _presence_trigger(KEY_ADULT_PRESENT, STATE_ON),
    "adult_cleared": _presence_trigger(KEY_ADULT_PRESENT, STATE_OFF),
    "only_children_heard": _presence_trigger(KEY_ONLY_CHILDREN_HEARD, STATE_ON),
}


async def async_get_triggers(hass: HomeAssistant) -> dict[str, type[Trigger]]:
    """Return the triggers."""
    return TRIGGERS
