"""The cost of use at the stated limits. A ratio is the share of a bound that was reached.

Each case has a process of its own, so that its peak memory is its own.
"""

from bench import search, worst_cases
from bench.watching import watching

CASES = {case.__name__: case for case in (*worst_cases.CASES, *search.CASES)}
_WORST_SHOWN = 10


async def measure(name):
    case = CASES[name]
    async with watching() as watch:
        await case(watch)
        return await watch.rows(case.__doc__, _WORST_SHOWN if case in search.CASES else 0)
