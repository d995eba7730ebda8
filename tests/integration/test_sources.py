"""Continuous listening: what the add-on is told to pull, when, and streaming satellites."""

from unittest.mock import patch

import pytest
from homeassistant.components import wake_word
from homeassistant.components.assist_pipeline import PipelineStage
from homeassistant.helpers import entity_registry as er

from custom_components.voice_presence.addon.client import AddonConnection

from .assist import WAKE_WORD, Microphone, chunks, phone_command
from .house import MOTION, SPEECH
from .scripted_addon import spell

WAKE_WRAPPER = "wake_word.voice_presence_wake"
STREAM = "rtsp://admin:hunter2@127.0.0.1:9/other"


def uris(home):
    return [source["uri"] for source in home.addon.room("Kitchen")["sources"]]


async def test_the_addon_gets_every_source_and_nothing_else_gets_a_password(frozen_house, caplog):
    home = frozen_house
    camera = er.async_get(home.hass).async_get("camera.porch").id
    microphone = "tcp://127.0.0.1:9"
    await home.set_up(
        kitchen={"microphones": [microphone], "streams": [STREAM], "cameras": [camera]}
    )
    await home.until(lambda: uris(home) == [microphone, STREAM, home.camera.address])
    assert home.addon.room("Den")["sources"] == []

    sources = home.addon.room("Kitchen")["sources"]
    home.addon.sources = [
        {"room": "kitchen-room", "id": s["id"], "name": s["name"], "kind": "rtsp", "state": "down"}
        for s in sources
    ]
    home.camera.address = RuntimeError(f"cannot open {STREAM}")
    await home.flush()
    await home.wait(120)
    shown = (caplog.text, home.hass.states.async_all(), home.issues, home.live.source_health)
    assert "source_down" in home.issues
    assert "gave no stream address" in caplog.text
    assert "hunter2" not in str(shown)


async def test_a_source_that_stays_down_raises_a_repair_that_clears(home):
    source = {"room": "den-room", "id": "a", "name": "Shelf", "kind": "wyoming", "state": "down"}
    home.addon.sources = [source | {"error": "Connection refused"}]
    await home.flush()
    await home.wait(60)
    assert home.issues == {}
    await home.wait(60)
    assert home.issues["source_down"].translation_placeholders == {
        "room": "Den",
        "source": "Shelf",
        "error": "Connection refused",
    }
    home.addon.sources = [source | {"state": "up"}]
    await home.flush()
    assert home.issues == {}


@pytest.mark.parametrize("address", [None, "/media/loop.mp4", "tcp://127.0.0.1:9"])
async def test_a_camera_without_a_stream_is_reported_and_asked_again(frozen_house, address):
    home = frozen_house
    home.camera.address = address
    await home.set_up(kitchen={"cameras": ["camera.porch"]})
    await home.wait(120)
    assert uris(home) == []
    assert home.issues["camera_without_stream"].translation_placeholders["source"] == "Porch"

    home.camera.address = STREAM
    await home.wait(60)
    await home.until(lambda: uris(home) == [STREAM])
    assert home.issues == {}


@pytest.mark.parametrize("scheme", ["rtsps", "http", "https", "rtmp", "srt"])
async def test_a_camera_is_opened_as_home_assistant_opens_it(frozen_house, scheme):
    home = frozen_house
    home.camera.address = f"{scheme}://127.0.0.1:9/live"
    home.camera.stream_options |= {"rtsp_transport": "udp", "verify_ssl": False}
    await home.set_up(kitchen={"cameras": ["camera.porch"]})
    await home.until(lambda: uris(home) == [home.camera.address])
    assert home.addon.room("Kitchen")["sources"][0]["options"] == home.camera.stream_options


@pytest.mark.parametrize(
    ("given", "own_host", "sent"),
    [
        ("rtsp://127.0.0.1:8554/a?b", "192.0.2.1", "rtsp://192.0.2.1:8554/a?b"),
        ("rtsp://me:p%40@localhost/a", "2001:db8::1", "rtsp://me:p%40@[2001:db8::1]/a"),
        ("rtsp://[::1]:8554/a", "192.0.2.1", "rtsp://192.0.2.1:8554/a"),
    ],
)
async def test_a_camera_on_loopback_is_on_home_assistants_machine(
    frozen_house, given, own_host, sent
):
    """The scripted add-on opens none of these addresses."""
    home = frozen_house
    home.camera.address = given
    with patch.object(AddonConnection, "own_host", own_host):
        await home.set_up(kitchen={"cameras": ["camera.porch"], "streams": [STREAM]})
    await home.until(lambda: uris(home) == [STREAM, sent])

    source = {"room": "kitchen-room", "id": "camera.porch", "name": "Porch", "kind": "rtsp"}
    home.addon.sources = [source | {"state": "down"}]
    await home.flush()
    await home.wait(120)
    assert home.issues.keys() == {"camera_on_loopback"}


async def test_a_camera_that_returns_is_asked_for_its_new_address(frozen_house):
    home = frozen_house
    await home.set_up(kitchen={"cameras": ["camera.porch"]})
    await home.set("camera.porch", "unavailable")
    home.camera.address = STREAM
    await home.set("camera.porch", "idle")
    await home.until(lambda: uris(home) == [STREAM])


@pytest.mark.parametrize(
    ("listen", "empty", "moving", "known"),
    [
        ("auto", False, True, True),
        ("always", True, True, True),
        ("occupied", False, True, True),
        ("until_known", False, True, False),
    ],
)
async def test_when_to_listen(frozen_house, listen, empty, moving, known):
    home = frozen_house

    async def gate_open():
        await home.flush()
        await home.flush()  # The first may have passed our `configure` on its way.
        return home.addon.room("Kitchen")["gate_open"]

    await home.set_up(kitchen={"listen": listen})
    assert home.addon.room("Den")["gate_open"], "it has no motion sensor"
    assert await gate_open() is empty
    await home.set(MOTION, "on")
    assert await gate_open() is moving
    await home.overhear("male")
    assert await gate_open() is known
    await home.set(MOTION, "off")
    await home.wait(300)
    assert await gate_open() is empty


@pytest.fixture
async def streaming(frozen_house):
    """Return a home whose kitchen overhears its satellite while there is motion."""
    await frozen_house.set_up(kitchen={"overhear_satellites": True})
    await frozen_house.use(wake_word_entity=WAKE_WRAPPER)
    await frozen_house.set(MOTION, "on")
    return frozen_house


def stream_from(satellite):
    microphone = Microphone()
    run = satellite.command(microphone, PipelineStage.WAKE_WORD)
    return microphone, satellite.hass.async_create_background_task(run, "stream")


async def test_a_streaming_satellite_is_overheard_and_still_wakes(streaming):
    """This also pins the name that core gives to a satellite's task."""
    home = streaming
    microphone, run = stream_from(home.kitchen)
    await microphone.speak(spell("chatter") + WAKE_WORD + spell("child"))
    microphone.end()
    await run

    await home.until(lambda: [stream.stopped for stream in home.addon.streams] == [True, True])
    overheard, command = sorted(home.addon.streams, key=lambda s: s.start["kind"], reverse=True)
    assert overheard.audio == home.wake_engine.heard == spell("chatter") + WAKE_WORD
    assert overheard.start["transient"]
    assert overheard.start["room"] == command.start["room"] == "kitchen-room"
    assert home.attributes(SPEECH)["event_type"] == "child"
    wrapper = wake_word.async_get_wake_word_detection_entity(home.hass, WAKE_WRAPPER)
    assert [word.id for word in await wrapper.get_supported_wake_words()] == ["ok_nabu"]


async def test_a_stream_is_copied_only_while_its_room_wants_it(streaming):
    home = streaming
    (kitchen, run), (den, den_run) = stream_from(home.kitchen), stream_from(home.den)
    await den.speak(spell("never asked"))
    await kitchen.speak(spell("first"))
    await home.listen(False)
    await kitchen.speak(spell("private"))
    await home.listen(True)
    await kitchen.speak(spell("second"))
    await home.set(MOTION, "off")
    await home.until(lambda: len(home.addon.streams) == 2 and home.addon.streams[0].stopped)
    await home.wait(120)
    await kitchen.speak(spell("empty room"))
    kitchen.end()
    den.end()
    await run
    await den_run

    await home.until(lambda: all(stream.stopped for stream in home.addon.streams))
    assert sorted(s.audio for s in home.addon.streams) == [spell("first"), spell("second")]


@pytest.mark.parametrize("upset", ["reload", "restart"])
async def test_a_stream_is_picked_up_again(streaming, upset):
    home = streaming
    microphone, run = stream_from(home.kitchen)
    await microphone.speak(spell("before"))
    await home.until(lambda: home.addon.streams)
    if upset == "reload":
        await home.hass.config_entries.async_reload(home.entry.entry_id)
    else:
        await home.stop_addon()
        await microphone.speak(spell("unheard"))
        await home.addon.start()
    await home.reconnect()
    await microphone.speak(spell("", seconds=5.1) + spell("after"))
    await home.until(lambda: b"after" in home.addon.streams[-1].audio)
    microphone.end()
    await run


async def test_streams_that_name_no_satellite_raise_a_repair_until_one_does(streaming):
    home = streaming
    await phone_command(home.hass, chunks(spell("chatter")), PipelineStage.WAKE_WORD)
    await home.wait(30)
    assert home.issues.keys() == {"stream_not_identified"}
    assert (home.wake_engine.heard, home.addon.streams) == (spell("chatter"), [])

    await home.den.command(spell("chatter"), PipelineStage.WAKE_WORD)
    await phone_command(home.hass, chunks(spell("chatter")), PipelineStage.WAKE_WORD)
    await home.wait(30)
    assert home.issues == {}
