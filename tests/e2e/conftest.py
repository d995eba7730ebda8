"""Home Assistant with the integration, the real add-on process and real Wyoming satellites."""

from contextlib import AsyncExitStack

import pytest

from harness.addon import AddonProcess
from harness.assist import Satellite, ScriptedSpeech

from .house import AREAS, House


@pytest.fixture
async def house(
    hass, enable_custom_integrations, aiohttp_server, socket_enabled, tmp_path, monkeypatch
):
    """Return a house with two areas, in which Assist works. Call `add_voice_presence` next."""
    # These tests are about what the verdict is, also on a machine too busy to give it in time.
    monkeypatch.setattr("custom_components.voice_presence.stt.VERDICT_WAIT_SECONDS", 30)
    hass.config.config_dir = str(tmp_path)
    async with AsyncExitStack() as stack:
        addon = AddonProcess(tmp_path / "addon")
        await hass.async_add_executor_job(stack.enter_context, addon)
        speech = await stack.enter_async_context(ScriptedSpeech())
        satellites = {
            area: await stack.enter_async_context(Satellite(name)) for area, name in AREAS.items()
        }
        house = House(hass, addon, speech, satellites)
        await house.furnish()
        # ffmpeg fetches announcements from this address. The harness's own is not on this machine.
        hass.config.internal_url = str((await aiohttp_server(hass.http.app)).make_url(""))
        yield house
        for entry in reversed(hass.config_entries.async_entries()):
            await hass.config_entries.async_unload(entry.entry_id)
