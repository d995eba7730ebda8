"""A Home Assistant with two areas and Assist, and what the tests do to it."""

from datetime import timedelta
from itertools import count

from homeassistant.components import assist_pipeline
from homeassistant.components.homeassistant.exposed_entities import async_expose_entity
from homeassistant.config_entries import ConfigSubentryDataWithId
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers import issue_registry as ir
from homeassistant.setup import async_setup_component
from pytest_homeassistant_custom_component.common import MockConfigEntry, async_fire_time_changed

from custom_components.voice_presence.const import DOMAIN
from harness.waiting import until

from .assist import Camera, Engine, Satellite, WakeEngine, add_entities
from .scripted_addon import verdict

MOTION = "binary_sensor.kitchen_motion"
OCCUPANCY = "binary_sensor.kitchen_occupancy"
CHILD_PRESENT = "binary_sensor.kitchen_child_present"
ADULT_PRESENT = "binary_sensor.kitchen_adult_present"
SPEECH = "event.kitchen_speech"
LISTENING = "switch.kitchen_listening"
HOME_LISTENING = "switch.voice_presence_listening"
WRAPPER = "stt.voice_presence_whisper"


class House:
    """The kitchen has a motion sensor, a television and a satellite; the den only a satellite."""

    def __init__(self, hass, addon):
        self.hass = hass
        self.addon = addon
        self.engine = Engine()
        self.wake_engine = WakeEngine()
        self.camera = Camera()
        self.kitchen = Satellite("Kitchen")
        self.den = Satellite("Den")
        self.entry = self.freezer = None

    async def furnish(self):
        hass = self.hass
        assert await async_setup_component(hass, "homeassistant", {})
        platforms = {
            "stt": [self.engine],
            "wake_word": [self.wake_engine],
            "assist_satellite": [self.kitchen, self.den],
            "camera": [self.camera],
        }
        await add_entities(hass, platforms)
        for satellite in (self.kitchen, self.den):
            area = ar.async_get(hass).async_create(satellite.name)
            er.async_get(hass).async_update_entity(satellite.entity_id, area_id=area.id)
        self.add_entity(MOTION, "kitchen", "motion")
        self.add_entity("media_player.kitchen_tv", "kitchen", "tv")
        await self.use(stt_engine="stt.whisper", stt_language="en")

    def add_entity(self, entity_id, area_id, device_class, state="off", platform="test", **fields):
        domain, name = entity_id.split(".")
        registry = er.async_get(self.hass)
        registry.async_get_or_create(
            domain,
            platform,
            name,
            suggested_object_id=name,
            original_device_class=device_class,
            **fields,
        )
        registry.async_update_entity(entity_id, area_id=area_id)
        self.hass.states.async_set(entity_id, state, {"device_class": device_class})

    @property
    def address(self):
        return {"host": self.addon.host, "port": self.addon.port, "token": self.addon.token}

    async def set_up(self, *, kitchen=None, connected=True, wrapped=True, **data):
        """Add the integration with both rooms. `kitchen` holds that room's settings."""
        rooms = [
            ConfigSubentryDataWithId(
                subentry_id=f"{name.lower()}-room",
                subentry_type="room",
                title=name,
                unique_id=name.lower(),
                data={"area": name.lower(), **settings},
            )
            for name, settings in (("Kitchen", kitchen or {}), ("Den", {}))
        ]
        self.entry = MockConfigEntry(
            domain=DOMAIN,
            entry_id="home",
            unique_id=DOMAIN,
            minor_version=2,
            data=self.address | data,
            subentries_data=rooms,
        )
        self.entry.add_to_hass(self.hass)
        assert await self.hass.config_entries.async_setup(self.entry.entry_id)
        if wrapped:
            await self.use(stt_engine=WRAPPER)
        await (self.until_connected() if connected else self.hass.async_block_till_done())

    async def use(self, **engines):
        await assist_pipeline.async_update_pipeline(self.hass, self.pipeline, **engines)

    @property
    def pipeline(self):
        return assist_pipeline.async_get_pipeline(self.hass)

    @property
    def live(self):
        return self.entry.runtime_data.home

    @property
    def issues(self):
        issues = ir.async_get(self.hass).issues.values()
        return {issue.translation_key: issue for issue in issues if issue.domain == DOMAIN}

    def state(self, entity_id):
        state = self.hass.states.get(entity_id)
        return state and state.state

    def attributes(self, entity_id):
        return self.hass.states.get(entity_id).attributes

    def add_device(self, name):
        other = self.hass.config_entries.async_entries("test")[0]
        return (
            dr.async_get(self.hass)
            .async_get_or_create(
                config_entry_id=other.entry_id, identifiers={("test", name)}, name=name
            )
            .id
        )

    def device_id(self, entity_id):
        return er.async_get(self.hass).async_get(entity_id).device_id

    async def set(self, entity_id, state, **attributes):
        old = self.hass.states.get(entity_id)
        self.hass.states.async_set(entity_id, state, (old.attributes if old else {}) | attributes)
        await self.hass.async_block_till_done()

    async def listen(self, on, switch=LISTENING):
        action = "turn_on" if on else "turn_off"
        await self.hass.services.async_call("switch", action, {"entity_id": switch}, True)

    async def act(self, action, **data):
        return await self.hass.services.async_call(
            DOMAIN, action, data, blocking=True, return_response=True
        )

    async def automate(self, *automations):
        assert await async_setup_component(self.hass, "automation", {"automation": [*automations]})
        await self.hass.async_block_till_done()
        assert {state.state for state in self.hass.states.async_all("automation")} == {"on"}

    async def until(self, condition, *, settle=True):
        """Wait for a condition, whether or not the clock is frozen."""
        await until(condition)
        if settle:
            await self.hass.async_block_till_done()

    async def until_connected(self):
        await self.hass.async_block_till_done()
        await self.until(lambda: self.live.link.is_acknowledged)
        if hasattr(self.addon, "push"):
            await self.flush()

    async def flush(self):
        """Wait until all that the scripted add-on has pushed is handled."""
        before = self.live.source_health
        await self.addon.push("sources", sources=self.addon.sources)
        await self.until(lambda: self.live.source_health is not before)

    async def overhear(self, *speaker, room="kitchen", room_id=None, **fields):
        fields["room"] = room_id or f"{room}-room"
        await self.addon.push("verdict", **verdict(*speaker, **fields))
        await self.flush()

    async def enrol(self, persons=(), **classes):
        await self.addon.push_members(dict(persons), **classes)
        await self.flush()

    async def wait(self, seconds):
        """Move the frozen clock on."""
        self.freezer.tick(timedelta(seconds=seconds))
        async_fire_time_changed(self.hass)
        await self.hass.async_block_till_done()
        if self.addon.answering.is_set() and self.addon.connections and self.is_connected:
            await self.flush()

    @property
    def is_connected(self):
        return hasattr(self.entry, "runtime_data") and self.live.link.connected

    async def restart(self):
        assert await self.hass.config_entries.async_reload(self.entry.entry_id)
        await self.until_connected()

    def expose(self, *entity_ids):
        for entity_id in entity_ids:
            async_expose_entity(self.hass, "conversation", entity_id, True)

    async def stop_addon(self):
        await self.addon.stop()
        await self.until(lambda: not self.is_connected)

    async def reconnect(self):
        """Move the frozen clock from attempt to attempt until one succeeds."""
        while not self.is_connected:
            await self.wait(10)
            polls = count()
            await self.until(lambda polls=polls: self.is_connected or next(polls) > 50)
        await self.until_connected()


def notifications(hass):
    return [note["message"] for note in hass.data.get("persistent_notification", {}).values()]
