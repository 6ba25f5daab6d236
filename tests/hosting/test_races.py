import asyncio
import random
import re
import signal

from tests.hosting.stored import assert_sound, count
from tests.loopback.people import Person, control_in


async def test_a_thousand_racing_changes_and_clicks_each_count_once(fake, bot):
    fake.answer_within = float("inf")  # How fast a thousand are answered is not the point.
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
    assert count(bot.database, "deeds") == 2 + 100 + 800 + 100 + 1
    assert_sound(bot.database)


async def test_racing_clicks_on_apply_deal_each_blow_once(fake, bot):
    ann = Person(fake)
    await ann.slash("sheet new", name="Raven", game="2d6", values="HP 9000/9000")
    await ann.slash("sheet new", name="Giant", game="2d6", values="Melee 40")
    blows = [await ann.slash("2d6 attack", target="Raven") for _ in range(50)]
    hits = [each for each in blows if control_in(each.answers[0], "apply")]
    dealt = sum(int(re.search(r"\*\*(\d+)\*\* damage", each.text)[1]) for each in hits)

    clicks = [await ann.use(each.answers[0], "apply").send() for each in hits * 4]
    await asyncio.gather(*(click.answer() for click in clicks))
    assert len(hits) > 25, blows[0].text
    assert sum("already been applied" in click.text for click in clicks) == 3 * len(hits)
    assert f"**{9000 - dealt}/9000**" in (
        await ann.slash("sheet show", character="Raven")
    ).text.replace(",", "")


async def test_racing_hands_in_the_stash_take_only_what_is_there(fake, bot):
    fake.answer_within = float("inf")
    players = {"Raven": Person(fake, 1), "Brand": Person(fake, 2)}
    for name, who in players.items():
        await who.slash("sheet new", name=name, game="freeform", values="Gold 30")

    async def race(events):
        random.Random(8).shuffle(events)
        for event in events + events[::10]:  # Some are delivered twice.
            await event.send()
        await asyncio.gather(*(event.answer() for event in events))

    async def gold():
        names = (*players, "stash")
        cards = [await players["Raven"].slash("sheet show", character=name) for name in names]
        return [int(re.search(r"Gold\s\*\*(\d+)", card.text)[1]) for card in cards]

    # There is no stash yet, and each tries to put in more than they have.
    puts = [(who, who.slash("give", what="1g", to="stash")) for who in [*players.values()] * 40]
    await race([act for _, act in puts])
    assert await gold() == [0, 0, 60]
    assert count(bot.database, "sheets") == 3

    takes = [
        who.slash("give", what="1 gold", to=name, character="stash")
        for name, who in [*players.items()] * 35
    ]
    undos = [who.use(act.answers[0], "Undo") for who, act in puts * 2 if "puts" in act.text]
    await race(takes + undos)
    moved = sum("gets" in act.text for act in takes) + sum("Undone" in act.text for act in undos)
    raven, brand, stash = await gold()
    assert (moved, raven + brand, stash) == (60, 60, 0)
    assert_sound(bot.database)


async def test_a_double_click_on_roll_again_rolls_once(fake, bot):
    ann = Person(fake)
    message = (await ann.slash("roll", expression="d1")).answers[0]
    # Held still, so that both clicks have arrived before either is answered.
    bot.child.send_signal(signal.SIGSTOP)
    clicks = [await ann.use(message, "Roll again").send() for _ in range(2)]
    bot.child.send_signal(signal.SIGCONT)
    await bot.until(lambda: all(click.callbacks for click in clicks))
    assert sum("**1**" in click.text for click in clicks) == 1
    assert "**1**" in (await ann.use(message, "Roll again")).text


async def test_two_taps_at_once_on_the_panel_act_once(fake, bot):
    ann = Person(fake)
    await ann.slash("sheet new", name="Raven", game="2d6", values="AGI 2")
    panel = (await ann.slash("play")).answers[0]
    taps = [await ann.use(panel, "panel_roll").send() for _ in range(2)]
    await bot.until(lambda: all(len(tap.answers) == 2 for tap in taps))
    assert sum("nothing was done" in tap.text for tap in taps) == 1
    assert sum("= **" in tap.text for tap in taps) == 1
