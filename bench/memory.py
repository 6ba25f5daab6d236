"""Resident memory beside the bare bot's, and over rolls that are never the same twice."""

from bench.measuring import BARE, Row, drive, resident_mib, running
from bench.rates import slash_roll
from tests.loopback.people import Person

GUILDS, ROLLS = 2_000, 100_000


def new_roll(bot, n):
    who = Person(bot.fake, n % 20_000, n % GUILDS)
    text = f"{2 + n % 8}d{4 + n % 59}{('', 'kh1', '!')[n % 3]}+{n}{f' vs {n + 9}' * (n % 2)}"
    return who.slash("roll", expression=text) if n % 5 else who.say(f"[[{text}]]")


async def in_use(bot):
    await drive(slash_roll(Person(bot.fake, n, n), n) for n in range(GUILDS))
    return resident_mib(bot)


async def by_quarters(script):
    async with running(GUILDS, script) as bot:
        sizes = [await in_use(bot)]
        for start in range(0, ROLLS, ROLLS // 4):
            await drive(new_roll(bot, n) for n in range(start, start + ROLLS // 4))
            sizes.append(resident_mib(bot))
    return sizes


def growth(whose, sizes, **target):
    quarters = f"by quarters {', '.join(f'{size:.1f}' for size in sizes)} MiB"
    return Row(whose, sizes[3] / sizes[1], notes=quarters, **target)


async def measure():
    (theirs, *their_sizes), (ours, *sizes) = await by_quarters(BARE), await by_quarters(None)
    both = f"{ours:.0f} MiB against {theirs:.0f}, after a roll in each"
    return [
        Row(f"memory at {GUILDS:,} guilds / the bare bot's", ours / theirs, most=2, notes=both),
        growth(f"memory after {ROLLS:,} rolls / half way", sizes, most=1.03),
        growth("  the bare bot's", their_sizes),
    ]
