"""What the automation editor shows of our triggers and conditions."""

from playwright.async_api import expect

from harness.waiting import until
from tests.real.real_new_user import press


async def test_rows_say_whom_they_wait_for(house, page, look):
    hass = house.hass
    await house.add_voice_presence()
    for name, speaker_class in (("Ana", "female"), ("Ben", "male")):
        await hass.call("voice_presence.add_member", name=name, speaker_class=speaker_class)

    async def member_devices():
        devices = await hass.ask("config/device_registry/list")
        found = {each["name"]: each["id"] for each in devices if each["model"] == "Member"}
        return found if len(found) == 2 else None

    devices = await until(member_devices, what="the members")
    bedroom, ana = {"area_id": "bedroom"}, {"device_id": devices["Ana"]}
    members = {"member": ["Ana", devices["Ben"]]}
    config = {
        "alias": "Rows",
        "triggers": [
            {"trigger": "voice_presence.child_spoke", "target": bedroom},
            {"trigger": "voice_presence.member_spoke", "target": ana},
            {"trigger": "voice_presence.speech_heard", "target": bedroom, "options": members},
        ],
        "conditions": [
            {"condition": "voice_presence.spoken_by_adult"},
            {"condition": "voice_presence.spoken_by_member", "target": ana},
        ],
        "actions": [],
    }
    await hass.post("/api/config/automation/config/rows", config)
    await hass.until_state("automation.rows", "on")

    await page.goto("/config/automation/edit/rows")
    triggers = page.locator("ha-automation-trigger-row")
    conditions = page.locator("ha-automation-condition-row")
    for row, words in (
        (triggers.nth(0), ("Child spoke", "Bedroom", "(1)")),
        (triggers.nth(1), ("Member spoke", "Ana")),
        (conditions.nth(0), ("spoken by an adult",)),
        (conditions.nth(1), ("spoken by a member", "Ana")),
    ):
        for word in words:
            await expect(row).to_contain_text(word)

    await triggers.nth(2).get_by_text("Speech heard").click(position={"x": 9, "y": 9})
    members_field = page.locator("ha-automation-trigger-platform ha-selector-select")
    await look("editor-rows")
    for name in ("Ana", "Ben"):
        await expect(members_field.last).to_contain_text(name)
    await expect(page.get_by_text("Unknown device")).to_have_count(0)

    await press(page, "Add trigger")
    await page.get_by_placeholder("Search").fill("Member spoke")
    await expect(page.get_by_role("button", name="Member spoke").last).to_be_visible()
