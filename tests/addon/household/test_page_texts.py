"""The page's sentences, which are all in one file."""

import json
import re
from importlib.resources import files
from typing import get_args

import pytest

from wyoming_voice_presence.household import errors, history, problems, screening

STATIC = files("wyoming_voice_presence.web") / "static"
TEXTS = json.loads((STATIC / "texts/en.json").read_text(encoding="utf-8"))
NEVER_ON_THE_PAGE = {
    "change_required",
    "class_required",
    "invalid_class",
    "nothing_to_redo",
    "nothing_to_undo",
}


def test_every_key_that_the_page_names_has_a_text():
    sources = (path for path in STATIC.iterdir() if path.name.endswith((".js", ".html")))
    code = "".join(path.read_text(encoding="utf-8") for path in sources)
    keys = re.findall(r'(?:\bt\(|data-text=|data-label=)"([^"]+)"', code)
    keys += re.findall(r'[?:] "([a-z_]+\.[a-z_]+)"[ )]', code)
    assert len(keys) > 100
    assert set(keys) - TEXTS.keys() == set()


def test_every_code_of_the_household_has_a_text():
    codes = {
        "error": {*get_args(errors.Code)} - NEVER_ON_THE_PAGE,
        "change": history.WORDING,
        "problem": problems.WORDING,
        "skipped": get_args(screening.Reason),
    }
    wanted = {f"{prefix}.{code}" for prefix, each in codes.items() for code in each}
    assert wanted - {".".join(key.split(".")[:2]) for key in TEXTS} == set()


def placeholders(texts):
    """Return the placeholders of each plural form of each text."""
    forms = {key: text if isinstance(text, dict) else {"": text} for key, text in texts.items()}
    return {
        (key, form): set(re.findall(r"\{(\w+)\}", text))
        for key in forms
        for form, text in forms[key].items()
    }


@pytest.mark.parametrize("language", ["de", "es", "fr", "it", "nl"])
def test_a_translation_has_every_text_with_its_placeholders(language):
    texts = json.loads((STATIC / f"texts/{language}.json").read_text(encoding="utf-8"))
    assert placeholders(texts) == placeholders(TEXTS)
    assert sum(texts[key] == TEXTS[key] for key in TEXTS) < 15
    assert f'"{language}"' in (STATIC / "texts.js").read_text(encoding="utf-8")
