"""Dice as pictures in replies. `seen` writes a picture as (d6 3), or a dropped one as (d6 3 x)."""

import re

import pytest

from bot.chat.pictures import upload_missing
from tests.world import text


def seen(shown):
    def picture(found):
        return f"({found[1]} {found[2].replace('minus', '-')}{' x' * bool(found[3])})"

    return re.sub(r"<:(d\w+?)_(\w+?)(_dropped)?_v\d+:\d+>", picture, shown)


async def rolled(world, expression, *faces, **options):
    world.dice.load(*faces)
    return seen(await world.say(world.admin, "roll", expression=expression, **options))


async def test_a_picture_stands_for_each_die_and_keeps_its_marks(pictured):
    for expression, faces, working in [
        ("2d6+3", [3, 4], "(d6 3) (d6 4) + 3 = **10**"),
        ("d4+d8-d12", [4, 8, 2], "(d4 4) + (d8 8) − (d12 2) = **10**"),
        ("d100", [100], "(d100 100) = **100**"),
        ("3dF", [-1, 0, 1], "(dF -1) (dF 0) (dF 1) = **0**"),
        ("3d6r1kh2", [1, 6, 2, 3], "(d6 1 x)↻ (d6 6) (d6 2 x) (d6 3) = **9**"),
        ("2d6!!kl1", [6, 4, 3], "(d6 6 x)!+(d6 4 x) (d6 3) = **3**"),
        ("2d6mi3", [1, 5], "(d6 1)→3 (d6 5) = **8**"),
        ("d20+1 adv", [3, 17], "~~(d20 3 x) + 1 = 4~~ · (d20 17) + 1 = **18**"),
        ("{d8, d6}kh1", [2, 5], "{~~(d8 2 x)~~, (d6 5)} = **5**"),
        ("3d12 s6 c10", [1, 6, 10], "(d12 1)✗ (d12 6)✓ (d12 10)✓✓ = **2** successes"),
        ("stress d10+7", [0, 9, 3], "(d10 0)!−(d10 9)!−(d10 3) + 7 = **−5**"),
        ("dnd +1 adv", [3, 17], "(d20 3 x)"),
        ("v5 3 hunger 2", [7, 2, 3], "(d10 7)✓ [(d10 2) (d10 3)] hunger"),
        ("d7+d6", [7, 6], "[7] + (d6 6) = **13**"),
        ("d{2,4,6,8}", [1], "[2] = **2**"),
    ]:
        assert working in await rolled(pictured, expression, *faces), expression


async def test_every_route_shows_them(pictured):
    world = pictured
    world.dice.load(1, 2)
    await world.ann.send(world.channel, "[[agi]]")
    assert "(d6 1) (d6 2)" in seen(text(world.last()))
    world.dice.load(5, 6, 1, 2)
    await world.run(world.ann, "2d6 attack", target="Brand")
    assert re.findall(r"\(d6 (\d)\)", seen(text(world.last()))) == list("5612")
    world.dice.load(4)
    assert "(d4 4)" in seen(await world.say(world.ann, "damage", amount="d4"))
    world.dice.load(2, 3)
    assert "(d6 2) (d6 3)" in seen(await world.say(world.ann, "fight start", characters="Raven"))


@pytest.mark.parametrize(
    ("expression", "faces", "pictures"),
    [
        ("20d6", [2] * 20, 20),
        ("21d6", [2] * 21, 0),
        ("10d6 vs 11d6", [2] * 21, 0),
        ("7x 3d6", [2] * 21, 0),
        ("20d6!", [6] + [2] * 20, 0),
    ],
)
async def test_over_twenty_dice_are_all_text(pictured, expression, faces, pictures):
    shown = await rolled(pictured, expression, *faces)
    assert shown.count("(d6 2)") == pictures
    assert pictures or "2, 2" in shown


async def test_they_give_way_where_they_would_overflow_the_message(pictured):
    pictured.dice.load(*[2] * 20)
    result = await pictured.run(pictured.admin, "roll", expression="20x d6" + "+1" * 11)
    assert text(result).count("[2] + 1") == 20
    assert len(text(result)) + 20 * len("<:d6_2_v1:123456789012345678>") > 2_000
    assert not result.response.attachments


async def test_hidden_dice_are_neither_drawn_nor_counted(pictured):
    """Else text in place of pictures would tell that the NPC threw many dice."""
    await pictured.make_npc("Ogre", "freeform", "Might 30d6")
    pictured.dice.load(6, *[1] * 30)
    await pictured.run(pictured.gm, "roll", expression="d20 vs Ogre.might")
    assert re.findall(r"\(d.*?\)", seen(text(pictured.last(pictured.ann)))) == ["(d20 6)"]


async def test_a_server_or_a_channel_can_choose_text_and_undo_that(pictured):
    world = pictured
    assert "Manage Server" in await world.say(world.ann, "setup dice", style="text")
    assert "(d6 3)" in await rolled(world, "d6", 3)
    await world.run(world.admin, "setup dice", style="text")
    assert "**Dice:** as text" in await world.say(world.ann, "setup show")
    assert "[3]" in await rolled(world, "d6", 3)
    other = {"channel": world.other_channel}
    await world.run(world.admin, "setup dice", style="pictures", scope="channel", **other)
    assert "(d6 3)" in await rolled(world, "d6", 3, **other)
    assert "[3]" in await rolled(world, "d6", 3)
    await world.run(world.admin, "undo")
    assert "[3]" in await rolled(world, "d6", 3, **other)


async def test_a_picture_that_was_deleted_is_put_back(pictured):
    held = pictured.env.backend.application_emojis
    (gone,) = [id for id, each in held.items() if each.name.startswith("d8_5_v")]
    del held[gone]
    assert await upload_missing(pictured.bot) == 1
    pictured.dice.load(5)
    shown = await pictured.say(pictured.ann, "roll", expression="d8")
    assert held[int(re.search(r"<:d8_5_v\d+:(\d+)>", shown)[1])]
