"""The manual's names and automations are the product's."""

import re
from pathlib import Path

from homeassistant.helpers import entity_registry as er
from homeassistant.setup import async_setup_component
from homeassistant.util.yaml import parse_yaml

from custom_components.voice_presence.condition import CONDITIONS
from custom_components.voice_presence.const import DOMAIN
from custom_components.voice_presence.trigger import TRIGGERS

from .house import notifications
from .scripted_addon import spell

DOCS = Path(__file__).parents[2] / "docs"
ACTIONS_PAGE = (DOCS / "reference/actions.md").read_text(encoding="utf-8")
ENTITIES_PAGE = (DOCS / "reference/entities.md").read_text(encoding="utf-8")
EXAMPLES = [parse_yaml(text) for text in re.findall(r"```yaml\n(.*?)```", ACTIONS_PAGE, re.DOTALL)]


async def test_every_name_is_documented(home):
    names = {*TRIGGERS, *CONDITIONS, *home.hass.services.async_services_for_domain(DOMAIN)}
    assert set(re.findall(r"`voice_presence\.(\w+)`", ACTIONS_PAGE)) == names

    await home.enrol(Zoë="child")
    entities = er.async_entries_for_config_entry(er.async_get(home.hass), home.entry.entry_id)
    documented = re.findall(r"`((?:binary_sensor|sensor|event|switch)\.\w+)`", ENTITIES_PAGE)
    assert set(documented) == {
        entity.entity_id
        for entity in entities
        if entity.config_subentry_id != "den-room" and entity.domain not in ("stt", "wake_word")
    }


async def test_the_example_automations_work(home):
    assert await async_setup_component(home.hass, "persistent_notification", {})
    await home.automate(*(example for example in EXAMPLES if "triggers" in example))
    assert await home.kitchen.command(spell("female")) == "Opening the garage."
    assert await home.kitchen.command(spell("child")) == "Please ask a grown-up."
    await home.hass.async_block_till_done()
    assert notifications(home.hass) == ["A child spoke in the kitchen."]
