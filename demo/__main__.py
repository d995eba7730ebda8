"""Start the add-on and a real Home Assistant, and play voices into a few rooms."""

import argparse
import asyncio
import signal
import sys
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import HarnessError
from harness.home_assistant import USERNAME
from harness.house import running_house

from .dashboard import URL_PATH, add_dashboard
from .story import SYNTHETIC_SCENES, enroll_synthetic_family, play, scenes_from

PAUSE_SECONDS = 20


async def run(folder: Path, audio: Path | None, once: bool) -> None:
    """Set the house up, and play its scenes."""
    scenes = scenes_from(audio) if audio else SYNTHETIC_SCENES
    print("Starting the add-on and Home Assistant...")
    async with running_house(folder) as house:
        if not audio:
            print("The voices are synthetic. Play real ones with --audio DIR.")
            await enroll_synthetic_family(house)
        await house.add_voice_presence()
        await add_dashboard(house.hass)
        for scene in scenes:
            await play(house, scene)
        if once:
            return
        print(f"\nDashboard:      {house.hass.url}/{URL_PATH}")
        print(f"Log in as:      {USERNAME}, password {house.hass.password}")
        print(f"Add-on's page:  {house.addon.page_url}")
        print(f"The scenes repeat, one every {PAUSE_SECONDS} s. Ctrl-C stops and removes it all.")
        for scene in cycle(scenes):
            await asyncio.sleep(PAUSE_SECONDS)
            await play(house, scene)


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
