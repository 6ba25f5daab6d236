"""Odds beside icepool, uncached on both sides, and what odds cost the event loop.

Run `python -m bench.odds`. Each side starts from a roll that is already parsed or written as Python
and ends with the whole distribution and its mean, and the chance of success if there is a target.
"""

import asyncio
import time
from collections.abc import Callable

import icepool
from icepool import Die, MultisetExpression, Pool
from icepool.evaluator import SumEvaluator

from bench.ratios import list_times
from bot.odds import chance
from bot.odds.forecast import forecast
from tests.odds import rulebooks as rules
from tests.odds.rulebooks import d
from tests.shipped import plan_plain

SECONDS_EACH, TURNS = 0.02, 3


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
GAMES: dict[str, Callable[[], Die]] = {
    "dnd +5 vs 15 adv": lambda: rules.dnd(5, 15, 1),
    "dnd attack +5 crit 19 vs 15": lambda: rules.dnd_attack(5, 15, 19),
    "pf2 +7 vs 18": lambda: rules.pf2(7, 18),
    "coc 53 bonus 1": lambda: rules.coc(53, 1),
    "rq 70": lambda: rules.rq(70),
    "gurps 11": lambda: rules.gurps(11),
    "pbta +1": lambda: rules.pbta(1),
    "blades 3": lambda: rules.blades(3),
    "fate +2 vs 3": lambda: rules.fate(2, 3),
    "savage d8+1": lambda: rules.savage(8, 1),
    "v5 6 hunger 2 vs 3": lambda: rules.v5(6, 2, 3),
    "wod 5 difficulty 7": lambda: rules.wod(5, 7),
    "cod 6 again 9": lambda: rules.cod(6, 9),
    "sr 12 limit 5 vs 3": lambda: rules.sr(12, 5, 3),
    "yze 3 skill 2 gear 1": lambda: rules.yze(3, 2, 1),
    "cpr +12 vs 13": lambda: rules.cpr(12, 13),
    "ironsworn +2": lambda: rules.ironsworn(2),
    "daggerheart +2 vs 12": lambda: rules.daggerheart(2, 12),
    "genesys ability 2 proficiency 1 difficulty 2": lambda: rules.genesys(
        ability=2, proficiency=1, difficulty=2
    ),
}
POOLS: dict[str, Callable[[], Die]] = {
    "blades 30": lambda: rules.blades(30),
    "v5 30 hunger 5 vs 15": lambda: rules.v5(30, 5, 15),
    "wod 30 difficulty 7": lambda: rules.wod(30, 7),
    "cod 30 again 9": lambda: rules.cod(30, 9),
    "sr 30 limit 9 vs 3": lambda: rules.sr(30, 9, 3),
    "yze 10 skill 10 gear 10": lambda: rules.yze(10, 10, 10),
    "genesys proficiency 15 challenge 15": lambda: rules.genesys(proficiency=15, challenge=15),
}

REQUESTS = [
    "2d6+3 vs 9",
    "2d6+3 vs 9",
    "v5 30 hunger 5 vs 15",
    "genesys proficiency 30 challenge 30; v5 3000 hunger 5 vs 9",
    "100d100",
    "10000d100",
    "100d100kh50",
    "d1000*d1000; d1000000",
    "d100/d100+d100/d100",
    "5000d1000000; 4000d1000000!kh50",
    "d1000!>=2; d1000!>=3",
]


def seconds(job: Callable[[], object]) -> float:
    start, runs = time.process_time(), 0
    while (spent := time.process_time() - start) < SECONDS_EACH:
        job()
        runs += 1
    return spent / runs


def in_turns(*jobs: Callable[[], object]) -> list[float]:
    turns = [[*map(seconds, jobs)] for _ in range(TURNS)]
    return [min(each) for each in zip(*turns, strict=True)]


def of_totals(text: str, build: Callable[[], Die]) -> list[float]:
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
    return in_turns(theirs, ours)


def of_degrees(text: str, build: Callable[[], Die]) -> list[float]:
    """icepool is asked only for the degrees. Astragal also gives the totals and the flags."""
    check, die = plan_plain(text)[0], build()
    odds = forecast(check)
    assert odds.exact
    for name in die:
        assert abs((odds.degrees or odds.outcomes)[name] - die.probability(name)) < 1e-9, text
    return in_turns(lambda: build().probabilities(), lambda: forecast(check))


def measure() -> dict[str, dict[str, list[float]]]:
    kinds = {
        "odds": (of_totals, ROLLS),
        "odds of the games' degrees": (of_degrees, GAMES),
        "the same for 30 dice": (of_degrees, POOLS),
    }
    return {
        kind: {text: compare(text, build) for text, build in rolls.items()}
        for kind, (compare, rolls) in kinds.items()
    }


def chance_costs() -> None:
    print("\nThe chance in a reply, in µs a check")
    for name, texts in {
        "new bonus or target": [f"d20+{n % 10} vs {10 + n // 10}" for n in range(100)],
        "new dice": [f"{1 + n % 10}d{4 + n // 10} vs 15" for n in range(100)],
        "new dice, costliest": [
            f"4d{4 + n % 10}kh3 vs {2 + n // 10}d{4 + n % 50}!" for n in range(100)
        ],
        "a game's degrees": [f"coc {n}" for n in range(100)],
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
    list_times(measure(), "icepool")
    chance_costs()
    asyncio.run(request_costs())


if __name__ == "__main__":
    main()
