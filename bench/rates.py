"""Events a second beside the bare bot. The two take turns, so that they share any noise.

The ratio is of CPU time an event, in all of a bot's threads: the fake Discord competes for the
same cores, which flatters the slower bot's wall rate.
"""

import asyncio
import time
from statistics import median

from bench.measuring import BARE, Row, cpu_seconds, drive, helper_thread_runs, running
from tests.hosting.stored import count
from tests.loopback.people import Person

GUILDS, TURNS, EVENTS = 200, 7, 2_000
ROLLS = ["1d20+{}", "2d6+{} vs 9", "4d6kh3+{}", "4d12 s6 c10 +{}", "stress d10+{}", "8d6+{} # fire"]
FROM_SHEETS = ["melee+{} vs 9", "2d6+agi+{}", "notice+{}", "1d6+str+{} # damage"]
FULL_SHEET = ", ".join(f"Lore ({a}{b}) 2" for a in "bcdfghjklm" for b in "aeiouywxzq")
CHAT = [
    "lol",
    "Did anyone write down what the innkeeper said about the mill?",
    "2 more minutes, sorry",
    "I draw my sword and step between them. *Not today*, I say. " * 4,
    "https://example.com/maps/the-old-mill.png",
]


def varied(forms, n):
    return forms[n % len(forms)].format(n // len(forms) % 7)


def slash_roll(who, n):
    return who.slash("roll", expression=varied(ROLLS, n))


def inline_roll(who, n):
    return who.say(f"I swing at it [[{varied(ROLLS, n)}]]")


def sheet_roll(who, n):
    return who.slash("roll", expression=varied(FROM_SHEETS, n))


def sheet_change(who, n):
    return who.slash("track", name="XP", change="+1")


def crowd(bot, first_user=0):
    return [Person(bot.fake, first_user + number, number) for number in range(GUILDS)]


def asking(people, act, **pace):
    return lambda: drive((act(people[n % GUILDS], n) for n in range(EVENTS)), **pace)


def chatting(people):
    async def chat():
        for n in range(5 * EVENTS):
            said = people[n % GUILDS].say(CHAT[n % len(CHAT)])
            await said.fake.gateway.dispatch(said.event, said.payload)
        await people[0].fake.gateway.caught_up()

    return chat


async def timed(bot, work):
    wall, cpu = time.perf_counter(), cpu_seconds(bot)
    await work()
    wall = time.perf_counter() - wall
    await asyncio.sleep(0.7)  # The last rolls are still to be logged.
    return cpu_seconds(bot) - cpu, wall


async def compare(path, least, bare, ours, events=EVENTS, beside="the bare bot's"):
    turns = [(*await timed(*bare), *await timed(*ours)) for _ in range(TURNS)]
    bare_cpu, bare_wall, cpu, wall = map(median, zip(*turns, strict=True))
    notes = (
        f"{cpu / events * 1e6:.0f} µs against {bare_cpu / events * 1e6:.0f}; by the clock "
        f"{bare_wall / wall:.2f}, at {events / wall:,.0f} a second"
    )
    ratio = median(turn[0] / turn[2] for turn in turns)
    return Row(f"{path}, rate / {beside}", ratio, least, notes=notes)


async def measure():
    async with running(GUILDS, BARE) as bare, running(GUILDS) as ours:
        others, guests, players = crowd(bare), crowd(ours), crowd(ours, GUILDS)
        # First, while nothing is cached.
        runs = helper_thread_runs(ours)
        both = (bare, chatting(others)), (ours, chatting(guests))
        chat = await compare("chat with no roll", 0.9, *both, 5 * EVENTS)
        access = Row("  its database accesses", helper_thread_runs(ours) - runs, most=0)

        for who in players:
            await who.slash("sheet new", name="Raven", game="2d6", values="AGI 2, STR 1, Melee 1")
        rows = [
            await compare(path, least, (bare, asking(others, theirs)), (ours, asking(people, act)))
            for path, least, theirs, people, act in (
                ("/roll", 0.7, slash_roll, guests, slash_roll),
                ("inline roll", 0.7, inline_roll, guests, inline_roll),
                ("roll from a sheet", 0.6, slash_roll, players, sheet_roll),
                ("committed sheet change", 0.35, slash_roll, players, sheet_change),
            )
        ]
        alone = (
            (bare, asking(others, slash_roll, in_flight=1)),
            (ours, asking(players, sheet_change, in_flight=1)),
        )
        rows.append(await compare("  one at a time", 0, *alone))
        for who in players:
            await who.slash("sheet set", values=FULL_SHEET)
        both = (bare, asking(others, slash_roll)), (ours, asking(players, sheet_change))
        rows.append(await compare("  on a sheet of 100 values", 0, *both))
        assert count(ours.database, "rolls") >= 3 * TURNS * EVENTS
        assert count(ours.database, "deeds") == 2 * GUILDS + 3 * TURNS * EVENTS
    return [*rows, chat, access]
