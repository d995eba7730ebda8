"""Judge speech with the household in mind: adapted pitch, and names."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import compress

import numpy as np

from ..audio import Samples
from ..classify.engines import Engine, Opinion
from ..classify.evidence import Evidence, Part, Word, pool
from ..classify.verdict import CHILD, CLASSES, SpeakerClass, Verdict
from ..speech.utterances import Utterance, find_utterances
from .changes import Anchor
from .child_words import (
    child_over_man_chance,
    child_word_chance,
    heard_word_log_odds,
    suspect_words,
)
from .excerpts import excerpt, spoken_samples
from .likeness import SAME_VOICE, likeness
from .matching import GUEST_SHARE, Matcher
from .matching import Profile as Profile
from .pitch_adaptation import adapt_pitch
from .samples import Sample, merge_samples

LEAST_FIT = 0.002
"""A member whose class fits a sound less than this is not worth running the speaker model for."""
ENOUGH_SPEAKER_SECONDS = 8.0
"""More of one voice tells the speaker model next to nothing."""
TIMED_PIECES = 8
"""Of a long file, only the batch of this many pieces with the most doubtful word keeps its
timelines, so that memory stays flat."""


class Voices:
    """The members' voices at one moment. Build a new one after each change.

    "Chances" are for a guest of each class, and then for each of `profiles`.
    """

    def __init__(self, engine: Engine, profiles: Sequence[Profile] = ()) -> None:
        self.engine = engine
        members = [
            (profile, merge_samples(spoken))
            for profile in profiles
            if (spoken := [sample for sample in profile.samples if sample.speech_seconds])
        ]
        self._pitch_classes = adapt_pitch(
            engine.pitch_classes,
            [(profile.speaker_class, voice.pitch_counts) for profile, voice in members],
        )
        self._members = members if engine.gives_names else []
        self.profiles = [profile for profile, _ in self._members]
        """The members who can be named."""
        self.matcher = Matcher(engine, self._members) if self._members else None
        self.anchors = [
            Anchor(voice.voice_print, voice.speech_seconds, voice.probabilities, is_child)
            for profile, voice in self._members
            for is_child in [profile.speaker_class == SpeakerClass.CHILD]
        ]
        classes = [CLASSES.index(profile.speaker_class) for profile in self.profiles]
        self._classes = np.eye(len(CLASSES))[classes]

    def sound(self, part: Part) -> np.ndarray:
        """Return the chance of each class, by the sound alone."""
        return self.engine.calibration.probabilities(part, self._pitch_classes)

    def chances(
        self, part: Part, *, guest_share: float = GUEST_SHARE, sound: np.ndarray | None = None
    ) -> np.ndarray:
        """Return who may have spoken a part. `sound` saves judging its class again."""
        sound = self.sound(part) if sound is None else sound
        return self.matcher.chances(part, sound, guest_share=guest_share) if self.matcher else sound

    def opinion(self, chances: np.ndarray) -> Opinion:
        """Sum chances by class, and name the member who is likely enough.

        So a tie between siblings names nobody yet is surely a child, and a teen gets the class
        that the household gave them.
        """
        guests, members = chances[: len(CLASSES)], chances[len(CLASSES) :]
        probabilities = self.engine.as_stranger(guests).probabilities + members @ self._classes
        if not self.profiles or members.max() < self.engine.bars.member:
            return Opinion(probabilities)
        profile = self.profiles[int(members.argmax())]
        return Opinion(probabilities, profile.name, profile.id)

    def judge(self, part: Part) -> Opinion:
        """Return the opinion of a part by itself."""
        return self.opinion(self.chances(part))

    def decide(self, evidence: Sequence[Evidence], opinion: Opinion | None = None) -> Verdict:
        """Return one verdict for all the evidence. It is not adult if any word may be a child's.

        `opinion` is of the whole, for a caller that knows more than this evidence.
        """
        return self.deciding(evidence)(opinion=opinion)

    def deciding(self, evidence: Sequence[Evidence]) -> Callable[..., Verdict]:
        """Return what decides as `decide` does for any `opinion`, weighing the words once."""
        child_word = cache(partial(self._child_word, evidence))
        return partial(self.engine.decide, evidence, self.judge, child_word=child_word)

    def could_name(self, part: Part) -> bool:
        """Return whether there is a speaker model, and a member whom it might find in a part."""
        if not self.engine.speaker_model or not self.matcher:
            return False
        return bool(self.matcher.fits(self.sound(part)).max() > LEAST_FIT)

    def refine(self, utterance: Utterance, evidence: Evidence) -> Evidence:
        """Add the speaker model's prints to a piece of a command, where they can change a verdict.

        This blocks.
        """
        model, parts = self.engine.speaker_model, self.engine.speech_parts([evidence])
        if not model or not parts or not self.could_name(pool(parts)):
            return evidence
        speaker_print = model.embed(spoken_samples(utterance))
        parts = [
            replace(part, speaker_print=speaker_print, speaker_seconds=part.seconds)
            for part in evidence.parts
        ]
        evidence = replace(evidence, parts=parts)
        timeline = evidence.timeline
        if not timeline or self.judge(pool(parts)).probabilities.argmax() == CHILD:
            return evidence
        words = []
        for first, last in suspect_words(timeline, self.engine.calibration, self.anchors):
            word = excerpt(utterance, range(*timeline.edges[[first, last]]))
            part = pool(self.engine.analyse(word).parts)
            own = model.embed(spoken_samples(word))
            words.append(
                Word(first, last, replace(part, speaker_print=own, speaker_seconds=part.seconds))
            )
        return replace(evidence, words=words)

    def decide_recording(self, blocks: Iterable[Samples]) -> Verdict:
        """Return one verdict for a whole file, as for a command. This blocks."""
        heard: list[Evidence] = []
        timed: list[Evidence] = []
        speaker_seconds = 0.0
        for utterance in find_utterances(blocks):
            evidence = self.engine.analyse(utterance)
            if speaker_seconds < ENOUGH_SPEAKER_SECONDS or self._is_doubtful(evidence):
                evidence = self.refine(utterance, evidence)
                speaker_seconds += sum(part.speaker_seconds for part in evidence.parts)
            timed.append(evidence)
            if len(timed) == 2 * TIMED_PIECES:
                halves = timed[:TIMED_PIECES], timed[TIMED_PIECES:]
                cleared, timed = sorted(halves, key=self._child_word)
                heard += [replace(each, timeline=None, words=()) for each in cleared]
        return self.decide(heard + timed)

    def sounds_like(
        self, samples: Sequence[Sample], *, other_than: str | None = None
    ) -> str | None:
        """Return the member who is easily confused with these samples, if any."""
        spoken = [sample for sample in samples if sample.speech_seconds]
        if not spoken:
            return None
        new = merge_samples(spoken)
        alike = {
            profile.name: likeness(self.engine, new, [voice])
            for profile, voice in self._members
            if profile.name != other_than
        }
        closest = max(alike, key=alike.__getitem__, default=None)
        return closest if closest and alike[closest] > SAME_VOICE else None

    def _is_doubtful(self, evidence: Evidence) -> bool:
        return bool(self.engine.speaker_model) and self.decide([evidence]).age_group == "uncertain"

    def _child_word(self, evidence: Sequence[Evidence]) -> float:
        calibration = self.engine.calibration
        parts = self.engine.speech_parts([each for each in evidence if each.timeline])
        if not parts:
            return 0.0
        speakers = self.chances(pool(parts))[len(CLASSES) :] if self.matcher else np.empty(0)

        def weigh(word: Word) -> float:
            if not self.matcher:
                return 0.0
            log_odds = self.matcher.log_odds(word.part)
            return heard_word_log_odds(word, calibration, self.anchors, speakers, log_odds)

        chance = child_word_chance(evidence, calibration, self.anchors, weigh)
        if not self.engine.gives_names:
            return chance
        speaker = next(compress(self.anchors, speakers > 0.5), None)
        return max(chance, child_over_man_chance(parts, calibration, speaker))
