"""Start the add-on and a real Home Assistant, and play voices into a few rooms."""

import argparse
import asyncio
import signal
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import HarnessError
from harness.devices import Microphone
from harness.home_assistant import USERNAME
from harness.house import running_house

from .dashboard import URL_PATH, add_dashboard
from .story import Evening, Recordings

PAUSE_SECONDS = 30


def _files_in(folder: Path) -> list[Path]:
    if not (files := sorted(path.resolve() for path in folder.glob("[!.]*") if path.is_file())):
        raise HarnessError(f"there are no files in {folder}")
    return files


async def run(folder: Path, audio: Path | None, once: bool) -> None:
    """Set the house up, and play its story."""
    clips = _files_in(audio) if audio else []
    print("Starting the add-on and Home Assistant...")
    async with Microphone() as microphone, running_house(folder) as house:
        story = Recordings(house, clips) if audio else Evening(house, microphone)
        await story.set_up()
        await add_dashboard(house.hass)
        if not audio:
            print("The voices are synthetic. Play real ones with --audio DIR.")
        if once:
            return await story.play()
        print(f"\nDashboard:      {house.hass.url}/{URL_PATH}")
        print(f"Log in as:      {USERNAME}, password {house.hass.password}")
        print(f"Add-on's page:  {house.addon.page_url}")
        print(f"The story starts in {PAUSE_SECONDS} s, and repeats. Ctrl-C removes it all.")
        while True:
            await asyncio.sleep(PAUSE_SECONDS)
            await story.play()


def main() -> None:
    """Run the demo in a temporary folder."""
    parser = argparse.ArgumentParser(prog="scripts/demo", description=__doc__, allow_abbrev=False)
    parser.add_argument("--audio", type=Path, metavar="DIR", help="play this folder's recordings")
    parser.add_argument("--once", action="store_true", help="play once, with no network, and stop")
    args = parser.parse_args()
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: signal.raise_signal(signal.SIGINT))
    with TemporaryDirectory(prefix="voice-presence-demo-") as folder:
        try:
            asyncio.run(run(Path(folder), args.audio, args.once))
        except KeyboardInterrupt:
            print("\nStopped.")
        except (HarnessError, TimeoutError) as error:
            sys.exit(f"demo: {error}")


main()
