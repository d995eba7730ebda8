"""Chromium, a microphone and the steps that tests of the add-on's page share."""

import asyncio
import shutil
from contextlib import asynccontextmanager

import numpy as np
import pytest
from playwright.async_api import async_playwright, expect

from harness.addon import HOST, AddonProcess, cli, run_cli
from tests.corpus import voice
from wyoming_voice_presence.audio.decode import read_audio
from wyoming_voice_presence.audio.pcm import to_pcm16

from .ingress import PREFIX, ingress

PATIENCE_MS = 30_000
NO_LOOKUPS = f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {HOST}"
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}

expect.set_options(timeout=PATIENCE_MS)


@asynccontextmanager
async def chromium(*arguments, **options):
    """Yield a page on which a script error, a pop-up or a foreign address fails the test."""
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=[NO_LOOKUPS, *arguments]
        )
        page = await browser.new_page(**{"color_scheme": "light", "locale": "en-GB"} | options)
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
def addon(tmp_path):
    with AddonProcess(tmp_path / "data", "--ingress-address", HOST, web=True) as addon:
        yield addon


@asynccontextmanager
async def opened(addon, delay=None, **options):
    """Yield the page in Chromium, behind ingress."""
    async with ingress(addon.web_port, delay) as origin, chromium(**options) as page:
        await page.goto(f"{origin}{PREFIX}/")
        yield page


@pytest.fixture
async def page(addon):
    async with opened(addon) as page:
        yield page


async def run(addon, *arguments):
    """Run a command on the add-on's data folder."""
    return await asyncio.to_thread(run_cli, cli(*arguments, "--data-dir", addon.data_dir))


@asynccontextmanager
async def microphone(addon, room, token):
    """Yield a running `send`, whose input is a microphone's audio."""
    process = await asyncio.create_subprocess_exec(
        *cli("send", "--uri", addon.uri, f"--token={token}", "--room", room, "-"),
        stdin=asyncio.subprocess.PIPE,
    )
    try:
        yield process
    finally:
        process.kill()
        await process.wait()


async def speak(process, person, index):
    hush = np.random.default_rng(index).normal(0, 3e-4, 32000)
    process.stdin.write(to_pcm16(np.concatenate([read_audio(voice(person)[index]), hush])))
    await process.stdin.drain()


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
