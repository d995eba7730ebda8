"""A family whose Home Assistant is in German sets up a blueprint, with no link to follow."""

from playwright.async_api import expect

from harness.waiting import until
from tests.clear_speech import clip
from tests.real.real_new_user import choose, press


async def test_a_blueprint_comes_with_the_integration(house, page, look):
    hass = house.hass
    await hass.ask("config/core/update", language="de")
    await page.add_init_script("localStorage.selectedLanguage = '\"de\"'")

    async def ours():
        blueprints = await hass.ask("blueprint/list", domain="automation")
        return [path for path in blueprints if path.startswith("voice_presence/")]

    assert await ours() == []
    await house.add_voice_presence()
    assert len(await until(ours, what="the blueprints")) == 5

    await page.goto("/config/integrations/integration/voice_presence")
    await expect(page.get_by_role("button", name="Raum hinzufügen")).to_be_visible()
    await look("german-integration")

    await page.goto("/config/blueprint/dashboard")
    await page.get_by_text("Licht, das an bleibt").click()
    await press(page, "Entität auswählen")
    await choose(page, "Living Room")
    await press(page, "Ziel hinzufügen")
    await choose(page, "Reading lamp")
    await look("german-blueprint")
    await press(page, "Speichern")
    await hass.until_state("automation.licht_das_an_bleibt_solange_gesprochen_wird", "on")

    assert (await hass.states())["light.reading_lamp"] != "on"
    await house.satellites["living_room"].command(clip("woman"))
    await hass.until_state("light.reading_lamp", "on")
