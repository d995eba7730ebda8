"""Utterances and members, with what the page needs to plot their pitch."""

from collections.abc import Sequence
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike

from ..classify.engines import Engine
from ..classify.verdict import CLASSES
from ..hearing.recent import Heard
from ..household.formats import clip_id, encode_clip
from ..household.recordings import excerpt
from ..household.snapshot import Snapshot

_TRACE_POINTS = 240
_CURVE_EDGES_HZ = np.geomspace(65, 520, 97)
_CURVE_SMOOTHING = np.hanning(11) / np.hanning(11).sum()

_DESCRIBED: WeakKeyDictionary[Heard, dict[str, Any]] = WeakKeyDictionary()


def utterances(recent: Sequence[Heard]) -> list[dict[str, Any]]:
    """Describe utterances, newest first. No audio leaves the add-on."""
    for heard in recent:
        if heard not in _DESCRIBED:
            _DESCRIBED[heard] = _utterance(heard)
    return [_DESCRIBED[heard] for heard in reversed(recent)]


def _utterance(heard: Heard) -> dict[str, Any]:
    pitch_hz = np.concatenate([evidence.pitch_hz for evidence in heard.evidence])
    trace_hz = pitch_hz[:: 1 + len(pitch_hz) // _TRACE_POINTS].tolist()
    return {
        "id": heard.id,
        "room": heard.room_name,
        "kind": heard.kind.value,
        "time": heard.time,
        "verdict": heard.verdict.to_dict(),
        "trace_hz": [round(hz) if hz > 0 else None for hz in trace_hz],
        # A member who has this sample is the one whom the utterance was labelled as.
        "sample_id": clip_id(encode_clip(excerpt(heard.samples))),
    }


def household(engine: Engine, snapshot: Snapshot) -> dict[str, Any]:
    """Return the listing of members, each with the spread of their pitch."""
    listing = snapshot.as_dict()
    members = []
    for member, described in zip(snapshot.roster, listing["members"], strict=True):
        counts = np.sum([sample.pitch_counts for sample in snapshot.samples_of(member)], axis=0)
        members.append({**described, "curve": _curve(engine, counts) if counts.any() else None})
    return {**listing, "members": members}


def class_curves(engine: Engine) -> dict[str, Any]:
    """Return the spread of each class's pitch, and the pitches at which all curves are given."""
    curves = (_curve(engine, row) for row in engine.pitch_classes.density)
    return {
        "curve_hz": np.sqrt(_CURVE_EDGES_HZ[:-1] * _CURVE_EDGES_HZ[1:]).round(1).tolist(),
        "class_curves": dict(zip(map(str, CLASSES), curves, strict=True)),
    }


def _curve(engine: Engine, counts: ArrayLike) -> list[float]:
    """Turn a histogram in the engine's bins into smooth shares of equal musical intervals."""
    bins_hz = engine.pitch_classes.bins_hz
    edges_hz = np.append(bins_hz, 2 * bins_hz[-1] - bins_hz[-2])
    below = np.append(0.0, np.cumsum(counts))
    shares = np.diff(np.interp(_CURVE_EDGES_HZ, edges_hz, below / below[-1]))
    return [round(share, 4) for share in np.convolve(shares, _CURVE_SMOOTHING, "same").tolist()]
