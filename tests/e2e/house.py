"""What the end-to-end tests do to a house, in its inhabitants' terms."""

import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest
from homeassistant.components import assist_pipeline
from homeassistant.config_entries import ConfigSubentryData
from homeassistant.core import HomeAssistant
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import entity_registry as er
from homeassistant.setup import async_setup_component
from pytest_homeassistant_custom_component.common import MockConfigEntry

from harness.addon import AddonProcess
from harness.assist import Satellite, ScriptedSpeech
from harness.waiting import until
from tests.clear_speech import ENROLLED_CLIPS
from tests.corpus import voice

DOMAIN = "voice_presence"
AREAS = {"kitchen": "Kitchen", "playroom": "Playroom"}
FAMILY = {"man": ("Ben", "male"), "woman": ("Ana", "female"), "child": ("Zoë", "child")}


@dataclass
class House:
    hass: HomeAssistant
    addon: AddonProcess
    speech: ScriptedSpeech
    satellites: dict[str, Satellite]

    async def furnish(self):
        """Give each area a motion sensor and a satellite, and make Assist work."""
        hass, entities = self.hass, er.async_get(self.hass)
        hass.config.media_dirs = {"local": hass.config.path("media")}
        for domain in ("homeassistant", "media_source", "persistent_notification", "websocket_api"):
            assert await async_setup_component(hass, domain, {})
        for area, name in AREAS.items():
            ar.async_get(hass).async_create(name)
            sensor = entities.async_get_or_create(
                "binary_sensor",
                "test",
                area,
                suggested_object_id=f"{area}_motion",
                original_device_class="motion",
            )
            entities.async_update_entity(sensor.entity_id, area_id=area)
            self.set_motion(area, "off")
        for device in (self.speech, *self.satellites.values()):
            await self._add(MockConfigEntry(domain="wyoming", data=device.address))
        await self._use(
            stt_engine="stt.scripted", stt_language="en", tts_engine="tts.silent", tts_language="en"
        )

    async def add_voice_presence(self, **times):
        """Add the integration with a room for each area, and choose its speech-to-text."""
        rooms = [
            ConfigSubentryData(
                subentry_type="room",
                title=name,
                unique_id=area,
                data={"area": area, "times": times},
            )
            for area, name in AREAS.items()
        ]
        data = {"host": self.addon.host, "port": self.addon.port, "token": self.addon.token}
        self.entry = MockConfigEntry(domain=DOMAIN, data=data, subentries_data=rooms)
        await self._add(self.entry)
        await self._use(stt_engine="stt.voice_presence_scripted")
        await self.until("binary_sensor.kitchen_child_present", "off")

    async def add_automation(self, config):
        assert await async_setup_component(self.hass, "automation", {"automation": config})
        await self.hass.async_block_till_done()
        assert [state.state for state in self.hass.states.async_all("automation")] == ["on"]

    async def use_blueprint(self, name, **inputs):
        blueprint = {"path": f"{DOMAIN}/{name}.yaml", "input": inputs}
        await self.add_automation({"use_blueprint": blueprint})

    async def act(self, action, **data):
        """Return the response of one of our actions."""
        return await self.hass.services.async_call(
            DOMAIN, action, data, blocking=True, return_response=True
        )

    async def enroll(self, person):
        """Enrol one of `FAMILY` from files, as the media picker gives them."""
        folder = Path(self.hass.config.media_dirs["local"])
        folder.mkdir(exist_ok=True)
        media = []
        for path in voice(person)[:ENROLLED_CLIPS]:
            shutil.copy(path, folder)
            media_id = f"media-source://media_source/local/{path.name}"
            media.append({"media_content_id": media_id, "media_content_type": "audio/ogg"})
        name, speaker_class = FAMILY[person]
        return await self.act("enroll", name=name, speaker_class=speaker_class, media=media)

    def set_motion(self, area, state):
        self.hass.states.async_set(
            f"binary_sensor.{area}_motion", state, {"device_class": "motion"}
        )

    async def overhear(self, area, path):
        """Play a clip with `voice-presence send`, and wait until its last verdict has arrived."""
        verdicts = await self.hass.async_add_executor_job(self.addon.send, area, path)
        last = verdicts[-1]["probabilities"]
        event = f"event.{area}_speech"
        await self.until_true(
            lambda: (
                self.hass.states.get(event).attributes.get("probabilities")
                == pytest.approx(last, abs=0.01)
            )
        )

    async def command(self, area, path):
        """Return the satellite's reply to a clip."""
        reply = await self.satellites[area].command(path)
        await self.until(f"assist_satellite.{area}_satellite", "idle")
        return reply

    def state(self, entity_id):
        state = self.hass.states.get(entity_id)
        return state and state.state

    def device_of(self, entity_id):
        return er.async_get(self.hass).async_get(entity_id).device_id

    async def until(self, entity_id, state):
        await self.until_true(lambda: self.state(entity_id) == state)

    async def until_true(self, condition):
        """Wait for a condition, and then for the automations and actions that are running."""
        await until(condition)
        await self.hass.async_block_till_done()

    async def _add(self, entry):
        entry.add_to_hass(self.hass)
        assert await self.hass.config_entries.async_setup(entry.entry_id)
        await self.hass.async_block_till_done()

    async def _use(self, **engines):
        pipeline = assist_pipeline.async_get_pipeline(self.hass)
        await assist_pipeline.async_update_pipeline(self.hass, pipeline, **engines)
