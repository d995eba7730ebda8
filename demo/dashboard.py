"""The demo's dashboard."""

from pathlib import Path

import yaml

from harness.home_assistant import HomeAssistant

URL_PATH = "voice-presence"
CONFIG = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text())


async def add_dashboard(hass: HomeAssistant) -> None:
    """Add it as a user's own is added, so that it can be edited in the browser."""
    entry = {"url_path": URL_PATH, "title": "Voice Presence", "icon": "mdi:account-voice"}
    await hass.ask("lovelace/dashboards/create", **entry)
    await hass.ask("lovelace/config/save", url_path=URL_PATH, config=CONFIG)
