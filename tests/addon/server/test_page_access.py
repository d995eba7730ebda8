"""Who the page's server admits, and what it refuses. tests/e2e/test_page.py uses the page."""

import asyncio
import json
import re
from contextlib import AsyncExitStack

import aiohttp
import pytest

from harness.addon import HOST
from harness.waiting import until
from tests.corpus import voice
from wyoming_voice_presence.errors import VoicePresenceError
from wyoming_voice_presence.protocol import limits
from wyoming_voice_presence.web import jobs, serve_page, views
from wyoming_voice_presence.web.api import Api
from wyoming_voice_presence.web.app import TOKEN_HEADER

from .conftest import TOKEN, talk

SIGNED_IN = {TOKEN_HEADER: TOKEN}


@pytest.fixture
async def open_page(app):
    async with AsyncExitStack() as stack:

        async def open_page(ingress_address=None):
            page = serve_page(
                app, host=HOST, port=0, wyoming_port=0, ingress_address=ingress_address
            )
            port = await stack.enter_async_context(page)
            connector = aiohttp.TCPConnector(resolver=aiohttp.ThreadedResolver())
            session = aiohttp.ClientSession(f"http://{HOST}:{port}", connector=connector)
            return await stack.enter_async_context(session)

        yield open_page


async def statuses(app, session, headers):
    """Return the statuses that all routes of the API give."""
    found = set()
    for route in Api(app, wyoming_port=0, ingress=False).routes():
        path = re.sub(r"{type:([\w-]+).*}", r"\1", re.sub(r"{id.*?}+", "0" * 16, route.path))
        path = path.replace("classify", "export")
        async with session.request(route.method, path, headers=headers) as response:
            found.add(response.status)
    return found


def form(fields, *files):
    data = aiohttp.FormData(default_to_multipart=True)
    data.add_field("fields", fields)
    for content in files:
        data.add_field("file", content, filename="a.wav")
    return data


async def test_standalone_only_the_main_token_opens_the_api(app, open_page):
    session = await open_page()
    for token in ("", "-", "%ff", TOKEN + "x", app.tokens.send):
        assert await statuses(app, session, {TOKEN_HEADER: token}) == {401}
    assert await statuses(app, session, {}) == {401}
    assert await statuses(app, session, SIGNED_IN) == {200, 400}

    page = await session.get("/")
    assert "<title>Voice Presence</title>" in await page.text()
    assert "default-src 'self'" in page.headers["Content-Security-Policy"]


async def test_under_ingress_any_other_peer_is_refused_even_with_the_token(app, open_page):
    session = await open_page(ingress_address="127.0.0.2")
    claims = {"X-Forwarded-For": "127.0.0.2", "X-Ingress-Path": "/api/hassio_ingress/x"}
    assert await statuses(app, session, SIGNED_IN | claims) == {403}
    assert (await session.get("/")).status == 403
    assert (await session.get("/static/main.js")).status == 403


async def test_the_ingress_needs_no_token_but_a_plain_form_is_refused(app, open_page):
    session = await open_page(ingress_address=HOST)
    assert await statuses(app, session, {TOKEN_HEADER: "-"}) == {200, 400}
    assert await statuses(app, session, {}) == {401}


async def test_overheard_audio_cannot_be_fetched(open_page, connect):
    session = await open_page()
    await (await connect()).play("recording", talk("man"))
    [utterance] = await (await session.get("/api/utterances", headers=SIGNED_IN)).json()
    for key in (utterance["id"], utterance["sample_id"], "..%2F..%2Fsend-token"):
        response = await session.get(f"/api/samples/{key}", headers=SIGNED_IN)
        assert (await response.json())["code"] == "unknown_sample"


@pytest.mark.parametrize("body", [b"", b"{}", form("[1]"), form("{"), form("[" * 10_000)])
async def test_a_malformed_request_is_refused(open_page, body):
    session = await open_page()
    response = await session.post("/api/requests/undo", data=body, headers=SIGNED_IN)
    assert (await response.json())["code"] == "bad_request"


@pytest.mark.parametrize("chunked", [None, True])
@pytest.mark.parametrize("files", [[bytes(6000)] * 2, [b"x"] * 3])
async def test_too_much_is_refused(open_page, monkeypatch, files, chunked):
    monkeypatch.setattr(limits, "UPLOAD_BYTES", 10_000)
    monkeypatch.setattr(limits, "UPLOAD_FILES", 2)
    session = await open_page()
    data = form(json.dumps({"name": "Zoë"}), *files)
    posted = session.post("/api/requests/enroll", data=data, headers=SIGNED_IN, chunked=chunked)
    assert (await posted).status == 413


async def test_a_port_in_use_is_a_clear_error(app, port):
    with pytest.raises(VoicePresenceError, match="Cannot serve the page on"):
        async with serve_page(app, host=HOST, port=port, wyoming_port=port):
            await asyncio.sleep(0)


JOB = "/api/jobs/0123456789abcdef"
ZOE = json.dumps({"name": "Zoë", "speaker_class": "child", "room": "kitchen"})


async def state(response):
    return await (await response).json()


async def test_a_cancel_that_overtakes_its_upload_enrols_nothing(app, open_page):
    session = await open_page()
    await session.delete(JOB, headers=SIGNED_IN)
    upload = form(ZOE, voice("child")[0].read_bytes())
    await session.post(f"{JOB}/enroll", data=upload, headers=SIGNED_IN)
    assert (await state(session.get(JOB, headers=SIGNED_IN)))["error"]["code"] == "cancelled"
    assert not app.hearing.household.refresh().roster.members


async def test_a_cancel_during_the_analysis_enrols_nothing(app, open_page, analyses):
    analyses.overheard_may_run.clear()
    session = await open_page()
    upload = form(ZOE, voice("child")[0].read_bytes())
    await session.post(f"{JOB}/enroll", data=upload, headers=SIGNED_IN)
    await until(lambda: analyses.threads)
    asyncio.get_running_loop().call_later(0.5, analyses.overheard_may_run.set)
    assert (await state(session.delete(JOB, headers=SIGNED_IN)))["error"]["code"] == "cancelled"
    assert not app.hearing.household.refresh().roster.members


async def test_a_room_enrolment_whose_page_has_gone_stops(app, open_page, connect, monkeypatch):
    monkeypatch.setattr(jobs, "UNPOLLED_SECONDS", 0.5)
    await (await connect()).configure({"id": "kitchen", "gate_open": False})
    session = await open_page()
    await session.post(f"{JOB}/enroll-room", data=form(ZOE), headers=SIGNED_IN)
    for is_open in (True, False):
        await until(lambda: views.rooms(app)[0]["gate_open"] == is_open)  # noqa: B023
    assert (await state(session.get(JOB, headers=SIGNED_IN)))["error"]["code"] == "cancelled"
