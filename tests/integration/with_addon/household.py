"""Real voices, and what the tests do with them."""

import shutil
from pathlib import Path

from tests.corpus import voice
from wyoming_voice_presence.audio.decode import read_audio
from wyoming_voice_presence.audio.pcm import to_pcm16


def picked(home, *paths):
    """Put files into My media, and return them as the media selector does."""
    for path in paths:
        shutil.copyfile(path, Path(home.hass.config.media_dirs["local"], path.name))
    return [media_item(path.name) for path in paths]


def media_item(name):
    media_id = f"media-source://media_source/local/{name}"
    return {"media_content_id": media_id, "media_content_type": "audio/ogg"}


def spoken(person, number):
    audio = to_pcm16(read_audio(voice(person)[number]))
    return audio + bytes(-len(audio) % 320)


async def members(home):
    return {member["name"]: member for member in (await home.act("list_members"))["members"]}


async def enrol_zoe(home):
    media = picked(home, *voice("child")[:3])
    return await home.act("enroll", name="Zoë", speaker_class="child", media=media)


def give_features(satellite, features):
    satellite._attr_supported_features = features
    satellite.async_write_ha_state()
