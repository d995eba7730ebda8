"""The `voice-presence` command."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from .. import __version__
from ..errors import VoicePresenceError

COMMANDS = ("classify", "serve", "send", "enroll", "members", "fetch-model", "train", "evaluate")
EXTRAS = {
    **dict.fromkeys(("matplotlib", "scipy", "sklearn"), "evaluation"),
    **dict.fromkeys(("huggingface_hub", "onnx", "safetensors", "torch"), "training"),
}


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    # The matrices are small: more threads would only spin. NumPy reads this when it loads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    arguments = sys.argv[1:] if arguments is None else arguments
    parser = argparse.ArgumentParser(
        prog="voice-presence", description="Tell man, woman and child apart by voice."
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name in [name for name in COMMANDS if name in arguments[:1]] or COMMANDS:
        module = import_module(f".{name.replace('-', '_')}", __name__)
        summary = str(module.__doc__).partition("\n")[0]
        command = commands.add_parser(name, help=summary, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run_command=module.run)
    args = parser.parse_args(arguments)
    try:
        return int(args.run_command(args))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (VoicePresenceError, OSError) as error:
        return fail(str(error))
    except ModuleNotFoundError as error:
        if error.name not in EXTRAS:
            raise
        return fail(
            f"this needs {error.name}: in the checkout, pip install '.[{EXTRAS[error.name]}]'"
        )
    except KeyboardInterrupt:
        return 130


def fail(message: str) -> int:
    """Print one line of error, and return the exit status for it."""
    print(f"voice-presence: {printable(message)}", file=sys.stderr)
    return 1


def printable(text: str) -> str:
    """Return text with line breaks, terminal controls and undecodable bytes escaped."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
