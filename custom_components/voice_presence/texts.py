"""Errors and messages in the user's language."""

from homeassistant.components import persistent_notification
from homeassistant.core import HomeAssistant
from homeassistant.exceptions import ServiceValidationError
from homeassistant.helpers.translation import async_get_translations

from .const import DOMAIN, NAME


def refusal(key: str, **placeholders: object) -> ServiceValidationError:
    """Return the error for something that the user asked for and can put right."""
    return ServiceValidationError(
        translation_domain=DOMAIN,
        translation_key=key,
        translation_placeholders={name: str(value) for name, value in placeholders.items()},
    )


async def async_text(hass: HomeAssistant, key: str, **placeholders: object) -> str:
    """Return one of the `common` texts."""
    texts = await async_get_translations(hass, hass.config.language, "common", {DOMAIN})
    return texts[f"component.{DOMAIN}.common.{key}"].format(**placeholders)


async def async_notify(
    hass: HomeAssistant, notification_id: str, *keys: str, **placeholders: object
) -> None:
    """Show or replace a notification of some texts. Names stay text, though it is Markdown."""
    escaped = {
        name: "".join(f"\\{c}" if c in "\\`*_[]<>!#&~|" else c for c in str(value))
        for name, value in placeholders.items()
    }
    message = " ".join([await async_text(hass, key, **escaped) for key in keys])
    persistent_notification.async_create(hass, message, NAME, f"{DOMAIN}_{notification_id}")
