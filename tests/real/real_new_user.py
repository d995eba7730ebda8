"""A new user gets from nothing to working automations in the browser, without YAML."""

import re

from playwright.async_api import expect

from tests.clear_speech import clip

BLUEPRINTS = (
    "Cap the volume",
    "Play my music",
    "Tell me when only children",
    "Voice command for adults only",
    "Lights that stay on",
)


async def press(page, name):
    await page.get_by_role("button", name=name).last.click()


async def choose(page, name):
    await page.get_by_role("option", name=name).click()


async def add_the_integration(house, page, look):
    await page.goto("/config/integrations/dashboard")
    await press(page, "Add integration")
    await page.get_by_placeholder("Search all brands").fill("Voice Presence")
    await page.locator("dialog-add-integration").get_by_text("Voice Presence").first.click()
    await expect(page.get_by_role("textbox", name="Host")).to_be_visible()
    await look("00-connect")  # The dialog moves the focus once it has opened.
    await page.get_by_role("textbox", name="Host").fill("127.0.0.1")
    await page.get_by_role("spinbutton", name="Port").fill(str(house.addon.port))
    await page.get_by_role("textbox", name="Token").fill("wrong")
    await press(page, "Submit")
    await expect(page.get_by_text("refused the token")).to_be_visible()
    await look("01-wrong-token")

    await page.get_by_role("textbox", name="Token").fill(house.addon.token)
    await press(page, "Submit")
    await expect(page.get_by_role("button", name="Area Bedroom")).to_be_visible()
    await look("02-choose-rooms")
    await press(page, "Clear")
    await press(page, "Submit")
    await press(page, "Finish")


async def add_a_room(house, page, look):
    await page.goto("/config/integrations/integration/voice_presence")
    await press(page, "Add room")
    await press(page, "Area *")
    await choose(page, "Bedroom")
    await press(page, "Next")
    await expect(page.get_by_role("button", name="Bedroom motion")).to_be_visible()
    for section in ("Times", "Continuous listening"):
        await page.get_by_text(section, exact=True).click()
    await look("03-room-settings")
    await press(page, "Submit")
    await press(page, "Finish")
    await house.hass.until_state("binary_sensor.bedroom_child_present", "off")
    await look("04-integration")

    await page.get_by_role("button", name=re.compile("^Bedroom.*entities")).click()
    await expect(page.get_by_text("Only children heard").first).to_be_visible()
    await look("05-room-device")


async def use_a_blueprint(house, page, look):
    for number, name in enumerate(BLUEPRINTS, 1):
        await page.goto("/config/blueprint/dashboard")
        await page.get_by_text(name).click()
        await expect(page.get_by_role("button", name=f"Blueprint to use {name}")).to_be_visible()
        await look(f"06-blueprint-{number}")
    await press(page, "Select an entity")
    await choose(page, "Living Room")
    await press(page, "Add target")
    await choose(page, "Reading lamp")
    await press(page, "Save")
    await house.hass.until_state("automation.lights_that_stay_on_while_people_talk", "on")

    await house.set_motion("living_room", True)
    await house.hass.until_state("light.reading_lamp", "on")


async def build_an_automation(house, page, look):
    await page.goto("/config/automation/edit/new")
    await press(page, "Add trigger")
    await page.get_by_role("treeitem", name="Bedroom").click()
    await press(page, "Speech heard")
    for name in ("Speaker", "Child"):
        checkbox = page.get_by_role("checkbox", name=name)
        await expect(checkbox).to_be_attached()
        await look("07-trigger")  # A forced click does not wait for the panel to slide in.
        await checkbox.click(force=True)
        await expect(checkbox).to_be_checked()
    await look("07-trigger")
    await press(page, "Add action")
    await page.get_by_role("treeitem", name="Living Room").click()
    await press(page, "Turn off light")
    await press(page, "Save")
    await page.get_by_role("textbox", name="Name").fill("Bedtime")
    await press(page, "Save")
    await house.hass.until_state("automation.bedtime", "on")

    await house.satellites["bedroom"].command(clip("man"))
    await house.hass.until_state("sensor.bedroom_speaker_class", "male")
    assert (await house.hass.states())["light.reading_lamp"] == "on"
    await house.satellites["bedroom"].command(clip("child"))
    await house.hass.until_state("light.reading_lamp", "off")

    await press(page, "Add condition")
    await page.get_by_placeholder("Search").fill("spoken")
    await press(page, "Command was spoken by an adult")
    await expect(page.get_by_text("Enrolled members only")).to_be_visible()
    await look("08-condition")


async def test_from_install_to_automation(house, page, look):
    for step in (add_the_integration, add_a_room, use_a_blueprint, build_an_automation):
        await step(house, page, look)
    issues = (await house.hass.ask("repairs/list_issues"))["issues"]
    assert [issue for issue in issues if issue["domain"] == "voice_presence"] == []
