"""Errors and messages in the user's language."""

import re
from unicodedata import normalize

from homeassistant.components import persistent_notification
from homeassistant.core import HomeAssistant, callback
from homeassistant.exceptions import HomeAssistantError, ServiceValidationError
from homeassistant.helpers.translation import async_get_cached_translations, async_get_translations

from .const import DOMAIN, NAME


def refusal(key: str, **placeholders: object) -> ServiceValidationError:
    """Return the error for something that the user asked for and can put right."""
    return ServiceValidationError(
        translation_domain=DOMAIN,
        translation_key=key,
        translation_placeholders={name: str(value) for name, value in placeholders.items()},
    )


def translated(hass: HomeAssistant, path: str) -> str:
    """Return the text at a dotted path of the translations, which core loads at set-up."""
    category, key = path.partition(".")[0], f"component.{DOMAIN}.{path}"
    texts = async_get_cached_translations(hass, hass.config.language, category, DOMAIN)
    # A new language takes a moment to load.
    return texts.get(key) or async_get_cached_translations(hass, "en", category, DOMAIN)[key]


def text(hass: HomeAssistant, key: str, **placeholders: object) -> str:
    """Return one of the `common` texts."""
    return translated(hass, f"common.{key}").format(**placeholders)


def error_text(hass: HomeAssistant, error: HomeAssistantError | None) -> str:
    """Return one of our errors as a sentence for a form."""
    if error is None:
        return ""
    message = translated(hass, f"exceptions.{error.translation_key}.message")
    return message.format(**error.translation_placeholders or {})


async def async_spoken_text(
    hass: HomeAssistant, language: str, key: str, **placeholders: object
) -> str:
    """Return one of the `common` texts in a voice assistant's language, such as `de_DE`."""
    family = re.split("[-_]", language)[0].lower()
    texts = await async_get_translations(hass, family, "common", {DOMAIN})
    return texts[f"component.{DOMAIN}.common.{key}"].format(**placeholders)


@callback
def async_notify(
    hass: HomeAssistant, notification_id: str, *keys: str, **placeholders: object
) -> None:
    """Show or replace a notification of some texts. Names stay text, though it is Markdown."""
    escaped = {name: escape_markdown(str(value)) for name, value in placeholders.items()}
    message = " ".join(text(hass, key, **escaped) for key in keys)
    persistent_notification.async_create(hass, message, NAME, f"{DOMAIN}_{notification_id}")


def escape_markdown(plain: str) -> str:
    """Return Markdown that shows a user's text as it is."""
    return "".join(f"\\{c}" if c in "\\`*_[]<>!#&~|" else c for c in plain)


def name_key(name: str) -> str:
    """Return what names have in common that differ only in case, Unicode form or spacing."""
    return " ".join(normalize("NFKC", name).casefold().split())
