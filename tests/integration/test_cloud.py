"""Cloud's own code for making its voice assistant, with stand-ins for its engines."""

from homeassistant.components import assist_pipeline, tts
from homeassistant.components.cloud import const as cloud
from homeassistant.components.cloud.assist_pipeline import async_create_cloud_pipeline
from pytest_homeassistant_custom_component.common import MockEntityPlatform

from custom_components.voice_presence.assist.pipelines import async_use_wrappers

from .assist import Engine


class Voice(tts.TextToSpeechEntity):
    _attr_name = "Cloud"
    _attr_unique_id = cloud.TTS_ENTITY_UNIQUE_ID
    _attr_default_language = "en"
    _attr_supported_languages = ("en",)


async def test_logging_in_again_does_not_add_a_second_cloud_assistant(home):
    hass, engine = home.hass, Engine()
    engine._attr_name, engine._attr_unique_id = "Cloud", cloud.STT_ENTITY_UNIQUE_ID
    for domain, entity in (("stt", engine), ("tts", Voice())):
        platform = MockEntityPlatform(hass, domain=domain, platform_name="cloud")
        await platform.async_add_entities([entity])
    hass.data[cloud.DATA_PLATFORMS_SETUP] = {}

    async def log_in():
        await async_create_cloud_pipeline(hass)
        await hass.async_block_till_done()
        return [pipeline.stt_engine for pipeline in assist_pipeline.async_get_pipelines(hass)[1:]]

    assert await log_in() == ["stt.cloud"]
    await async_use_wrappers(hass, home.entry)
    assert await log_in() == ["stt.voice_presence_cloud"]
