"""`astragal odds`."""

import argparse
from pathlib import Path

import msgspec

from bot.cli import Subcommands
from bot.cli.roll import add_expression
from bot.core.markup import code
from bot.core.refusal import Refusal
from bot.library import games_for
from bot.odds.forecast import forecast, one_or_two
from bot.render.text.odds import odds_object, odds_text
from bot.rules.planning.planner import plan_plain


def register(subcommands: Subcommands) -> None:
    parser = subcommands.add_parser("odds", help="work out a roll's chances")
    add_expression(parser)
    parser.add_argument("--compare", metavar="EXPRESSION", help="a second roll to set beside it")
    parser.add_argument("--chart", type=Path, metavar="FILE.png", help="also draw a chart")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    if options.chart and options.chart.suffix.lower() != ".png":
        raise Refusal(f"The chart is a PNG: end {code(options.chart.name)} with `.png`.")
    games, game = games_for(options.game)
    texts = [" ".join(options.expression), *filter(None, [options.compare])]
    checks = one_or_two(check for text in texts for check in plan_plain(text, games, game))
    forecasts = [forecast(check) for check in checks]
    if options.chart:
        from bot.render.images.chart import chart

        picture = chart(forecasts)
        try:
            options.chart.write_bytes(picture)
        except OSError as error:
            raise Refusal(f"I cannot write {code(str(options.chart))}: {error.strerror}.") from None
    if options.json:
        first, *second = map(odds_object, forecasts)
        print(msgspec.json.encode(first | {"compare": second[0] if second else None}).decode())
    else:
        print(odds_text(forecasts))
