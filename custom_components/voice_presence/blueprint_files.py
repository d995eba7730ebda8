"""Installs the blueprints in the home's language, and updates those that are not edited."""

import json
import re
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path
from typing import Any, Final

from homeassistant.components import automation
from homeassistant.components.automation.const import DOMAIN as AUTOMATION
from homeassistant.components.automation.helpers import async_get_blueprints
from homeassistant.config_entries import ConfigEntry
from homeassistant.const import EVENT_CORE_CONFIG_UPDATE, SERVICE_RELOAD, STATE_UNAVAILABLE
from homeassistant.core import HomeAssistant, callback
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers.start import async_at_started
from homeassistant.helpers.storage import Store
from homeassistant.util.file import write_utf8_file
from homeassistant.util.yaml import dump, parse_yaml

from .const import DOMAIN, LOGGER

SHIPPED: Final = Path(__file__).parent / "blueprints"
# The digests of 0.1.0's blueprints, which users copied by hand.
COPIED_BY_HAND: Final = frozenset(
    {
        "e0d9ae55eb40cb03",
        "92b6bb6a1e7245b2",
        "ce48183506dbbc9b",
        "7f61ad9ddfd951e5",
        "11be14b9d87eab58",
    }
)


def _digest(content: bytes) -> str:
    """Identify a blueprint, whatever its line endings and the address that it came from."""
    return sha256(re.sub(rb"\r|  source_url: .*\n", b"", content)).hexdigest()[:16]


def _in_language(blueprint: Path, language: str) -> bytes:
    """Return a blueprint with each text that the language's table has for the English one."""
    table = SHIPPED / "languages" / f"{language.partition('-')[0]}.json"
    if not table.exists():
        return blueprint.read_bytes()
    texts = json.loads(table.read_bytes())

    def translated(node: Any) -> Any:
        if isinstance(node, dict):
            return {key: translated(value) for key, value in node.items()}
        if isinstance(node, list):
            return [translated(item) for item in node]
        return texts.get(node, node) if isinstance(node, str) else node

    return dump(translated(parse_yaml(blueprint.read_text("utf-8")))).encode()


def _install(folder: Path, installed: dict[str, str], language: str) -> dict[str, str]:
    """Write what is new or outdated, and return its digests. What was deleted stays so."""
    written = {}
    for shipped in sorted(SHIPPED.glob("*.yaml")):
        path, content = folder / shipped.name, _in_language(shipped, language)
        if path.exists():
            found = _digest(path.read_bytes())
            is_ours = found in (installed.get(path.name), *COPIED_BY_HAND)
            is_due = is_ours and found != _digest(content)
        else:
            is_due = path.name not in installed
        if is_due:
            folder.mkdir(parents=True, exist_ok=True)
            write_utf8_file(str(path), content.decode())
            written[path.name] = _digest(content)
    return written


@callback
def async_keep_blueprints_installed(hass: HomeAssistant, entry: ConfigEntry) -> None:
    """Install them once Home Assistant has started, and again when its language changes."""

    async def install(_: object) -> None:
        await _async_install(hass)

    @callback
    def is_language(changes: Mapping[str, Any]) -> bool:
        return "language" in changes

    entry.async_on_unload(async_at_started(hass, install))
    entry.async_on_unload(hass.bus.async_listen(EVENT_CORE_CONFIG_UPDATE, install, is_language))


async def _async_install(hass: HomeAssistant) -> None:
    """Bring the blueprints up to date, and with them the automations that use them."""
    store = Store[dict[str, str]](hass, 1, f"{DOMAIN}.blueprints")
    installed = await store.async_load() or {}
    blueprints = async_get_blueprints(hass)
    try:
        folder = blueprints.blueprint_folder / DOMAIN
        language = hass.config.language
        if not (
            written := await hass.async_add_executor_job(_install, folder, installed, language)
        ):
            return
        await store.async_save(installed | written)
        await blueprints.async_reset_cache()
        # An automation whose blueprint was missing is unavailable, and names no blueprint.
        if any(
            automation.automations_with_blueprint(hass, f"{DOMAIN}/{n}") for n in written
        ) or any(state.state == STATE_UNAVAILABLE for state in hass.states.async_all(AUTOMATION)):
            await hass.services.async_call(AUTOMATION, SERVICE_RELOAD, blocking=True)
    except (OSError, HomeAssistantError) as error:
        LOGGER.warning("Could not bring the blueprints up to date: %s", error)
