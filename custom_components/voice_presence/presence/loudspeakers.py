"""When the things in a room that talk, and are no person, have sounded."""

from dataclasses import dataclass, field

from .model import FOREVER, Media, Readings, Speech

MICROPHONE_LAG_SECONDS = 4.0
"""A camera or a networked microphone can deliver its sound this late, and nothing shows it."""
LONGEST_REPLY_SECONDS = 60.0
"""A satellite that says it is still speaking after this long is taken to be stuck."""
MEMORY_SECONDS = 600.0
"""No verdict arrives later than this after its utterance."""


@dataclass
class Loudspeaker:
    """The times from and until which one loudspeaker sounded, the latest last."""

    spans: list[tuple[float, float]] = field(default_factory=list)
    is_on: bool = False

    def update(self, is_on: bool, now: float, *, limit_seconds: float = FOREVER) -> None:
        """Note whether it says that it sounds. That is believed for a limited time."""
        if is_on and not self.is_on:
            recent = (span for span in self.spans if span[1] > now - MEMORY_SECONDS)
            self.spans = [*recent, (now, now + limit_seconds)]
        elif self.is_on and not is_on:
            start, end = self.spans[-1]
            self.spans[-1] = (start, min(end, now))
        self.is_on = is_on

    def overlaps(self, speech: Speech, now: float) -> bool:
        """Return whether it may be what was heard. A satellite's own microphone does not lag."""
        began_at, ended_at = speech.span(now)
        if not speech.is_command:
            began_at -= MICROPHONE_LAG_SECONDS
        return any(start <= ended_at and began_at < end for start, end in self.spans)


@dataclass
class Loudspeakers:
    """A room's players and satellites."""

    programme: Loudspeaker = field(default_factory=Loudspeaker)
    music: Loudspeaker = field(default_factory=Loudspeaker)
    satellites: dict[str, Loudspeaker] = field(default_factory=dict)

    @property
    def replies_end_at(self) -> list[float]:
        """Return when each satellite that says it is speaking stops being believed."""
        return [each.spans[-1][1] for each in self.satellites.values() if each.is_on]

    def update(self, readings: Readings, now: float) -> None:
        """Take what sounds from now on."""
        self.programme.update(readings.media is Media.PROGRAMME, now)
        self.music.update(readings.media is Media.MUSIC, now)
        for key in self.satellites.keys() | readings.speaking_satellites:
            self.satellites.setdefault(key, Loudspeaker()).update(
                key in readings.speaking_satellites, now, limit_seconds=LONGEST_REPLY_SECONDS
            )

    def is_reply(self, speech: Speech, now: float) -> bool:
        """Return whether an utterance may be a satellite's own voice."""
        return any(each.overlaps(speech, now) for each in self.satellites.values())

    def media_during(self, speech: Speech, now: float) -> Media:
        """Return what played while an utterance was said."""
        if self.programme.overlaps(speech, now):
            return Media.PROGRAMME
        return Media.MUSIC if self.music.overlaps(speech, now) else Media.SILENT
