"""Adding the integration, and changing how it reaches the add-on."""

import asyncio

import pytest
from homeassistant.config_entries import SOURCE_HASSIO, SOURCE_IGNORE, SOURCE_USER
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers.service_info.hassio import HassioServiceInfo
from pytest_homeassistant_custom_component.common import MockConfigEntry

from custom_components.voice_presence.const import DOMAIN

from .house import OCCUPANCY, WRAPPER


async def begin(house, source=SOURCE_USER, data=None):
    return await house.hass.config_entries.flow.async_init(
        DOMAIN, context={"source": source}, data=data
    )


async def discover(house, **config):
    config = {**house.address, "addon": "Voice Presence", **config}
    info = HassioServiceInfo(config, "Voice Presence", "abc_voice_presence", "discovery-uuid")
    return await begin(house, SOURCE_HASSIO, info)


async def answer(house, form, **answers):
    return await house.hass.config_entries.flow.async_configure(form["flow_id"], answers)


def suggested(form):
    fields = form["data_schema"].schema
    return {str(key): key.description["suggested_value"] for key in fields if key.description}


async def test_one_flow_leaves_rooms_that_hear_commands(house):
    ar.async_get(house.hass).async_create("Attic")
    form = await begin(house)
    form = await answer(house, form, **house.address | {"token": f" {house.addon.token}\n"})
    assert form["step_id"] == "home"
    assert sorted(suggested(form)["areas"]) == ["den", "kitchen"]

    house.entry = (await answer(house, form, areas=["kitchen"]))["result"]
    await house.until_connected()
    assert house.entry.data == house.address
    assert [(room.title, room.data) for room in house.entry.subentries.values()] == [
        ("Kitchen", {"area": "kitchen"})
    ]
    assert house.state(OCCUPANCY) == "off"
    assert (house.pipeline.stt_engine, house.pipeline.wake_word_entity) == (WRAPPER, None)
    assert house.issues == {}


async def test_the_main_button_adds_rooms_once_there_is_a_home(home):
    ar.async_get(home.hass).async_create("Attic")
    ar.async_get(home.hass).async_create("Cellar")
    form = await begin(home)
    assert suggested(form) == {"areas": []}
    result = await answer(home, form, areas=["attic", "cellar", "den"])
    assert (result["reason"], result["description_placeholders"]) == ("rooms_added", {"count": "2"})
    await home.until(lambda: len(home.addon.rooms) == 4)
    assert home.state("binary_sensor.cellar_occupancy") == "off"
    assert home.hass.config_entries.async_entries(DOMAIN) == [home.entry]


async def test_declining_leaves_the_pipelines_alone(house):
    form = await answer(house, await begin(house), **house.address)
    await answer(house, form, use_in_assist=False)
    assert house.pipeline.stt_engine == "stt.whisper"
    assert house.issues.keys() == {"no_rooms"}


@pytest.mark.parametrize(
    ("setting", "value", "error", "cause"),
    [
        ("token", "another", "invalid_auth", "The token is wrong"),
        ("role", "send", "invalid_auth", "This token can only send audio"),
        ("protocol", 2, "incompatible", "It speaks protocol 2"),
    ],
)
async def test_a_refusal_is_explained_and_can_be_put_right(house, setting, value, error, cause):
    address, right = house.address, getattr(house.addon, setting)
    setattr(house.addon, setting, value)
    form = await answer(house, await begin(house), **address)
    assert form["errors"] == {"base": error}
    assert form["description_placeholders"]["error"] == cause
    assert suggested(form) == {"host": address["host"], "port": address["port"]}

    setattr(house.addon, setting, right)
    form = await answer(house, form, **address)
    assert (await answer(house, form))["type"] == "create_entry"


@pytest.mark.parametrize(
    "greeting",
    [
        b"",
        b"HTTP/1.1 400 Bad Request\r\n",
        b"[]\n",
        b"{}\n",
        b'{"type": "info"}\n',
        b'{"type": "welcome", "payload_length": 9}\ncut',
    ],
)
async def test_another_service_is_not_taken_for_the_addon(house, greeting):
    async def greet(reader, writer):
        await reader.readline()
        writer.write(greeting)
        writer.close()

    async with await asyncio.start_server(greet, "127.0.0.1", 0) as server:
        port = server.sockets[0].getsockname()[1]
        form = await answer(house, await begin(house), **house.address | {"port": port})
    assert form["errors"] == {"base": "cannot_connect"}


async def test_a_discovered_addon_is_confirmed_once_it_answers(house):
    await house.addon.stop()
    form = await discover(house)
    assert form["step_id"] == "hassio_confirm"
    assert (await discover(house))["reason"] == "already_in_progress"
    form = await answer(house, form)
    assert form["errors"] == {"base": "cannot_connect"}

    await house.addon.start()
    entry = (await answer(house, await answer(house, form)))["result"]
    assert entry.data == house.address
    # Supervisor deletes an entry that has the discovery's id when the add-on is removed.
    assert entry.unique_id == DOMAIN


async def test_an_ignored_discovery_stays_ignored(house):
    MockConfigEntry(domain=DOMAIN, source=SOURCE_IGNORE, unique_id=DOMAIN).add_to_hass(house.hass)
    assert (await discover(house))["reason"] == "already_configured"
    assert (await begin(house))["step_id"] == "user"


async def test_a_reinstalled_addon_brings_its_token_and_keeps_the_rooms(home):
    await home.stop_addon()
    home.addon.token = "reinstalled"
    await home.addon.start()
    assert (await discover(home))["reason"] == "already_configured"
    await home.until_connected()
    assert home.entry.data["token"] == "reinstalled"
    assert [room["name"] for room in home.addon.rooms] == ["Kitchen", "Den"]


async def test_discovery_does_not_take_over_from_another_machine(home):
    await discover(home, host="localhost", token="other")
    assert home.entry.data == home.address


async def test_a_refused_token_asks_for_the_new_one(frozen_house):
    home, flows = frozen_house, frozen_house.hass.config_entries.flow
    await home.set_up(token="old", connected=False)
    await home.until(flows.async_progress)
    (form,) = flows.async_progress()
    assert form["step_id"] == "reauth_confirm"
    assert (await answer(home, form, token="still wrong"))["errors"] == {"base": "invalid_auth"}
    assert (await answer(home, form, token=home.addon.token))["reason"] == "reauth_successful"
    await home.until_connected()
    assert flows.async_progress() == []


async def test_the_question_goes_away_if_the_old_token_works_again(frozen_house):
    home, flows = frozen_house, frozen_house.hass.config_entries.flow
    await home.set_up(token="old", connected=False)
    await home.until(flows.async_progress)
    home.addon.token = "old"
    await home.reconnect()
    assert flows.async_progress() == []


async def test_reconfiguring_moves_to_another_address(home):
    old = home.address
    await home.stop_addon()
    form = await home.entry.start_reconfigure_flow(home.hass)
    assert (await answer(home, form, **old))["errors"] == {"base": "cannot_connect"}

    home.addon.port = 0
    await home.addon.start()
    assert (await answer(home, form, **home.address))["reason"] == "reconfigure_successful"
    await home.until_connected()
    assert home.entry.data == home.address
    assert len(home.entry.subentries) == 2


async def test_declining_assist_raises_no_repair_and_can_be_changed_later(frozen_house):
    home, options = frozen_house, frozen_house.hass.config_entries.options
    form = await answer(home, await begin(home), **home.address)
    home.entry = (await answer(home, form, areas=["kitchen"], use_in_assist=False))["result"]
    await home.until_connected()
    await home.wait(300)
    assert home.issues == {}

    for choice, engine in ((True, WRAPPER), (False, "stt.whisper")):
        form = await options.async_init(home.entry.entry_id)
        await options.async_configure(form["flow_id"], {"use_in_assist": choice})
        await home.until_connected()
        assert (home.pipeline.stt_engine, home.issues) == (engine, {})


async def test_a_wrong_port_is_said_plainly_and_keeps_the_token(house):
    await house.addon.stop()
    form = await answer(house, await begin(house), **house.address)
    assert form["description_placeholders"]["error"] == "Nothing answers on this port"
    assert suggested(form) == house.address


async def test_reconfiguring_needs_no_token_and_shows_none(home):
    await home.stop_addon()
    form = await home.entry.start_reconfigure_flow(home.hass)
    form = await answer(home, form, host=home.addon.host, port=home.addon.port, token="")
    assert suggested(form).keys() == {"host", "port"}

    home.addon.port = 0
    await home.addon.start()
    result = await answer(home, form, host=home.addon.host, port=home.addon.port)
    assert result["reason"] == "reconfigure_successful"
    await home.until_connected()
    assert home.entry.data == home.address
