"""A real Home Assistant and add-on, and three areas with a motion sensor and a satellite each."""

import secrets
from collections.abc import AsyncIterator, Collection
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import HOST, HarnessError
from .addon import AddonProcess
from .assist import Satellite, ScriptedSpeech
from .home_assistant import HomeAssistant
from .waiting import until

DOMAIN = "voice_presence"
AREAS = {"living_room": "Living Room", "kitchen": "Kitchen", "bedroom": "Bedroom"}
"""Those that onboarding creates."""
TRANSCRIPTION_SECONDS = 2


@dataclass(frozen=True)
class RunningHouse:
    """Everything that runs."""

    addon: AddonProcess
    hass: HomeAssistant
    speech: ScriptedSpeech
    satellites: dict[str, Satellite]

    async def add_voice_presence(self, areas: Collection[str] = AREAS) -> None:
        """Add the integration, with a room for each of these areas."""
        await self.hass.add_integration(
            DOMAIN,
            {"host": HOST, "port": self.addon.port, "token": self.addon.token},
            {"areas": list(areas), "use_in_assist": True},
        )
        await self._until_rooms_are_up(len(areas))

    async def add_room(self, area: str, **sections: dict[str, Any]) -> None:
        """Add a room with the equipment that its form suggests, and these sections filled in."""
        flows = "/api/config/config_entries/subentries/flow"
        [entry] = await self.hass.ask("config_entries/get", domain=DOMAIN)
        flow = await self.hass.post(flows, {"handler": [entry["entry_id"], "room"]})
        form = await self.hass.post(f"{flows}/{flow['flow_id']}", {"area": area})
        suggested = {
            field["name"]: field["description"]["suggested_value"]
            for field in form["data_schema"]
            if "description" in field
        }
        step = await self.hass.post(f"{flows}/{flow['flow_id']}", suggested | sections)
        if step["type"] != "create_entry":
            raise HarnessError(f"{area} was not added: {step}")
        await self._until_rooms_are_up(entry["num_subentries"] + 1)

    async def _until_rooms_are_up(self, count: int) -> None:
        async def are_up() -> bool:
            entities = await self.hass.ask("config/entity_registry/list")
            states = await self.hass.states()
            return count + 1 == sum(  # The home has one too.
                states.get(entity["entity_id"]) in ("on", "off")
                for entity in entities
                if (entity["platform"], entity["translation_key"]) == (DOMAIN, "adult_present")
            )

        await until(are_up, what=f"{count} rooms")

    async def set_motion(self, area: str, is_on: bool) -> None:
        """Work an area's simulated motion sensor."""
        state = "on" if is_on else "off"
        await self.hass.call(
            f"input_boolean.turn_{state}", entity_id=f"input_boolean.{area}_moving"
        )
        await self.hass.until_state(f"binary_sensor.{area}_motion", state)


@asynccontextmanager
async def running_house(folder: Path) -> AsyncIterator[RunningHouse]:
    """Run a house in which Assist works, and Voice Presence is installed but not yet added."""
    async with AsyncExitStack() as stack:
        enter = stack.enter_async_context
        speech = await enter(ScriptedSpeech(TRANSCRIPTION_SECONDS))
        satellites = {area: await enter(Satellite(name)) for area, name in AREAS.items()}
        addon = AddonProcess(folder / "addon", token=secrets.token_hex(8), web=True)
        hass = HomeAssistant(folder)
        for server in (addon, hass):
            server.own_session = True
            await enter(server.running())
        # Announcements are fetched from this address, and the default is not on loopback.
        await hass.ask("config/core/update", internal_url=hass.url)

        placed = {f"binary_sensor.{area}_motion": area for area in AREAS}
        for entity_id, area in (placed | {"light.reading_lamp": "living_room"}).items():
            await hass.ask("config/entity_registry/update", entity_id=entity_id, area_id=area)
        for device in (speech, *satellites.values()):
            await hass.add_integration("wyoming", device.address)
        await _use_scripted_speech(hass)
        yield RunningHouse(addon, hass, speech, satellites)


async def _use_scripted_speech(hass: HomeAssistant) -> None:
    [pipeline] = (await hass.ask("assist_pipeline/pipeline/list"))["pipelines"]
    pipeline["pipeline_id"] = pipeline.pop("id")
    pipeline |= {"stt_engine": "stt.scripted", "stt_language": "en"}
    pipeline |= {"tts_engine": "tts.silent", "tts_language": "en"}
    await hass.ask("assist_pipeline/pipeline/update", **pipeline)
