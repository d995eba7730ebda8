"""What a room's media players and satellites are sounding, from their states."""

from collections.abc import Iterable
from typing import Final

from homeassistant.components.assist_satellite.const import DATA_COMPONENT
from homeassistant.components.assist_satellite.entity import AssistSatelliteState
from homeassistant.components.media_player.const import MediaPlayerDeviceClass, MediaType
from homeassistant.const import ATTR_DEVICE_CLASS, STATE_ON, STATE_PLAYING
from homeassistant.core import HomeAssistant, State

from ..presence import Media

ATTR_CONTENT_TYPE: Final = "media_content_type"
MUSIC: Final = (
    MediaType.ALBUM,
    MediaType.ARTIST,
    MediaType.MUSIC,
    MediaType.PLAYLIST,
    MediaType.TRACK,
)


def media_of(players: Iterable[State]) -> Media:
    """Return what some players play together. Whatever is not known to be music may talk."""
    media = set()
    for player in players:
        if player.state == STATE_PLAYING:
            is_music = player.attributes.get(ATTR_CONTENT_TYPE) in MUSIC
            media.add(Media.MUSIC if is_music else Media.PROGRAMME)
        elif (player.state, player.attributes.get(ATTR_DEVICE_CLASS)) == (
            STATE_ON,
            MediaPlayerDeviceClass.TV,
        ):
            media.add(Media.PROGRAMME)
    return next((kind for kind in (Media.PROGRAMME, Media.MUSIC) if kind in media), Media.SILENT)


def is_speaking(
    hass: HomeAssistant, satellite: State, own_players: list[State], *, was_speaking: bool
) -> bool:
    """Return whether a satellite is giving a reply or an announcement.

    A finished reply is followed by `idle`. A satellite that goes straight to `listening` may be
    hearing itself, unless its own player has stopped, or it has just asked a question.
    """
    if satellite.state == AssistSatelliteState.RESPONDING:
        return True
    if not was_speaking or satellite.state != AssistSatelliteState.LISTENING:
        return False
    if own_players:
        return any(player.state == STATE_PLAYING for player in own_players)
    return not _awaits_answer(hass, satellite.entity_id)


def _awaits_answer(hass: HomeAssistant, entity_id: str) -> bool:
    # Core keeps a satellite `responding` from a question until its answer. Nothing public shows it.
    component = hass.data.get(DATA_COMPONENT)
    satellite = component.get_entity(entity_id) if component else None
    return getattr(satellite, "_ask_question_future", None) is not None
