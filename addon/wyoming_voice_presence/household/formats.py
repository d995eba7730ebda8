"""The bytes of the index and of clips. Every later release must read what this one writes."""

import hashlib
import io
import json
import re
import wave
from dataclasses import asdict, replace
from itertools import pairwise
from typing import Any, get_args

import numpy as np
import voluptuous as vol

from ..audio import SAMPLE_RATE_HZ, Samples
from ..audio.pcm import to_pcm16
from .errors import HouseholdError
from .history import WORDING, Change, Index
from .members import (
    MAX_SAMPLES,
    MAX_VOICES_OF_MEMBER,
    Clip,
    LabelKind,
    Member,
    Roster,
    VoiceLabel,
    clean_class,
    clean_name,
    clean_person,
)
from .prints import StoredPrints, decode_floats

FORMAT = 2
MAX_CLIP_SECONDS = 30
TIME_FORMAT = "%Y-%m-%dT%H:%M:%SZ"

_WAV_HEADER_BYTES = 44
MAX_CLIP_BYTES = _WAV_HEADER_BYTES + 2 * SAMPLE_RATE_HZ * MAX_CLIP_SECONDS

_CLIP = {
    "id": vol.Match(r"[0-9a-f]{32}\Z"),
    "added": vol.Match(r"[0-9]{4}(-[0-9]{2}){2}T[0-9]{2}(:[0-9]{2}){2}Z\Z"),
    "origin": vol.In(("file", "room", "correction")),
    "seconds": vol.All(float, vol.Range(0, MAX_CLIP_SECONDS)),
}
_ID = vol.Match(r"[0-9a-f]{16}\Z")
_PRINTS = {
    "model": str,
    "speaker_model": vol.Any(None, str),
    **dict.fromkeys(
        ("voice_print", "speaker_print", "pitch_counts", "probabilities"),
        vol.All(str, decode_floats),
    ),
    "speech_seconds": vol.All(float, vol.Range(0, min_included=False)),
}
_LABEL = {
    "id": _ID,
    "kind": vol.In(get_args(LabelKind)),
    "prints": vol.Schema(_PRINTS, required=True),
    "clip_ids": [str],
}
_LABELS = [vol.Schema(_LABEL, required=True)]
_MEMBER = {
    "id": _ID,
    "name": str,
    "speaker_class": str,
    "person": vol.Any(None, str),
    "clips": vol.All(list, vol.Length(max=MAX_SAMPLES), [vol.Schema(_CLIP, required=True)]),
    vol.Optional("voices"): vol.All(list, vol.Length(max=MAX_VOICES_OF_MEMBER), _LABELS),
}
_MEMBERS = [vol.Schema(_MEMBER, required=True)]
_ROSTER = {"members": _MEMBERS, vol.Optional("others"): _LABELS}
_CHANGE = {
    "id": str,
    "kind": vol.In(tuple(WORDING)),
    "values": dict,
    "before": vol.Schema(_ROSTER, required=True),
    "after": vol.Schema(_ROSTER, required=True),
}
_CHANGES = [vol.Schema(_CHANGE, required=True)]
_INDEX = vol.Schema(
    {"format": FORMAT, **_ROSTER, "done": _CHANGES, "undone": _CHANGES}, required=True
)
_STEPS_1 = [vol.Schema({"change": str, "members": _MEMBERS}, required=True)]
_INDEX_1 = vol.Schema({"format": 1, "members": _MEMBERS, "history": _STEPS_1}, required=True)


class DamagedError(Exception):
    """Bytes that are not what this module wrote."""


class NewerFormatError(Exception):
    """An index from a later release."""


def encode_index(index: Index) -> bytes:
    """Return JSON that starts with a checksum of the rest, so its head tells versions apart."""
    content = {
        "format": FORMAT,
        **asdict(index.roster),
        "done": [asdict(change) for change in index.done],
        "undone": [asdict(change) for change in index.undone],
    }
    return json.dumps({"checksum": _checksum(content), **content}).encode()


def decode_index(data: bytes) -> Index:
    """Check and read an index of this release or an earlier one."""
    try:
        content = vol.Schema(dict)(json.loads(data))
        if content.pop("checksum", None) != _checksum(content):
            raise DamagedError("its checksum is wrong")
        if isinstance(version := content.get("format"), int) and version > FORMAT:
            raise NewerFormatError(f"it has format {version}: update Voice Presence to open it")
        if version == 1:
            return _decode_format_1(_INDEX_1(content))
        _INDEX(content)
        done, undone = (tuple(map(_decode_change, content[key])) for key in ("done", "undone"))
        return Index(_decode_roster(content), done, undone)
    except (ValueError, RecursionError, vol.Invalid, HouseholdError) as error:
        raise DamagedError(str(error)[:200]) from error


def encode_clip(samples: Samples) -> bytes:
    """Return a 16 kHz 16-bit mono WAV file. Audio past full scale is turned down, not clipped."""
    return _wav(to_pcm16(samples / np.abs(samples).max(initial=1.0)))


def decode_clip(data: bytes, expected_id: str) -> Samples:
    """Check and read the result of `encode_clip`."""
    pcm = data[_WAV_HEADER_BYTES:]
    if clip_id(data) != expected_id or len(pcm) % 2 or data != _wav(pcm):
        raise DamagedError("it is not the clip that was enrolled")
    return np.frombuffer(pcm, "<i2").astype(np.float32) / np.float32(32768)


def clip_seconds(data: bytes) -> float:
    """Return the length of the result of `encode_clip`."""
    return (len(data) - _WAV_HEADER_BYTES) / (2 * SAMPLE_RATE_HZ)


def clip_id(data: bytes) -> str:
    """Name bytes by their content, which makes both repeats and damage plain."""
    return hashlib.sha256(data).hexdigest()[:32]


def _wav(pcm: bytes) -> bytes:
    with wave.open(file := io.BytesIO(), "wb") as writer:
        writer.setnchannels(1)
        writer.setsampwidth(2)
        writer.setframerate(SAMPLE_RATE_HZ)
        writer.writeframes(pcm)
    return file.getvalue()


def _checksum(content: dict[str, Any]) -> str:
    return clip_id(json.dumps(content, sort_keys=True).encode())


def _decode_roster(content: dict[str, Any]) -> Roster:
    roster = Roster().put_others(*map(_decode_label, content.get("others", ())))
    for entry in content["members"]:
        member = Member(
            id=entry["id"],
            name=clean_name(entry["name"]),
            speaker_class=clean_class(entry["speaker_class"]),
            person=clean_person(entry["person"]),
            voices=tuple(map(_decode_label, entry.get("voices", ()))),
        )
        roster = roster.put(member.with_clips(Clip(**clip) for clip in entry["clips"]))
    return roster


def _decode_label(entry: dict[str, Any]) -> VoiceLabel:
    prints = StoredPrints(**entry["prints"])
    return VoiceLabel(entry["id"], entry["kind"], prints, tuple(entry["clip_ids"]))


def _decode_change(entry: dict[str, Any]) -> Change:
    before, after = _decode_roster(entry["before"]), _decode_roster(entry["after"])
    return Change(entry["id"], entry["kind"], entry["values"], before, after)


def _decode_format_1(content: dict[str, Any]) -> Index:
    """Read the index of 0.1.0, whose steps are a sentence and all the members before it."""
    steps = content["history"]
    rosters = [_decode_roster(each) for each in (*steps, content)]
    done = []
    for number, (step, (old, new)) in enumerate(zip(steps, pairwise(rosters), strict=True)):
        # Reading writes nothing, so every process must come to the same id.
        change_id = _checksum({"number": number, **step})[:8]
        for kind, wording in WORDING.items():
            pattern = re.sub(r"\{(\w+)\}", r"(?P<\1>.+)", wording)
            if words := re.fullmatch(pattern, step["change"]):
                change = Change.between(old, new, kind, words.groupdict())
                done.append(replace(change, id=change_id))
    return Index(rosters[-1], tuple(done))
