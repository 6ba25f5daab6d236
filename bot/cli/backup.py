"""`astragal backup` and `astragal restore`."""

import argparse
from pathlib import Path

from bot.cli import Subcommands


def register(subcommands: Subcommands) -> None:
    for run, summary in (
        (backup, "copy the database to a new file, even while the bot runs"),
        (restore, "put a backup in the database's place, while the bot is stopped"),
    ):
        parser = subcommands.add_parser(run.__name__, help=summary)
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.set_defaults(run=run)


def backup(options: argparse.Namespace) -> None:
    from bot.settings import load
    from bot.store.upkeep import backups

    database = load().database_path
    backups.make(database, options.file)
    print(f"Backed up {database} to {options.file}")


def restore(options: argparse.Namespace) -> None:
    from bot.settings import load
    from bot.store.upkeep import backups

    database = load().database_path
    replaced = backups.restore(options.file, database)
    print(f"Restored {database} from {options.file}")
    if replaced:
        print(f"What it replaced is kept for {backups.SAFETY_COPY_DAYS} days as {replaced}")
