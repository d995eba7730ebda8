"""Adding, changing and deleting a room."""

import pytest
from homeassistant.data_entry_flow import InvalidData
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import entity_registry as er

from .house import MOTION, OCCUPANCY
from .test_config_flow import suggested


async def add(home):
    return await home.hass.config_entries.subentries.async_init(
        (home.entry.entry_id, "room"), context={"source": "user"}
    )


async def change(home):
    return await home.entry.start_subentry_reconfigure_flow(home.hass, "kitchen-room")


async def answer(home, form, **answers):
    result = await home.hass.config_entries.subentries.async_configure(form["flow_id"], answers)
    await home.until_connected()
    return result


def shown(form):
    """Return what the form sends back if it is submitted untouched."""
    sections = {
        str(key): suggested({"data_schema": field.schema})
        for key, field in form["data_schema"].schema.items()
        if key in ("sources", "times")
    }
    return suggested(form) | sections


async def test_a_new_room_shows_what_it_found_and_keeps_following_its_area(home):
    ar.async_get(home.hass).async_create("Attic")
    home.add_entity("binary_sensor.attic_motion", "attic", "motion")
    form = await add(home)
    assert (await answer(home, form, area="kitchen"))["errors"] == {"area": "already_a_room"}
    assert (await answer(home, form, area="cellar"))["errors"] == {"area": "unknown_area"}
    form = await answer(home, form, area="attic")
    assert shown(form)["motion_sensors"] == ["binary_sensor.attic_motion"]
    assert shown(form)["times"]["adult_hold_seconds"] == {"hours": 0, "minutes": 10, "seconds": 0}
    assert "speech_hold_seconds" not in shown(form)["times"]

    result = await answer(home, form, **shown(form))
    assert (result["title"], result["unique_id"]) == ("Attic", "attic")
    assert {k: v for k, v in result["data"].items() if v} == {"area": "attic", "listen": "auto"}

    home.add_entity("binary_sensor.attic_radar", "attic", "occupancy", "on")
    await home.hass.async_block_till_done()
    assert home.state("binary_sensor.attic_occupancy") == "on"


async def test_a_room_can_be_changed_and_shows_its_changes(home):
    home.add_entity("binary_sensor.hall", None, "motion")
    form = await change(home)
    answers = shown(form)
    answers["motion_sensors"] = ["binary_sensor.hall"]
    answers["times"]["motion_hold_seconds"] = {"hours": 0, "minutes": 0, "seconds": 30}
    answers["sources"] |= {
        "microphones": ["127.0.0.1:10600 ", ""],
        "cameras": ["camera.porch"],
        "streams": ["rtsp://admin:p%2Fw@127.0.0.1/live"],
        "listen": "always",
    }
    assert (await answer(home, form, **answers))["reason"] == "reconfigure_successful"

    await home.set(MOTION, "on")
    assert home.state(OCCUPANCY) == "off"
    await home.set("binary_sensor.hall", "on")
    await home.set("binary_sensor.hall", "off")
    assert home.state(OCCUPANCY) == "on"
    await home.wait(30)
    assert home.state(OCCUPANCY) == "off"

    answers["sources"]["microphones"] = ["tcp://127.0.0.1:10600"]
    answers["sources"]["streams"] = ["rtsp://admin:****@127.0.0.1/live"]
    assert shown(await change(home)) == answers


@pytest.mark.parametrize(
    ("answers", "error"),
    [
        ({"sources": {"microphones": ["shelf"]}}, "invalid_microphone"),
        ({"sources": {"microphones": ["shelf:99999"]}}, "invalid_microphone"),
        ({"sources": {"microphones": ["rtsp://camera:554"]}}, "invalid_microphone"),
        ({"sources": {"microphones": ["me:secret@shelf:10600"]}}, "invalid_microphone"),
        ({"sources": {"streams": ["file:///recording.wav"]}}, "invalid_stream"),
        ({"sources": {"streams": ["rtsp://admin:a/b@camera/live"]}}, "invalid_stream"),
        ({"sources": {"streams": ["rtsp://admin:12/b@camera/live"]}}, "invalid_stream"),
        ({"sources": {"streams": [f"rtsp://camera/{n}" for n in range(9)]}}, "too_many_sources"),
        ({"times": {"adult_hold_seconds": {"hours": 25}}}, "time_too_long"),
    ],
)
async def test_a_mistake_is_named_and_nothing_typed_is_lost(home, answers, error):
    form = await answer(home, await change(home), **answers)
    assert form["errors"] == {"base": error}
    assert answers.items() <= shown(form).items()
    fields = form["data_schema"].schema
    assert [key for key in ("sources", "times") if not fields[key].options["collapsed"]] == [
        *answers
    ]
    assert home.entry.subentries["kitchen-room"].data == {"area": "kitchen"}


@pytest.mark.parametrize(
    "answers", [{"motion_sensors": [OCCUPANCY]}, {"times": {"adult_hold_seconds": {"hours": -1}}}]
)
async def test_the_form_refuses_its_own_occupancy_and_negative_times(home, answers):
    with pytest.raises(InvalidData):
        await answer(home, await change(home), **answers)


async def test_deleting_a_room_removes_its_entities_and_tells_the_addon(home):
    home.hass.config_entries.async_remove_subentry(home.entry, "kitchen-room")
    await home.until(lambda: len(home.addon.rooms) == 1)
    assert er.async_get(home.hass).async_get(OCCUPANCY) is None
    assert home.state(OCCUPANCY) is None


async def retype_streams(home, stored, retype):
    await home.set_up(kitchen={"streams": stored})
    form = await change(home)
    assert "hunter" not in str(shown(form))
    answers = shown(form)
    answers["sources"]["streams"] = retype(answers["sources"]["streams"])
    result = await answer(home, form, **answers)
    assert "hunter" not in str(result)
    return result, home.entry.subentries["kitchen-room"].data["streams"]


async def test_the_form_hides_passwords_and_saving_it_keeps_them(frozen_house):
    stored = [
        "rtsp://admin:hunter2@127.0.0.1/live",
        "rtsp://admin:hunter3@127.0.0.1/live",
        "rtsps://me@example.invalid:p@hunter:4@127.0.0.1:322/a",
        "rtsp://127.0.0.1/live?user=admin&Password=hunter5&channel=1",
        "rtsp://admin:hunter6@127.0.0.1:9/user=admin&password=hunter7",
        "rtsp://127.0.0.1:554/open",
    ]
    _, saved = await retype_streams(frozen_house, stored, list)
    assert saved == stored


@pytest.mark.parametrize(
    ("old", "new", "saved"),
    [
        ("/live", "/sub", "rtsp://admin:hunter2@127.0.0.1/sub"),
        ("****", "new", "rtsp://admin:new@127.0.0.1/live"),
        ("admin:****@", "", "rtsp://127.0.0.1/live"),
        ("127.0.0.1", "127.0.0.2", None),
    ],
)
async def test_a_hidden_password_stays_with_its_camera(frozen_house, old, new, saved):
    stored = ["rtsp://admin:hunter2@127.0.0.1/live"]
    result, now = await retype_streams(frozen_house, stored, lambda s: [s[0].replace(old, new)])
    assert now == ([saved] if saved else stored)
    assert result.get("errors") == (None if saved else {"base": "password_needed"})


async def test_an_error_says_which_time_or_address(home):
    form = await answer(home, await change(home), times={"adult_hold_seconds": {"hours": 25}})
    assert form["description_placeholders"]["subject"] == "Keep an adult present"
    form = await answer(home, form, sources={"microphones": ["127.0.0.1:9", "shelf"]})
    assert form["description_placeholders"]["subject"] == "2"


@pytest.mark.parametrize("listen", ["occupied", "until_known"])
async def test_a_room_that_could_never_listen_is_refused(home, listen):
    sources = {"microphones": ["127.0.0.1:9"], "listen": listen}
    form = await answer(home, await change(home), sources=sources)
    assert form["errors"] == {"base": "never_listens"}
    result = await answer(home, form, sources=sources, motion_sensors=[MOTION])
    assert result["reason"] == "reconfigure_successful"

    er.async_get(home.hass).async_remove(MOTION)
    await home.hass.async_block_till_done()
    assert home.issues["room_never_listens"].translation_placeholders == {"room": "Kitchen"}
