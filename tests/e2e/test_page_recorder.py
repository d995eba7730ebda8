"""The page's recorder, fed with real speech, and the page in Firefox."""

import asyncio
import base64
import re

import numpy as np
from playwright.async_api import expect

from harness.addon import HOST, AddonProcess
from tests.corpus import voice
from wyoming_voice_presence.audio.decode import read_audio
from wyoming_voice_presence.household.formats import encode_clip

from .page_helpers import button, chromium, firefox, members, say, start_adding

SENTENCE_SECONDS = 3

# Firefox's own fake microphone gives only a tone. The recorder and its codec are still Firefox's.
PLAY_AS_MICROPHONE = """async (wav) => {
  const context = new AudioContext();
  const buffer = await context.decodeAudioData(Uint8Array.fromBase64(wav).buffer);
  navigator.mediaDevices.getUserMedia = async () => {
    const source = new AudioBufferSourceNode(context, { buffer, loop: true });
    const microphone = source.connect(context.createMediaStreamDestination());
    source.start();
    return microphone.stream;
  };
}"""


def talking():
    """Return a WAV file of a woman's first sentences."""
    return encode_clip(np.concatenate([read_audio(path) for path in voice("woman")[:8]]))


async def record_and_be_recognised(page, addon):
    dialog = await start_adding(page, "Ann", "Woman", "This device")
    await button(dialog, "Start recording").click()
    for number, label in enumerate(("Next", "Next", "Next", "Next", "Finish"), 1):
        await expect(dialog).to_contain_text(f"Recording sentence {number} of 5")
        await asyncio.sleep(SENTENCE_SECONDS)  # The microphone plays in real time.
        await button(dialog, label).click()
    await expect(members(page)).to_contain_text(re.compile(r"Ann.*[3-5] samples"))
    await page.mouse.move(0, 0)
    await say(addon, "woman", 12)
    await expect(page.locator("#utterances h3")).to_have_text(["Ann"])


async def test_standalone_it_asks_for_the_token_and_records_from_the_browser(tmp_path):
    (speech := tmp_path / "talking.wav").write_bytes(talking())
    microphone = (
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={speech}",
    )
    with AddonProcess(tmp_path / "data", token="pässword #1", web=True) as addon:
        async with chromium(*microphone) as page:
            await page.goto(f"http://{HOST}:{addon.web_port}/#token={addon.send_token}")
            await expect(page.get_by_role("alert")).to_have_text("The token is wrong.")
            await expect(page.get_by_role("main")).to_be_hidden()
            assert addon.send_token not in page.url
            await page.get_by_label("Token").fill(addon.token)
            await page.keyboard.press("Enter")
            await record_and_be_recognised(page, addon)


async def test_in_firefox_members_are_recorded_uploaded_labelled_and_undone(tmp_path):
    with AddonProcess(tmp_path / "data", web=True) as addon:
        async with firefox() as page:
            await page.goto(addon.page_url)
            await page.evaluate(PLAY_AS_MICROPHONE, base64.b64encode(talking()).decode())
            await record_and_be_recognised(page, addon)

            await button(page.locator("#utterances"), "Ann").press("Enter")
            await expect(page.locator("#toast")).to_contain_text("Learned that this was Ann.")
            dialog = await start_adding(page, "Tom", "Man", "Upload")
            await dialog.get_by_label("Recordings").set_input_files(voice("man")[:3])
            await button(dialog, "Upload").click()
            await button(page, "Undo: Enrol Tom").click()
            await expect(dialog).to_contain_text("Tom is removed, with 3 samples.")
            await button(dialog, "Undo").click()
            await expect(members(page).get_by_role("heading")).to_have_text(["Ann"])
