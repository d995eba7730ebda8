"""The add-on's page says why something is not working."""

import asyncio
import re

from playwright.async_api import expect

from harness.addon import HOST, AddonProcess
from harness.devices import Microphone
from wyoming_voice_presence.protocol.client import Client
from wyoming_voice_presence.protocol.messages import Configure, ConfiguredSource, Room

from .ingress import PREFIX
from .page_helpers import addon, button, microphone, opened, page

__all__ = ["addon", "page"]


async def test_a_microphone_that_is_muted_or_gone_is_a_red_line_until_dismissed(page, addon):
    line = page.locator("#rooms li.status")
    dismiss = line.get_by_role("button", name="Dismiss")
    async with microphone(addon, "Den", addon.send_token) as process:
        process.stdin.write(bytes(2 * 16000 * 120))
        await expect(line).to_contain_text("seems muted")
        await expect(line).to_have_attribute("data-state", "down")
        await dismiss.click()
        await expect(line).to_have_attribute("data-state", "up")
    await expect(line).to_have_count(0)  # A pipe that ran ahead of the clock was no microphone.

    async with microphone(addon, "Den", addon.send_token) as process:
        process.stdin.write(hum := bytes([1, 0, 0, 0]) * 4000)
        await expect(line).to_contain_text("connected")
        for _ in range(6):  # Half a second each, in real time.
            process.stdin.write(hum)
            await asyncio.sleep(0.5)
    await expect(line).to_contain_text(re.compile(r": down · \w"))
    await expect(line).to_have_attribute("data-state", "down")
    await dismiss.click()
    await expect(line).to_have_count(0)


async def test_a_pause_and_a_way_of_enrolling_that_is_closed_give_their_reason(page, addon):
    async def expect_obstacle(text):
        await button(page, "Add member").click()
        dialog = page.get_by_role("dialog")
        await dialog.get_by_label("In a room").check()
        await expect(dialog.get_by_text(text)).to_be_visible()
        await expect(button(dialog, "Start listening")).to_be_disabled()
        await button(dialog, "Cancel").click()

    await expect_obstacle("There are no rooms yet")
    await expect(page.locator("#names")).to_contain_text("A speaker model knows people far better")
    rooms = page.locator("#rooms")
    async with Microphone() as device, Client.connect(addon.uri, addon.token) as client:
        sources = [ConfiguredSource(id="shelf", name="Shelf", uri=device.uri)]
        den = Room(id="den", name="Den", gate_open=False, sources=sources)
        await client.configure(Configure(rooms=[den]))
        await expect(rooms).to_contain_text("Shelf: paused until somebody is in the room")
        await client.configure(Configure(rooms=[den], listening=False))
        await expect(rooms).to_contain_text("Listening is off for the whole home")
        await expect(rooms).to_contain_text("Shelf: paused while Listening is off")
        await expect_obstacle("Listening is off in every room")


async def test_a_speaker_model_that_fails_shows_its_error(tmp_path):
    (model := tmp_path / "broken.onnx").write_text("not a model")
    options = ("--ingress-address", HOST, "--speaker-model", model)
    with AddonProcess(tmp_path / "data", *options, web=True) as addon:
        async with opened(addon) as page:
            await expect(page.locator("#names.error")).to_contain_text(
                re.compile("is not working.*broken.onnx")
            )


async def test_the_page_speaks_home_assistants_language_or_else_the_browsers(addon):
    async with opened(addon, locale="de-AT") as page:
        await button(page, "Mitglied hinzufügen").click()
        dialog = page.get_by_role("dialog")
        await dialog.get_by_label("Name").fill("Zoë")
        await dialog.get_by_label("Kind", exact=True).check()
        await button(dialog, "Mitglied hinzufügen").click()
        await expect(button(page, "Rückgängig: Zoë hinzufügen")).to_be_visible()
        await page.locator("#import-file").set_input_files(__file__)
        await expect(page.locator("#toast")).to_contain_text("kein vollständiger Export")

        await page.goto(page.url.removesuffix(f"{PREFIX}/"))
        await expect(page.frame_locator("iframe").locator("#rooms-title")).to_have_text("Rooms")
