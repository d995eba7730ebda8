"""Classify, enrol, serve with the page and send: `python -m tests.addon.ordinary_run DATA_DIR`.

This does not import the package, whose switches the commands would then inherit.
"""

import sys
from pathlib import Path
from urllib.request import Request, urlopen

from harness import HOST, REPOSITORY
from harness.addon import AddonProcess, cli, run_cli

CLIPS = sorted(REPOSITORY.glob("demo/voices/synthetic-man-*.flac"))


def main(data_dir):
    print(run_cli(cli("classify", "--data-dir", data_dir, CLIPS[0])))
    run_cli(cli("enroll", "Ben", *CLIPS[:2], "--class", "male", "--data-dir", data_dir))
    with AddonProcess(data_dir, web=True) as addon:
        print(addon.send("Hall", CLIPS[2]))
        for path in ("", "api/live"):
            headers = {"X-Voice-Presence-Token": addon.token}
            urlopen(Request(f"http://{HOST}:{addon.web_port}/{path}", headers=headers)).close()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
