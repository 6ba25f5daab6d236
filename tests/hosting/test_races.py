import asyncio
import random

from tests.hosting.stored import assert_sound, count
from tests.loopback.people import Person


async def test_a_thousand_racing_changes_and_clicks_each_count_once(fake, bot):
    ann, gm = Person(fake, 1), Person(fake, 2)
    await gm.slash("setup gm", who=gm)
    await ann.slash("sheet new", name="Raven", game="freeform", values="HP 900/900")
    earlier = [await ann.slash("item", name="arrow", count="+1") for _ in range(100)]

    changes = [
        act
        for who in (ann, gm) * 200
        for act in (
            who.slash("item", name="arrow", count="+2", character="Raven"),
            who.slash("damage", amount="1", character="Raven"),
        )
    ]
    clicks = [who.use(each.answers[0], "Undo") for each in earlier for who in (ann, gm)]
    # A tenth of the events are delivered twice.
    events = changes + clicks + (changes + clicks)[::10]
    random.Random(8).shuffle(events)
    for event in events:
        await event.send()
    await asyncio.gather(*(event.answer() for event in events))

    assert all(event.callbacks == 1 for event in events)
    assert sum("already been undone" in click.text for click in clicks) == 100
    assert "**500/900**" in (await ann.slash("sheet show")).text
    assert "800 → **801**" in (await ann.slash("item", name="arrow", count="+1")).text
    assert count(bot.database, "deeds") == 1 + 100 + 800 + 100 + 1
    assert_sound(bot.database)
