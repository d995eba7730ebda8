"""Who is enrolled, and the changes that can be made to that. No files and no audio."""

import re
import secrets
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import Literal

from ..classify.verdict import CLASSES, SpeakerClass
from .errors import HouseholdError
from .prints import StoredPrints

MAX_MEMBERS = 16
MAX_SAMPLES = 30
MAX_AUDIO_SECONDS = 120
"""For one member. It bounds the disk, the time to rebuild, and the size of an export."""
MAX_VOICES_OF_MEMBER = 8
MAX_OTHER_VOICES = 32
MAX_NAME_LENGTH = 64
_SENTENCE_SECONDS = 5.0

# Control codes, lone surrogates, and the marks that reverse the text around a name.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")
_PERSON = re.compile(r"person\.[a-z0-9_]{1,248}")


@dataclass(frozen=True)
class Clip:
    """The index's record of one sample."""

    id: str
    added: str
    origin: str
    seconds: float


LabelKind = Literal["member", "guest", "media", "assistant"]


@dataclass(frozen=True)
class VoiceLabel:
    """The index's record of what a user said that a recurring voice is."""

    id: str
    kind: LabelKind
    prints: StoredPrints
    clip_ids: tuple[str, ...] = ()
    """The member's clips that came with the label, and go with it."""


@dataclass(frozen=True, kw_only=True)
class Member:
    """An enrolled person. The id outlives renaming, export and import."""

    id: str
    name: str
    speaker_class: SpeakerClass
    person: str | None = None
    clips: tuple[Clip, ...] = ()
    voices: tuple[VoiceLabel, ...] = ()

    @property
    def clip_ids(self) -> set[str]:
        """Return the ids of the member's clips."""
        return {clip.id for clip in self.clips}

    @property
    def voice_ids(self) -> set[str]:
        """Return the ids of the voices that are labelled as the member's."""
        return {voice.id for voice in self.voices}

    @property
    def is_adult(self) -> bool:
        """Return whether the member's voice grants what is for adults only."""
        return self.speaker_class is not SpeakerClass.CHILD

    @property
    def is_overfull(self) -> bool:
        """Return whether the clips are more than a member may have."""
        seconds = sum(clip.seconds for clip in self.clips)
        return len(self.clips) > MAX_SAMPLES or seconds > MAX_AUDIO_SECONDS

    @property
    def is_full(self) -> bool:
        """Return whether there is no room for another sentence."""
        sentence = Clip(id="", added="", origin="", seconds=_SENTENCE_SECONDS)
        return replace(self, clips=(*self.clips, sentence)).is_overfull

    def with_clips(self, clips: Iterable[Clip], *, replace_oldest: bool = False) -> "Member":
        """Add the clips that are new and fit. Only with `replace_oldest` does any make way."""
        member = replace(self, clips=()) if replace_oldest else self
        for clip in clips:
            fuller = replace(member, clips=(*member.clips, clip))
            if clip.id not in self.clip_ids | member.clip_ids and not fuller.is_overfull:
                member = fuller
        if replace_oldest:
            member = replace(member, clips=(*self.clips, *member.clips))
            while member.is_overfull:
                member = replace(member, clips=member.clips[1:])
        return member

    def without_clips(self, clip_ids: Collection[str]) -> "Member":
        """Drop these clips."""
        return replace(self, clips=tuple(clip for clip in self.clips if clip.id not in clip_ids))


@dataclass(frozen=True)
class Roster:
    """All members in the order of joining, and the labelled voices that are no member's.

    Changes return a new roster.
    """

    members: tuple[Member, ...] = ()
    others: tuple[VoiceLabel, ...] = ()

    def __iter__(self) -> Iterator[Member]:
        return iter(self.members)

    @property
    def clip_ids(self) -> set[str]:
        """Return the ids of everybody's clips."""
        return {clip.id for member in self for clip in member.clips}

    @property
    def labels(self) -> dict[str, VoiceLabel]:
        """Return every labelled voice, by id."""
        of_members = (voice for member in self for voice in member.voices)
        return {voice.id: voice for voice in (*of_members, *self.others)}

    def get(self, member_id: str) -> Member | None:
        """Return the member with this id."""
        return next((member for member in self if member.id == member_id), None)

    def find(self, name: str) -> Member | None:
        """Return the member with this name, whatever its case."""
        key = clean_name(name).casefold()
        return next((member for member in self if member.name.casefold() == key), None)

    def named(self, name: str) -> Member:
        """Return the member with this name, who must exist."""
        if member := self.find(name):
            return member
        known = ", ".join(repr(member.name) for member in self) or "nobody"
        message = f"no member is named {name!r} (enrolled: {known})"
        raise HouseholdError("unknown_member", message, member=name)

    def linked_to(self, person: str | None) -> Member | None:
        """Return the member who is this Home Assistant person."""
        return next((member for member in self if person and member.person == person), None)

    def enrollee(self, name: str, speaker_class: str | None, person: str | None) -> Member:
        """Return the member, new or not, whom an enrolment is for, or refuse it."""
        person = clean_person(person)
        member = self.find(name) or self.linked_to(person)
        if member is None:
            name = clean_name(name)
            if speaker_class is None:
                message = f"{name!r} is new: give a class (male, female or child)"
                raise HouseholdError("class_required", message, member=name)
            member = Member(
                id=secrets.token_hex(8), name=name, speaker_class=clean_class(speaker_class)
            )
        elif person and member.person not in (None, person):
            message = f"{member.name!r} is already {member.person}"
            raise HouseholdError("name_taken", message, member=member.name)
        elif speaker_class and clean_class(speaker_class) is not member.speaker_class:
            raise HouseholdError(
                "class_differs",
                f"{member.name!r} is enrolled as {member.speaker_class}, not {speaker_class}: "
                "leave the class out to add samples, or change the member's class first",
                member=member.name,
                speaker_class=member.speaker_class.value,
            )
        member = replace(member, person=person or member.person)
        self.put(member)
        return member

    def put(self, *members: Member) -> "Roster":
        """Add members, or replace those with the same ids."""
        by_id = {member.id: member for member in (*self, *members)}
        for member, other in product(members, by_id.values()):
            if other.id == member.id:
                continue
            if other.name.casefold() == member.name.casefold():
                message = f"there is already a member {other.name!r}"
                raise HouseholdError("name_taken", message, member=other.name)
            if member.person and other.person == member.person:
                message = f"{other.person} is already {other.name!r}"
                raise HouseholdError(
                    "person_taken", message, member=other.name, person=other.person
                )
        if len(by_id) > MAX_MEMBERS:
            message = f"a household has at most {MAX_MEMBERS} members: forget one first"
            raise HouseholdError("household_full", message, limit=MAX_MEMBERS)
        return replace(self, members=tuple(by_id.values()))

    def put_others(self, *labels: VoiceLabel) -> "Roster":
        """Add voices that are no member's, or replace those with the same ids."""
        by_id = {label.id: label for label in (*self.others, *labels)}
        if len(by_id) > MAX_OTHER_VOICES:
            message = (
                f"at most {MAX_OTHER_VOICES} other voices can be labelled: take one back first"
            )
            raise HouseholdError("too_many_voices", message, limit=MAX_OTHER_VOICES)
        return replace(self, others=tuple(by_id.values()))

    def without(self, ids: Collection[str]) -> "Roster":
        """Drop these members, and these voices that are no member's."""
        members = tuple(member for member in self if member.id not in ids)
        return Roster(members, tuple(label for label in self.others if label.id not in ids))

    def without_clips(self, clip_ids: Collection[str]) -> "Roster":
        """Drop these clips, whoever has them."""
        return replace(self, members=tuple(member.without_clips(clip_ids) for member in self))

    def without_voice(self, voice_id: str) -> "Roster":
        """Drop a voice's label, whoever has it, and the clips that came with it."""
        roster = self.without({voice_id})
        for member in (member for member in self if voice_id in member.voice_ids):
            member = member.without_clips(self.labels[voice_id].clip_ids)
            voices = tuple(voice for voice in member.voices if voice.id != voice_id)
            roster = roster.put(replace(member, voices=voices))
        return roster


def clean_name(name: str) -> str:
    """Return a name in its one spelling. Names are only ever text: none becomes a path."""
    name = unicodedata.normalize("NFC", " ".join(name.split()))
    if not 0 < len(name) <= MAX_NAME_LENGTH or _UNPRINTABLE.search(name):
        message = f"a name is 1 to {MAX_NAME_LENGTH} printable characters, not {name[:80]!r}"
        raise HouseholdError("invalid_name", message, limit=MAX_NAME_LENGTH)
    return name


def clean_class(speaker_class: str) -> SpeakerClass:
    """Return a class that a member can have."""
    if speaker_class not in CLASSES:
        message = f"a class is male, female or child, not {speaker_class[:80]!r}"
        raise HouseholdError("invalid_class", message)
    return SpeakerClass(speaker_class)


def clean_person(person: str | None) -> str | None:
    """Return the id of a person entity, or None for no link."""
    if person and not _PERSON.fullmatch(person):
        message = f"a person is an entity id such as person.zoe, not {person[:80]!r}"
        raise HouseholdError("invalid_person", message)
    return person or None
