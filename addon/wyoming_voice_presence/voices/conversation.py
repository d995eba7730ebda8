"""Follow who is speaking, across turns and rooms."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..audio import SAMPLE_RATE_HZ, Samples
from ..classify.evidence import Evidence
from ..classify.verdict import Verdict
from ..speech.utterances import Utterance
from .recognition import Voices


@dataclass(frozen=True, eq=False)
class Turn:
    """The part of an utterance that one person speaks."""

    start_seconds: float
    """From the start of the stream, like the utterance's."""
    samples: Samples
    evidence: Evidence
    verdict: Verdict

    @property
    def seconds(self) -> float:
        """Return the length."""
        return len(self.samples) / SAMPLE_RATE_HZ


class Conversation:
    """What has just been said. Threads can share it."""

    def hear(self, voices: Voices, utterance: Utterance, *, at: float) -> list[Turn]:
        """Return an utterance's turns, in order. This blocks."""
        evidence = voices.engine.analyse(utterance)
        verdict = voices.decide([evidence])
        return [Turn(utterance.start_seconds, utterance.samples, evidence, verdict)]

    def decide_command(self, voices: Voices, evidence: Sequence[Evidence], *, at: float) -> Verdict:
        """Return a command's one verdict. This is cheap."""
        return voices.decide(evidence)

    def forget(self) -> None:
        """Drop all that has been heard."""
