"""Which overheard speech a room accepts, and which names it believes."""

from dataclasses import dataclass

from .chatter import FEWEST_STRANGERS, Chatter
from .model import DEFAULT_TIMES, NEVER, Media, RoomSettings, Speech
from .occupancy import LEAVING_SECONDS, Occupancy
from .occupants import Occupant
from .roster import RoomRoster

ENROLLED_STRANGER_WINDOW_SECONDS = 240.0
"""Once members have voices, people who live there are named before long, and a radio is not."""
NAMES_RUNNING = 3
"""So many names in a row outweigh a crowd, where there is no motion sensor to ask."""
NAMES_WHILE_AWAY = 3
"""So many names outweigh a phone that says that its owner is out."""
SECOND_NAME_SECONDS = 600.0
"""In a crowd, a name must follow another within this time."""
STIRRING_SECONDS = 60.0
"""Somebody who has come in spoke no later than this after the last motion."""
EVEN_SHARE = 0.5
"""With no more than this share of the voices like theirs, a newcomer must be named again."""
LEAST_SHARE = 0.25
"""A member has at least this share of the voices like theirs, and a lucky match far less."""
OTHER_CLASS_WEIGHT = 1 / 3
"""Strangers of another class get a member's name too, but less often."""
RECENT_SECONDS = 1200.0
"""A member who has not been heard for longer is a newcomer again."""
LEAST_CHILD_SHARE_OVER_PROGRAMME = 0.75
"""Children sound so alike that one in five on television can get a child's name."""
LEAST_CHILD_SHARE_OF_STRANGERS = 0.3
"""Where members are named, a child among mostly adult strangers is one of them, misheard."""
SILENCED_SECONDS = 120.0
"""A radio that has said nothing for this long, with somebody about, has been switched off."""
ON_TRIAL_SECONDS = 120.0
"""A newcomer's name is taken back if it is not repeated and a crowd follows within this time."""


def stranger_window_seconds(settings: RoomSettings, *, is_enrolled: bool) -> float:
    """Return the user's time, or else the one that suits the home."""
    automatic_seconds = ENROLLED_STRANGER_WINDOW_SECONDS if is_enrolled else None
    return settings.seconds("stranger_window_seconds", automatic_seconds)


@dataclass(frozen=True, kw_only=True)
class Admission:
    """A room at the moment of an overheard utterance, which its chatter already holds."""

    at: float
    media: Media
    is_occupied: bool
    chatter: Chatter
    occupancy: Occupancy
    roster: RoomRoster
    settings: RoomSettings

    def accepts_stranger(self, speech: Speech, *, is_enrolled: bool) -> bool:
        """Return whether something vouches for a voice that has no name."""
        occupants, motion = self.roster.occupants.values(), self.occupancy.motion
        may_fill_room = not motion.working and self.media is Media.SILENT
        if self.media is Media.PROGRAMME or not (self.is_occupied or may_fill_room):
            return False
        if (
            is_enrolled
            and speech.speaker_class == "child"
            and self.chatter.share_of_strangers("child") < LEAST_CHILD_SHARE_OF_STRANGERS
        ):
            return False
        is_guest = speech.voice_kind == "guest"
        is_placed = any(each.placement for each in occupants)
        if is_guest or is_placed or self.occupancy.is_shut_in(occupants):
            return True
        vouched_at = max(
            motion.on_until if motion.working else self.chatter.unbroken_since,
            max((each.sure.at for each in occupants), default=NEVER),
        )
        window_seconds = stranger_window_seconds(self.settings, is_enrolled=is_enrolled)
        return self.at - vouched_at <= window_seconds

    def believes(self, member: str, speaker_class: str) -> bool:
        """Return whether a name is the member's own, and no lucky match."""
        chatter, motion = self.chatter, self.occupancy.motion
        occupant = self._recent_occupant(member)
        is_programme = self.media is Media.PROGRAMME
        is_child_over_programme = is_programme and speaker_class == "child"
        # A child on television can get a woman's name.
        also = ("child",) if is_programme and speaker_class == "female" else ()
        share = chatter.share(member, (speaker_class, *also), others_weight=OTHER_CLASS_WEIGHT)
        stands_out = bool(occupant) or share > EVEN_SHARE
        if stands_out and not (chatter.is_crowded or is_child_over_programme):
            return True
        still_seconds = self.at - motion.on_until
        if (occupant and self._cannot_have_left(occupant)) or self._has_crowd_been_silenced():
            return True
        if not motion.working and not self.is_occupied and not is_child_over_programme:
            return chatter.names_running(member) >= NAMES_RUNNING and share > EVEN_SHARE
        named_at = chatter.named_before_at(member)
        if not self.is_occupied or self.at - named_at > SECOND_NAME_SECONDS:
            return False
        if is_child_over_programme:
            has_come = still_seconds <= self.settings.media_child_window_seconds
            among_children = chatter.share(member, (speaker_class,), others_weight=0)
            return among_children >= LEAST_CHILD_SHARE_OVER_PROGRAMME and (
                bool(occupant and occupant.sure.is_sure) or (has_come and share >= LEAST_SHARE)
            )
        has_come = not motion.working or motion.on_until >= named_at - STIRRING_SECONDS
        if is_programme and occupant and occupant.sure.is_sure and motion.working:
            return has_come
        return share >= LEAST_SHARE and (bool(occupant) or has_come)

    def lucky_matches(self) -> list[str]:
        """Return the newcomers whose one moment now looks like the start of a broadcast."""
        is_stirring = self.at - self.occupancy.motion.on_until <= LEAVING_SECONDS
        if is_stirring and self.media is not Media.PROGRAMME:
            return []
        return [
            member
            for member, occupant in self.roster.occupants.items()
            if member
            and not occupant.placement
            and not any(remark.is_command for remark in occupant.remarks)
            and (first_at := occupant.remarks[0].at) > self.at - ON_TRIAL_SECONDS
            and self.chatter.strangers_since(first_at)
            == self.chatter.strangers_since(occupant.heard_at)
            > FEWEST_STRANGERS
        ]

    def _has_crowd_been_silenced(self) -> bool:
        """Return whether somebody has moved and no stranger has spoken for a while."""
        since = self.at - SILENCED_SECONDS
        return (
            self.media is not Media.PROGRAMME
            and self.occupancy.motion.on_until > since
            and not self.chatter.strangers_since(since)
        )

    def _recent_occupant(self, member: str) -> Occupant | None:
        occupant = self.roster.occupants.get(member, Occupant())
        is_recent = occupant.placement or self.at - occupant.heard_at <= RECENT_SECONDS
        return occupant if is_recent else None

    def _cannot_have_left(self, occupant: Occupant) -> bool:
        """Return whether a member is placed here, or has not passed a sensor since they spoke."""
        motion = self.occupancy.motion
        return bool(occupant.placement) or (
            self.is_occupied
            and occupant.heard_at > motion.on_until
            and self.at - motion.on_until <= DEFAULT_TIMES["stranger_window_seconds"]
        )
