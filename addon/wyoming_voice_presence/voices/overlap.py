"""Show both speakers where a man and a child talk at once.

A mix of voices has nobody's print. But a man's pitch and a child's do not meet, and the network
finds both in the mix and no woman. A woman and a child at once look like either of them alone.
"""

import numpy as np

from ..classify.pitch_votes import BINS_HZ
from ..classify.verdict import CHILD, CLASSES, MALE
from .joining import Segment
from .recognition import Voices

MIN_SECONDS = 1.0
LOW_HZ, HIGH_HZ = 160, 200
# Chosen on dev speakers, so that one child alone shows a man, or one man a child, under 1 in 200.
MIN_LOW_FRAMES, LOW_SHARE, HIGH_SHARE = 20, 0.35, 0.1
MAN_OVER_WOMAN, CHILD_OVER_MAN = -0.5, (-1.5, 2.5)
CHILD_OVER_WOMAN = 2.0
"""These three are differences of the first step's calibrated logits."""
DOUBT = 0.05
"""The chance that is left to each other class. So `strict` caution finds no adult in a mix."""


def split_overlap(voices: Voices, segment: Segment) -> list[Segment]:
    """Return a turn as it is, or as a man's and another's with the same frames."""
    part = segment.part
    if not voices.engine.gives_names or part.seconds < MIN_SECONDS:
        return [segment]
    man, woman, child = voices.engine.calibration.first.logits(dict(part.scores), part.seconds)
    voiced, low = part.pitch_counts.sum(), part.pitch_counts[BINS_HZ < LOW_HZ].sum()
    has_man = (
        low >= max(MIN_LOW_FRAMES, LOW_SHARE * voiced)
        and man - woman > MAN_OVER_WOMAN
        and CHILD_OVER_MAN[0] < child - man < CHILD_OVER_MAN[1]
        # Whoever is enrolled as a child with such a voice must not bring an adult along.
        and not _is_childs(voices, segment)
    )
    has_high_voice = part.pitch_counts[BINS_HZ >= HIGH_HZ].sum() > HIGH_SHARE * voiced
    if not has_man or not has_high_voice:
        return [segment]
    mixed = segment._replace(overlapped=True)

    def only(speaker_class: int) -> Segment:
        sound = np.where(np.arange(len(CLASSES)) == speaker_class, 1 - 2 * DOUBT, DOUBT)
        return mixed._replace(chances=voices.chances(part, sound=sound))

    has_child = child > max(man, woman) or child - woman > CHILD_OVER_WOMAN
    return [only(MALE), only(CHILD)] if has_child else [mixed]


def _is_childs(voices: Voices, segment: Segment) -> bool:
    members = segment.chances[len(CLASSES) :]
    return bool(members @ [anchor.is_child for anchor in voices.anchors] > 0.5)
