"""Follow who is speaking, across turns and rooms."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..audio import SAMPLE_RATE_HZ, Samples
from ..classify.evidence import Evidence, Part, pool
from ..classify.prints import unit
from ..classify.timeline import Timeline
from ..classify.verdict import CLASSES, NO_SPEECH, AgeGroup, Verdict
from ..speech.frames import FRAME_SECONDS
from ..speech.utterances import Utterance
from .changes import find_changes
from .excerpts import excerpt, spoken_samples
from .joining import Segment, join_segments
from .matching import GUEST_SHARE
from .overlap import split_overlap
from .recent_voices import Judgement, RecentVoices
from .recognition import Voices

SCRAP_SECONDS = 0.8
"""Less speech than this, cut out of an utterance, is as often a breath, a noise or one odd
syllable as a new speaker. It is a turn only if a known voice claims it."""
LEAST_PRINTED_SECONDS = 0.6
"""Of a scrap, the speaker model hears no less than this."""
CLAIMED = 0.76
"""The chance at which a voice claims a scrap: the usual bar for a name."""
COMMAND_LOG_ODDS = 3.0
"""What follows a wake word is speech 19 times in 20, which lowers the bar by this much."""
LEAST_PAUSE_DB = 8.0
"""Where the level dips less than this at a cut, the two speakers may have overlapped."""
EXCERPT_SECONDS, MAX_EXCERPTS = 2.0, 3
"""The speaker model hears a turn in excerpts of at most this, until the answer is settled."""


@dataclass(frozen=True, eq=False)
class Turn:
    """The part of an utterance that one person speaks."""

    start_seconds: float
    """From the start of the stream, like the utterance's."""
    samples: Samples
    evidence: Evidence
    verdict: Verdict
    overlapped: bool = False
    """Whether another voice may be in it, so that nothing should be learned from it."""

    @property
    def seconds(self) -> float:
        """Return the length."""
        return len(self.samples) / SAMPLE_RATE_HZ


class Conversation:
    """What has just been said, in any room. Threads can share it."""

    def __init__(self) -> None:
        self._recent = RecentVoices()

    def hear(self, voices: Voices, utterance: Utterance, *, at: float) -> list[Turn]:
        """Return an utterance's turns in order, or one with no speech. This blocks.

        `at` is when it began, in seconds on any one clock.
        """
        return self.follow(voices, utterance, voices.engine.analyse(utterance), at=at)

    def follow(
        self, voices: Voices, utterance: Utterance, evidence: Evidence, *, at: float
    ) -> list[Turn]:
        """Do as `hear` does, for an utterance that the engine has analysed."""
        parts = voices.engine.speech_parts([evidence])
        if not evidence.timeline or not parts:
            return [Turn(utterance.start_seconds, utterance.samples, evidence, NO_SPEECH)]
        # The longest go first, so that they are the context of the short ones.
        found = sorted(self._split(voices, evidence.timeline, at=at), key=lambda x: -x[1].seconds)
        segments = [self._identify(voices, utterance, *each, at=at, is_cut=True) for each in found]
        if not any(segment.is_turn for segment in segments):
            whole = range(len(evidence.pitch_hz))
            segments = [self._identify(voices, utterance, whole, pool(parts), at=at, is_cut=False)]
        return [
            _turn(voices, utterance, evidence, each)
            for segment in join_segments(voices, segments)
            for each in split_overlap(voices, segment)
        ]

    def decide_command(self, voices: Voices, evidence: Sequence[Evidence], *, at: float) -> Verdict:
        """Return a command's one verdict. Context alone never makes it an adult's."""
        if not (parts := voices.engine.speech_parts(evidence)):
            return voices.decide(_as_speech(evidence, voices.engine.calibration.speech_bar))
        decide = voices.deciding(evidence)
        alone, whole = decide(), pool(parts)
        judgement = self._recent.judge(voices, whole, at=at, guest_share=GUEST_SHARE)
        if alone.age_group is not AgeGroup.UNCERTAIN:  # A doubtful one may hold two voices.
            self._recent.remember(voices, whole, judgement, at=at)
        if alone.member:
            return alone
        verdict = decide(opinion=voices.opinion(judgement.chances))
        gained = verdict.age_group is AgeGroup.ADULT and alone.age_group is not AgeGroup.ADULT
        return alone if gained or _claims(verdict) == _claims(alone) else verdict

    def forget(self) -> None:
        """Drop all that has been heard."""
        self._recent.forget()

    def _split(self, voices: Voices, timeline: Timeline, *, at: float) -> list[tuple[range, Part]]:
        """Return the frames and measurements between changes of speaker, if there are any."""
        calibration = voices.engine.calibration
        anchors = voices.anchors + self._recent.anchors(at=at)
        edges = np.array(
            find_changes(timeline, calibration, anchors, has_members=bool(voices.profiles))
        )
        if len(edges) == 2:
            return []
        stretches, frames = timeline.between(edges[:-1], edges[1:]), timeline.edges[edges]
        is_speech = (stretches.speech_score > calibration.speech_bar) & (stretches.seconds > 0)
        spoken = np.flatnonzero(is_speech).tolist()
        return [(range(*frames[row : row + 2]), Part.of(stretches, row)) for row in spoken]

    def _identify(
        self,
        voices: Voices,
        utterance: Utterance,
        frames: range,
        part: Part,
        *,
        at: float,
        is_cut: bool,
    ) -> Segment:
        """Judge a stretch in its context, with as little of the speaker model as will do."""
        guest_share = self._recent.guest_share(voices, at=at)

        def judge(part: Part) -> Judgement:
            return self._recent.judge(voices, part, at=at, guest_share=guest_share)

        judgement, model = judge(part), voices.engine.speaker_model
        if is_cut and not _is_claimed(judgement) and len(frames) * FRAME_SECONDS >= SCRAP_SECONDS:
            # Its neighbours have coloured it: beside speech, even a creak looks like speech.
            part = pool(voices.engine.analyse(excerpt(utterance, frames)).parts)
            judgement = judge(part)
        is_noise = part.speech_score <= voices.engine.calibration.speech_bar
        is_scrap = is_cut and (part.seconds < SCRAP_SECONDS or is_noise)
        is_too_little = is_scrap and (part.seconds < LEAST_PRINTED_SECONDS or is_noise)
        if model and not (judgement.is_settled or is_too_little) and voices.could_name(part):
            audio = spoken_samples(excerpt(utterance, frames))
            excerpts = np.array_split(audio, np.ceil(len(audio) / SAMPLE_RATE_HZ / EXCERPT_SECONDS))
            prints = []
            for each in excerpts[:MAX_EXCERPTS]:
                prints.append(model.embed(each))
                seconds = part.seconds * len(prints) / len(excerpts)
                part = replace(
                    part, speaker_print=unit(np.sum(prints, axis=0)), speaker_seconds=seconds
                )
                if (judgement := judge(part)).is_settled:
                    break
        chances = judgement.chances
        if is_scrap and not _is_claimed(judgement):
            return Segment(frames, part, chances, voice=None, is_turn=False)
        voice = self._recent.remember(voices, part, judgement, at=at)
        return Segment(frames, part, chances, voice=voice, is_turn=True)


def _as_speech(evidence: Sequence[Evidence], speech_bar: float) -> list[Evidence]:
    """Return the likeliest part of a command as barely speech, unless it is plainly a noise."""
    parts = [(part, each.pitch_hz) for each in evidence for part in each.parts]
    best = max(parts, key=lambda pair: pair[0].speech_score, default=None)
    if not best or best[0].speech_score < speech_bar - COMMAND_LOG_ODDS:
        return []
    return [Evidence([replace(best[0], speech_score=np.nextafter(speech_bar, np.inf))], best[1])]


def _claims(verdict: Verdict) -> tuple[object, ...]:
    return verdict.speaker_class, verdict.age_group, verdict.member


def _is_claimed(judgement: Judgement) -> bool:
    return bool(judgement.chances[len(CLASSES) :].max(initial=judgement.linked) >= CLAIMED)


def _turn(voices: Voices, utterance: Utterance, whole: Evidence, segment: Segment) -> Turn:
    own = excerpt(utterance, segment.frames)
    evidence = Evidence([segment.part], whole.pitch_hz[segment.frames.start : segment.frames.stop])
    verdict = voices.decide([evidence], voices.opinion(segment.chances))
    overlapped = segment.overlapped or _runs_on(whole.timeline, segment.frames)
    return Turn(own.start_seconds, own.samples, evidence, verdict, overlapped)


def _runs_on(timeline: Timeline | None, frames: range) -> bool:
    """Return whether a turn meets other sound with no pause between."""
    if not timeline:
        return False
    edges = np.searchsorted(timeline.edges, [frames.start, frames.stop])
    return bool(timeline.pauses_db[edges].min() < LEAST_PAUSE_DB)
