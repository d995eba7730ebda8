"""A household that only talks gets its names on the add-on's page."""

import asyncio
import re

import numpy as np
import pytest
from playwright.async_api import expect

from harness.addon import HOST, AddonProcess
from tests.corpus import speaker_model_path, voice
from wyoming_voice_presence.audio.decode import read_audio
from wyoming_voice_presence.household.formats import encode_clip
from wyoming_voice_presence.training.acoustics import change_speed

from .page_helpers import PHONE, addon, button, members, opened, page, run, start_adding

__all__ = ["addon", "page"]

FAMILY = {
    "Tom": ("Man", "man", "Study"),
    "Ann": ("Woman", "woman", "Kitchen"),
    "Zoë": ("Child", "child", "Den"),
    "Max": ("Child", "sibling", "Attic"),
}


async def talk(addon, person, room, start=0, stop=12, speed=1):
    """Let somebody say some sentences in a room, and return their verdicts."""
    hush = np.random.default_rng(0).normal(0, 3e-4, 24000)
    clips = (change_speed(read_audio(path), speed) for path in voice(person)[start:stop])
    audio = np.concatenate([[*clip, *hush] for clip in clips])
    (file := addon.data_dir.with_name("talk.wav")).write_bytes(encode_clip(audio))
    return await asyncio.to_thread(addon.send, room, file)


def card(page, room):
    return page.locator("#voices > li").filter(has=page.locator(".words", has_text=f"· {room}"))


@pytest.mark.timeout(300)
async def test_four_taps_name_four_members_who_have_only_talked(tmp_path):
    options = ("--ingress-address", HOST, "--speaker-model", speaker_model_path())
    with AddonProcess(tmp_path / "data", *options, web=True) as addon:
        async with opened(addon, **PHONE) as page:
            for name, (speaker_class, _, _) in FAMILY.items():
                dialog = await start_adding(page, name, speaker_class, "Just talk")
                await button(dialog, "Add member").tap()
                await expect(dialog).to_have_count(0)
            await expect(page.get_by_text("No voice yet")).to_have_count(4)
            for _, person, room in FAMILY.values():
                await talk(addon, person, room)
            await expect(page.locator("#voices > li")).to_have_count(4)
            await expect(card(page, "Study").get_by_role("heading")).to_have_text("Is this Tom?")
            await expect(card(page, "Study")).to_contain_text(re.compile(r"Man, \d+ Hz.*Heard \d+"))
            await expect(card(page, "Study")).not_to_have_class(re.compile("speaking"))

            for name, (_, _, room) in FAMILY.items():
                await button(card(page, room), name).tap()
                await expect(card(page, room).get_by_role("heading")).to_have_text(name)
            await expect(page.get_by_text("No voice yet")).to_have_count(0)
            for name, (_, person, room) in FAMILY.items():
                named = [verdict["member"] for verdict in await talk(addon, person, room, 12, 17)]
                assert named.count(name) >= 4
                assert set(named) <= {name, None}
            await expect(members(page).first).to_contain_text(re.compile(r"Recognised lately: \d+"))


async def test_a_voice_is_answered_taken_back_and_merged(page, addon):
    await talk(addon, "man", "Lounge")
    await talk(addon, "woman", "Hall")
    television, toast = card(page, "Lounge"), page.locator("#toast")
    await expect(television.get_by_role("heading")).to_have_text("Who is this?")
    await button(television, "TV or radio").press("Enter")
    await expect(television.get_by_role("heading")).to_have_text("TV or radio")
    await button(television, "Take back").press("Enter")
    await expect(television.get_by_role("heading")).to_have_text("Who is this?")

    await button(television, "Someone new").press("Enter")
    dialog = page.get_by_role("dialog")
    await dialog.get_by_label("Name").fill("Tom")
    await dialog.get_by_label("Man", exact=True).check()
    await button(dialog, "Add member").click()
    await expect(toast).to_contain_text("This voice is Tom from now on.")
    await button(toast, "Undo").click()
    await expect(members(page)).to_have_count(0)

    await card(page, "Hall").get_by_label("Same voice as").select_option(index=1)
    await expect(dialog).to_contain_text(re.compile("this voice counts as: Man.*Lounge"))
    await button(dialog, "Merge").click()
    await expect(page.locator("#voices > li")).to_have_count(1)
    await button(page.locator("#voices"), "Not now").press("Enter")
    await expect(page.locator("#voices > li")).to_have_count(0)
    await button(page.locator("#voices-section"), "Show all 1").click()
    await expect(page.locator("#voices > li")).to_have_count(1)


async def test_what_was_learned_can_be_reset(page, addon):
    await run(addon, "enroll", "Tom", "--class", "male", *voice("man")[:5])
    await talk(addon, "man", "Study", 5, 20)
    tom = members(page).first
    await expect(tom).to_contain_text("learned by listening")
    await button(tom, "Reset what was learned of Tom").click()
    await button(page.get_by_role("dialog"), "Reset").click()
    await expect(page.locator("#toast")).to_contain_text("Learning starts afresh for Tom.")
    await expect(tom).not_to_contain_text("learned by listening")
    assert "Tom" in [verdict["member"] for verdict in await talk(addon, "man", "Study", 5, 6)]


async def test_a_child_who_outgrows_their_samples_is_shown_as_no_longer_recognised(tmp_path):
    options = ("--ingress-address", HOST, "--learning", "off")
    with AddonProcess(tmp_path / "data", *options, web=True) as addon:
        async with opened(addon) as page:
            await run(addon, "enroll", "Max", "--class", "child", *voice("sibling")[:5])
            await talk(addon, "sibling", "Den", 5, 8)
            child = members(page).first
            await expect(child).to_contain_text("Recognised lately")
            await expect(child).not_to_contain_text("Used to be recognised")
            for speed in (0.92, 0.9, 0.89, 0.88, 0.88):
                await talk(addon, "sibling", "Den", 5, 20, speed=speed)
            await expect(child).to_contain_text("Used to be recognised")
