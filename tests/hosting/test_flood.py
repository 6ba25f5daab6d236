import asyncio
import time

import pytest

from tests.hosting.length import LONG
from tests.loopback.people import Person

DISCORD_WAITS_SECONDS = 3
LIMITED = "a lot of heavy work"


def party(number):
    """About as many characters and values as one file may hold."""
    heading = ",".join(
        ["name", *(f"skill{chr(97 + n // 26)}{chr(97 + n % 26)}" for n in range(400))]
    )
    rows = [",".join([f"Extra {number} {row}", *["3"] * 400]) for row in range(100)]
    return "\n".join([heading, *rows]).encode()


HEAVIEST = {
    "rolls": lambda who, n: who.slash("roll", expression=f"100x {50 + n % 40}d6r1kh20 vs 90"),
    "inline": lambda who, n: who.say(" ".join(f"[[90d{9 + n + k}kh3]]" for k in range(100))),
    "odds": lambda who, n: who.slash(
        "odds", expression=f"{100 + n}d100kh50", compare=f"{n + 9}d20!kh5"
    ),
    "imports": lambda who, n: who.slash(
        "sheet import", file=("party.csv", party(n)), game="freeform"
    ),
}


async def waits_of(bystander, waits):
    while True:
        for act in (
            bystander.slash("roll", expression="1d20+grit"),
            bystander.slash("item", name="gold", count="+1"),
        ):
            sent = time.monotonic()
            await act
            waits.append(time.monotonic() - sent)
            assert not act.private, act.text
        await asyncio.sleep(0.02)


@pytest.mark.parametrize(
    "kinds", [[*HEAVIEST], *([each] for each in HEAVIEST if LONG)], ids="+".join
)
async def test_a_flood_is_limited_politely_while_other_servers_are_answered(fake, bot, kinds):
    flooder, bystander, waits = Person(fake, 1), Person(fake, 2, guild=1), []
    await bystander.slash("sheet new", name="Raven", game="freeform", values="grit 2")
    flood = [HEAVIEST[kinds[n % len(kinds)]](flooder, n) for n in range(400 if LONG else 80)]
    watching = asyncio.create_task(waits_of(bystander, waits))
    try:
        for act in flood:
            await act.send()
        await asyncio.gather(*(act.answer(120) for act in flood))
        await bystander.slash("roll", expression="1d6")
        assert not watching.done(), watching.result()
    finally:
        watching.cancel()
    limited = [act for act in flood if LIMITED in act.text]
    print(f"{kinds}: {len(limited)} of {len(flood)} limited; longest wait {max(waits):.2f} s")
    assert len(limited) > len(flood) / 2
    assert max(waits) < DISCORD_WAITS_SECONDS
