"""What a room has heard lately, and whether a member's name in it can be believed.

A radio has hundreds of voices, and now and then one of them gets a member's name for as long as
it talks. A real member is named again and again, at separate moments.
"""

from collections.abc import Collection
from dataclasses import dataclass, field, replace

from .model import NEVER, Relabelling, Speech

MEMORY_SECONDS = 900.0
MEMORY_UTTERANCES = 40
FEWEST_STRANGERS = 2
"""Fewer unnamed utterances than this are no crowd, unless a programme is known to play."""
SEPARATE_SECONDS = 60.0
"""Names this far apart belong to separate moments, even with nobody heard between them."""
BREAK_SECONDS = 90.0
"""People fall silent for this long now and then, and a radio does not."""


@dataclass(frozen=True)
class Snippet:
    """One utterance, whether or not it was accepted."""

    at: float
    utterance_id: str | None
    voice: str | None
    member: str | None
    speaker_class: str
    is_command: bool
    is_over_programme: bool


@dataclass
class Chatter:
    """The latest utterances in a room, the last one last."""

    snippets: list[Snippet] = field(default_factory=list)
    unbroken_since: float = NEVER
    """When the talk last began after a break."""

    def add(self, speech: Speech, at: float, *, is_over_programme: bool) -> None:
        """Note an utterance. A programme's are forgotten when it is over."""
        if not self.snippets or at - self.snippets[-1].at >= BREAK_SECONDS:
            self.unbroken_since = at
        kept = [
            each
            for each in self.snippets[1 - MEMORY_UTTERANCES :]
            if each.at > at - MEMORY_SECONDS and (is_over_programme or not each.is_over_programme)
        ]
        if not kept:
            self.unbroken_since = at
        new = Snippet(
            at,
            speech.utterance_id,
            speech.voice,
            speech.member,
            speech.speaker_class,
            speech.is_command,
            is_over_programme,
        )
        self.snippets = [*kept, new]

    def relabel(self, change: Relabelling) -> None:
        """Give utterances the name that a user says they should have had."""
        self.snippets = [
            replace(each, member=change.member)
            if change.concerns(each.utterance_id, each.voice)
            else each
            for each in self.snippets
        ]

    def forget(self, member: str) -> None:
        """Drop a member's utterances."""
        self.snippets = [each for each in self.snippets if each.member != member]

    @property
    def is_crowded(self) -> bool:
        """Return whether a known programme talks, or most of what is overheard has no name."""
        strangers = self.strangers_since(NEVER)
        if self.snippets[-1].is_over_programme:
            return strangers > 0
        return strangers >= FEWEST_STRANGERS and 2 * strangers >= len(self.snippets) - 1

    def strangers_since(self, time: float) -> int:
        """Return how many unnamed utterances were overheard after a time."""
        return sum(not (each.member or each.is_command) for each in self.snippets if each.at > time)

    def share_of_strangers(self, speaker_class: str) -> float:
        """Return the share of the unnamed utterances that are of one class."""
        classes = [each.speaker_class for each in self.snippets if not each.member]
        return classes.count(speaker_class) / len(classes) if classes else 1.0

    def names(self, member: str) -> int:
        """Return how often a member was named. A command counts twice, since no radio gives one."""
        return sum(1 + each.is_command for each in self.snippets if each.member == member)

    def names_running(self, member: str) -> int:
        """Return how many of the last utterances in a row had a member's name."""
        others = (n for n, each in enumerate(reversed(self.snippets)) if each.member != member)
        return next(others, len(self.snippets))

    def share(self, member: str, classes: Collection[str], *, others_weight: float) -> float:
        """Return a member's share of their own and strangers' utterances.

        Strangers of these classes, or of none for sure, count in full.
        """
        own = sum(each.member == member for each in self.snippets)
        strangers = sum(
            1 if each.speaker_class in (*classes, "uncertain") else others_weight
            for each in self.snippets
            if not each.member
        )
        return own / max(own + strangers, 1)

    def named_before_at(self, member: str) -> float:
        """Return when a member was last named at a moment separate from the last utterance."""
        last, earlier = self.snippets[-1], self.snippets[: -self.names_running(member) or None]
        times = [each.at for each in earlier if each.member == member] + [
            each.at
            for each in self.snippets
            if each.member == member and each.at <= last.at - SEPARATE_SECONDS
        ]
        return max(times, default=NEVER)
