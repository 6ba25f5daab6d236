"""Odds beside icepool, uncached on both sides, and what odds cost the event loop.

Run `python bench/odds.py`. Each side starts from a roll that is already parsed or written as Python
and ends with the whole distribution and its mean, and the chance of success if there is a target.
"""

import asyncio
import statistics
import time
from collections.abc import Callable

import icepool
from icepool import Die, MultisetExpression, Pool
from icepool.evaluator import SumEvaluator

from bot.odds import chance
from bot.odds.forecast import forecast
from tests.shipped import plan_plain

SECONDS_EACH = 0.1
GOAL = 10


def d(sides: int) -> Die:
    """A new die: icepool keeps its standard dice, and the sums made from them."""
    return Die(range(1, sides + 1))


def summed(dice: MultisetExpression) -> Die:
    """A new evaluator: the one behind `highest` and `sum` remembers its answers."""
    return SumEvaluator().evaluate(dice)


def pool(count: int) -> Die:
    return count @ d(12).map(lambda face: -1 if face == 1 else (face >= 6) + (face >= 10))


def stress() -> Die:
    face = Die(range(10))
    chain = face.explode(depth=11)
    return face.map({0: -chain, 9: 9 + chain})


# Explosions are cut where icepool's tail is about 1e-12, which is sooner than ours.
ROLLS: dict[str, Callable[[], Die]] = {
    "d20": lambda: d(20),
    "d20+5 vs 15": lambda: d(20) + 5,
    "d20+5 vs 15 adv": lambda: d(20).highest(2) + 5,
    "d20+5 vs d20+2": lambda: d(20) - d(20) + 3,
    "d100<=45": lambda: d(100),
    "2d6+3 vs 10": lambda: 2 @ d(6) + 3,
    "4dF": lambda: 4 @ Die([-1, 0, 1]),
    "8d6": lambda: 8 @ d(6),
    "8d6/2": lambda: 8 @ d(6) // 2,
    "d6*d6": lambda: d(6) * d(6),
    "max(1, d4-2)": lambda: icepool.highest(1, d(4) - 2),
    "4d6kh3": lambda: summed(d(6).pool(4).highest(3)),
    "2d6ro<3": lambda: 2 @ d(6).reroll([1, 2], depth=1),
    "d6!": lambda: d(6).explode(depth=15),
    "{d8!!,d6!!}kh1": lambda: icepool.highest(d(8).explode(depth=13), d(6).explode(depth=15)),
    "10d10>=8": lambda: 10 @ d(10).map(lambda face: int(face >= 8)),
    "4d12 s6 c10": lambda: pool(4),
    "4d12 s6 c10 vs 3d12 s6 c10": lambda: pool(4) - pool(3),
    "stress d10+7": lambda: stress() + 7,
    "stress 8 vs stress 9": lambda: stress() - stress() - 1,
    "(d6)d6": lambda: d(6) @ d(6),
    "{3d6,2d10,d20}kh2": lambda: summed(Pool([3 @ d(6), 2 @ d(10), d(20)]).highest(2)),
    "5d10!!kh3": lambda: summed(d(10).explode(depth=11).pool(5).highest(3)),
    "10d6!": lambda: 10 @ d(6).explode(depth=15),
    "20d10dl5dh5": lambda: summed(d(10).pool(20)[5:-5]),
    "50d20kh10": lambda: summed(d(20).pool(50).highest(10)),
    "50d6dl1": lambda: summed(d(6).pool(50).highest(49)),
    "100d12 s6 c10": lambda: pool(100),
    "100d6": lambda: 100 @ d(6),
    "20d100": lambda: 20 @ d(100),
    "d100*d100": lambda: d(100) * d(100),
    "d100/d20": lambda: d(100) // d(20),
}


REQUESTS = [
    "2d6+3 vs 9",
    "2d6+3 vs 9",
    "100d100",
    "10000d100",
    "100d100kh50",
    "d1000*d1000; d1000000",
    "d100/d100+d100/d100",
    "5000d1000000; 4000d1000000!kh50",
    "d1000!>=2; d1000!>=3",
]


def quickest(job: Callable[[], object]) -> float:
    times = []
    while sum(times) < SECONDS_EACH or len(times) < 2:
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def compare(text: str, build: Callable[[], Die]) -> float:
    check = plan_plain(text)[0]
    target = None if check.right is None else 0 if check.contest else int(check.right.reading)

    def theirs() -> float:
        die = build()
        if target is not None:
            die.probability(">" if check.contest else check.comparison, target)
        return float(die.mean())

    def ours() -> float:
        return forecast(check).mean

    assert forecast(check).exact
    assert abs(ours() - theirs()) < 1e-9, text
    our_time, their_time = quickest(ours), quickest(theirs)
    print(f"{text:28} {our_time * 1e3:9.3f} {their_time * 1e3:11.3f} {their_time / our_time:8.1f}×")
    return their_time / our_time


def chance_costs() -> None:
    print("\nThe chance in a reply, in µs a check")
    for name, texts in {
        "new bonus or target": [f"d20+{n % 10} vs {10 + n // 10}" for n in range(100)],
        "new dice": [f"{1 + n % 10}d{4 + n // 10} vs 15" for n in range(100)],
        "new dice, costliest": [f"4d{4 + n % 10}kh3 vs {2 + n // 10}d{4 + n}!" for n in range(100)],
        "too costly": [f"{50 + n}d100kh20 vs 1500" for n in range(100)],
    }.items():
        checks = [plan_plain(text)[0] for text in texts]
        for label in (name, "  seen before"):
            start = time.perf_counter()
            for check in checks:
                chance.chance_of(check)
            print(f"{label:28} {(time.perf_counter() - start) * 1e6 / len(checks):9.1f}")


def whole_request(text: str) -> None:
    from bot.render.images.chart import chart

    chart([forecast(check) for check in plan_plain(text)])


async def request_costs() -> None:
    print(f"\n{'A request, with its chart':44} {'ms':>6} {'longest wait of the event loop':>31}")
    for at, text in enumerate(REQUESTS):
        start = last = time.perf_counter()
        request, wait = asyncio.create_task(asyncio.to_thread(whole_request, text)), 0.0
        while not request.done():
            await asyncio.sleep(0.001)
            wait, last = max(wait, time.perf_counter() - last), time.perf_counter()
        await request
        label = text + ", loading matplotlib" * (at == 0)
        print(f"{label:44} {(last - start) * 1e3:6.0f} {wait * 1e3:31.0f}")


def main() -> None:
    print(f"{'roll':28} {'ours, ms':>9} {'icepool, ms':>11} {'ratio':>9}")
    ratios = [compare(text, build) for text, build in ROLLS.items()]
    mean = statistics.geometric_mean(ratios)
    print(f"Geometric mean {mean:.1f}×, least {min(ratios):.1f}×, icepool {icepool.__version__}")
    chance_costs()
    asyncio.run(request_costs())
    if mean < GOAL or min(ratios) < 1:
        raise SystemExit(f"Short of the goal: {GOAL}× overall, and slower on none.")


if __name__ == "__main__":
    main()
