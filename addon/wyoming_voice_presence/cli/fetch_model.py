"""Download the speaker model CAM++ into the data folder, where the other commands find it."""

import hashlib
import os
from argparse import ArgumentParser, Namespace
from http.client import HTTPException
from pathlib import Path
from tempfile import TemporaryDirectory

from ..errors import VoicePresenceError
from .options import SPEAKER_MODEL_FILE, add_data_dir

# sherpa-onnx's export of 3D-Speaker's CAM++ (Apache 2.0), at a fixed revision.
HUB = "https://huggingface.co"
HUB_PATH = (
    "csukuangfj/speaker-embedding-models/resolve/0743f301363dec56491a490f6d6cbc9d67f9a3bf/"
    "3dspeaker_speech_campplus_sv_zh_en_16k-common_advanced.onnx"
)
SIZE_BYTES = 28_281_164
SHA256 = "aa3cfc16963a10586a9393f5035d6d6b57e98d358b347f80c2a30bf4f00ceba2"
TIMEOUT_SECONDS = 30
BLOCK_BYTES = 1 << 16


def add_arguments(parser: ArgumentParser) -> None:
    """Add this command's arguments."""
    add_data_dir(parser)


def run(args: Namespace) -> int:
    """Fetch the model, unless it is there. Only a whole and right file ever gets its name."""
    target = args.data_dir / SPEAKER_MODEL_FILE
    if target.is_file() and _is_right(target):
        print(f"The speaker model is already in {target}")
        return 0
    url = f"{(os.environ.get('HF_ENDPOINT') or HUB).rstrip('/')}/{HUB_PATH}"
    args.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    with TemporaryDirectory(dir=args.data_dir) as folder:
        download = Path(folder, SPEAKER_MODEL_FILE)
        try:
            _download(url, download)
        except (OSError, HTTPException, ValueError) as error:
            raise VoicePresenceError(f"cannot fetch {url}: {error}") from error
        if not _is_right(download):
            raise VoicePresenceError(f"{url} is not the expected file: its SHA-256 differs")
        download.replace(target)
    print(f"The speaker model is in {target}. A running server uses it after a restart.")
    return 0


def _download(url: str, path: Path) -> None:
    from urllib.request import urlopen

    from tqdm import tqdm

    with (
        urlopen(url, timeout=TIMEOUT_SECONDS) as response,
        path.open("wb") as file,
        tqdm(desc="Fetching CAM++", total=SIZE_BYTES, unit="B", unit_scale=True) as progress,
    ):
        while file.tell() <= SIZE_BYTES and (block := response.read(BLOCK_BYTES)):
            progress.update(file.write(block))
        if response.length and file.tell() <= SIZE_BYTES:
            raise OSError("the download broke off")


def _is_right(path: Path) -> bool:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == SHA256
