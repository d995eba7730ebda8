"""What the page shows: rooms, and utterances and members with their pitch."""

import time
from collections.abc import Sequence
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike

from ..classify.engines import Engine
from ..classify.verdict import CLASSES
from ..hearing.recent import RecentUtterance
from ..household.formats import clip_id, encode_clip
from ..household.recordings import excerpt
from ..household.snapshot import Snapshot
from ..server.services import Services

_TRACE_POINTS = 240
_CURVE_EDGES_HZ = np.geomspace(65, 520, 97)
_CURVE_SMOOTHING = np.hanning(11) / np.hanning(11).sum()

_DESCRIBED: WeakKeyDictionary[RecentUtterance, dict[str, Any]] = WeakKeyDictionary()


def rooms(services: Services) -> list[dict[str, Any]]:
    """Return the live state of every room that is configured or has been heard."""
    known, reports = services.hearing.rooms, services.sources.reports()
    names = [room.id for room in known] + [report.room for report in reports]
    names += [heard.room_id for heard in services.recent.all() if heard.room_id]
    described = []
    for room in {room.id: room for room in map(known.find, filter(known.exists, names))}.values():
        sources = [source for source in services.sources if known.find(source.room).id == room.id]
        levels = [source.level_db for source in sources if source.level_db is not None]
        last = services.recent.last_in(room.id)
        described.append(
            {
                "id": room.id,
                "name": room.name,
                "listening": room.listening,
                "gate_open": known.is_open(room),
                "level_db": max(levels, default=None),
                "speaking": any(source.speaking for source in sources),
                "verdict": last.verdict.to_dict() if last else None,
                "sources": [report.to_dict() for report in reports if report.room == room.id],
            }
        )
    return described


def utterances(recent: Sequence[RecentUtterance]) -> list[dict[str, Any]]:
    """Describe utterances, newest first. No audio leaves the add-on."""
    for heard in recent:
        if heard not in _DESCRIBED:
            _DESCRIBED[heard] = _utterance(heard)
    now = time.time()
    return [
        {**_DESCRIBED[heard], "time": now - heard.age_seconds, "verdict": heard.verdict.to_dict()}
        for heard in reversed(recent)
    ]


def _utterance(heard: RecentUtterance) -> dict[str, Any]:
    """Return what is costly to work out, and never changes."""
    pitch_hz = np.concatenate([evidence.pitch_hz for evidence in heard.evidence])
    trace_hz = pitch_hz[:: 1 + len(pitch_hz) // _TRACE_POINTS].tolist()
    return {
        "id": heard.id,
        "room": heard.room_name,
        "kind": heard.kind.value,
        "trace_hz": [round(hz) if hz > 0 else None for hz in trace_hz],
        # A member who has this sample is the one whom the utterance was labelled as.
        "sample_id": clip_id(encode_clip(excerpt(heard.samples))),
    }


def household(engine: Engine, snapshot: Snapshot) -> dict[str, Any]:
    """Return the listing of members, each with the spread of their pitch."""
    listing = snapshot.as_dict()
    members = []
    for member, described in zip(snapshot.roster, listing["members"], strict=True):
        counts = np.sum([sample.pitch_counts for sample in snapshot.anchors(member)], axis=0)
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
