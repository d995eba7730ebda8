"""The demo's story comes out as it is told. This also takes the README's picture."""

from playwright.async_api import expect

from demo.dashboard import URL_PATH, add_dashboard
from demo.story import Evening
from harness.devices import Microphone
from tests.real.conftest import SCREENS


async def test_the_evening(house, page, look, capsys):
    async with Microphone() as microphone:
        evening = Evening(house, microphone)
        await evening.set_up()
        await add_dashboard(house.hass)
        await evening.play()
        told = capsys.readouterr().out
        print(told)
        assert "sensor.ana_room: unknown -> Living Room" in told
        assert "asks who this child is, and suggests Zoë" in told
        assert "binary_sensor.living_room_occupancy: on -> off" in told

        await page.set_viewport_size({"width": 1400, "height": 720})
        await page.goto(f"/{URL_PATH}")
        card = page.locator("voice-presence-card")
        for room, names in {
            "Kitchen": ["Ben", "Zoë"],
            "Bedroom": ["Ana"],
            "Living Room": [],
        }.items():
            people = card.get_by_role("region", name=room).get_by_role("listitem")
            await expect(people).to_have_count(len(names))
            for name in names:
                await expect(people.filter(has_text=name)).to_be_visible()
        await look("dashboard")
        await card.screenshot(path=SCREENS / "readme.png")
