"""The dashboard card, in a real Home Assistant that is set to German."""

import asyncio

import pytest
from playwright.async_api import expect

from harness.addon import cli, run_cli
from harness.waiting import until
from tests.clear_speech import ENROLLED_CLIPS, TRUE_CLASS, clip
from tests.corpus import voice

from . import conftest
from .conftest import SCREENS

MARKUP = "<img src=x onerror=alert(1)>"
PICTURE = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 8"><path d="M0 0h8v8H0" fill="#9cd"/>'
    '<circle cx="4" cy="3.2" r="1.6" fill="#e9b48a"/>'
    '<circle cx="4" cy="8.4" r="3" fill="#356"/></svg>'
)
TIMING = """card => [false, true].map(redraw => {
    const began = performance.now();
    for (let round = 0; round < 100; round++) {
        card.setConfig({ hide_listening: redraw && round % 2 });
        card.render();
        card.offsetHeight;
    }
    return (performance.now() - began) / 100;
})"""
SIZES = {"phone": {"width": 360, "height": 740}, "desktop": {"width": 1280, "height": 620}}


def enrol(house, person, name, *options):
    files, data_dir = voice(person)[:ENROLLED_CLIPS], house.addon.data_dir
    run_cli(
        cli("enroll", name, *files, "--class", TRUE_CLASS[person], "--data-dir", data_dir, *options)
    )


@pytest.fixture(autouse=True)
async def german(monkeypatch, house, page):
    """Enrol Ben, who has a picture, and Zoë, and open an empty dashboard in German."""
    hass = house.hass
    await page.add_init_script("localStorage.selectedLanguage = '\"de\"'")
    await page.route("**/ben.svg", lambda r: r.fulfill(body=PICTURE, content_type="image/svg+xml"))
    await hass.ask("person/create", name="Ben", picture="/local/ben.svg")
    await asyncio.to_thread(house.addon.stop)
    await asyncio.to_thread(enrol, house, "man", "Ben", "--person", "person.ben")
    await asyncio.to_thread(enrol, house, "child", "Zoë")
    await asyncio.to_thread(house.addon.start)
    await house.add_voice_presence()
    # On a change of language, core takes its own platforms for integrations and warns of each.
    # The add-on is stopped on purpose.
    expected = (*conftest.EXPECTED_COMPLAINTS, "translation: Invalid domain", "is unavailable")
    monkeypatch.setattr(conftest, "EXPECTED_COMPLAINTS", expected)
    await hass.ask("config/core/update", language="de")
    await hass.ask("lovelace/dashboards/create", url_path="my-home", title="Zuhause")
    await show(house, [])


async def show(house, cards, **view):
    config = {"views": [{"title": "Zuhause", "cards": cards, **view}]}
    await house.hass.ask("lovelace/config/save", url_path="my-home", config=config)


def room(page, name):
    return page.locator("hui-view voice-presence-card").get_by_role("region", name=name)


async def add_from_the_picker(page):
    await page.goto("/my-home/0?edit=1")
    await page.get_by_role("button", name="Karte hinzufügen").click()
    await page.get_by_role("tab", name="Nach Karte").click()
    picker = page.locator("hui-card-picker")
    await picker.locator("input").first.fill("Voice Presence")
    await expect(picker.locator("voice-presence-card")).to_contain_text("Kitchen")
    await page.screenshot(path=SCREENS / "card-picker.png")
    await picker.locator(".card", has_text="Voice Presence").locator(".overlay").click()
    await expect(page.get_by_text("Leere Räume ausblenden")).to_be_visible()
    await (
        page.locator("hui-dialog-edit-card")
        .get_by_role("textbox", name="Titel")
        .fill("Wer ist wo?")
    )
    await expect(page.locator("hui-dialog-edit-card voice-presence-card")).to_contain_text(
        "Wer ist wo?"
    )
    await page.screenshot(path=SCREENS / "card-editor.png")
    await page.get_by_role("button", name="Speichern").click()
    await page.get_by_role("button", name="Fertig").click()


async def photograph(page, name):
    """Save the screen in each size and theme. Nothing may stick out of a phone."""
    for scheme in ("light", "dark"):
        for size, viewport in SIZES.items():
            await page.emulate_media(color_scheme=scheme)
            await page.set_viewport_size(viewport)
            await page.wait_for_timeout(700)
            await page.screenshot(path=SCREENS / f"{name}-{size}-{scheme}.png")
            for tile in await page.locator("voice-presence-card .room").all():
                assert await tile.evaluate("tile => tile.scrollWidth <= tile.clientWidth")
    await page.emulate_media(color_scheme="light")


async def test_a_family_adds_the_card_and_uses_it(house, page):
    errors = []
    page.on(
        "pageerror", lambda error: "voice_presence" in (error.stack or "") and errors.append(error)
    )
    await add_from_the_picker(page)
    kitchen, living_room = room(page, "Kitchen"), room(page, "Living Room")
    await expect(kitchen).to_contain_text("Leer")

    await house.satellites["kitchen"].command(clip("man"))
    await expect(kitchen.get_by_role("listitem")).to_have_text("BBengerade eben")
    await expect(kitchen).to_contain_text("Sprache · frei in 5 Min.")
    await expect(kitchen.locator("img")).to_have_js_property("complete", True)
    await house.satellites["living_room"].command(clip("man", 1))
    await expect(living_room.get_by_role("listitem")).to_contain_text("Ben")
    await expect(kitchen.get_by_role("listitem")).to_have_count(0)

    await house.satellites["kitchen"].command(clip("child"))
    await expect(kitchen).to_contain_text("Nur Kinder gehört")
    await house.satellites["living_room"].command(clip("guest"))
    await expect(living_room.get_by_role("listitem").last).to_contain_text("Frau")

    listening = room(page, "Bedroom").get_by_role("switch", name="Zuhören: Bedroom")
    await listening.click()
    await expect(listening).not_to_be_checked()
    await expect(room(page, "Bedroom")).to_contain_text("hört nicht zu")
    await photograph(page, "card")

    # The question stays about Zoë's words, though Ben speaks while it is open.
    await page.set_viewport_size(SIZES["phone"])
    await house.satellites["kitchen"].command(clip("child", 1))
    await kitchen.get_by_role("button", name="Wer war das?").click()
    await house.satellites["kitchen"].command(clip("man", 2))
    question = page.get_by_role("dialog", name="Wer war das?")
    await expect(question).to_contain_text("Erkannt als: Zoë")
    await page.screenshot(path=SCREENS / "card-question.png")
    await question.get_by_role("button", name="Zoë").click()
    await expect(page.get_by_text("Das war Zoë.").first).to_be_visible()
    assert await samples(house) == {"Ben": ENROLLED_CLIPS, "Zoë": ENROLLED_CLIPS + 1}
    await page.get_by_role("button", name="Rückgängig").click()
    await until(lambda: has_samples(house, ENROLLED_CLIPS), what="the undo")

    await house.hass.call("voice_presence.rename_member", name="Ben", new_name=MARKUP)
    await expect(kitchen).to_contain_text(MARKUP)
    [entry] = await house.hass.ask("config_entries/get", domain="voice_presence")
    await house.hass.call("homeassistant.reload_config_entry", entry_id=entry["entry_id"])
    await page.evaluate("document.querySelector('home-assistant').hass.connection.reconnect(true)")
    await house.set_motion("bedroom", True)
    await expect(room(page, "Bedroom")).to_contain_text("Bewegung")
    await listening.click()
    await expect(listening).to_be_checked()
    await asyncio.to_thread(house.addon.stop)
    await expect(page.get_by_text("Das Add-on ist nicht erreichbar")).to_be_visible()
    await photograph(page, "card-offline")
    assert errors == []


async def test_a_voice_is_dismissed_as_the_television(house, page):
    await show(house, [{"type": "custom:voice-presence-card"}])
    await page.goto("/my-home/0")
    kitchen = room(page, "Kitchen")
    for rank in range(4):
        await house.satellites["kitchen"].command(clip("guest", rank))
    await expect(kitchen.get_by_role("listitem")).to_contain_text("Frau")
    await kitchen.get_by_role("button", name="Wer war das?").click()
    await page.get_by_role("button", name="Fernseher oder Radio").click()
    await expect(page.get_by_text("Gespeichert.").first).to_be_visible()
    await expect(kitchen.get_by_role("listitem")).to_have_count(0)
    [heard] = (await house.hass.response("voice_presence.list_voices"))["voices"]
    assert heard["kind"] == "media"


async def test_thirty_rooms(house, page):
    """Every room is shown, and a change in one leaves the others' elements alone."""
    hass = house.hass
    for number in range(4, 31):
        area = await hass.ask("config/area_registry/create", name=f"Zimmer {number}")
        await house.add_room(area["area_id"])
    await show(house, [{"type": "custom:voice-presence-card"}], type="panel")
    await page.goto("/my-home/0")
    card = page.locator("voice-presence-card")
    await expect(card.get_by_role("region")).to_have_count(30)
    await hass.until_state("binary_sensor.kitchen_child_present", "off")
    await hass.call("voice_presence.place_member", name="Zoë", room="Zimmer 12")
    await expect(room(page, "Zimmer 12")).to_contain_text("Zoë")
    await room(page, "Zimmer 12").get_by_role("listitem").evaluate("item => item.id = 'kept'")
    await hass.call("voice_presence.place_member", name="Ben", room="Zimmer 20")
    await expect(room(page, "Zimmer 20")).to_contain_text("Ben")
    await expect(card.locator("#kept")).to_have_count(1)
    await photograph(page, "card-thirty")
    print("Milliseconds for an update, and to redraw every room:", await card.evaluate(TIMING))

    await show(house, [{"type": "custom:voice-presence-card", "hide_empty": True}])
    await expect(card.get_by_role("region")).to_have_count(2)
    await show(house, [{"type": "custom:voice-presence-card", "areas": ["kitchen", "bedroom"]}])
    await expect(card.locator(".title .name")).to_have_text(["Kitchen", "Bedroom"])


async def samples(house):
    listing = await house.hass.response("voice_presence.list_members")
    return {member["name"]: len(member["samples"]) for member in listing["members"]}


async def has_samples(house, count):
    return (await samples(house))["Zoë"] == count
