"""Everything that the user interface shows has a label, a description and an icon."""

import json
import re
from pathlib import Path
from string import Formatter

import pytest
from homeassistant.helpers import condition, service, trigger
from homeassistant.util.yaml import load_yaml_dict

from custom_components import voice_presence
from custom_components.voice_presence import config_flow, room_flow
from custom_components.voice_presence.actions.household import WORDED
from custom_components.voice_presence.condition import CONDITIONS
from custom_components.voice_presence.const import DOMAIN, Listen
from custom_components.voice_presence.rooms.equipment import EQUIPMENT_DOMAINS
from custom_components.voice_presence.services import ACTIONS
from custom_components.voice_presence.trigger import TRIGGERS

FOLDER = Path(voice_presence.__file__).parent
TEXTS = json.loads((FOLDER / "translations/en.json").read_text(encoding="utf-8"))
ICONS = json.loads((FOLDER / "icons.json").read_text(encoding="utf-8"))
SOURCE = "".join(path.read_text(encoding="utf-8") for path in FOLDER.rglob("*.py"))


def placeholders(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name is not None}


@pytest.mark.parametrize(
    ("kind", "names"),
    [("services", {*ACTIONS, "get_speaker"}), ("triggers", TRIGGERS), ("conditions", CONDITIONS)],
)
def test_each_building_block_is_described(kind, names):
    described = load_yaml_dict(FOLDER / f"{kind}.yaml")
    described.pop(".presence", None)
    assert described.keys() == TEXTS[kind].keys() == ICONS[kind].keys() == set(names)
    for name, description in described.items():
        fields = (description or {}).get("fields", {})
        assert fields.keys() == TEXTS[kind][name].get("fields", {}).keys()
        if name in ACTIONS:
            assert fields.keys() == set(map(str, ACTIONS[name][1]))
        for field in fields.values():
            if select := field["selector"].get("select"):
                labels = TEXTS["selector"][select["translation_key"]]["options"]
                assert set(select["options"]) <= labels.keys()


async def test_home_assistant_accepts_the_descriptions(home):
    for helper, names in ((trigger, TRIGGERS), (condition, CONDITIONS)):
        descriptions = await helper.async_get_all_descriptions(home.hass)
        assert all(any(descriptions[f"{DOMAIN}.{name}"].values()) for name in names)
    actions = (await service.async_get_all_descriptions(home.hass))[DOMAIN]
    assert "media" in actions["enroll"]["fields"]


def test_each_field_of_each_form_is_labelled():
    steps, room_steps = TEXTS["config"]["step"], TEXTS["config_subentries"]["room"]["step"]
    sections = room_steps["settings"]["sections"]
    for texts, fields in [
        (steps["user"], config_flow.ADDON_SCHEMA.schema),
        (steps["reconfigure"], config_flow.RECONFIGURE_SCHEMA.schema),
        (steps["rooms"], config_flow.AREAS_SCHEMA.schema),
        (steps["reauth_confirm"], config_flow.TOKEN_SCHEMA.schema),
        (steps["home"], config_flow.HOME_SCHEMA.schema),
        (room_steps["user"], room_flow.AREA_SCHEMA.schema),
        (room_steps["settings"], EQUIPMENT_DOMAINS),
        (sections["sources"], room_flow.SOURCES_SCHEMA.schema),
        (sections["times"], room_flow.TIMES_SCHEMA.schema),
    ]:
        assert texts["data"].keys() == texts["data_description"].keys() == set(map(str, fields))
    assert TEXTS["selector"]["listen"]["options"].keys() == set(Listen)


def test_errors_and_repairs_in_the_code_are_those_in_the_translations():
    errors = set(re.findall(r'(?:refusal\(|translation_key=)"(\w+)"', SOURCE))
    errors -= TEXTS["selector"].keys()
    assert errors | {f"addon_{code}" for code in WORDED} == TEXTS["exceptions"].keys()
    for code, values in WORDED.items():
        assert placeholders(TEXTS["exceptions"][f"addon_{code}"]["message"]) == set(values)
    repairs = {key.lower() for key in re.findall(r'yield Problem\("?(\w+)', SOURCE)}
    assert repairs == TEXTS["issues"].keys()


def test_no_text_refers_to_another():
    """Only core's build resolves references."""
    assert "[%key" not in json.dumps(TEXTS)


def test_errors_of_forms_have_no_markdown():
    """The frontend shows them as plain text."""
    assert "`" not in str((TEXTS["config"]["error"], TEXTS["config_subentries"]["room"]["error"]))


@pytest.mark.parametrize("kind", ["triggers", "conditions"])
async def test_the_editor_finds_one_entity_of_a_room_or_member_for_each_target(home, kind):
    """The editor's rows count by state alone, so a filter by integration would count none."""
    await home.enrol(Ana="female")
    home.hass.states.async_set("person.ana", "home")
    states = [s for s in home.hass.states.async_all() if re.search("kitchen|ana", s.entity_id)]
    for description in load_yaml_dict(FOLDER / f"{kind}.yaml").values():
        for wanted in description.get("target", {}).get("entity", ()):
            found = [
                {"domain": s.domain, "device_class": s.attributes.get("device_class")}
                for s in states
            ]
            assert found.count({"device_class": None} | wanted) == 1
