"""A data folder on a real file system that is full, or read-only."""

import errno
import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest

from harness import HarnessError
from harness.addon import AddonProcess
from harness.client import at_once, connected, enroll, request, stream
from harness.waiting import until
from wyoming_voice_presence.audio.pcm import to_pcm16
from wyoming_voice_presence.protocol.errors import Refused
from wyoming_voice_presence.protocol.messages import Configure, Room
from wyoming_voice_presence.protocol.requests import Export, Forget, ListMembers, Rename, Undo

PAGE_BYTES = 4096


@pytest.fixture
def disk(tmp_path):
    """Mount a small file system where the add-on keeps its data."""
    disk = tmp_path / "addon"
    disk.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=8m", "stress", disk], check=True)
    yield disk
    subprocess.run(["umount", disk], check=True)


@pytest.fixture
async def addon(disk, sounds):
    """Return a stopped add-on with two members."""
    addon = AddonProcess(disk, web=True)
    async with addon.running():
        for clips in sounds.people[:2]:
            await enroll(addon, clips[:5])
    yield addon
    assert "Traceback" not in addon.log


@contextmanager
def full(disk, *, free_bytes=0):
    (disk / "filler").write_bytes(bytes(shutil.disk_usage(disk).free - free_bytes))
    yield os.strerror(errno.ENOSPC)
    (disk / "filler").unlink()


@contextmanager
def read_only(disk):
    subprocess.run(["mount", "--options-mode=ignore", "-o", "remount,ro", disk], check=True)
    yield os.strerror(errno.EROFS)
    subprocess.run(["mount", "--options-mode=ignore", "-o", "remount,rw", disk], check=True)


async def members(addon):
    return (await request(addon, ListMembers()))["members"]


async def who_speaks(addon, clip):
    [verdict] = await stream(addon, "command", "Hall", at_once(to_pcm16(clip.read())))
    return verdict["member"]


@pytest.mark.parametrize("broken", [full, read_only])
async def test_changes_are_refused_clearly_and_the_rest_goes_on(addon, disk, sounds, broken):
    known, newcomer = sounds.people[0], sounds.people[2][:5]
    name = known[0].speaker
    async with addon.running():
        before = await members(addon)
        with broken(disk) as cause:
            for change in (
                lambda: enroll(addon, newcomer),
                lambda: enroll(addon, known[5:8]),
                lambda: request(addon, Rename(member=name, name="Zoë")),
                lambda: request(addon, Undo()),
            ):
                with pytest.raises(Refused, match=cause) as refusal:
                    await change()
                assert refusal.value.code == "storage"
                assert await members(addon) == before
            assert await who_speaks(addon, known[0]) == name
            await request(addon, Export())
        await enroll(addon, newcomer)
    async with addon.running():
        *earlier, added = sorted(
            await members(addon), key=lambda m: m["name"] == newcomer[0].speaker
        )
        assert [m["samples"] for m in earlier] == [m["samples"] for m in before]
        assert added["name"] == newcomer[0].speaker


async def test_a_full_disk_does_not_stop_forgetting(addon, disk, sounds):
    gone, kept = (clips[0].speaker for clips in sounds.people[:2])
    async with addon.running():
        with read_only(disk) as cause, pytest.raises(Refused, match=cause):
            await request(addon, Forget(member=gone))
        with full(disk):
            await request(addon, Forget(member=gone))
    async with addon.running():
        assert [member["name"] for member in await members(addon)] == [kept]


@pytest.mark.parametrize("broken", [full, read_only])
async def test_it_starts_after_an_update_and_knows_its_members(addon, disk, sounds, broken):
    shutil.rmtree(disk / "household/derived")
    with broken(disk):
        async with addon.running():
            for clips in sounds.people[:2]:
                assert await who_speaks(addon, clips[0]) == clips[0].speaker


@pytest.mark.parametrize("broken", [full, read_only])
async def test_a_first_start_says_why_it_cannot(disk, broken):
    addon = AddonProcess(disk, web=True)
    with broken(disk) as cause, pytest.raises(HarnessError, match="ended with status 1"):
        async with addon.running():
            pass
    [line] = addon.log.splitlines()
    assert cause in line
    async with addon.running():
        assert await members(addon) == []


async def test_the_disk_may_fill_at_any_point_of_an_enrolment(addon, disk, sounds):
    async with addon.running():
        before, used = await members(addon), shutil.disk_usage(disk).used
        for pages in range(200):
            with full(disk, free_bytes=pages * PAGE_BYTES) as cause:
                try:
                    await enroll(addon, sounds.people[2][:2])
                    break
                except Refused as error:
                    assert cause in str(error)  # noqa: PT017
            assert await members(addon) == before
            assert shutil.disk_usage(disk).used == used, "a refused voice must not stay on the disk"
    print(f"The enrolment failed cleanly at {pages} points, and then fitted")
    async with addon.running():
        assert len(await members(addon)) == len(before) + 1


@pytest.mark.parametrize("broken", [full, read_only])
async def test_listening_off_is_stored_once_the_disk_is_mended(addon, disk, sounds, broken):
    async def has_warned():
        return "Listening" in addon.log

    async with addon.running(), connected(addon) as client:
        with broken(disk):
            await client.configure(Configure(rooms=[Room(id="1", name="Hall", listening=False)]))
            await until(has_warned, what="a warning")
    async with addon.running():
        with pytest.raises(Refused) as refusal:
            await who_speaks(addon, sounds.people[0][0])
    assert refusal.value.code == "not_listening"
