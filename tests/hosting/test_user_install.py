"""In a server that the bot is not a member of, interactions are all that it has."""

from tests.loopback.people import Person

ELSEWHERE = 99


async def test_an_evening_needs_nothing_but_interactions(fake, bot):
    gm, ann = (Person(fake, number, guild=ELSEWHERE) for number in (1, 2))
    assert gm.guild not in fake.guilds
    await gm.slash("setup gm", who=gm)
    await ann.slash("sheet new", name="Raven", game="2d6", values="AGI 2")
    rolled = await ann.slash("roll", expression="d1+agi")
    assert "= **3**" in rolled.text
    assert "= **3**" in (await ann.use(rolled.answers[0], "Roll again")).text
    assert "= **4**" in (await ann.right_click("Roll this", "4d1")).text

    secret = await ann.slash("roll", expression="d1+776", to="gm")
    await bot.until(lambda: len(secret.answers) == 2)
    assert "777" not in secret.answers[1]["content"]
    assert "777" in (await gm.use(secret.answers[1], "View")).text

    started = await ann.slash("fight start", characters="Raven")
    await bot.until(lambda: "Round 1" in started.text)
    assert "HP 10 → **7/10**" in (await gm.slash("damage", amount="3", character="Raven")).text
    assert fake.posts == []
    assert "no character" in (await Person(fake, 2).slash("sheet show")).text
