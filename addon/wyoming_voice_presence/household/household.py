"""The enrolled household: every change to it, and the voices that follow from it."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from threading import Event

from ..audio import Samples
from ..voices.samples import Sample
from . import formats
from .enrolling import Candidate, admit
from .errors import HouseholdError
from .folder import HouseholdFolder
from .history import Index, Kind
from .labelling import name_voice
from .members import (
    Clip,
    LabelKind,
    Member,
    VoiceLabel,
    clean_class,
    clean_name,
    clean_person,
)
from .prints import StoredPrints
from .recordings import Recording, excerpt
from .results import Edit, Enrolment, Labelling
from .screening import Skip


class Household(HouseholdFolder):
    """The members in a data folder, and the changes to them.

    Setting a method's `cancel` abandons it, up to the moment that it commits.
    """

    def add_member(self, name: str, speaker_class: str, person: str | None = None) -> Edit:
        """Add somebody who lives here and has no voice yet. One who is here already stays."""
        with self._changing({}) as snapshot:
            member = snapshot.roster.enrollee(name, speaker_class, person)
            change = self._record(snapshot, snapshot.roster.put(member), "add", member=member.name)
        return Edit(member, change)

    def enroll(
        self,
        name: str,
        speaker_class: str | None,
        recordings: Sequence[Recording],
        *,
        person: str | None = None,
        force: bool = False,
        replace_oldest: bool = False,
        cancel: Event | None = None,
    ) -> Enrolment:
        """Add the usable recordings to a member, who needs a class only if new."""
        self.refresh().roster.enrollee(name, speaker_class, person)
        candidates = self._candidates(recordings, cancel)
        corrected = {each.clip.id for each in candidates if each.clip.origin == "correction"}

        with self._changing({each.clip.id: each.sample for each in candidates}) as snapshot:
            before = snapshot.roster.enrollee(name, speaker_class, person)
            member, skips = admit(
                snapshot, before, candidates, force=force, replace_oldest=replace_oldest
            )
            index, change = snapshot.index.changed(
                snapshot.roster.without_clips(corrected).put(member),
                "correct" if corrected else "enroll",
                member=member.name,
            )
            # A clip that the member has already is written too, which mends a damaged one.
            files = [each.data for each in candidates if each.clip.id in member.clip_ids]
            self._commit(snapshot, index, files, cancel)
        return self.report(before, member, change, [each.label for each in candidates], skips)

    def correct(
        self,
        name: str,
        samples: Samples,
        *,
        speaker_class: str | None = None,
        force: bool = False,
        replace_oldest: bool = False,
        cancel: Event | None = None,
    ) -> Enrolment:
        """Learn that an utterance was this member's, and so nobody else's."""
        if speaker_class is None:
            self.refresh().roster.named(name)
        utterance = [Recording("the utterance", samples, "correction")]
        return self.enroll(
            name,
            speaker_class,
            utterance,
            force=force,
            replace_oldest=replace_oldest,
            cancel=cancel,
        )

    def update(
        self,
        name: str,
        *,
        new_name: str | None = None,
        speaker_class: str | None = None,
        person: str | None = None,
    ) -> Edit:
        """Change what is given. An empty `person` removes the link."""
        with self._changing({}) as snapshot:
            old = snapshot.roster.named(name)
            new = replace(
                old,
                name=old.name if new_name is None else clean_name(new_name),
                speaker_class=clean_class(speaker_class or old.speaker_class),
                person=old.person if person is None else clean_person(person),
            )
            kind: Kind = "edit" if new.name == old.name else "rename"
            roster = snapshot.roster.put(new)
            change = self._record(snapshot, roster, kind, member=new.name, old_name=old.name)
        return Edit(new, change)

    def delete_sample(self, name: str, sample_id: str) -> Edit:
        """Stop using a sample. Its clip goes once the change is too old to undo."""
        with self._changing({}) as snapshot:
            member = snapshot.roster.named(name)
            if sample_id not in member.clip_ids:
                message = f"{member.name!r} has no such sample: it may have been deleted already"
                raise HouseholdError("unknown_sample", message, member=member.name)
            member = member.without_clips({sample_id})
            roster = snapshot.roster.put(member)
            change = self._record(snapshot, roster, "delete_sample", member=member.name)
        return Edit(member, change)

    def forget(self, name: str) -> Member:
        """Delete a member for good, even on a full disk.

        The whole undo history goes too: their voice may be in it under any name, because that
        is what corrections and deleted samples leave there.
        """
        with self._changing({}) as snapshot:
            member = snapshot.roster.named(name)
            index = Index(snapshot.roster.without({member.id}))
            clip_ids = snapshot.index.clip_ids | self._store.clips_ever_of(member.id)
            self._store.commit_deletion(index, delete=clip_ids - index.clip_ids)
            self._store.erase_from_kept_aside(member.id)
        return member

    def name_voice(
        self,
        voice_id: str,
        sample: Sample,
        name: str,
        *,
        speaker_class: str | None = None,
        person: str | None = None,
        recordings: Sequence[Recording] = (),
        force: bool = False,
        cancel: Event | None = None,
    ) -> Enrolment:
        """Label a recurring voice as a member's, and add those of its recordings that fit."""
        candidates = self._candidates(recordings, cancel)
        with self._changing({each.clip.id: each.sample for each in candidates}) as snapshot:
            before = snapshot.roster.enrollee(name, speaker_class, person)
            roster, skips = name_voice(snapshot, before, voice_id, sample, candidates, force=force)
            member = roster.named(before.name)
            index, change = snapshot.index.changed(roster, "name_voice", member=member.name)
            files = [each.data for each in candidates if each.clip.id in member.clip_ids]
            self._commit(snapshot, index, files, cancel)
        return self.report(before, member, change, [each.label for each in candidates], skips)

    def label_voice(self, voice_id: str, sample: Sample, kind: LabelKind) -> Labelling:
        """Label a recurring voice as a guest's, as media or as the assistant's own."""
        label = VoiceLabel(voice_id, kind, StoredPrints.of(self._engine, sample))
        with self._changing({}) as snapshot:
            roster = snapshot.roster.without_voice(voice_id).put_others(label)
            return Labelling(self._record(snapshot, roster, "label_voice", label=kind))

    def unlabel_voice(self, voice_id: str) -> Labelling:
        """Take a voice's label back, with the clips that came with it. Without one, do nothing."""
        with self._changing({}) as snapshot:
            roster = snapshot.roster.without_voice(voice_id)
            return Labelling(self._record(snapshot, roster, "unlabel_voice"))

    def learn(self, member_id: str, samples: Sequence[Sample]) -> None:
        """Replace the prints that were learned of a member, unless the member has gone."""
        with self._changing({}) as snapshot:
            if (member := snapshot.roster.get(member_id)) and snapshot.anchors(member):
                self._store.learned.write(member_id, samples)

    def reset_learning(self, name: str) -> Edit:
        """Delete the prints that were learned of a member. Their samples and voices stay."""
        with self._changing({}) as snapshot:
            member = snapshot.roster.named(name)
            self._store.learned.keep_only({each.id for each in snapshot.roster} - {member.id})
        return Edit(member, None)

    def _candidates(self, recordings: Sequence[Recording], cancel: Event | None) -> list[Candidate]:
        now = datetime.now(UTC).strftime(formats.TIME_FORMAT)
        candidates = []
        for recording in recordings:
            data = formats.encode_clip(excerpt(recording.samples))
            clip = Clip(formats.clip_id(data), now, recording.origin, formats.clip_seconds(data))
            candidates.append(Candidate(recording.label, clip, data, self._analyse(data, cancel)))
        return candidates

    def report(
        self,
        before: Member,
        member: Member,
        change: str | None,
        labels: Sequence[str],
        skips: Sequence[Skip | None],
    ) -> Enrolment:
        """Return what became of the recordings with these labels."""
        described = self.snapshot.describe(member)
        return Enrolment(
            member=member,
            change=change,
            added=len(member.clip_ids - before.clip_ids),
            displaced=len(before.clip_ids - member.clip_ids),
            skipped=[(label, skip) for label, skip in zip(labels, skips, strict=True) if skip],
            needs_samples=described["needs_samples"],
            sounds_like=described["sounds_like"],
            sounds_like_child=described["sounds_like_child"],
        )
