"""`python -m bench [PART ...]`, from the checkout, on Linux: one table of ratios from one run."""

import argparse
import asyncio
import sys
from functools import partial
from statistics import geometric_mean

from bench import limits, long_log, memory, panel, pictures, rates, release, scale, start
from bench.measuring import Row


def beside(peer, kinds, *goals):
    """Two rows for each kind of case. A goal is for the geometric mean and for the worst."""
    for (kind, times), (goal, least) in zip(kinds.items(), goals, strict=True):
        ratios = {case: theirs / ours for case, (theirs, ours) in times.items()}
        worst = min(ratios, key=ratios.get)
        yield Row(f"{kind}, speed / {peer}'s", geometric_mean(ratios.values()), least=goal)
        yield Row("  the worst of them", ratios[worst], least=least, notes=worst)


async def beside_d20():
    from bench import rolls

    return beside("d20", rolls.measure(), (5, 1), (1.5, 1), (1.5, 1), (6, 1))


async def beside_bcdice():
    from bench import games

    return beside("BCDice", games.measure(), (5, 2), (5, 2))


async def beside_icepool():
    from bench import odds

    return beside("icepool", odds.measure(), (30, 5), (10, 1), (10, 1))


PARTS = {
    "rolls": beside_d20,
    "games": beside_bcdice,
    "odds": beside_icepool,
    "rates": rates.measure,
    "panel": panel.measure,
    "release": release.measure,
    "pictures": pictures.measure,
    "start": start.measure,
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
