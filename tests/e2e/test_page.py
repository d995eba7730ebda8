"""The add-on's page in Chromium, against the real add-on."""

import asyncio
import os
import re
import shutil
import signal
import sys
import wave
from contextlib import asynccontextmanager
from pathlib import Path

import numpy as np
import pytest
from playwright.async_api import async_playwright, expect

from harness.addon import HOST, AddonProcess
from tests.corpus import voice
from wyoming_voice_presence.audio.decode import read_audio
from wyoming_voice_presence.audio.pcm import to_pcm16

from .ingress import PREFIX, ingress

MARKUP = "<img src=x onerror=alert(1)> & <b>Zoë</b>"
PATIENCE_MS = 30_000
NO_LOOKUPS = f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {HOST}"

expect.set_options(timeout=PATIENCE_MS)


@asynccontextmanager
async def chromium(*arguments):
    """Yield a page on which a script error, a pop-up or a foreign address fails the test."""
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=[NO_LOOKUPS, *arguments]
        )
        page = await browser.new_page(color_scheme="light")
        page.set_default_timeout(PATIENCE_MS)
        faults, urls = [], []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: faults.append(dialog))
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line))
        page.on("request", lambda request: urls.append(request.url))
        try:
            yield page
        finally:
            await browser.close()
        assert faults == []
        assert [url for url in urls if f"http://{HOST}:" not in url] == []


@pytest.fixture
def addon(tmp_path, socket_enabled):
    with AddonProcess(tmp_path / "data", "--ingress-address", HOST, web=True) as addon:
        yield addon


@pytest.fixture
async def page(addon):
    async with ingress(addon.web_port) as origin, chromium() as page:
        await page.goto(f"{origin}{PREFIX}/")
        yield page


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def members(page):
    return page.locator("#members > li")


async def say(addon, person, index, room="Kitchen"):
    await asyncio.to_thread(addon.send, room, voice(person)[index])


async def start_adding(page, name, speaker_class, method):
    await button(page, "Add member").click()
    dialog = page.get_by_role("dialog")
    await dialog.get_by_label("Name").fill(name)
    await dialog.get_by_label(speaker_class, exact=True).check()
    await dialog.get_by_label(method).check()
    return dialog


async def test_an_utterance_is_labelled_and_its_member_forgotten(page, addon):
    await expect(page.get_by_text("Nobody is enrolled")).to_be_visible()
    await say(addon, "child", 0, room="<i>Den</i>")
    await expect(page.locator("#rooms h3")).to_have_text(["<i>Den</i>"])
    utterance = page.locator("#utterances > li")
    await expect(utterance.get_by_role("heading")).to_have_text("Child")
    await expect(utterance.get_by_role("img", name=re.compile(r"around \d+ Hz"))).to_be_visible()

    # From here on, by keyboard alone.
    await button(utterance, "Someone new").press("Enter")
    await page.keyboard.type(MARKUP)
    for key in ("Tab", "ArrowRight", "ArrowRight", "Enter"):
        await page.keyboard.press(key)
    await expect(members(page).get_by_role("heading")).to_have_text(MARKUP)
    await expect(members(page)).to_contain_text("Child ·")
    await expect(members(page)).to_contain_text("Needs more samples")
    await expect(members(page).get_by_role("img", name="Pitch is mostly near")).to_be_visible()
    await expect(button(utterance, MARKUP)).to_have_attribute("aria-pressed", "true")
    await expect(button(utterance, "Someone new")).to_be_focused()

    await say(addon, "child", 1)
    await expect(utterance).to_have_count(2)
    newest = button(utterance.first, MARKUP)
    await newest.press("Enter")
    await expect(members(page)).to_contain_text("2 samples")
    await expect(newest).to_have_attribute("aria-pressed", "true")
    await expect(newest).to_be_focused()
    await button(page, "Undo").press("Enter")
    await expect(newest).to_have_attribute("aria-pressed", "false")

    await page.set_viewport_size({"width": 320, "height": 640})
    assert await page.evaluate("document.documentElement.scrollWidth") == 320

    await button(page, f"Forget {MARKUP}").press("Enter")
    await expect(page.get_by_role("dialog")).to_contain_text(f"Forget {MARKUP}?")
    assert await page.locator("b, i, img[onerror]").count() == 0
    await page.keyboard.press("Escape")
    await button(page, f"Forget {MARKUP}").press("Enter")
    await button(page, "Forget").press("Enter")
    await expect(members(page)).to_have_count(0)
    await expect(utterance).to_have_count(0)
    assert list(addon.data_dir.glob("household/*/*")) == []


async def test_members_are_uploaded_edited_exported_and_imported(page, tmp_path):
    dialog = await start_adding(page, "Tom", "Man", "Upload")
    await dialog.get_by_label("Recordings").set_input_files(__file__)
    await button(dialog, "Upload").click()
    await expect(dialog.get_by_role("alert")).to_contain_text("'test_page.py': not readable")
    await dialog.get_by_label("Recordings").set_input_files(voice("man")[:3])
    await button(dialog, "Upload").click()
    await expect(page.locator("#toast")).to_contain_text("Added 3 samples to Tom.")
    await expect(members(page)).to_have_count(1)

    await start_adding(page, " tom", "Child", "Upload")
    await dialog.get_by_label("Recordings").set_input_files(voice("child")[0])
    await button(dialog, "Upload").click()
    await expect(dialog.get_by_role("alert")).to_have_text("There is already a member named Tom.")
    await button(dialog, "Cancel").click()

    await members(page).get_by_text("3 samples").click()
    async with page.expect_response(re.compile("api/samples/")) as played:
        await button(page, "Play sample 1").click()
    assert (await played.value).ok
    await button(page, "Delete sample 3").click()
    await expect(page.locator(".samples li:visible")).to_have_count(2)

    await button(page, "Edit Tom").click()
    await dialog.get_by_label("Name").fill("Thomas")
    await dialog.get_by_label("Person in").fill("person.thomas")
    await button(dialog, "Save").click()
    await expect(members(page)).to_contain_text(re.compile("Thomas.*Man.*person.thomas"))

    async with page.expect_download() as download:
        await button(page, "Export").click()
    await (await download.value).save_as(exported := tmp_path / "household.zip")
    await button(page, "Forget Thomas").click()
    await button(page, "Forget").click()
    await expect(members(page)).to_have_count(0)
    async with page.expect_file_chooser() as chooser:
        await button(page, "Import").click()
    await (await chooser.value).set_files(exported)
    await expect(members(page)).to_contain_text(re.compile("Thomas.*2 samples"))


async def test_the_shown_command_connects_a_microphone_that_can_enrol(page, addon, tmp_path):
    room = "Zoë's $HOME"
    await page.locator("#microphone").get_by_label("Room").fill(room)
    await expect(page.locator("#command")).not_to_contain_text(addon.send_token)
    await button(page, "Copy command").click()
    await expect(page.locator("#command")).to_contain_text(addon.send_token)
    script = "arecord() { cat; }\n" + await page.locator("#command").text_content()
    microphone = await asyncio.create_subprocess_exec(
        *("sh", "-c", script),
        stdin=asyncio.subprocess.PIPE,
        env={"PATH": f"{Path(sys.executable).parent}:{os.defpath}"},
        start_new_session=True,
    )

    async def speak(index):
        hush = np.random.default_rng(index).normal(0, 3e-4, 32000)
        microphone.stdin.write(to_pcm16(np.concatenate([read_audio(voice("child")[index]), hush])))
        await microphone.stdin.drain()

    try:
        await speak(0)
        await expect(page.locator("#rooms h3")).to_have_text([room])
        await expect(page.locator("#rooms")).to_contain_text(re.compile("Child.*connected"))
        await expect(page.get_by_role("meter")).to_be_visible()

        dialog = await start_adding(page, "Zoë", "Child", "In a room")
        await button(dialog, "Start listening").click()
        for heard in range(5):
            await expect(dialog).to_contain_text(f"Heard {heard} of 5")
            await speak(1 + heard)
        await expect(members(page)).to_contain_text(re.compile("Zoë.*5 samples"))
        await expect(dialog).to_have_count(0)

        await button(page, "Add samples to Zoë").click()
        await button(dialog, "Start listening").click()
        await expect(dialog).to_contain_text("Heard 0 of 5")
        async with page.expect_response(lambda response: response.request.method == "DELETE"):
            await page.keyboard.press("Escape")
    finally:
        os.killpg(microphone.pid, signal.SIGKILL)
        await microphone.wait()


async def test_the_page_wears_the_theme_around_it_and_outlives_a_restart(page, addon):
    await page.goto(page.url.removesuffix(f"{PREFIX}/"))
    framed = page.frame_locator("iframe")
    await expect(framed.locator("html")).to_have_css("background-color", "rgb(16, 32, 48)")
    await expect(framed.locator("html")).to_have_css("color-scheme", "dark")
    await page.evaluate("document.documentElement.style = '--primary-text-color: #111'")
    await expect(framed.locator("html")).to_have_css("color-scheme", "light")

    await asyncio.to_thread(addon.stop)
    await expect(framed.locator("#status")).to_have_text("Reconnecting…")
    (addon.data_dir / "household").mkdir()
    (addon.data_dir / "household/index.json").write_text("{")
    await asyncio.to_thread(addon.start)
    await expect(framed.locator("#status")).to_have_text("Live")
    await expect(framed.locator("#problems")).to_contain_text("index.json")
    await button(framed, "Delete the files set aside").click()
    await button(framed, "Delete").click()
    await expect(framed.locator("#problems")).to_be_hidden()


async def test_standalone_it_asks_for_the_token_and_records_from_the_browser(
    tmp_path, socket_enabled
):
    with wave.open(str(talking := tmp_path / "talking.wav"), "wb") as file:
        file.setparams((1, 2, 16000, 0, "NONE", ""))
        file.writeframes(b"".join(to_pcm16(read_audio(path)) for path in voice("woman")))
    microphone = (
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={talking}",
    )
    with AddonProcess(tmp_path / "data", token="pässword #1", web=True) as addon:
        async with chromium(*microphone) as page:
            await page.goto(f"http://{HOST}:{addon.web_port}/#token={addon.send_token}")
            await expect(page.get_by_role("alert")).to_have_text("The token is wrong.")
            await expect(page.get_by_role("main")).to_be_hidden()
            assert addon.send_token not in page.url
            await page.get_by_label("Token").fill(addon.token)
            await page.keyboard.press("Enter")

            dialog = await start_adding(page, "Ann", "Woman", "This device")
            await button(dialog, "Start recording").click()
            await expect(dialog).to_contain_text("Recording sentence 1 of 5")
            await asyncio.sleep(4)  # The fake microphone plays in real time.
            for label in ("Next", "Next", "Next", "Next", "Finish"):
                await button(dialog, label).click()
            await expect(members(page)).to_contain_text(re.compile(r"Ann.*\d sample"))
