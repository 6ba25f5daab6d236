"""Clicks that arrive together, which only a real socket can deliver."""

import asyncio

from tests.loopback.people import Person


async def at_once(*acts):
    for act in acts:
        await act.send()
    await asyncio.gather(*(act.answer() for act in acts))
    return [act for act in acts if not act.private]


async def click_at_once(bot, clicks, refused):
    """Wait until this many have been refused. The rest may share one edit, and get no answer."""
    for click in clicks:
        await click.send()
    await bot.until(lambda: all(click.acknowledged for click in clicks))
    await bot.until(lambda: sum(click.private for click in clicks if click.answers) == refused)


async def test_asks_contests_and_turns_act_once(fake, bot):
    gm, *players = (Person(fake, number) for number in range(1, 6))
    await gm.slash("setup gm", who=gm)

    asked = (await gm.slash("ask", roll="d20")).answers[0]
    await click_at_once(bot, [who.use(asked, "Roll") for who in players * 3], refused=8)
    await bot.until(lambda: fake.messages.now(asked)["content"].count("`d20`") == 4)

    contest = (await gm.slash("contest", roll="d20")).answers[0]
    await click_at_once(bot, [who.use(contest, "Roll") for who in players * 2], refused=7)

    tracker = (await gm.slash("fight start")).answers[0]
    await click_at_once(bot, [who.use(tracker, "Join") for who in players * 2], refused=4)
    await click_at_once(bot, [gm.use(tracker, "Next") for _ in range(5)], refused=4)
    lines = (await gm.slash("fight show")).text.splitlines()
    assert ["▶" in line for line in lines[1:]] == [False, True, False, False]


async def test_turns_that_end_together_each_announce_the_one_they_began(fake, bot):
    gm = Person(fake)
    await gm.slash("fight start")
    for order, name in enumerate(["Damson", "Cedar", "Birch", "Ash"]):
        await gm.slash("fight join", name=name, order=str(order))
    turns = await at_once(*(gm.slash("fight next") for _ in range(3)))
    assert [act.text.split("**")[1] for act in turns] == ["Birch", "Cedar", "Damson"]


async def test_racing_draws_deal_each_card_once(fake, bot):
    players = [Person(fake, number) for number in range(1, 7)]
    await players[0].slash("deck new", name="poker")
    dealt = await at_once(*(who.slash("deck draw", name="poker") for who in players * 10))
    assert len(dealt) == len({act.text.split("**")[3] for act in dealt}) == 52


async def test_a_follow_up_is_made_and_paid_for_once(fake, bot):
    ann = Person(fake)
    await ann.slash("sheet new", name="Zinnia", game="fate", values="Will 2")
    rolled = (await ann.slash("roll", expression="will")).answers[0]
    clicks = [ann.use(rolled, label) for label in ("Invoke: +2", "Invoke: reroll") * 2]
    await click_at_once(bot, clicks, refused=3)
    assert (
        "Fate Points 2 → **3**" in (await ann.slash("track", name="Fate Points", change="+1")).text
    )
