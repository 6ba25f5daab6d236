"""A newcomer follows the highlighted buttons from `/start` to a roll from their own sheet."""

import re

import pytest

from bot.games.shipped import SHIPPED
from tests.play.games.support import SAGA, bring
from tests.tapping import Thumb
from tests.world import controls, labels, text

BLUE = 1


async def follow_the_guide(thumb):
    """Tap what is blue, and send each form back as it came but for a weapon's name and dice."""
    while "Play ▶" not in (
        blue := [it["label"] for it in controls(thumb.panel) if it.get("style") == BLUE]
    ):
        if "pick your best skills" in thumb.text:
            await thumb.send(await thumb.pick("Skills", "Fight"), Fight="4")
        elif not blue:
            await thumb.pick("Level", "")
        elif (shown := await thumb.tap(blue[0])).modal:
            typed = {"name": "Knife", "damage": "1d4"} if blue[0] == "Weapon…" else {}
            await thumb.send(shown, **typed)
        assert thumb.taps < 20, thumb.text
    await thumb.tap("Play")


@pytest.mark.parametrize("game", list(SHIPPED), ids=SHIPPED.by_key)
async def test_fifteen_taps_at_most(world, game):
    await world.name_gm()
    await world.run(world.admin, "setup game", game=game.key)
    thumb = Thumb(world, world.ann).holding((await world.run(world.ann, "start")).response)
    thumb.holding((await thumb.send(await thumb.tap("Make a character"), name="Wren")).response)
    await follow_the_guide(thumb)
    await thumb.pick("🎲 Roll", "")

    assert thumb.taps <= 15
    assert "Wren" in text(world.last())
    assert "Wren" in await world.say(world.ann, "history")
    # They can be in a fight at once: they are unhurt, armed, and can be wounded.
    await world.run(world.gm, "fight start", characters="Wren")
    unhurt = await world.say(world.ann, "fight show")
    assert re.search(r"\b([1-9]\d*)/\1\b| 0/[1-9]", unhurt)
    await world.run(world.ann, "damage", amount="1")
    assert unhurt != await world.say(world.ann, "fight show")
    assert re.search("Knife|Sword|Dagger", await world.card(world.ann))


@pytest.mark.parametrize("game", list(SHIPPED), ids=SHIPPED.by_key)
async def test_the_sample_character_is_a_shortcut(world, game):
    made = await world.run(world.ann, "sheet new", name="Wren", game=game.key)
    thumb = Thumb(world, world.ann).holding(made.response)
    await thumb.tap("Use the sample")
    assert "**Next:** take a weapon" in thumb.text
    assert "Use the sample" not in labels(thumb.panel)
    await world.make(world.bob, "Wren", game.key, game.declared.sample[1])
    assert await world.card(world.ann) == await world.card(world.bob)


@pytest.mark.parametrize(
    ("game", "attack"), [("2d6", "attack"), ("empyrean", "attack"), ("bodgers", "melee")]
)
async def test_the_first_attack_asks_nothing_about_the_weapon(world, game, attack):
    await world.name_gm()
    await world.run(world.admin, "setup game", game=game)
    await world.make_npc("Ogre", game, SHIPPED[game].declared.npc)
    made = await world.run(world.ann, "sheet new", name="Wren")
    thumb = Thumb(world, world.ann).holding(made.response)
    if game == "empyrean":
        thumb.holding((await thumb.tap("Choose the numbers")).response)
    await follow_the_guide(thumb)
    await world.run(world.ann, f"{game} {attack}", target="Ogre")
    assert "**Ogre**" in text(world.last())
    assert "Wren's" not in text(world.last())


async def test_a_servers_own_game_among_more_than_a_menu_holds(world):
    for letter in "abcd":
        await world.run(world.admin, "game new", name=f"Tale{letter}", roll="d20+$1")
    await bring(world, SAGA)
    admin = Thumb(world, world.admin).holding((await world.run(world.admin, "start")).response)
    first = admin.offered("Pick the game")
    await admin.pick("Pick the game", "More")
    assert len({*first[:-1], *admin.offered("Pick the game")[:-1]}) == len([*SHIPPED]) + 5
    await admin.pick("Pick the game", "More")
    await admin.pick("Pick the game", "Saga")

    thumb = Thumb(world, world.ann).holding((await world.run(world.ann, "start")).response)
    thumb.holding((await thumb.send(await thumb.tap("Make a character"), name="Wren")).response)
    assert "Use the sample" not in labels(thumb.panel)
    await thumb.send(await thumb.tap("Might Wits"), Might="14")
    await follow_the_guide(thumb)
    assert "HP **10/10**" in thumb.text
    world.dice.load(3, 3)
    await thumb.pick("🎲 Roll", "Might")
    assert "= **8**" in text(world.last())
    assert thumb.taps <= 15


async def test_a_game_with_no_sheet_asks_for_health(world):
    await world.run(world.admin, "game new", name="Tale", roll="d20+$1")
    made = await world.run(world.ann, "sheet new", name="Wren", game="tale")
    thumb = Thumb(world, world.ann).holding(made.response)
    await follow_the_guide(thumb)
    assert "HP **10/10**" in thumb.text
