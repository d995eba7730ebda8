"""The add-on's page in Chromium, against the real add-on."""

import asyncio
import os
import re
import signal
import sys
from pathlib import Path

from playwright.async_api import expect

from harness.waiting import until
from tests.corpus import voice

from .ingress import PREFIX
from .page_helpers import addon, button, members, page, say, speak, start_adding

__all__ = ["addon", "page"]

MARKUP = "<img src=x onerror=alert(1)> & <b>Zoë</b>"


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
    await expect(dialog.get_by_role("alert")).to_contain_text("“test_page.py” cannot be used")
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
    await expect(button(page, "Play sample 1")).to_be_visible()  # It has played to its end.
    # Looped, the next one is still playing however slow this machine is.
    await page.evaluate("""() => {
      const { play } = Audio.prototype;
      Audio.prototype.play = function () {
        window.player = Object.assign(this, { loop: true });
        return play.call(this);
      };
    }""")
    await button(page, "Play sample 2").click()
    await until(lambda: page.evaluate("window.player?.paused === false"))
    await button(page, "Stop sample 2").click()
    await expect(button(page, "Play sample 2")).to_be_visible()
    assert await page.evaluate("player.paused")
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
    await expect(dialog).to_contain_text("recent utterances and the whole undo history go too")
    await button(page, "Forget").click()
    await expect(members(page)).to_have_count(0)
    for report in ("Imported 2 samples. New: Thomas.", "Nothing was imported"):
        async with page.expect_file_chooser() as chooser:
            await button(page, "Import").click()
        await (await chooser.value).set_files(exported)
        await expect(page.locator("#toast")).to_contain_text(report)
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
        env=os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.defpath}"},
        start_new_session=True,
    )

    try:
        await speak(microphone, "child", 0)
        await expect(page.locator("#rooms h3")).to_have_text([room])
        await expect(page.locator("#rooms")).to_contain_text(re.compile("Child.*connected"))
        await expect(page.get_by_role("meter")).to_be_visible()

        dialog = await start_adding(page, "Zoë", "Child", "In a room")
        await expect(dialog).to_contain_text("stops after two minutes")
        await expect(dialog.locator("[name=sender]")).to_have_value("")
        await dialog.locator("[name=sender]").select_option(index=1)
        await button(dialog, "Start listening").click()
        await expect(dialog.get_by_role("timer")).to_have_text(re.compile(r"[12]:\d\d left"))
        for heard in range(5):
            await expect(dialog).to_contain_text(f"Heard {heard} of 5")
            await speak(microphone, "child", 1 + heard)
        await expect(members(page)).to_contain_text(re.compile("Zoë.*5 samples"))
        await expect(dialog).to_have_count(0)

        await button(page, "Add samples to Zoë").click()
        await dialog.locator("[name=sender]").select_option(index=1)
        await button(dialog, "Start listening").click()
        await expect(dialog).to_contain_text("Heard 0 of 5")
        await speak(microphone, "man", 0)
        await expect(dialog).to_contain_text("Heard 0 of 5. That was somebody else")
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

    await say(addon, "man", 0)
    await expect(framed.locator("#rooms")).to_contain_text("Last heard: Man")
    await asyncio.to_thread(addon.stop)
    await expect(framed.locator("#status")).to_have_text("Reconnecting…")
    await expect(framed.locator("#rooms p")).to_have_text("Unknown while the add-on is away")
    await expect(framed.get_by_text("nothing on this page is live")).to_be_visible()
    (addon.data_dir / "household/clips").mkdir(parents=True)
    (clip := addon.data_dir / f"household/clips/{'0' * 32}.wav").touch()
    (addon.data_dir / "household/index.json").write_text("{")
    await asyncio.to_thread(addon.start)
    await expect(framed.locator("#status")).to_have_text("Live")
    await expect(framed.locator("#problems")).to_contain_text("index.json")
    await button(framed, "Delete the damaged files").click()
    await button(framed, "Delete").click()
    await expect(framed.locator("#problems li")).to_contain_text(["1 recording belongs to no"])
    assert clip.exists()
    await button(framed, "Delete the recordings").click()
    await button(framed, "Delete").click()
    await expect(framed.locator("#problems")).to_be_hidden()
