"""Conditions for the automation editor."""

from typing import Final, Unpack

import probatio
from homeassistant.const import CONF_OPTIONS, CONF_TARGET, STATE_ON, Platform
from homeassistant.core import HomeAssistant, State
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.automation import DomainSpec
from homeassistant.helpers.condition import (
    Condition,
    ConditionCheckParams,
    ConditionConfig,
    EntityStateConditionBase,
    condition_trace_update_result,
)
from homeassistant.helpers.typing import ConfigType

from .addon.messages import ADULT, CLASSES, UNCERTAIN, is_speaker
from .assist.command import async_running_command, async_why_unknown
from .const import (
    CONF_SPEAKER,
    KEY_ADULT_PRESENT,
    KEY_CHILD_PRESENT,
    KEY_ONLY_CHILDREN_HEARD,
)
from .targets import (
    MEMBER_OPTIONS,
    chosen_members,
    entities_with_key,
    is_member,
    with_fitting_entities,
    with_member_devices,
)

CONF_ENROLLED_ONLY: Final = "enrolled_only"

SPOKEN_BY_SCHEMA = probatio.Schema(
    {
        probatio.Optional(CONF_TARGET): cv.TARGET_FIELDS,
        probatio.Required(CONF_OPTIONS, default={}): {
            probatio.Optional(CONF_SPEAKER): probatio.In((ADULT, *CLASSES)),
            **MEMBER_OPTIONS,
            probatio.Optional(CONF_ENROLLED_ONLY): cv.boolean,
        },
    }
)


class SpokenByCondition(Condition):
    """The command that set this run off was spoken by someone in particular. Fails closed."""

    @classmethod
    async def async_validate_config(cls, hass: HomeAssistant, config: ConfigType) -> ConfigType:
        """Validate the options."""
        return with_member_devices(hass, SPOKEN_BY_SCHEMA(config))

    def __init__(self, hass: HomeAssistant, config: ConditionConfig) -> None:
        super().__init__(hass, config)
        self._options = config.options or {}

    def _async_check(self, **kwargs: Unpack[ConditionCheckParams]) -> bool:
        command = async_running_command()
        trigger = (kwargs.get("variables") or {}).get("trigger")
        # An automation that merely follows from a command also inherits its context.
        if command and trigger and trigger.get("sentence") != command.transcript:
            condition_trace_update_result(reason="no_spoken_command")
            return False
        if command is None or (verdict := command.verdict) is None:
            condition_trace_update_result(reason=async_why_unknown())
            return False
        condition_trace_update_result(
            speaker_class=verdict.speaker_class, age_group=verdict.age_group, member=verdict.member
        )
        speaker, members = self._options.get(CONF_SPEAKER), chosen_members(self._options)
        return (
            verdict.age_group != UNCERTAIN
            and (not speaker or is_speaker(speaker, verdict.speaker_class, verdict.age_group))
            and (not members or is_member(self._hass, verdict.member, members))
            and (not self._options.get(CONF_ENROLLED_ONLY) or verdict.member is not None)
        )


def _presence_condition(key: str) -> type[Condition]:
    class PresenceCondition(EntityStateConditionBase):
        _domain_specs = {Platform.BINARY_SENSOR: DomainSpec()}  # noqa: RUF012
        _states = {STATE_ON}  # noqa: RUF012

        @classmethod
        async def async_validate_config(cls, hass: HomeAssistant, config: ConfigType) -> ConfigType:
            return with_fitting_entities(
                hass, await super().async_validate_config(hass, config), key
            )

        def entity_filter(self, entities: set[str]) -> set[str]:
            return entities_with_key(self._hass, entities, key)

        def _check_all_match_state(self, states: list[State]) -> bool:
            # Core passes when every target is unavailable. With the add-on down, nobody is heard.
            return bool(states) and super()._check_all_match_state(states)

    return PresenceCondition


CONDITIONS: dict[str, type[Condition]] = {
    "spoken_by": SpokenByCondition,
    "is_child_present": _presence_condition(KEY_CHILD_PRESENT),
    "is_adult_present": _presence_condition(KEY_ADULT_PRESENT),
    "is_only_children_heard": _presence_condition(KEY_ONLY_CHILDREN_HEARD),
}


async def async_get_conditions(hass: HomeAssistant) -> dict[str, type[Condition]]:
    """Return the conditions."""
    return CONDITIONS
