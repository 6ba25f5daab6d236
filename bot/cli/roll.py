"""`astragal roll`."""

import argparse
import atexit
import gc
import json
from typing import Any

from bot.cli import Subcommands
from bot.dice.notation.spelling import reading
from bot.dice.rolling.faces import read_faces
from bot.dice.rolling.results import Result
from bot.library import roll
from bot.render.text.rolls import rolls_text
from bot.render.wording import plain


def add_expression(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "expression", nargs="+", metavar="EXPRESSION", help="put -- before a leading -"
    )
    parser.add_argument("--game", help="as in a channel of this game: bodgers, or FILE.toml")
    parser.add_argument("--json", action="store_true", help="print JSON instead of Markdown")


def register(subcommands: Subcommands) -> None:
    parser = subcommands.add_parser("roll", help="roll dice")
    add_expression(parser)
    parser.add_argument("--faces", help="the dice in drawing order, as in --faces=3,4")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    # All that is loaded lives to the end. Collecting it on the way out takes longer than the roll.
    atexit.register(gc.freeze)
    faces = None if options.faces is None else read_faces(options.faces)
    results = roll(" ".join(options.expression), options.game, faces)
    print(json.dumps(list(map(_as_json, results))) if options.json else rolls_text(results))


def _as_json(result: Result) -> dict[str, Any]:
    return {
        "reading": reading(result.check),
        "total": result.total,
        "target": result.target,
        "margin": result.margin,
        "outcome": result.outcome,
        "degree": result.degree or None,
        "counts": dict(result.left.counts),
        "flags": [flag for flag in result.flags if flag != result.outcome],
        "comment": plain(result.check.comment) or None,
        "target_flags": result.right.flags if result.right else None,
        "faces": [face for throw in result.throws() for face in throw.faces],
    }
