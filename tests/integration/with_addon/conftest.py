"""These tests have the real add-on process in place of the scripted one."""

import pytest
from homeassistant.setup import async_setup_component

from harness.addon import AddonProcess

from .household import members


@pytest.fixture(scope="module")
def addon(tmp_path_factory):
    with AddonProcess(tmp_path_factory.mktemp("addon")) as addon:
        yield addon


@pytest.fixture
async def home(house, tmp_path, patient):
    house.hass.config.media_dirs = {"local": str(tmp_path)}
    assert await async_setup_component(house.hass, "media_source", {})
    await house.set_up()
    for name in await members(house):
        await house.act("forget", name=name)
    await house.until(lambda: not house.live.members)
    return house
