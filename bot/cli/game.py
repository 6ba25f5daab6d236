"""`astragal game check`."""

import argparse

from bot.cli import Subcommands


def register(subcommands: Subcommands) -> None:
    actions = subcommands.add_parser("game", help="work with a game file").add_subparsers(
        required=True, metavar="ACTION"
    )
    parser = actions.add_parser("check", help="check a game file, and say what it has")
    parser.add_argument("file", metavar="FILE.toml")
    parser.set_defaults(run=check)


def check(options: argparse.Namespace) -> None:
    from bot.library import game_in
    from bot.render.text.admin.games import game_lines

    print(*game_lines(game_in(options.file)), sep="\n")
