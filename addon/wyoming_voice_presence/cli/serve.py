"""Run the add-on's Wyoming server."""

import argparse
import asyncio
import logging
from typing import TYPE_CHECKING

from .allocator import tune_allocator
from .connecting import add_address_and_token, token_from
from .options import add_data_dir, add_engine, speaker_model_from

if TYPE_CHECKING:
    from ..app import OnReady


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of `serve`."""
    add_address_and_token(parser)
    add_data_dir(parser)
    add_engine(parser)
    parser.add_argument(
        "--learning",
        choices=("on", "off"),
        default="on",
        help="let members' profiles learn from sure matches (default: %(default)s)",
    )
    parser.add_argument(
        "--web-port", type=int, metavar="N", help="also serve the page, on the host of --uri"
    )
    parser.add_argument(
        "--ingress-address",
        metavar="IP",
        help="show the page only to this proxy, which has checked the user, and ask for no token",
    )
    parser.add_argument(
        "--log-level",
        choices=("debug", "info", "warning", "error"),
        default="info",
        help="default: %(default)s",
    )


def run(args: argparse.Namespace, on_ready: "OnReady | None" = None) -> int:
    """Serve until stopped."""
    tune_allocator()
    from ..app import Settings, serve

    logging.basicConfig(
        level=args.log_level.upper(), format="%(asctime)s %(levelname)s %(message)s", force=True
    )
    settings = Settings(
        uri=args.uri,
        data_dir=args.data_dir,
        token=token_from(args),
        engine=args.engine,
        caution=args.caution,
        weights=args.weights,
        speaker_model=speaker_model_from(args),
        learning=args.learning == "on",
        web_port=args.web_port,
        ingress_address=args.ingress_address,
    )
    asyncio.run(serve(settings, on_ready=on_ready))
    return 0
