"""The Voice Presence integration."""

from functools import partial

from homeassistant.components.assist_pipeline import DOMAIN as ASSIST_PIPELINE
from homeassistant.const import Platform
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.llm import async_register_api
from homeassistant.helpers.translation import async_load_integrations
from homeassistant.helpers.typing import ConfigType
from homeassistant.setup import async_setup_component

from .assist.briefing import async_keep_briefings_fresh
from .assist.cloud import async_remove_cloud_duplicates
from .assist.command import async_track_satellites
from .assist.pipelines import async_follow_wrappers, async_stop_using_wrappers
from .blueprint_files import async_keep_blueprints_installed
from .const import DOMAIN, NAME
from .coordinator import VoicePresenceConfigEntry, VoicePresenceCoordinator
from .devices import async_update_devices
from .frontend import async_setup_card
from .issues import ProblemWatcher, async_clear_issues
from .llm import SpeakerApi
from .member_choices import async_offer_members
from .rooms.store import HomeStore
from .rooms.upgrade import async_keep_derived_motion
from .services import async_setup_services
from .texts import async_notify

CONFIG_SCHEMA = cv.config_entry_only_config_schema(DOMAIN)

PLATFORMS = [
    Platform.BINARY_SENSOR,
    Platform.EVENT,
    Platform.SENSOR,
    Platform.STT,
    Platform.SWITCH,
    Platform.WAKE_WORD,
]


async def async_setup(hass: HomeAssistant, config: ConfigType) -> bool:
    """Register the actions."""
    async_setup_services(hass)
    async_setup_card(hass)
    async_register_api(hass, SpeakerApi(hass=hass, id=DOMAIN, name=NAME))
    return True


async def async_setup_entry(hass: HomeAssistant, entry: VoicePresenceConfigEntry) -> bool:
    """Set up the rooms and the wrappers. Assist needs them, so the add-on is not waited for."""
    store = HomeStore(hass)
    coordinator = VoicePresenceCoordinator(hass, entry, store, await store.async_load_for(entry))
    entry.runtime_data = coordinator
    home = coordinator.home
    home.async_start()
    entry.async_on_unload(entry.add_update_listener(partial(_async_updated, _settings(entry))))
    async_track_satellites(hass, entry)
    async_follow_wrappers(hass, entry)
    async_remove_cloud_duplicates(hass, entry)
    async_keep_briefings_fresh(home)
    async_keep_blueprints_installed(hass, entry)

    await hass.config_entries.async_forward_entry_setups(entry, PLATFORMS)

    @callback
    def follow_set_up() -> None:
        async_update_devices(home)
        entry.async_create_task(hass, async_offer_members(hass))

    follow_set_up()
    coordinator.async_on_set_up_change(follow_set_up)
    ProblemWatcher(coordinator).async_start()
    home.async_connect()
    return True


async def async_migrate_entry(hass: HomeAssistant, entry: VoicePresenceConfigEntry) -> bool:
    """Take over an entry that 0.1.0 made."""
    if entry.minor_version < 2:
        async_keep_derived_motion(hass, entry)
        hass.config_entries.async_update_entry(entry, minor_version=2)
    return entry.version == 1


async def async_unload_entry(hass: HomeAssistant, entry: VoicePresenceConfigEntry) -> bool:
    """Unload the entities."""
    if entry.disabled_by:
        await _async_leave_assist(hass, entry)
    return await hass.config_entries.async_unload_platforms(entry, PLATFORMS)


async def async_remove_entry(hass: HomeAssistant, entry: VoicePresenceConfigEntry) -> None:
    """Leave Assist working. The household stays in the add-on."""
    await async_setup_component(hass, ASSIST_PIPELINE, {})
    await async_load_integrations(hass, {DOMAIN})
    await _async_leave_assist(hass, entry)
    await HomeStore(hass).async_remove()


async def _async_leave_assist(hass: HomeAssistant, entry: VoicePresenceConfigEntry) -> None:
    async_clear_issues(hass)
    if names := await async_stop_using_wrappers(hass, entry):
        async_notify(hass, "pipelines", "pipelines_restored", pipelines=", ".join(names))


def _settings(entry: VoicePresenceConfigEntry) -> object:
    return (
        entry.data,
        entry.options,
        {room_id: room.data for room_id, room in entry.subentries.items()},
    )


async def _async_updated(
    loaded_settings: object, hass: HomeAssistant, entry: VoicePresenceConfigEntry
) -> None:
    """Reload for new settings, but not for a new name."""
    if _settings(entry) != loaded_settings:
        hass.config_entries.async_schedule_reload(entry.entry_id)
    else:
        entry.runtime_data.home.async_publish()
