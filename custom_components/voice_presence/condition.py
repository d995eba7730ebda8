"""Conditions for the automation editor."""

from typing import Any, ClassVar, Final, Unpack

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

from .addon.messages import ADULT, CLASSES, UNCERTAIN, Verdict, is_speaker
from .assist.command import async_running_command, async_why_unknown
from .const import (
    CONF_SPEAKER,
    KEY_ADULT_PRESENT,
    KEY_CHILD_PRESENT,
    KEY_ONLY_CHILDREN_HEARD,
    SPEAKER_NAMES,
)
from .targets import (
    MEMBER_OPTIONS,
    chosen_members,
    entities_with_key,
    is_member,
    targeted_members,
    with_fitting_entities,
    with_member_devices,
    with_only_members,
)

CONF_ENROLLED_ONLY: Final = "enrolled_only"


def _spoken_by_schema(options: dict[Any, Any]) -> probatio.Schema:
    options = {**options, probatio.Optional(CONF_ENROLLED_ONLY): cv.boolean}
    return probatio.Schema(
        {
            probatio.Optional(CONF_TARGET): cv.TARGET_FIELDS,
            probatio.Required(CONF_OPTIONS, default={}): options,
        }
    )


class SpokenByCondition(Condition):
    """The command that set this run off was spoken by someone in particular. Fails closed."""

    _speaker: ClassVar[str | None] = None
    _schema = _spoken_by_schema(
        {probatio.Optional(CONF_SPEAKER): probatio.In((ADULT, *CLASSES)), **MEMBER_OPTIONS}
    )

    @classmethod
    async def async_validate_config(cls, hass: HomeAssistant, config: ConfigType) -> ConfigType:
        """Validate the options."""
        config = cls._schema(config)
        return with_member_devices(hass, config, chosen_members(config[CONF_OPTIONS]))

    def __init__(self, hass: HomeAssistant, config: ConditionConfig) -> None:
        super().__init__(hass, config)
        self._options, self._target = config.options or {}, config.target or {}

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
        return verdict.age_group != UNCERTAIN and self._is_wanted(verdict)

    def _is_wanted(self, verdict: Verdict) -> bool:
        speaker = self._options.get(CONF_SPEAKER, self._speaker)
        members = chosen_members(self._options)
        return (
            (not speaker or is_speaker(speaker, verdict.speaker_class, verdict.age_group))
            and (not members or is_member(self._hass, verdict.member, members))
            and (not self._options.get(CONF_ENROLLED_ONLY) or verdict.member is not None)
        )


def _speaker_condition(speaker: str) -> type[Condition]:
    class SpeakerCondition(SpokenByCondition):
        _speaker = speaker
        _schema = _spoken_by_schema({})

    return SpeakerCondition


class SpokenByMemberCondition(SpokenByCondition):
    """The command was spoken by one of the target's members."""

    _schema = probatio.Schema(
        {
            probatio.Required(CONF_TARGET): cv.TARGET_FIELDS,
            probatio.Required(CONF_OPTIONS, default={}): {},
        }
    )

    @classmethod
    async def async_validate_config(cls, hass: HomeAssistant, config: ConfigType) -> ConfigType:
        """Validate the target."""
        return with_only_members(hass, cls._schema(config))

    def _is_wanted(self, verdict: Verdict) -> bool:
        return is_member(self._hass, verdict.member, targeted_members(self._hass, self._target))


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
    **{f"spoken_by_{name}": _speaker_condition(each) for each, name in SPEAKER_NAMES.items()},
    "spoken_by_member": SpokenByMemberCondition,
    "is_child_present": _presence_condition(KEY_CHILD_PRESENT),
    "is_adult_present": _presence_condition(KEY_ADULT_PRESENT),
    "is_only_children_heard": _presence_condition(KEY_ONLY_CHILDREN_HEARD),
}


async def async_get_conditions(hass: HomeAssistant) -> dict[str, type[Condition]]:
    """Return the conditions."""
    return CONDITIONS
