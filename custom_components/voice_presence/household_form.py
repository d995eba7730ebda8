"""The part of set-up and of the options that asks who lives in the home."""

from collections.abc import Iterable, Mapping
from typing import Any, Final

import probatio
from homeassistant.core import HomeAssistant
from homeassistant.data_entry_flow import section
from homeassistant.helpers import selector

from .actions.household import async_request
from .addon.client import AddonClient
from .addon.messages import CHILD, Member, Members
from .addon.requests import AddMember, Forget, ListMembers
from .const import CONF_HOUSEHOLD_KNOWN, CONF_PERSON
from .texts import name_key, refusal

CONF_HOUSEHOLD: Final = "household"
LISTS: Final = {"men": "male", "women": "female", "children": CHILD}


def household_section(hass: HomeAssistant) -> section:
    """Return the fields. Each offers the persons, and takes any other name that is typed."""
    persons = [
        selector.SelectOptionDict(value=person.entity_id, label=person.name)
        for person in hass.states.async_all(CONF_PERSON)
    ]
    people = selector.SelectSelector(
        selector.SelectSelectorConfig(options=persons, multiple=True, custom_value=True, sort=True)
    )
    # First, where it is seen without scrolling: it is on unless the user turns it off.
    known = {probatio.Optional(CONF_HOUSEHOLD_KNOWN): selector.BooleanSelector()}
    return section(
        probatio.Schema({**known, **{probatio.Optional(name): people for name in LISTS}})
    )


def household_values(
    hass: HomeAssistant, members: Iterable[Member], *, is_known: bool
) -> dict[str, Any]:
    """Return the form's values for a household."""
    values: dict[str, Any] = {name: [] for name in LISTS}
    for member in members:
        name = next(key for key, value in LISTS.items() if value == member.speaker_class)
        has_person = member.person and hass.states.get(member.person)
        values[name].append(member.person if has_person else member.name)
    return values | {CONF_HOUSEHOLD_KNOWN: is_known}


def is_household_known(answers: Mapping[str, Any]) -> bool:
    """Return whether the user has listed everybody."""
    return answers.get(CONF_HOUSEHOLD_KNOWN, True) and any(map(answers.get, LISTS))


async def async_list_members(client: AddonClient) -> list[Member]:
    """Return the members that the add-on has now."""
    return list(Members.from_dict((await async_request(client, ListMembers())).data).members)


async def async_set_household(
    hass: HomeAssistant, client: AddonClient, answers: Mapping[str, Any], shown: Iterable[Member]
) -> None:
    """Add those who are new, and forget those who were shown, are left out, and have no voice.

    A slip in this form must not delete a voice, or turn a child into an adult.
    """
    wanted = _wanted(hass, answers)
    members = await async_list_members(client)
    kept = [member for member in members if any(_is(member, each) for each in wanted)]
    shown_ids = {member.id for member in shown}
    left_out = [member for member in members if member not in kept and member.id in shown_ids]
    for member in left_out:
        if member.has_voice:
            raise refusal("member_has_voice", name=member.name)
    for member in left_out:
        await async_request(client, Forget(member=member.name))
    for request in wanted:
        if not any(_is(m, request) and request.person in (None, m.person) for m in kept):
            await async_request(client, request)


def _wanted(hass: HomeAssistant, answers: Mapping[str, Any]) -> list[AddMember]:
    wanted: dict[str, AddMember] = {}
    for name, speaker_class in LISTS.items():
        for value in filter(None, map(str.strip, answers.get(name, ()))):
            person = hass.states.get(value) if value.startswith(f"{CONF_PERSON}.") else None
            request = AddMember(
                name=person.name if person else value,
                speaker_class=speaker_class,
                person=person.entity_id if person else None,
            )
            if wanted.setdefault(name_key(request.name), request) is not request:
                raise refusal("listed_twice", name=request.name)
    return list(wanted.values())


def _is(member: Member, request: AddMember) -> bool:
    has_person = request.person is not None and request.person == member.person
    return member.speaker_class == request.speaker_class and (
        has_person or name_key(member.name) == name_key(request.name)
    )
