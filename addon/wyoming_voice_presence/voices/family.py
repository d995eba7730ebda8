"""What the household has said about voices, as far as listening goes."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from ..classify.verdict import SpeakerClass
from .recognition import Voices
from .samples import Sample, merge_samples


class VoiceKind(StrEnum):
    """What a user has said that a voice is."""

    MEMBER = "member"
    GUEST = "guest"
    MEDIA = "media"
    ASSISTANT = "assistant"

    @property
    def is_person(self) -> bool:
        """Return whether somebody is there when this voice speaks."""
        return self in (VoiceKind.MEMBER, VoiceKind.GUEST)


@dataclass(frozen=True, kw_only=True, eq=False)
class FamilyMember:
    """A member, who may have no voice yet."""

    id: str
    name: str
    speaker_class: SpeakerClass
    anchors: Sequence[Sample] = ()
    """The samples that a user enrolled or labelled."""
    learned: Sequence[Sample] = ()

    @property
    def is_child(self) -> bool:
        """Return whether the household counts them as a child."""
        return self.speaker_class is SpeakerClass.CHILD

    @cached_property
    def anchor(self) -> Sample:
        """Return the anchors as one. There must be some."""
        return merge_samples(self.anchors)

    @cached_property
    def profile(self) -> Sample:
        """Return the anchors and what was learned as one."""
        return merge_samples([*self.anchors, *self.learned])


@dataclass(frozen=True, kw_only=True, eq=False)
class VoiceAnswer:
    """A user's answer about a voice."""

    id: str
    kind: VoiceKind
    member_id: str | None
    sample: Sample


@dataclass(frozen=True, kw_only=True, eq=False)
class Family:
    """The household at one moment."""

    voices: Voices
    residents: Sequence[FamilyMember] = ()
    labels: Sequence[VoiceAnswer] = ()
    is_known: bool = False
    """Whether the user has said that these are all who live here."""
    can_redo: bool = False
    """Whether a change was just undone. If not, a member who has gone was forgotten."""

    @cached_property
    def voiced(self) -> list[FamilyMember]:
        """Return the members who have a voice."""
        return [resident for resident in self.residents if resident.anchors]

    @property
    def voiceless(self) -> list[FamilyMember]:
        """Return a new list of the members who have no voice yet."""
        return [each for each in self.residents if not each.anchors]

    def resident(self, member_id: str | None) -> FamilyMember | None:
        """Return the member with an id."""
        return next((each for each in self.residents if each.id == member_id), None)

    def voice_id(self, member_id: str) -> str:
        """Return a member's voice: the one that was first named as theirs, or else their own id."""
        return next((label.id for label in self.labels if label.member_id == member_id), member_id)
