"""Read a copy of TIDIGITS, the corpus of Vlaj and Zgank's own tables."""

from pathlib import Path

from wyoming_voice_presence.training.manifest import Corpus, LabelledClip, ManifestError

LABELS = {"man": "male", "woman": "female", "boy": "child", "girl": "child"}
SUFFIXES = (".wav", ".sph", ".flac")


def read(folder: Path) -> Corpus:
    """Find the recordings at any depth, as SPLIT/GROUP/SPEAKER/FILE in either case."""
    clips = []
    for path in sorted(folder.glob("**/*/*/*/*")):
        split, group, speaker = (part.lower() for part in path.parts[-4:-1])
        if split in ("train", "test") and group in LABELS and path.suffix.lower() in SUFFIXES:
            speaker = f"{split}/{group}/{speaker}"
            clips.append(
                LabelledClip(
                    path=path, label=LABELS[group], split=split, speaker=speaker, corpus="tidigits"
                )
            )
    if not clips:
        raise ManifestError(f"{folder}: no recordings like train/man/ae/1a.wav")
    return Corpus(clips, [], [])
