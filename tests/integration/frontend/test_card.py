"""What the card is sent, and that it speaks every language."""

import json
import re

import pytest

from custom_components.voice_presence.frontend import FILES
from custom_components.voice_presence.presence import Cause

from ..house import MOTION, OCCUPANCY


class Card:
    """Puts the messages of a subscription together, as the card does."""

    def __init__(self, client):
        self._client = client
        self.home, self.rooms, self.changed = None, {}, set()

    async def subscribe(self):
        await self._client.send_json_auto_id({"type": "voice_presence/subscribe_card"})
        return await self.catch_up()

    async def catch_up(self):
        self.changed = set()
        await self._client.send_json_auto_id({"type": "ping"})
        while (message := await self._client.receive_json())["type"] != "pong":
            if event := message.get("event"):
                self.home = event.get("home", self.home)
                self.changed |= event["rooms"].keys()
                self.rooms = {k: room for k, room in (self.rooms | event["rooms"]).items() if room}
        return self


async def test_the_card_is_sent_who_is_where_and_only_what_changes(house, hass_ws_client):
    await house.set_up()
    await house.enrol(Ana="female")
    card = await Card(await hass_ws_client(house.hass)).subscribe()
    assert (card.home["state"], card.home["members"][0]["name"]) == ("ready", "Ana")
    assert [room["occupied"] for room in card.rooms.values()] == [None, None]

    await house.set(MOTION, "on")
    await house.overhear("female", "Ana")
    await house.overhear("male", utterance_id="his")
    await card.catch_up()
    kitchen = card.rooms["kitchen-room"]
    assert card.changed == {"kitchen-room"}
    assert kitchen["occupied"] == {"cause": "motion", "clears_at": None}
    assert ([each["id"] for each in kitchen["members"]], [*kitchen["guests"]]) == (["A"], ["male"])
    assert kitchen["utterance"]["id"] == "his"


async def test_the_subscription_outlasts_the_integration(house, hass_ws_client):
    await house.set_up()
    entries = house.hass.config_entries
    card = await Card(await hass_ws_client(house.hass)).subscribe()
    await entries.async_unload(house.entry.entry_id)
    await card.catch_up()
    assert (card.home["state"], card.rooms) == ("not_loaded", {})
    await entries.async_setup(house.entry.entry_id)
    await house.until_connected()
    await house.set(MOTION, "on")
    await card.catch_up()
    assert card.rooms["kitchen-room"]["occupied"]


async def test_a_user_sees_only_what_they_may_read(
    house, hass_ws_client, hass_read_only_user, hass_read_only_access_token
):
    await house.set_up()
    await house.enrol(Ana="female")
    await house.overhear("female", "Ana")
    hass_read_only_user.mock_policy({"entities": {"entity_ids": {OCCUPANCY: True}}})
    card = await Card(await hass_ws_client(house.hass, hass_read_only_access_token)).subscribe()
    [kitchen] = card.rooms.values()
    assert (kitchen["members"], kitchen["utterance"], card.home["members"]) == ([], None, [])


def sentences(language):
    source = (FILES / f"languages/{language}.js").read_text("utf-8")
    return json.loads(source.removeprefix("export default").rstrip(";\n"))


@pytest.mark.parametrize("language", ["de", "es", "fr", "it", "nl"])
def test_a_language_has_every_sentence_and_placeholder(language):
    def placeholders(texts):
        return {key: sorted(re.findall(r"\{\w+\}", text)) for key, text in texts.items()}

    assert placeholders(sentences(language)) == placeholders(sentences("en"))


def test_every_sentence_that_the_card_asks_for_exists():
    code = "".join(path.read_text("utf-8") for path in FILES.glob("*.js"))
    asked = re.findall(r'(?:say\([\w.#()]+, |text\()"(\w+)"', code)
    assert len(asked) > 10
    assert {*asked, *Cause} <= sentences("en").keys()
