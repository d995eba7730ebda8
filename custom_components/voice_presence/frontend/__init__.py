"""The dashboard card: its files, and the subscription that feeds it."""

from pathlib import Path
from typing import Final

from homeassistant.components import frontend, websocket_api
from homeassistant.components.http.server import StaticPathConfig
from homeassistant.core import HomeAssistant, callback
from homeassistant.loader import async_get_integration
from homeassistant.setup import async_when_setup

from ..const import DOMAIN
from .feed import subscribe

FILES: Final = Path(__file__).with_name("www")


@callback
def async_setup_card(hass: HomeAssistant) -> None:
    """Offer the card to every dashboard, if this Home Assistant has any."""
    websocket_api.async_register_command(hass, subscribe)
    async_when_setup(hass, frontend.DOMAIN, _async_serve)


async def _async_serve(hass: HomeAssistant, _: str) -> None:
    # The version is in the path, so that no browser keeps a module of an earlier release.
    url = f"/{DOMAIN}/card/{(await async_get_integration(hass, DOMAIN)).version}"
    await hass.http.async_register_static_paths([StaticPathConfig(url, str(FILES), False)])
    frontend.add_extra_js_url(hass, f"{url}/register.js")
