"""`python -m bench [PART ...]`, from the checkout, on Linux: one table of ratios from one run."""

import argparse
import asyncio
import contextlib
import io
import sys
from functools import partial
from statistics import geometric_mean

from bench import limits, long_log, memory, rates, release, scale
from bench.measuring import Row


async def beside_d20():
    from bench import rolls

    rows = []
    for (kind, times), goal in zip(rolls.measure().items(), (3, 1.5, 1.5, 6), strict=True):
        ratios = [peer / ours for peer, ours in times.values()]
        rows.append(Row(f"{kind}, speed / d20's", geometric_mean(ratios), least=goal))
        rows.append(Row("  the worst of them", min(ratios), least=1))
    return rows


async def beside_icepool():
    from bench import odds

    with contextlib.redirect_stdout(io.StringIO()):
        ratios = [odds.compare(text, build) for text, build in odds.ROLLS.items()]
    return [
        Row("odds, speed / icepool's", geometric_mean(ratios), least=odds.GOAL),
        Row("  the worst of them", min(ratios), least=1),
    ]


PARTS = {
    "rolls": beside_d20,
    "odds": beside_icepool,
    "rates": rates.measure,
    "release": release.measure,
    "scale": scale.measure,
    "log": long_log.measure,
    "memory": memory.measure,
    **{f"limits.{name}": partial(limits.measure, name) for name in limits.CASES},
}


def main():
    parser = argparse.ArgumentParser("python -m bench", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(["limits", *PARTS]))
    parts = []
    for asked in parser.parse_args().parts or PARTS:
        if not (meant := [part for part in PARTS if asked in (part, part.partition(".")[0])]):
            parser.error(f"there is no part {asked}")
        parts += meant
    print(f"{'Path':52} {'Ratio':>6}  {'Target':14} Notes")
    rows = []
    for part in parts:
        for row in asyncio.run(PARTS[part]()):
            print(row, flush=True)
            rows.append(row)
    return 0 if all(row.is_met for row in rows) else 1


sys.exit(main())
