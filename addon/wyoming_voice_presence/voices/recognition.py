"""Judge speech with the household in mind: adapted pitch, and names."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ..audio import Samples
from ..classify.calibration import FULL_SECONDS, softmax
from ..classify.engines import Engine, Opinion
from ..classify.evidence import Evidence, Part
from ..classify.verdict import CLASSES, SpeakerClass, Verdict
from ..speech.frames import Floats
from ..speech.utterances import Utterance, find_utterances
from .pitch_adaptation import adapt_pitch
from .samples import Sample as Sample
from .samples import derive_sample as derive_sample
from .samples import merge_samples as merge_samples
from .samples import pitch_overlap as pitch_overlap

GUEST_SHARE = 0.5
"""The prior chance of a guest of one class, where that of each member is one."""
LOOKALIKE_LOG_ODDS = 4.0
"""Averaged prints match more closely than single utterances, so this bar is a high one."""


@dataclass(frozen=True)
class Profile:
    """A member, as far as listening goes."""

    name: str
    speaker_class: SpeakerClass
    samples: Sequence[Sample]
    corrections: Sequence[Sample] = ()
    """The samples that a user labelled. Each also matches alone, so it overrides a wrong match."""
    id: str | None = None


def match_cues(voice: Sample, voice_print: Floats, pitch_counts: Floats, seconds: float) -> Floats:
    """Return what says whether speech is this voice, in the order of `match_weights`."""
    length = np.log(min(seconds, FULL_SECONDS))
    overlap = pitch_overlap(voice.pitch_counts, pitch_counts)
    return np.array([voice.voice_print @ voice_print, overlap, length, 1], np.float32)


class Voices:
    """The members' voices at one moment. Build a new one after each change."""

    def __init__(self, engine: Engine, profiles: Sequence[Profile] = ()) -> None:
        self.engine = engine
        self._members = [
            (profile, merge_samples(spoken))
            for profile in profiles
            if (spoken := [sample for sample in profile.samples if sample.speech_seconds])
        ]
        self._pitch_classes = adapt_pitch(
            engine.pitch_classes,
            [(profile.speaker_class, voice.pitch_counts) for profile, voice in self._members],
        )
        self._match_weights = np.array(engine.calibration.match_weights)

    def decide(self, evidence: Sequence[Evidence]) -> Verdict:
        """Return one verdict for all the evidence."""
        return self.engine.decide(evidence, self._judge)

    def refine(self, utterance: Utterance, evidence: Evidence) -> Evidence:
        """Return the evidence with the speaker model's print, where that can change a verdict."""
        return evidence

    def decide_recording(self, blocks: Iterable[Samples]) -> Verdict:
        """Return one verdict for a whole file, as for a command. This blocks."""
        utterances = find_utterances(blocks)
        return self.decide([self.refine(each, self.engine.analyse(each)) for each in utterances])

    def sounds_like(
        self, samples: Sequence[Sample], *, other_than: str | None = None
    ) -> str | None:
        """Return the member who is easily confused with these samples, if any."""
        spoken = [sample for sample in samples if sample.speech_seconds]
        if not spoken or not len(self._match_weights):
            return None
        new = merge_samples(spoken)
        log_odds = {
            profile.name: self._match_weights
            @ match_cues(voice, new.voice_print, new.pitch_counts, new.speech_seconds)
            for profile, voice in self._members
            if profile.name != other_than
        }
        closest = max(log_odds, key=log_odds.__getitem__, default=None)
        return closest if closest and log_odds[closest] > LOOKALIKE_LOG_ODDS else None

    def _judge(self, part: Part) -> Opinion:
        """Weigh each member against a guest of each class, by Bayes' rule.

        A member's odds are how well the sound's class fits the way that they sound, times how
        much better their print fits than a similar stranger's. So a tie between siblings names
        nobody yet is surely a child, and a teen gets the class that the household gave them.
        """
        sound = self.engine.calibration.probabilities(part, self._pitch_classes)
        if not self._members or not len(self._match_weights):
            return Opinion(sound)
        member_odds = [
            np.log(voice.probabilities @ sound + 1e-9)
            + max(
                self._match_weights
                @ match_cues(own, part.voice_print, part.pitch_counts, part.seconds)
                for own in (voice, *profile.corrections)
                if own.speech_seconds
            )
            for profile, voice in self._members
        ]
        chances = softmax(np.concatenate([np.log(GUEST_SHARE * sound + 1e-12), member_odds]))
        probabilities, members = chances[: len(CLASSES)], chances[len(CLASSES) :]
        for (profile, _), chance in zip(self._members, members, strict=True):
            probabilities[CLASSES.index(profile.speaker_class)] += chance
        best = int(members.argmax())
        sure = members[best] >= self.engine.bars.member
        profile = self._members[best][0]
        return Opinion(probabilities, profile.name, profile.id) if sure else Opinion(probabilities)
