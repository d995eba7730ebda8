"""A real Home Assistant, the real add-on and a browser. `scripts/test-real` runs these tests."""

import json
import re
import shutil
import time
from pathlib import Path

import pytest
from playwright.async_api import async_playwright, expect

from harness.house import running_house

SCREENS = Path(__file__).parents[2] / "build/screens"
SETTLE_MS = 1000
RAW_KEY = re.compile(r"[a-z]_[a-z]|(checkbox|radio|option) \"[a-z]|Translation|Entity not found")
COMPLAINT = re.compile(r"^\S+ \S+ (WARNING|ERROR|CRITICAL) .*", re.MULTILINE)
EXPECTED_COMPLAINTS = (
    "We found a custom integration voice_presence",
    "Skipping pip installation",
    "zlib_ng and isal are not available",
    "translation: Invalid domain",  # Core takes its own platforms for integrations.
    "does not have any enabled IPv4 addresses",
    "ClientConnectionResetError exception in shielded future",  # The browser left a page.
)


@pytest.fixture
async def house(tmp_path):
    """Return the simulated house. The test fails if either side complains in its log."""
    async with running_house(tmp_path) as house:
        yield house
        print(house.addon.log)  # pytest shows this when a test fails.
        log = re.sub(r"\x1b\[\d+m", "", house.hass.log)
    complaints = [match[0] for match in COMPLAINT.finditer(log)]
    assert [line for line in complaints if not any(x in line for x in EXPECTED_COMPLAINTS)] == []
    assert "Traceback" not in house.addon.log


@pytest.fixture
async def page(house):
    """Return a browser's page that is logged in as the owner."""
    url = house.hass.url
    tokens = house.hass.tokens | {"hassUrl": url, "clientId": f"{url}/"}
    tokens["expires"] = 1000 * (time.time() + tokens["expires_in"])
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = await browser.new_page(base_url=url, viewport={"width": 1280, "height": 900})
        page.set_default_timeout(60_000)
        expect.set_options(timeout=60_000)
        await page.add_init_script(f"localStorage.hassTokens = {json.dumps(json.dumps(tokens))}")
        # Home Assistant fetches other brands' icons from the internet.
        await page.route(re.compile("/api/brands/(?!.*voice_presence)"), lambda r: r.abort())
        yield page
        await page.screenshot(path=SCREENS / "last.png")
        await browser.close()


@pytest.fixture
def look(page):
    """Return a function that saves the screen, and checks that it shows no untranslated key."""

    async def look(name):
        await page.wait_for_timeout(SETTLE_MS)
        await page.screenshot(path=SCREENS / f"{name}.png")
        lines = (await page.locator("body").aria_snapshot()).splitlines()
        assert [line for line in lines if "/url:" not in line and RAW_KEY.search(line)] == []

    return look
