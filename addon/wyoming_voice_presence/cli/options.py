"""Options that several commands share."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..classify.decision import Caution
from ..classify.engines import DEFAULT_ENGINE, ENGINES, Engine, load_engine

SPEAKER_MODEL_FILE = "speaker-model.onnx"


def add_engine(parser: ArgumentParser) -> None:
    """Add the options that `engine_from` reads."""
    parser.add_argument(
        "--engine", choices=ENGINES, default=DEFAULT_ENGINE, help="default: %(default)s"
    )
    parser.add_argument(
        "--caution",
        choices=[str(caution) for caution in Caution],
        default=Caution.NORMAL,
        help="how sure a class, an adult or a name must be (default: %(default)s)",
    )
    parser.add_argument(
        "--weights", type=Path, metavar="DIR", help="a folder that `train` wrote, to use instead"
    )
    parser.add_argument(
        "--speaker-model",
        metavar="FILE",
        default=os.environ.get("VOICE_PRESENCE_SPEAKER_MODEL"),
        help="an ONNX speaker model in sherpa-onnx's convention, or `off` (default: "
        "$VOICE_PRESENCE_SPEAKER_MODEL, or else the one that `fetch-model` put in the data folder)",
    )


def speaker_model_from(args: Namespace) -> Path | None:
    """Return the speaker model that the options ask for, if any. It needs `add_data_dir` too."""
    if args.speaker_model:
        return None if args.speaker_model == "off" else Path(args.speaker_model).expanduser()
    fetched: Path = args.data_dir / SPEAKER_MODEL_FILE
    return fetched if fetched.exists() else None


def engine_from(args: Namespace) -> Engine:
    """Load the engine that the options ask for."""
    engine = load_engine(args.engine, caution=Caution(args.caution), weights=args.weights)
    return engine.with_speaker_model(speaker_model_from(args))


def add_data_dir(parser: ArgumentParser) -> None:
    """Add `--data-dir`."""
    data_home = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")
    parser.add_argument(
        "--data-dir",
        type=Path,
        metavar="DIR",
        default=data_home / "voice-presence",
        help="where the household, the tokens and a fetched model are kept (default: %(default)s)",
    )
