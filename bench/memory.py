"""Resident memory beside the bare bot's, and over rolls that are never the same twice."""

from bench.measuring import BARE, Row, drive, resident_mib, running
from bench.rates import slash_roll
from tests.loopback.people import Person

GUILDS, ROLLS = 2_000, 100_000


def new_roll(bot, n):
    who = Person(bot.fake, n % 20_000, n % GUILDS)
    text = f"{2 + n % 8}d{4 + n % 97}{('', 'kh1', '!')[n % 3]}+{n}{f' vs {n + 9}' * (n % 2)}"
    return who.slash("roll", expression=text) if n % 5 else who.say(f"[[{text}]]")


async def in_use(bot):
    await drive(slash_roll(Person(bot.fake, n, n), n) for n in range(GUILDS))
    return resident_mib(bot)


async def measure():
    async with running(GUILDS, BARE) as bare:
        theirs = await in_use(bare)
    async with running(GUILDS) as bot:
        ours, sizes = await in_use(bot), []
        for start in range(0, ROLLS, ROLLS // 4):
            await drive(new_roll(bot, n) for n in range(start, start + ROLLS // 4))
            sizes.append(resident_mib(bot))
    both = f"{ours:.0f} MiB against {theirs:.0f}, after a roll in each"
    quarters = f"by quarters {', '.join(f'{size:.1f}' for size in sizes)} MiB"
    return [
        Row(f"memory at {GUILDS:,} guilds / the bare bot's", ours / theirs, most=2, notes=both),
        Row(
            f"memory after {ROLLS:,} rolls / half way",
            sizes[3] / sizes[1],
            most=1.05,
            notes=quarters,
        ),
    ]
