"""`astragal run`."""

import argparse
import asyncio
import logging
import sys
from contextlib import suppress

from bot.cli import Subcommands, logs
from bot.core.refusal import Refusal

log = logging.getLogger(__name__)
FAILED = 1
"""Starting again may help, which after a refusal it will not."""


def register(subcommands: Subcommands) -> None:
    parser = subcommands.add_parser("run", help="serve Discord, with the settings in .env")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    with suppress(KeyboardInterrupt):
        return _run()
    return 0


def _new_loop() -> asyncio.AbstractEventLoop:
    """uvloop's, which spends less time on each event, wherever it runs."""
    if sys.platform == "win32":
        return asyncio.new_event_loop()
    import uvloop

    return uvloop.new_event_loop()


def _run() -> int:
    from bot.chat.serving import Unreachable, serve
    from bot.settings import load
    from bot.store.engine.migrate import claimed

    settings = load()
    if not settings.discord_token.get_secret_value():
        raise Refusal(
            "DISCORD_TOKEN is not set. Get one at https://discord.com/developers/applications "
            "(your application, Bot, Reset Token) and put DISCORD_TOKEN=... in a file named .env "
            "in this folder."
        )
    logs.start(settings.log_level)
    try:
        with claimed(settings.database_path), asyncio.Runner(loop_factory=_new_loop) as runner:
            runner.run(serve(settings))
    except Refusal:
        raise
    except Unreachable as error:
        log.error("%s", error)
        return FAILED
    except Exception:
        log.exception("Astragal stopped on an error")
        return FAILED
    return 0
