"""Every language has every text, and the product speaks it."""

import json
import re

import pytest

from .house import LISTENING, OCCUPANCY
from .test_descriptions import FOLDER, TEXTS, placeholders

LANGUAGES = ("de", "es", "fr", "it", "nl")


def flat(texts, path=""):
    if isinstance(texts, str):
        return {path: texts}
    return {k: v for key, value in texts.items() for k, v in flat(value, f"{path}/{key}").items()}


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_language_has_the_same_keys_and_placeholders(language):
    path = FOLDER / f"translations/{language}.json"
    english, texts = flat(TEXTS), flat(json.loads(path.read_text(encoding="utf-8")))
    assert texts.keys() == english.keys()
    for key, text in texts.items():
        assert placeholders(text) == placeholders(english[key]), key
        assert text.count("`") == english[key].count("`"), key
        assert not re.search(r"'[{}]", text), f"{key}: the frontend takes this for an escape"
        assert text != english[key] or len(text.split()) < 3, f"{key} is not translated"


async def test_names_are_translated_and_entity_ids_are_not(frozen_house):
    home = frozen_house
    await home.hass.config.async_update(language="de")
    await home.set_up()
    await home.enrol(Zoë="child")
    names = [home.attributes(e)["friendly_name"] for e in (OCCUPANCY, LISTENING, "sensor.zoe_room")]
    assert names == ["Kitchen Belegung", "Kitchen Zuhören", "Zoë Raum"]
    await home.stop_addon()
    assert home.entry.title.endswith("Add-on nicht erreichbar")
