"""`astragal playground`."""

import argparse
import asyncio
import logging
import signal
import webbrowser
from contextlib import suppress
from importlib.util import find_spec

from bot.cli import Subcommands
from bot.core.refusal import Refusal


def register(subcommands: Subcommands) -> None:
    parser = subcommands.add_parser("playground", help="try the bot in a browser, with no token")
    parser.add_argument("--port", type=int, default=0, help="on 127.0.0.1; by default any free one")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    parser.add_argument("--empty", action="store_true", help="set no table, to try /start")
    parser.add_argument("--game", metavar="FILE.toml", help="set the table for this game file")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    if find_spec("simcord") is None:
        raise Refusal('The playground is an extra. In the checkout: pip install ".[playground]"')
    logging.basicConfig(level=logging.ERROR)
    with suppress(KeyboardInterrupt, asyncio.CancelledError):
        asyncio.run(_serve(options))


async def _serve(options: argparse.Namespace) -> None:
    from simcord import SetupError

    from bot.chat.playground.table import playground
    from bot.library import game_in

    game = game_in(options.game) if options.game else None

    # So that the throwaway database is removed. Windows has no such handlers.
    if serving := asyncio.current_task():
        with suppress(NotImplementedError):
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, serving.cancel)
    try:
        async with playground(options.port, empty=options.empty, game=game) as page:
            print(f"The playground is at {page.url}\nNothing is kept. Ctrl-C ends it.", flush=True)
            if not options.no_browser:
                await asyncio.to_thread(webbrowser.open, page.url)
            await page.wait_closed()
    except (OSError, SetupError) as error:
        raise Refusal(f"The playground could not start: {error}") from None
