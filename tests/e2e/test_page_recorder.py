"""The page's recorder, fed with real speech, and the page in Firefox."""

import asyncio
import base64
import re

import numpy as np
import pytest
from playwright.async_api import expect

from harness.addon import HOST, AddonProcess
from tests.corpus import voice
from wyoming_voice_presence.audio.decode import read_audio
from wyoming_voice_presence.household.formats import encode_clip
from wyoming_voice_presence.speech.utterances import find_utterances

from .firefox import firefox
from .page_helpers import button, chromium, members, say, start_adding

pytestmark = pytest.mark.timeout(300)

SENTENCE_SECONDS = 3

# Firefox's own fake microphone gives only a tone. The recorder and its codec are still Firefox's.
PLAY_AS_MICROPHONE = """(wav) => {
  const file = new Blob([Uint8Array.fromBase64(wav)], { type: "audio/wav" });
  navigator.mediaDevices.getUserMedia = async () => {
    window.player = Object.assign(new Audio(URL.createObjectURL(file)), { loop: true });
    await new Promise((resolve) => (player.oncanplay = resolve));
    const stream = player.captureStream();
    await player.play();
    return stream;
  };
}"""

# A busy machine plays more slowly than the clock runs.
PLAY_ON = """async (seconds) => {
  const [start, { duration }] = [player.currentTime, player];
  while ((player.currentTime - start + duration) % duration < Number(seconds)) {
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
}"""


def talking():
    """Return a WAV file of a woman's sentences with no silences, so any stretch has speech."""
    utterances = (
        each for path in voice("woman")[:8] for each in find_utterances([read_audio(path)])
    )
    return encode_clip(np.concatenate([utterance.samples for utterance in utterances]))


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


async def test_in_firefox_members_are_recorded_uploaded_labelled_and_undone(tmp_path):
    async def add(name, speaker_class, method):
        await page.click("#add-member")
        await page.run("(name) => (document.querySelector('[name=name]').value = name)", name)
        await page.click(f"[value={speaker_class}]")
        await page.click(f"[value={method}]")

    with AddonProcess(tmp_path / "data", web=True) as addon:
        async with firefox(tmp_path / "profile", addon.page_url) as page:
            await page.expect("#status", "Live")
            await page.run(PLAY_AS_MICROPHONE, base64.b64encode(talking()).decode())
            await add("Ann", "female", "device")
            await page.click("[name=go]")
            for number in range(1, 6):
                await page.expect("#prompt-status", f"Recording sentence {number} of 5")
                await page.run(PLAY_ON, str(SENTENCE_SECONDS))
                await page.click("[name=go]")
            await page.expect("#members", "Ann.*[3-5] samples")

            await say(addon, "woman", 12)
            await page.expect("#utterances h3", "Ann")
            await page.click("#utterances [aria-pressed]")
            await page.expect("#toast", "Learned that this was Ann")

            await add("Tom", "male", "files")
            await page.choose_files("[name=files]", voice("man")[:3])
            await page.click("[name=go]")
            await page.expect("#undo", "Undo: Enrol Tom")
            await page.click("#undo")
            await page.expect("#confirm", "Tom is removed, with 3 samples")
            await page.click("#confirm [value=yes]")
            await page.expect("#redo", "Redo: Enrol Tom")
