"""Real voices and a real engine for tests of the household."""

from functools import cache

from tests.corpus import voice
from wyoming_voice_presence.classify.engines import load_engine
from wyoming_voice_presence.household.recordings import read_recordings

FAMILY = {"Tom": ("man", "male"), "Ann": ("woman", "female"), "Zoë": ("child", "child")}


class Remembering:
    """An engine that analyses each utterance once, and counts how often it was asked."""

    def __init__(self, engine, model_id=None):
        self._engine = engine
        self.model_id = model_id or engine.model_id
        self.analyses = 0

    def __getattr__(self, name):
        return getattr(self._engine, name)

    def analyse(self, utterance):
        self.analyses += 1
        key = (self._engine.name, utterance.samples.tobytes())
        if key not in _EVIDENCE:
            _EVIDENCE[key] = self._engine.analyse(utterance)
        return _EVIDENCE[key]


_EVIDENCE = {}
_load_engine = cache(load_engine)


def engine(name="two_step", *, model_id=None):
    return Remembering(_load_engine(name), model_id)


@cache
def said(person, start=0, stop=None):
    """Return some of a person's clips as recordings: one, unless `stop` is given."""
    paths = voice(person)[start : stop or start + 1]
    return read_recordings([(path.name, path) for path in paths])


def names(household):
    return [member.name for member in household.refresh().roster]


def sample_ids(household, name):
    return [clip.id for clip in household.refresh().roster.named(name).clips]


def contents(folder):
    """Return the bytes of every file under a folder."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}
