"""Hours in the kitchen of a real Home Assistant, with real verdicts relayed at their times."""

from collections import Counter
from itertools import count, cycle

from studies.presence.recordings import CLASS_OF
from studies.presence.schedule import FAMILY
from tests.integration.house import MOTION

TELEVISION = "media_player.kitchen_tv"
SENSORS = ("occupancy", "child_present", "adult_present", "only_children_heard")
MINUTE, HOUR = 60, 3600


class Evening:
    """Adds up for how long each sensor was on, and each member in the room."""

    def __init__(self, house, verdicts):
        self.house = house
        self._verdicts = verdicts
        self._ids = count()
        self.seconds = 0
        self.seconds_on = Counter()

    async def begin(self, *, enrolled=True, **kitchen):
        self._passages = self._verdicts[enrolled]
        await self.house.set_up(kitchen=kitchen)
        if enrolled:
            await self.house.enrol(**{person: CLASS_OF[person] for person in FAMILY})

    @property
    def on(self):
        """Return the sensors that are on, and the members who are in the kitchen."""
        state = self.house.state
        sensors = {name for name in SENSORS if state(f"binary_sensor.kitchen_{name}") == "on"}
        return sensors | {name for name in FAMILY if state(f"sensor.{name}_room") == "Kitchen"}

    def minutes_on(self, *names):
        return sum(self.seconds_on[name] for name in names) / MINUTE

    def clearest(self, person):
        """Return the verdict that leaves the least doubt, among those with a name if any has."""
        found = [verdict for passage in self._passages[person] for verdict in passage]
        return max(
            found, key=lambda v: (v["member"] == person, v["probabilities"][CLASS_OF[person]])
        )

    async def wait(self, seconds, *, step=MINUTE):
        while seconds > 0:
            passing = min(seconds, step)
            self.seconds_on.update(dict.fromkeys(self.on, passing))
            await self.house.wait(passing)
            self.seconds, seconds = self.seconds + passing, seconds - passing

    async def pass_by(self):
        await self.house.set(MOTION, "on")
        await self.wait(10)
        await self.house.set(MOTION, "off")

    async def play(self, entity_id, **attributes):
        attributes = self.house.attributes(entity_id) | attributes
        self.house.hass.states.async_set(entity_id, "playing", attributes)
        await self.house.hass.async_block_till_done()

    async def relay(self, verdict, **fields):
        """Deliver a verdict, if the integration has told the add-on to listen."""
        if self.house.addon.room("Kitchen")["gate_open"]:
            member = verdict["member"]
            ids = {"member_id": member and member[0], "utterance_id": str(next(self._ids))}
            await self.house.addon.push(
                "verdict", **verdict | ids | fields | {"room": "kitchen-room"}
            )
            await self.house.flush()

    async def say(self, *people):
        """Have people speak in turn."""
        for person in people:
            await self.wait(5)
            await self.relay(self.clearest(person))

    def broadcast_voices(self, content):
        return [verdict for passage in self._passages[content] for verdict in passage]

    async def broadcast(self, content, seconds):
        """Have voice after voice talk: every 10 s at first, and then every minute."""
        voices, began = cycle(self.broadcast_voices(content)), self.seconds
        while (passed := self.seconds - began) < seconds:
            await self.wait(10 if passed < 15 * MINUTE else MINUTE)
            await self.relay(next(voices))
