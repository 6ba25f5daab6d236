"""A verdict's sign starts its line, by every route, and tells no more than the words do."""

import re

import discord
import pytest

import bot
from tests.world import text

SIGN = re.compile("^[✅❌🌟💥🟡]", re.MULTILINE)


def signs(shown):
    return "".join(SIGN.findall(shown))


async def rolled(world, expression, *faces, actor=None, **options):
    world.dice.load(*faces)
    return await world.say(actor or world.admin, "roll", expression=expression, **options)


async def test_each_kind_of_verdict_has_its_sign(world):
    for expression, faces, sign in [
        ("2d6+1", [3, 4], ""),
        ("2d6 vs 7", [3, 4], "✅"),
        ("2d6 vs 8", [3, 4], "❌"),
        ("3x d6 vs 4", [4, 3, 6], "✅❌✅"),
        ("d20 vs d20", [9, 8], "✅"),
        ("d20 vs d20", [8, 9], "❌"),
        ("d20 vs d20", [8, 8], "🟡"),
        ("stress d10+7", [0, 9, 3], "💥"),
        ("dnd attack +5 vs 15", [20], "🌟"),
        ("dnd attack +5 vs 15", [10], "✅"),
        ("dnd attack +5 vs 15", [9], "❌"),
        ("dnd attack +5 vs 15", [1], "💥"),
        ("pf2 +7 vs 18", [1], "💥"),
        ("pbta +1", [5, 4], "✅"),
        ("pbta +1", [3, 3], "🟡"),
        ("pbta +1", [3, 2], "❌"),
        ("fate +2 vs 2", [0, 0, 1, -1], "🟡"),
        ("sr 3 vs 1", [1, 1, 5], "✅"),
        ("sr 3 vs 2", [1, 1, 5], "❌"),
    ]:
        assert signs(await rolled(world, expression, *faces)) == sign, (expression, faces)


async def test_every_route_shows_it(table):
    table.dice.load(6, 6)
    await table.ann.send(table.channel, "I jump [[agi vs 9]]")
    assert signs(text(table.last())) == "✅"
    table.dice.load(1, 2)
    assert signs(text(await table.click(table.ann, "Roll again"))) == "❌"
    table.dice.load(1, 2)
    assert signs(await table.say(table.ann, "2d6 check", skill="AGI", dc="9")) == "❌"
    await table.run(table.gm, "ask", roll="agi", target="9")
    for player in (table.ann, table.bob):
        table.dice.load(3, 4)
        await table.click(player, "Roll")
    assert re.findall(r"^(.) .*?(Raven|Brand)", text(table.last()), re.MULTILINE)[:2] == [
        ("✅", "Raven"),
        ("❌", "Brand"),
    ]
    assert signs(await table.say(table.ann, "history")) == "✅❌❌✅❌"


async def test_a_spoiler_covers_it(world):
    world.dice.load(6)
    await world.ann.send(world.channel, "||[[d6 vs 4]]||")
    assert re.fullmatch(r"\|\|[^|]*✅[^|]*\|\|", text(world.last()))


@pytest.mark.parametrize("to", ["gm", "blind"])
async def test_a_secret_roll_shows_the_table_none(table, to):
    answer = await rolled(table, "d6 vs 4", 6, actor=table.ann, to=to)
    assert signs(answer) == ("✅" if to == "gm" else "")
    assert not signs("\n".join(map(text, table.channel.history(viewer=table.bob))))


@pytest.mark.parametrize(
    ("game", "values", "expression", "faces", "sign", "public"),
    [
        ("2d6", "BOD 2, MOV 3", "agi vs Challenging", [6, 5], "✅", "= **14**"),
        ("freeform", "Aim 5", "dnd attack +aim vs 15", [20], "🌟", "✅ = **25** · **Success**"),
    ],
)
async def test_a_hidden_npcs_sign_is_veiled_with_its_verdict(
    table, game, values, expression, faces, sign, public
):
    await table.make_npc("Ogre", game, values)
    table.dice.load(*faces)
    result = await table.run(table.gm, "roll", expression=expression, character="Ogre")
    assert signs(text(result.response)) == sign
    assert text(table.last(table.ann)) == f"**Ogre**\n{public}"


async def test_the_library_and_the_exports_stay_plain(pictured):
    assert "✅ `2d6` <:" in await rolled(pictured, "2d6 vs 7", 3, 4, actor=pictured.ann)
    assert str(bot.roll("2d6 vs 7", faces=[3, 4])).startswith("`2d6` [3, 4] = **7** vs 7")
    await pictured.run(pictured.ann, "history")
    for result in (
        await pictured.click(pictured.ann, "Export"),
        await pictured.run(pictured.ann, "privacy export"),
    ):
        (file,) = result.response.attachments
        with pictured.env.time_context():
            content = (await discord.Attachment.read(file)).decode()
        assert "2d6" in content
        assert not re.search(r"✅|\\u2705|<:", content)
