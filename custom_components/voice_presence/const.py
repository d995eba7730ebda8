"""Constants of the Voice Presence integration."""

import logging
from enum import StrEnum
from typing import Final

DOMAIN: Final = "voice_presence"
NAME: Final = "Voice Presence"
LOGGER = logging.getLogger(__package__)

DEFAULT_PORT: Final = 10650

SUBENTRY_ROOM: Final = "room"
MODEL_ROOM: Final = "Room"
MODEL_MEMBER: Final = "Member"

CONF_ADDED: Final = "added"
CONF_ADDED_DOORS: Final = "added_doors"
CONF_AREA: Final = "area"
CONF_CAMERAS: Final = "cameras"
CONF_IGNORED: Final = "ignored"
CONF_LISTEN: Final = "listen"
CONF_MICROPHONES: Final = "microphones"
CONF_OVERHEAR_SATELLITES: Final = "overhear_satellites"
CONF_STREAMS: Final = "streams"
CONF_TIMES: Final = "times"

CONF_AREA_SENSORS: Final = "area_sensors"
CONF_HOUSEHOLD_KNOWN: Final = "household_known"
CONF_USE_IN_ASSIST: Final = "use_in_assist"

CONF_MEMBER: Final = "member"
CONF_PERSON: Final = "person"
CONF_ROOM: Final = "room"
CONF_SPEAKER: Final = "speaker"

KEY_ADULT_PRESENT: Final = "adult_present"
KEY_CHILD_PRESENT: Final = "child_present"
KEY_MEMBER_ROOM: Final = "room"
KEY_OCCUPANCY: Final = "occupancy"
KEY_ONLY_CHILDREN_HEARD: Final = "only_children_heard"
KEY_SPEECH: Final = "speech"

# Each kind of speaker has a trigger and a condition of its own, so that the editor's row says it.
SPEAKER_NAMES: Final = {"adult": "adult", "child": "child", "male": "man", "female": "woman"}


class Listen(StrEnum):
    """When a room's continuous sources are heard."""

    AUTO = "auto"
    ALWAYS = "always"
    OCCUPIED = "occupied"
    UNTIL_KNOWN = "until_known"
