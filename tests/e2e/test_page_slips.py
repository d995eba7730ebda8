"""Double clicks, taps and Cancel on the add-on's page do what the user meant."""

import asyncio
import json

from playwright.async_api import expect

from harness.waiting import until
from tests.corpus import voice

from .page_helpers import (
    PHONE,
    addon,
    button,
    members,
    microphone,
    opened,
    page,
    run,
    say,
    speak,
    start_adding,
)

__all__ = ["addon", "page"]


async def enrol(addon, name, speaker_class, person):
    await run(addon, "enroll", name, "--class", speaker_class, *voice(person)[:5])


def stored(addon):
    """Return each member's number of samples, as the disk has them."""
    index = addon.data_dir / "household/index.json"
    listed = json.loads(index.read_text())["members"] if index.exists() else []
    return {member["name"]: len(member["clips"]) for member in listed}


async def test_an_undo_means_one_change_says_what_it_removes_and_can_be_redone(page, addon):
    await enrol(addon, "Tom", "male", "man")
    await button(page, "Add samples to Tom").click()
    dialog, toast = page.get_by_role("dialog"), page.locator("#toast")
    await dialog.get_by_label("Upload").check()
    await dialog.get_by_label("Recordings").set_input_files(voice("man")[5])
    await page.clock.install()  # So that the toast can be kept while another user works.
    await button(dialog, "Upload").click()
    await expect(toast).to_contain_text("Added 1 sample to Tom.")
    await page.clock.pause_at(await page.evaluate("Date.now() / 1000 + 1"))
    await enrol(addon, "Zoë", "child", "child")
    await button(toast, "Undo").dblclick()
    await page.clock.resume()
    await expect(toast).to_contain_text("Undone: Enrol Tom. Tom loses 1 sample.")

    await button(page, "Undo: Enrol Zoë").dblclick()
    await expect(dialog).to_contain_text("Zoë is removed, with 5 samples.")
    assert stored(addon) == {"Tom": 5, "Zoë": 5}
    await button(dialog, "Undo").dblclick()
    await button(page, "Redo: Enrol Zoë").click()
    assert stored(addon) == {"Tom": 5}
    await button(dialog, "Redo").click()
    await expect(members(page)).to_contain_text(["Tom", "5 samples"])

    await button(page, "Edit Zoë").click()
    await dialog.get_by_label("Woman", exact=True).check()
    await button(dialog, "Save").click()
    await expect(page.locator("#confirm")).to_contain_text("Count Zoë as an adult?")
    await button(page.locator("#confirm"), "Cancel").click()
    await expect(dialog).to_have_count(0)
    assert "Zoë: child" in await run(addon, "members", "list")


async def test_cancel_stops_an_upload_however_far_it_has_come(addon):
    held, arrived, released = "POST", asyncio.Event(), asyncio.Event()

    async def delay(request):
        if "/api/jobs/" in request.path and request.method == held:
            arrived.set()
            await released.wait()

    async def upload_and_cancel(page, when):
        dialog = await start_adding(page, "Tom", "Man", "Upload")
        await dialog.get_by_label("Recordings").set_input_files(voice("man")[:2])
        await button(dialog, "Upload").click()
        await until(when)
        await button(dialog, "Cancel").click()
        await expect(page.locator("#toast")).to_contain_text("Cancelled. Nothing was changed.")
        await button(page.locator("#toast"), "Dismiss").click()

    async with opened(addon, delay) as page:
        await upload_and_cancel(page, arrived.is_set)
        released.set()  # The proxy delivers the upload after its Cancel.
        held, released = "GET", asyncio.Event()
        # Had the first one enrolled Tom, this would be refused, or would change nothing.
        await upload_and_cancel(page, lambda: stored(addon))
        released.set()
        assert stored(addon) == {}
        await expect(button(page, "Redo: Enrol Tom")).to_be_visible()


async def test_a_room_enrolment_rides_out_a_network_drop_and_so_does_its_cancel(page, addon):
    async with microphone(addon, "Den", addon.token) as process:
        await speak(process, "child", 0)
        await expect(page.locator("#rooms")).to_contain_text("connected")
        await expect(page.locator("#utterances > li")).to_have_count(1)
        dialog = await start_adding(page, "Zoë", "Child", "In a room")
        await button(dialog, "Start listening").click()
        await expect(dialog).to_contain_text("Heard 0 of 5")

        await page.context.set_offline(True)
        await expect(dialog).to_contain_text("Reconnecting…")
        await button(dialog, "Cancel").click()
        await expect(page.locator("#toast")).to_contain_text("Cancelling…")
        await page.context.set_offline(False)
        await expect(page.locator("#toast")).to_contain_text("Cancelled. Nothing was changed.")
        for index in range(5):
            await speak(process, "man", index)
        await expect(page.locator("#more")).to_contain_text("Show all 6")
        assert stored(addon) == {}


async def test_on_a_phone_a_label_goes_to_the_row_that_was_aimed_at(addon):
    await enrol(addon, "Tom", "male", "man")
    await enrol(addon, "Zoë", "child", "child")
    await say(addon, "man", 10)
    async with opened(addon, **PHONE) as page:
        rows, dialog = page.locator("#utterances > li"), page.get_by_role("dialog")
        aim = await button(rows, "Tom").bounding_box()
        await say(addon, "child", 10)
        await expect(button(page, "Show 1 new")).to_be_visible()
        await page.touchscreen.tap(aim["x"] + 5, aim["y"] + 5)
        await expect(button(rows, "Tom")).to_have_attribute("aria-pressed", "true")
        await expect(rows.get_by_role("heading")).to_have_text(["Tom"])

        await button(page, "Show 1 new").tap()
        await expect(rows.get_by_role("heading")).to_have_text(["Zoë", "Tom"])
        await button(rows.first, "Tom").press("Enter")
        await expect(dialog).to_contain_text("It sounded like Zoë.")
        await expect(dialog).to_contain_text("count as an adult")
        await button(dialog, "Cancel").tap()
        assert stored(addon) == {"Tom": 6, "Zoë": 5}
        await button(rows.first, "Tom").press("Enter")
        await button(dialog, "Yes, label it").tap()
        await until(lambda: stored(addon) == {"Tom": 7, "Zoë": 5})


async def test_an_upload_of_somebody_else_is_kept_only_if_the_user_insists(page, addon):
    await enrol(addon, "Tom", "male", "man")
    await enrol(addon, "Zoë", "child", "child")
    await button(page, "Add samples to Tom").click()
    dialog = page.get_by_role("dialog")
    await dialog.get_by_label("Upload").check()
    await dialog.get_by_label("Recordings").set_input_files(voice("child")[5:7])
    await expect(dialog.get_by_role("checkbox")).to_have_count(0)
    await button(dialog, "Upload").click()
    await expect(dialog.get_by_role("alert")).to_contain_text("That sounds like Zoë")
    await dialog.get_by_role("checkbox", name="It really is this person").check()
    await button(dialog, "Upload").click()
    await expect(page.locator("#toast")).to_contain_text("Added 2 samples to Tom.")
